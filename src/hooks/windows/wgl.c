/* Captures OpenGL at SwapBuffers, wglSwapBuffers or wglSwapLayerBuffers. */
#include "crashcam_gl.h"
#include "hooks/join.h"
#include "hooks/windows/routes.h"
#include "hooks/windows/window.h"

enum { SWAP_ROUTES = 3 }; /* the first of wgl_routes; wglDeleteContext follows */

typedef struct known_context {
    HGLRC context;
    crashcam_gl *gl; /* null for one that cannot be captured */
    uint64_t used;
} known_context;

static SRWLOCK lock = SRWLOCK_INIT; /* guards these two */
static known_context contexts[16];  /* when it is full, the one that was used longest ago gives way */
static uint64_t uses;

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

/* The context that was captured, or null. */
static HGLRC capture(HWND window)
{
    /* A game may swap a window that its current context does not draw to, and we could not read that one. */
    HGLRC context = current("wglGetCurrentContext");
    if (!context || window_of(current("wglGetCurrentDC")) != window) {
        crashcam_heartbeat(window_recording());
        return NULL;
    }
    SIZE size = window_size_of(window);
    crashcam_gl_picture picture = {.struct_size = sizeof picture,
                                   .width = (uint32_t)size.cx,
                                   .height = (uint32_t)size.cy,
                                   .window = (uintptr_t)window,
                                   .window_kind = CRASHCAM_WINDOW_WIN32};
    if (!TryAcquireSRWLockExclusive(&lock)) {
        return NULL;
    }
    crashcam_gl_capture(capture_of(context), &picture);
    ReleaseSRWLockExclusive(&lock);
    return context;
}

/* An overlay's hook on one swap function can lead to another, so we must be in front of them all. */
static bool is_untouched(void)
{
    bool untouched = true;
    for (const route *r = wgl_routes; r < wgl_routes + SWAP_ROUTES; r++) {
        untouched = (!*r->original || window_is_untouched(*r->original, r->replacement, r->name)) && untouched;
    }
    return untouched;
}

/* One swap function may call another, and only the outermost captures. */
static HGLRC before_swap(const detour_call *call, HDC device_context)
{
    DWORD error = GetLastError();
    /* If we could not see a context end, we would use its objects' names in the next one. */
    bool sees_deletions = *wgl_routes[SWAP_ROUTES].original != NULL;
    HWND window =
        sees_deletions && !wgl_is_swapping(call) && window_recording() ? window_of(device_context) : NULL;
    HGLRC captured = NULL;
    if (window && !window_is_claimed(window) && is_untouched() && hook_try_turn()) {
        captured = capture(window);
        hook_end_turn();
    }
    SetLastError(error);
    return captured;
}

/* The swap has given the GPU time, and the game may not live to the next one. */
static void after_swap(HGLRC captured)
{
    DWORD error = GetLastError();
    if (captured && current("wglGetCurrentContext") == captured && hook_try_turn()) {
        if (TryAcquireSRWLockExclusive(&lock)) {
            crashcam_gl_poll(capture_of(captured));
            ReleaseSRWLockExclusive(&lock);
        }
        hook_end_turn();
    }
    SetLastError(error);
}

static BOOL swap_buffers(const detour_call *call, HDC device_context)
{
    HGLRC captured = before_swap(call, device_context);
    BOOL swapped = ((BOOL(WINAPI *)(HDC))call->original)(device_context);
    after_swap(captured);
    return swapped;
}

static BOOL swap_layers(const detour_call *call, HDC device_context, UINT planes)
{
    HGLRC captured = planes & WGL_SWAP_MAIN_PLANE ? before_swap(call, device_context) : NULL;
    BOOL swapped = ((BOOL(WINAPI *)(HDC, UINT))call->original)(device_context, planes);
    after_swap(captured);
    return swapped;
}

bool wgl_is_swapping(const detour_call *call)
{
    return detour_is_within(call, (function)swap_buffers) || detour_is_within(call, (function)swap_layers);
}

/* The next context may get the same handle. */
static BOOL delete_context(const detour_call *call, HGLRC context)
{
    AcquireSRWLockExclusive(&lock);
    for (known_context *known = contexts; context && known < contexts + COUNT_OF(contexts); known++) {
        if (known->context == context) {
            (current("wglGetCurrentContext") == context ? crashcam_gl_destroy : crashcam_gl_abandon)(known->gl);
            *known = (known_context){0};
        }
    }
    ReleaseSRWLockExclusive(&lock);
    return ((BOOL(WINAPI *)(HGLRC))call->original)(context);
}

const route wgl_routes[] = {DETOURED(L"gdi32.dll", "SwapBuffers", swap_buffers),
                            DETOURED(L"opengl32.dll", "wglSwapBuffers", swap_buffers),
                            DETOURED(L"opengl32.dll", "wglSwapLayerBuffers", swap_layers),
                            DETOURED(L"opengl32.dll", "wglDeleteContext", delete_context),
                            {0}};
