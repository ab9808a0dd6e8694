/* A context on a window that is never shown. */
#include "selftest/system.h"

#include "os/windows/win32.h"

static void *opengl;
static PROC(WINAPI *find_extension)(const char *name);

static crashcam_gl_function find(const char *name)
{
    /* For a function of OpenGL 1.1, some drivers give a small number in place of null. */
    PROC function = find_extension(name);
    return (uintptr_t)function + 1 > 4 ? (crashcam_gl_function)function : os_library_function(opengl, name);
}

crashcam_gl_loader system_open_gl(bool es, problem *why)
{
    (void)es; /* there is no such check here */
    opengl = os_library_open("opengl32.dll");
    void *gdi = os_library_open("gdi32.dll");
    if (!opengl || !gdi) {
        problem_set_os(why, "cannot load opengl32.dll");
        return NULL;
    }
    typedef int(WINAPI * format_chooser)(HDC, const PIXELFORMATDESCRIPTOR *);
    typedef BOOL(WINAPI * format_setter)(HDC, int, const PIXELFORMATDESCRIPTOR *);
    typedef HGLRC(WINAPI * context_maker)(HDC);
    typedef BOOL(WINAPI * context_user)(HDC, HGLRC);
    format_chooser choose_format = (format_chooser)os_library_function(gdi, "ChoosePixelFormat");
    format_setter set_format = (format_setter)os_library_function(gdi, "SetPixelFormat");
    context_maker make_context = (context_maker)os_library_function(opengl, "wglCreateContext");
    context_user make_current = (context_user)os_library_function(opengl, "wglMakeCurrent");
    find_extension = (PROC(WINAPI *)(const char *))os_library_function(opengl, "wglGetProcAddress");

    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                          .cColorBits = 24};
    HWND window = CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    HDC device = window ? GetDC(window) : NULL;
    HGLRC context =
        device && set_format(device, choose_format(device, &format), &format) ? make_context(device) : NULL;
    if (!context || !make_current(device, context)) {
        problem_set_os(why, "cannot make a context");
        return NULL;
    }
    return find;
}
