/* Captures OpenGL at SwapBuffers or wglSwapBuffers. */
#include "crashcam_gl.h"
#include "hooks/join.h"
#include "hooks/windows/routes.h"
#include "hooks/windows/window.h"

typedef struct known_context {
    HGLRC context;
    crashcam_gl *gl; /* null for one that cannot be captured */
    uint64_t used;
} known_context;

static SRWLOCK lock = SRWLOCK_INIT; /* guards these two */
static known_context contexts[16];  /* when it is full, the one that was used longest ago gives way */
static uint64_t uses;

static function real_swap, real_gdi_swap, real_delete;

static function opengl_function(const char *name)
{
    return win_function(L"opengl32.dll", name);
}

static HANDLE current(const char *getter)
{
    HANDLE(WINAPI * get)(void) = (HANDLE(WINAPI *)(void))opengl_function(getter);
    return get ? get() : NULL;
}

static crashcam_gl_function look_up(const char *name)
{
    return ((crashcam_gl_function(WINAPI *)(const char *))opengl_function("wglGetProcAddress"))(name);
}

static crashcam_gl *capture_of(HGLRC context)
{
    known_context *oldest = contexts;
    for (known_context *known = contexts; known < contexts + COUNT_OF(contexts); known++) {
        if (known->context == context) {
            known->used = ++uses;
            return known->gl;
        }
        oldest = known->used < oldest->used ? known : oldest;
    }
    crashcam_gl_options options = {.struct_size = sizeof options, .get_proc_address = look_up};
    options.convert =
        hook_wanted_conversion(CRASHCAM_GL_CONVERT_AUTO, CRASHCAM_GL_CONVERT_GPU, CRASHCAM_GL_CONVERT_CPU);
    crashcam_gl_abandon(oldest->gl);
    *oldest = (known_context){.context = context, .used = ++uses};
    crashcam_gl_create(window_recording(), &options, &oldest->gl);
    return oldest->gl;
}

static void capture(HWND window)
{
    /* A game may swap a window that its current context does not draw to, and we could not read that one. */
    HGLRC context = current("wglGetCurrentContext");
    if (!context || window_of(current("wglGetCurrentDC")) != window) {
        crashcam_heartbeat(window_recording());
        return;
    }
    SIZE size = window_size_of(window);
    crashcam_gl_picture picture = {.struct_size = sizeof picture,
                                   .width = (uint32_t)size.cx,
                                   .height = (uint32_t)size.cy,
                                   .window = (uintptr_t)window,
                                   .window_kind = CRASHCAM_WINDOW_WIN32};
    if (TryAcquireSRWLockExclusive(&lock)) {
        crashcam_gl_capture(capture_of(context), &picture);
        ReleaseSRWLockExclusive(&lock);
    }
}

/* The outermost swap captures, so an overlay that has rewritten either function draws afterwards. */
static BOOL capture_and_swap(function swap, HDC device_context)
{
    static _Atomic DWORD swapping_thread;
    DWORD error = GetLastError();
    DWORD thread = GetCurrentThreadId();
    HWND window = swapping_thread != thread && window_recording() ? window_of(device_context) : NULL;
    bool outermost = window && !window_is_claimed(window) && hook_try_turn();
    if (outermost) {
        capture(window);
        swapping_thread = thread;
        hook_end_turn();
    }
    SetLastError(error);
    BOOL swapped = ((BOOL(WINAPI *)(HDC))swap)(device_context);
    if (outermost) {
        atomic_compare_exchange_strong(&swapping_thread, &thread, 0);
    }
    return swapped;
}

static BOOL WINAPI swap_buffers(HDC device_context)
{
    return capture_and_swap(real_swap, device_context);
}

static BOOL WINAPI gdi_swap_buffers(HDC device_context)
{
    return capture_and_swap(real_gdi_swap, device_context);
}

/* The next context may get the same handle. */
static BOOL WINAPI delete_context(HGLRC context)
{
    AcquireSRWLockExclusive(&lock);
    for (known_context *known = contexts; context && known < contexts + COUNT_OF(contexts); known++) {
        if (known->context == context) {
            (current("wglGetCurrentContext") == context ? crashcam_gl_destroy : crashcam_gl_abandon)(known->gl);
            *known = (known_context){0};
        }
    }
    ReleaseSRWLockExclusive(&lock);
    return ((BOOL(WINAPI *)(HGLRC))real_delete)(context);
}

const route wgl_routes[] = {{L"opengl32.dll", "wglSwapBuffers", (function)swap_buffers, &real_swap},
                            {L"gdi32.dll", "SwapBuffers", (function)gdi_swap_buffers, &real_gdi_swap},
                            {L"opengl32.dll", "wglDeleteContext", (function)delete_context, &real_delete},
                            {0}};
