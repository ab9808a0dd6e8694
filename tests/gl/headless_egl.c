/* A context on EGL's first device, which is a GPU where there is one. It needs no display server. */
#include "gl/egl_context.h"
#include "gl/headless.h"

static EGLDisplay display;
static EGLContext context;

crashcam_gl_function test_gl_function(const char *name)
{
    return eglGetProcAddress(name);
}

void headless_open(test_gl_version version)
{
    PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    CHECK(query_devices && query_devices(COUNT_OF(devices), devices, &count));
    /* Mesa's software renderer comes last. */
    EGLint chosen = getenv("LIBGL_ALWAYS_SOFTWARE") ? count - 1 : 0;
    CHECK_THAT(count > 0, "EGL has no device");
    display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[chosen], NULL);
    egl_request request = egl_request_for(version);
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(request.api));
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, request.attributes);
    CHECK_THAT(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "EGL error 0x%x",
               (unsigned)eglGetError());
}

/* The display stays, so that the driver stays loaded and a leak checker can see what it holds. */
void headless_close(void)
{
    CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    CHECK(eglDestroyContext(display, context));
}
