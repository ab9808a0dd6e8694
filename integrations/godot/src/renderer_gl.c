/* The Compatibility renderer: the viewport is a texture in the engine's context, which crashcam_gl reads. */
#include "crashcam_gl.h"
#include "os/os.h"
#include "parts.h"
#include "renderer.h"

enum { HANDLE_EGL_DISPLAY = 4 };

typedef struct gl_library {
    const char *file, *loader;
} gl_library;

#ifdef _WIN32
static const gl_library native = {"opengl32.dll", "wglGetProcAddress"};
static const gl_library egl = {"libEGL.dll", "eglGetProcAddress"};
#else
static const gl_library native = {"libGL.so.1", "glXGetProcAddressARB"};
static const gl_library egl = {"libEGL.so.1", "eglGetProcAddress"};
#endif

static crashcam_gl *gl;

static bool open_gl(problem *why)
{
    bool uses_egl = as_int(ASK("DisplayServer", "window_get_native_handle", of_int(HANDLE_EGL_DISPLAY))) != 0;
    const gl_library *wanted = uses_egl ? &egl : &native;
    /* The engine has it open too, and for as long. */
    void *library = os_library_open(wanted->file);
    if (!library) {
        return problem_set(why, "cannot open %s, to read this OpenGL driver's pictures", wanted->file);
    }
    crashcam_gl_options options = {.struct_size = sizeof options,
                                   .get_proc_address =
                                       (crashcam_gl_loader)os_library_function(library, wanted->loader)};
    crashcam_result result = crashcam_gl_create(recording, &options, &gl);
    return result == CRASHCAM_OK || problem_set(why, "%s", crashcam_result_string(result));
}

static void capture_gl(const drawn_frame *frame)
{
    /* A resize replaces the texture. Its values are sRGB even with HDR 2D. */
    int64_t texture = as_int(ASK("RenderingServer", "texture_get_native_handle", copy_of(&frame->texture)));
    crashcam_gl_capture(gl, &(crashcam_gl_picture){.struct_size = sizeof(crashcam_gl_picture),
                                                   .color_space = CRASHCAM_COLOR_SPACE_SRGB,
                                                   .width = texture ? frame->width : 0,
                                                   .height = frame->height,
                                                   .texture = (uint32_t)texture,
                                                   .top_down = 1,
                                                   .masks = frame->masks,
                                                   .mask_count = frame->mask_count});
}

static void poll_gl(void)
{
    crashcam_gl_poll(gl);
}

static void close_gl(void)
{
    crashcam_gl_destroy(gl);
    gl = NULL;
}

const renderer gl_renderer = {.open = open_gl, .capture = capture_gl, .idle = poll_gl, .close = close_gl};
