/* A context on the first of EGL's devices that gives one. They need no display server, and GPUs come first. */
#include "selftest/system.h"

enum {
    EGL_NONE = 0x3038,
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_OPENGL_ES_API = 0x30a0,
    EGL_OPENGL_API = 0x30a2,
    EGL_PLATFORM_DEVICE_EXT = 0x313f
};

static struct {
    unsigned (*QueryDevicesEXT)(int32_t most, void **devices, int32_t *count);
    void *(*GetPlatformDisplayEXT)(unsigned platform, void *device, const int32_t *attributes);
    unsigned (*Initialize)(void *display, int32_t *major, int32_t *minor);
    unsigned (*BindAPI)(unsigned api);
    void *(*CreateContext)(void *display, void *config, void *shared, const int32_t *attributes);
    unsigned (*MakeCurrent)(void *display, void *draw, void *read, void *context);
    int32_t (*GetError)(void);
} egl;

static bool load(crashcam_gl_loader find)
{
#define LOAD(name) (egl.name = (__typeof__(egl.name))find("egl" #name))
    return LOAD(QueryDevicesEXT) && LOAD(GetPlatformDisplayEXT) && LOAD(Initialize) && LOAD(BindAPI) &&
           LOAD(CreateContext) && LOAD(MakeCurrent) && LOAD(GetError);
}

static bool make_current_on(void *device, bool es)
{
    const int32_t attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    void *display = egl.GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!display || !egl.Initialize(display, NULL, NULL) ||
        !egl.BindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) {
        return false;
    }
    void *context = egl.CreateContext(display, NULL, NULL, attributes);
    return context && egl.MakeCurrent(display, NULL, NULL, context);
}

crashcam_gl_loader system_open_gl(bool es, problem *why)
{
    void *library = os_library_open("libEGL.so.1");
    crashcam_gl_loader find =
        library ? (crashcam_gl_loader)os_library_function(library, "eglGetProcAddress") : NULL;
    if (!find) {
        problem_set(why, "cannot load libEGL.so.1");
        return NULL;
    }
    void *devices[16];
    int32_t count = 0;
    if (!load(find) || !egl.QueryDevicesEXT(COUNT_OF(devices), devices, &count) || count == 0) {
        problem_set(why, "EGL has no device");
        return NULL;
    }
    for (int32_t i = 0; i < count; i++) {
        if (make_current_on(devices[i], es)) {
            return find;
        }
    }
    problem_set(why, "no device gives a context of version 3: EGL error 0x%x", (unsigned)egl.GetError());
    return NULL;
}
