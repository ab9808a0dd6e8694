/* What the DXGI and OpenGL hooks know about the game's windows. */
#include "hooks/windows/window.h"

static struct {
    HWND(WINAPI *window_from_dc)(HDC);
    HWND(WINAPI *ancestor)(HWND, UINT);
    BOOL(WINAPI *is_iconic)(HWND);
    BOOL(WINAPI *client_rect)(HWND, RECT *);
} user32;

static BOOL CALLBACK load_user32(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once;
    (void)parameter;
    (void)context;
    void *library = os_library_open("user32.dll");
    if (library) {
        user32.window_from_dc = (HWND(WINAPI *)(HDC))os_library_function(library, "WindowFromDC");
        user32.ancestor = (HWND(WINAPI *)(HWND, UINT))os_library_function(library, "GetAncestor");
        user32.is_iconic = (BOOL(WINAPI *)(HWND))os_library_function(library, "IsIconic");
        user32.client_rect = (BOOL(WINAPI *)(HWND, RECT *))os_library_function(library, "GetClientRect");
    }
    return TRUE;
}

crashcam *window_recording(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, load_user32, NULL, NULL);
    return user32.client_rect ? hook_join("the Windows hook") : NULL;
}

bool window_is_untouched(function entry, function replacement, const char *name)
{
    problem why;
    why.text[0] = '\0';
    if (detour_take_lead(entry, replacement, name, &why)) {
        return true;
    }
    if (why.text[0]) {
        hook_complain(window_recording(), why.text);
    }
    crashcam_heartbeat(window_recording());
    return false;
}

/* A window past these goes unclaimed. */
static _Atomic(HWND) claimed[32];

static void replace_one(HWND from, HWND to)
{
    for (size_t i = 0; from != to && i < COUNT_OF(claimed); i++) {
        HWND expected = from;
        if (atomic_compare_exchange_strong(&claimed[i], &expected, to)) {
            return;
        }
    }
}

void window_claim(HWND window)
{
    replace_one(NULL, window);
}

void window_release(HWND window)
{
    replace_one(window, NULL);
}

bool window_is_claimed(HWND window)
{
    for (size_t i = 0; window && i < COUNT_OF(claimed); i++) {
        if (atomic_load(&claimed[i]) == window) {
            return true;
        }
    }
    return false;
}

HWND window_of(HDC device_context)
{
    return user32.window_from_dc(device_context);
}

bool window_is_minimised(HWND window)
{
    return window && user32.is_iconic(user32.ancestor(window, GA_ROOT));
}

SIZE window_size_of(HWND window)
{
    RECT area;
    return !window_is_minimised(window) && user32.client_rect(window, &area) ? (SIZE){area.right, area.bottom}
                                                                             : (SIZE){0, 0};
}
