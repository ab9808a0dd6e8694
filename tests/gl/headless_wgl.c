/* A WGL context on a window that is never shown. */
#include <windows.h>

#include "gl/headless.h"

#include <GL/wglext.h>

static HWND window;
static HGLRC context;

crashcam_gl_function test_gl_function(const char *name)
{
    PROC function = wglGetProcAddress(name);
    return (crashcam_gl_function)(function ? function : GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name));
}

void headless_open(test_gl_version version)
{
    PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                    .nVersion = 1,
                                    .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                    .cColorBits = 24};
    window = CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    HDC device = GetDC(window);
    CHECK(!version.es && SetPixelFormat(device, ChoosePixelFormat(device, &format), &format));
    context = wglCreateContext(device);
    CHECK(context && wglMakeCurrent(device, context));
    if (version.core) {
        const int attributes[] = {WGL_CONTEXT_MAJOR_VERSION_ARB, version.number / 10,
                                  WGL_CONTEXT_MINOR_VERSION_ARB, version.number % 10, 0};
        HGLRC first = context;
        context = ((PFNWGLCREATECONTEXTATTRIBSARBPROC)test_gl_function("wglCreateContextAttribsARB"))(device, NULL,
                                                                                                      attributes);
        CHECK(context && wglMakeCurrent(device, context) && wglDeleteContext(first));
    }
}

void headless_close(void)
{
    CHECK(wglMakeCurrent(NULL, NULL) && wglDeleteContext(context) && DestroyWindow(window));
}
