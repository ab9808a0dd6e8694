/* Reads a window on Windows. The compositor keeps a surface for each window, and that is what a window's own
 * device context reads: what lies over it is never there. Nothing is sent to the game, so a hung one is read too.
 */
#include "outside/viewer.h"

#include "os/windows/win32.h"
#include "outside/parts.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LIST_EVERY_MS = 250 };

typedef struct surface {
    HBITMAP bitmap;
    void *pixels;
} surface;

struct viewer {
    kin kin;
    HDC context;
    window_list *list;
    int64_t list_ns;
    HWND window; /* whose picture the first surface holds, or null */
    LONG width, height;
    bool has_drawn;
    surface surfaces[2]; /* in turn: with no news of damage, a change is found by comparing */
};

const uint32_t viewer_window_kind = CRASHCAM_WINDOW_WIN32;

bool window_capture_needs_helper(problem *why)
{
    (void)why;
    return true;
}

const char *viewer_why_none(void)
{
    return "it showed no window";
}

viewer *viewer_open(const kin *k, problem *why)
{
    viewer *v = calloc(1, sizeof *v);
    if (!v || !(v->context = CreateCompatibleDC(NULL))) {
        problem_set_os(why, "its window cannot be read");
        free(v);
        return NULL;
    }
    v->kin = *k;
    return v;
}

static void free_surfaces(viewer *v)
{
    for (surface *s = v->surfaces; s < v->surfaces + COUNT_OF(v->surfaces); s++) {
        if (s->bitmap) {
            DeleteObject(s->bitmap);
        }
        *s = (surface){0};
    }
    v->window = NULL;
    v->width = v->height = 0;
}

void viewer_close(viewer *v)
{
    if (v) {
        free_surfaces(v);
        DeleteDC(v->context);
        free(v);
    }
}

bool viewer_update(viewer *v, bool *changed)
{
    *changed = *changed || os_now_ns() >= v->list_ns;
    return true;
}

/* A console claims to be its program's window, but is the shell's too, and holds what was typed there. */
static bool is_console(HWND window)
{
    wchar_t name[32] = L"";
    GetClassNameW(window, name, COUNT_OF(name));
    return wcscmp(name, L"ConsoleWindowClass") == 0 || wcscmp(name, L"PseudoConsoleWindow") == 0 ||
           wcscmp(name, L"WineConsoleClass") == 0;
}

static BOOL CALLBACK list_if_games(HWND window, LPARAM user)
{
    viewer *v = (viewer *)user;
    game_window found = {.id = (uintptr_t)window};
    DWORD pid = 0;
    RECT area;
    if (IsWindowVisible(window) && !IsIconic(window) && GetWindowThreadProcessId(window, &pid) &&
        !is_console(window) && GetClientRect(window, &area) && kin_identify(&v->kin, pid, &found.owner)) {
        found.width = (uint32_t)area.right;
        found.height = (uint32_t)area.bottom;
        v->list->windows[v->list->count++] = found;
    }
    return v->list->count < VIEWER_MOST_WINDOWS;
}

void viewer_list(viewer *v, window_list *list)
{
    list->count = 0;
    v->list = list;
    v->list_ns = os_now_ns() + LIST_EVERY_MS * NS_PER_MS;
    EnumWindows(list_if_games, (LPARAM)v);
}

bool viewer_is_minimised(viewer *v, uint64_t window)
{
    (void)v;
    return IsIconic((HWND)(uintptr_t)window) && IsWindowVisible((HWND)(uintptr_t)window);
}

/* A window's sizes are true only for a thread that scales as the window does. Windows 10 has this from 1607 on. */
static void scale_like(HWND window)
{
    typedef HANDLE(WINAPI * from_handle)(HANDLE);
    from_handle get = (from_handle)win_function(L"user32.dll", "GetWindowDpiAwarenessContext");
    from_handle set = (from_handle)win_function(L"user32.dll", "SetThreadDpiAwarenessContext");
    if (get && set) {
        set(get(window));
    }
}

static bool fit_surfaces(viewer *v, LONG width, LONG height)
{
    if (width == v->width && height == v->height) {
        return true;
    }
    BITMAPINFO shape = {.bmiHeader = {.biSize = sizeof shape.bmiHeader,
                                      .biWidth = width,
                                      .biHeight = -height,
                                      .biPlanes = 1,
                                      .biBitCount = 32}};
    free_surfaces(v);
    for (surface *s = v->surfaces; s < v->surfaces + COUNT_OF(v->surfaces); s++) {
        s->bitmap = CreateDIBSection(NULL, &shape, DIB_RGB_COLORS, &s->pixels, NULL, 0);
        if (!s->bitmap) {
            return false;
        }
    }
    v->width = width;
    v->height = height;
    return true;
}

static bool copy_window(const viewer *v, HWND window, const surface *to)
{
    HDC source = GetDC(window);
    HGDIOBJ before = SelectObject(v->context, to->bitmap);
    bool copied = source && BitBlt(v->context, 0, 0, v->width, v->height, source, 0, 0, SRCCOPY);
    SelectObject(v->context, before);
    GdiFlush();
    if (source) {
        ReleaseDC(window, source);
    }
    return copied;
}

/* Wine has no compositor. There a new window shows what was under it until the game has drawn, so its picture
 * counts only once its thread has answered and the picture has changed since. */
static bool starts_with_the_screen(void)
{
    return win_function(L"ntdll.dll", "wine_get_version") != NULL;
}

static bool answers(HWND window)
{
    enum { PATIENCE_MS = 250 };
    return SendMessageTimeoutW(window, WM_NULL, 0, 0, SMTO_NORMAL, PATIENCE_MS, NULL) != 0;
}

view_result viewer_read(viewer *v, uint64_t id, pixels_source *picture, problem *why)
{
    HWND window = (HWND)(uintptr_t)id;
    RECT area = {0};
    if (window != v->window) {
        scale_like(window);
    }
    /* A null window would be the whole screen. */
    if (!window || !IsWindowVisible(window) || IsIconic(window) || !GetClientRect(window, &area) ||
        area.right < 2 || area.bottom < 2 || area.right > CRASHCAM_MAX_PICTURE_SIDE ||
        area.bottom > CRASHCAM_MAX_PICTURE_SIDE) {
        v->list_ns = 0;
        problem_set(why, "its window went away before it could be read");
        return VIEW_NONE;
    }
    bool is_known = window == v->window && area.right == v->width && area.bottom == v->height;
    v->has_drawn = (is_known && v->has_drawn) || !starts_with_the_screen();
    problem_set(why, "it drew nothing in its window while that was being read");
    if (!is_known && !v->has_drawn && !answers(window)) {
        return VIEW_NONE;
    }
    /* What the window shows may not outlast the copy. */
    if (!fit_surfaces(v, area.right, area.bottom) || !copy_window(v, window, &v->surfaces[1]) ||
        !IsWindowVisible(window)) {
        problem_set_os(why, "its window cannot be read");
        return VIEW_NONE;
    }
    surface newest = v->surfaces[1];
    bool is_same =
        window == v->window && memcmp(newest.pixels, v->surfaces[0].pixels, (size_t)v->width * v->height * 4) == 0;
    v->surfaces[1] = v->surfaces[0];
    v->surfaces[0] = newest;
    v->window = window;
    *picture = (pixels_source){.data = newest.pixels,
                               .stride = (ptrdiff_t)v->width * 4,
                               .width = (uint32_t)v->width,
                               .height = (uint32_t)v->height,
                               .format = CRASHCAM_FORMAT_BGRA8,
                               .color_space = CRASHCAM_COLOR_SPACE_SRGB};
    v->has_drawn = v->has_drawn || (is_known && !is_same);
    return !v->has_drawn ? VIEW_NONE : is_same ? VIEW_SAME : VIEW_NEW;
}
