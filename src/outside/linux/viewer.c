/* Reads a window on X11 or Xwayland. Composite gives it a pixmap of its own, which no other window draws on, and
 * Damage says which rows are worth fetching. */
#include "outside/linux/drawn.h"
#include "outside/linux/x11_windows.h"
#include "outside/parts.h"

#include <stdlib.h>
#include <string.h>

#define ON_WAYLAND                                                                                               \
    "a Wayland window cannot be read from outside: start the game under Xwayland, with `env -u WAYLAND_DISPLAY " \
    "SDL_VIDEODRIVER=x11` before it"

enum { VISIBILITY_MASK = 1 << 16, STRUCTURE_MASK = 1 << 17, SUBSTRUCTURE_MASK = 1 << 19 };
enum { VISIBILITY = 15, DESTROY = 17, UNMAP = 18, MAP = 19, REPARENT = 21, CONFIGURE = 22 };

struct viewer {
    x11 x;
    kin kin;
    uint32_t window;

    /* The rest is of the window's present pixmap. The server makes another when it is resized or shown again. */
    uint32_t pixmap, damage; /* 0: none */
    uint32_t named_at;       /* the number of the request */
    bool is_stale;
    x11_geometry geometry;
    os_shared *memory;
    uint32_t segment; /* 0: the server does not share `memory` */

    drawn_area drawn;
    uint32_t place;                  /* on the screen, at the last damage */
    bool has_moved;                  /* which the server reports as damage, though nothing was drawn */
    uint32_t believed_from;          /* the number of the request since which damage means drawing */
    int32_t dirty_top, dirty_bottom; /* rows */
};

const uint32_t viewer_window_kind = CRASHCAM_WINDOW_X11;

static bool is_set(const char *name)
{
    const char *value = getenv(name);
    return value && value[0];
}

bool window_capture_needs_helper(problem *why)
{
    return is_set("DISPLAY") ||
           problem_set(why, "%s",
                       is_set("WAYLAND_DISPLAY") ? ON_WAYLAND : "no window is read, as DISPLAY is not set");
}

const char *viewer_why_none(void)
{
    return is_set("WAYLAND_DISPLAY") ? "it showed no X11 window, and " ON_WAYLAND
                                     : "it showed no window on DISPLAY";
}

viewer *viewer_open(const kin *k, problem *why)
{
    viewer *v = calloc(1, sizeof *v);
    problem_set(why, "its window cannot be read, as memory is short");
    /* If the server knows us by another number, one of its numbers could pass for the game's. */
    if (!v || !x11_open(&v->x, why) ||
        !(x11_pid_of(&v->x, x11_new_id(&v->x)) == os_pid() ||
          problem_set(why,
                      "its window cannot be told from others, as the X server is on another machine or outside "
                      "this container"))) {
        viewer_close(v);
        return NULL;
    }
    v->kin = *k;
    x11_send(&v->x, X11_CHANGE_ATTRIBUTES, X11_WORDS(v->x.root, X11_EVENT_MASK, SUBSTRUCTURE_MASK));
    return v;
}

/* The server undoes the rest when we hang up. */
void viewer_close(viewer *v)
{
    if (v) {
        x11_close(&v->x);
        os_shared_close(v->memory);
        drawn_free(&v->drawn);
        free(v);
    }
}

void viewer_list(viewer *v, window_list *list)
{
    x11_list_windows(&v->x, &v->kin, list);
}

bool viewer_is_minimised(viewer *v, uint64_t window)
{
    return x11_is_iconic(&v->x, (uint32_t)window);
}

static bool came_after(const uint8_t *event, uint32_t request)
{
    return x11_word(event, X11_HEAD_BYTES) - request < UINT32_MAX / 2;
}

static void take_damage(viewer *v, const uint8_t *event)
{
    enum { DAMAGE_AT = 8, X_AT = 16, Y_AT = 18, WIDTH_AT = 20, HEIGHT_AT = 22, PLACE_AT = 24 };
    if (x11_word(event, DAMAGE_AT) != v->damage || v->is_stale) {
        return;
    }
    int32_t top = (int16_t)x11_half(event, Y_AT);
    int32_t bottom = top + x11_half(event, HEIGHT_AT);
    v->dirty_top = top < v->dirty_top ? top : v->dirty_top;
    v->dirty_bottom = bottom > v->dirty_bottom ? bottom : v->dirty_bottom;
    if (came_after(event, v->believed_from)) {
        v->has_moved = v->has_moved || x11_word(event, PLACE_AT) != v->place;
        if (!v->has_moved) {
            drawn_add(&v->drawn, (int16_t)x11_half(event, X_AT), top, x11_half(event, WIDTH_AT), bottom - top);
        }
    }
    v->place = x11_word(event, PLACE_AT);
}

static bool replaces_pixmap(const viewer *v, const uint8_t *event)
{
    enum { HEARER_AT = 4, WIDTH_AT = 20, HEIGHT_AT = 22, BORDER_AT = 24 };
    if (x11_word(event, HEARER_AT) != v->window || !came_after(event, v->named_at)) {
        return false;
    }
    if (event[0] == CONFIGURE) {
        return x11_half(event, WIDTH_AT) != v->geometry.width ||
               x11_half(event, HEIGHT_AT) != v->geometry.height ||
               x11_half(event, BORDER_AT) != v->geometry.border;
    }
    /* When only a frame around it is shown again, the window hears of nothing but its visibility. */
    return event[0] == VISIBILITY || event[0] == UNMAP || event[0] == MAP || event[0] == DESTROY;
}

bool viewer_update(viewer *v, bool *changed)
{
    for (uint8_t *event; (event = x11_next_event(&v->x)) != NULL; free(event)) {
        if (event[0] == v->x.damage_event) {
            take_damage(v, event);
        } else if (replaces_pixmap(v, event)) {
            v->is_stale = *changed = true;
        } else if (event[0] == MAP || event[0] == UNMAP || event[0] == DESTROY || event[0] == REPARENT) {
            *changed = true;
        }
    }
    return !x11_is_broken(&v->x);
}

static void release_pixmap(viewer *v)
{
    if (v->pixmap) {
        x11_send(&v->x, X11_FREE_PIXMAP, X11_WORDS(v->pixmap));
    }
    if (v->damage) {
        x11_send(&v->x, X11_DAMAGE_DESTROY, X11_WORDS(v->damage));
    }
    if (v->segment) {
        x11_send(&v->x, X11_SHM_DETACH, X11_WORDS(v->segment));
    }
    os_shared_close(v->memory);
    v->memory = NULL;
    v->pixmap = v->damage = v->segment = 0;
}

/* The server goes on showing a window that is redirected in the automatic way. */
static void follow(viewer *v, uint32_t window)
{
    enum { AUTOMATIC = 0 };
    if (v->window) {
        x11_send(&v->x, X11_UNREDIRECT, X11_WORDS(v->window, AUTOMATIC));
        x11_send(&v->x, X11_CHANGE_ATTRIBUTES, X11_WORDS(v->window, X11_EVENT_MASK, 0));
    }
    v->window = window;
    v->is_stale = true;
    x11_send(&v->x, X11_CHANGE_ATTRIBUTES, X11_WORDS(window, X11_EVENT_MASK, STRUCTURE_MASK | VISIBILITY_MASK));
    x11_send(&v->x, X11_REDIRECT, X11_WORDS(window, AUTOMATIC));
}

/* Returns the request's number. */
static uint32_t clear_damage(viewer *v)
{
    v->dirty_top = INT32_MAX;
    v->dirty_bottom = 0;
    return x11_send(&v->x, X11_DAMAGE_SUBTRACT, X11_WORDS(v->damage, 0, 0));
}

static bool make_room(viewer *v, problem *why)
{
    x11_geometry g = v->geometry;
    if (g.depth != 24 && g.depth != 30 && g.depth != 32) {
        return problem_set(why, "its window has %u bits a pixel, and only 24, 30 or 32 can be read", g.depth);
    }
    if (g.width < 2 || g.height < 2 || g.width > CRASHCAM_MAX_PICTURE_SIDE ||
        g.height > CRASHCAM_MAX_PICTURE_SIDE) {
        return problem_set(why, "its window of %ux%u cannot be read: a side is 2 to %d", g.width, g.height,
                           CRASHCAM_MAX_PICTURE_SIDE);
    }
    v->memory = os_shared_create((size_t)g.width * g.height * 4);
    if (!v->memory || !drawn_reset(&v->drawn, g.width, g.height)) {
        return problem_set_os(why, "its window cannot be read");
    }
    if (v->x.opcodes[X11_SHM] && x11_pass_descriptor(&v->x, (int)os_shared_handle(v->memory))) {
        v->segment = x11_new_id(&v->x);
        x11_send(&v->x, X11_SHM_ATTACH_FD, X11_WORDS(v->segment, 0));
    }
    return true;
}

static bool name_pixmap(viewer *v, problem *why)
{
    enum { DELTA_RECTANGLES = 1 };
    release_pixmap(v);
    v->pixmap = x11_new_id(&v->x);
    v->named_at = x11_send(&v->x, X11_NAME_PIXMAP, X11_WORDS(v->window, v->pixmap));
    v->geometry = x11_geometry_of(&v->x, v->window);
    if (x11_geometry_of(&v->x, v->pixmap).width != v->geometry.width + 2 * v->geometry.border ||
        !v->geometry.width) {
        return problem_set(why, "its window went away before it could be read");
    }
    if (!make_room(v, why)) {
        return false;
    }
    /* Its first report is of the whole window, and tells us only its place. */
    v->damage = x11_new_id(&v->x);
    x11_send(&v->x, X11_DAMAGE_CREATE, X11_WORDS(v->damage, v->window, DELTA_RECTANGLES));
    v->believed_from = clear_damage(v);
    v->is_stale = v->has_moved = false;
    x11_ask_for_redraw(&v->x, v->window);
    return true;
}

static bool fetch_rows(viewer *v, uint32_t top, uint32_t rows)
{
    enum { Z_PIXMAP = 2, LENGTH_AT = 4, SHM_SIZE_AT = 12 };
    uint32_t corner = x11_pair(v->geometry.border, v->geometry.border + top);
    uint32_t size = x11_pair(v->geometry.width, rows);
    uint32_t offset = top * v->geometry.width * 4;
    uint32_t bytes = rows * v->geometry.width * 4;
    uint8_t *reply = NULL;
    if (v->segment) {
        uint32_t format = x11_word((const uint8_t[4]){Z_PIXMAP}, 0);
        reply = x11_ask(&v->x, X11_SHM_GET_IMAGE,
                        X11_WORDS(v->pixmap, corner, size, UINT32_MAX, format, v->segment, offset));
    }
    bool fetched = x11_word(reply, SHM_SIZE_AT) == bytes;
    free(reply);
    /* MIT-SHM may be missing, or too old to take a descriptor. */
    if (!fetched) {
        reply = x11_ask(&v->x, X11_GET_IMAGE, X11_WORDS(v->pixmap, corner, size, UINT32_MAX));
        fetched = reply && x11_word(reply, LENGTH_AT) == bytes / 4;
        if (fetched) {
            memcpy((uint8_t *)os_shared_memory(v->memory) + offset, reply + X11_HEAD_BYTES, bytes);
        }
        free(reply);
    }
    return fetched;
}

static view_result fetch_damage(viewer *v, problem *why)
{
    int32_t top = v->dirty_top > 0 ? v->dirty_top : 0;
    int32_t bottom = v->dirty_bottom < v->drawn.height ? v->dirty_bottom : v->drawn.height;
    uint32_t cleared_at = top < bottom ? clear_damage(v) : 0;
    if (top < bottom && v->has_moved) {
        v->has_moved = false;
        v->believed_from = cleared_at;
        if (v->drawn.missing) {
            x11_ask_for_redraw(&v->x, v->window);
        }
    }
    if (drawn_is_empty(&v->drawn)) {
        problem_set(why, "it drew nothing in its window while that was being read");
        return VIEW_NONE;
    }
    if (top >= bottom) {
        return VIEW_SAME;
    }
    bool fetched = fetch_rows(v, (uint32_t)top, (uint32_t)(bottom - top));
    drawn_hide_the_rest(&v->drawn, os_shared_memory(v->memory), top, bottom);
    problem_set(why, "the X server does not give its window's pixels");
    return fetched ? VIEW_NEW : VIEW_NONE;
}

view_result viewer_read(viewer *v, uint64_t window, pixels_source *picture, problem *why)
{
    if (window != v->window) {
        follow(v, (uint32_t)window);
    }
    if (v->is_stale && !name_pixmap(v, why)) {
        return VIEW_NONE;
    }
    *picture = (pixels_source){.data = os_shared_memory(v->memory),
                               .stride = (ptrdiff_t)v->geometry.width * 4,
                               .width = v->geometry.width,
                               .height = v->geometry.height,
                               .format = v->geometry.depth == 30 ? CRASHCAM_FORMAT_BGR10A2 : CRASHCAM_FORMAT_BGRA8,
                               .color_space = CRASHCAM_COLOR_SPACE_SRGB};
    return fetch_damage(v, why);
}
