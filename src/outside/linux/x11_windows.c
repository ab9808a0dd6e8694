/* Walks the X server's tree of windows. */
#include "outside/linux/x11_windows.h"

#include <stdlib.h>

enum { DEEPEST_FRAME = 3, DEEPEST_CHILD = 6, MOST_VISITS = 4096 };

x11_geometry x11_geometry_of(const x11 *x, uint32_t drawable)
{
    enum { DEPTH_AT = 1, WIDTH_AT = 16, HEIGHT_AT = 18, BORDER_AT = 20 };
    uint8_t *reply = x11_ask(x, X11_GET_GEOMETRY, X11_WORDS(drawable));
    x11_geometry geometry = {x11_half(reply, WIDTH_AT), x11_half(reply, HEIGHT_AT), x11_half(reply, BORDER_AT),
                             reply ? reply[DEPTH_AT] : 0};
    free(reply);
    return geometry;
}

/* One word of a reply's data; 0 if it has not so many. */
static uint32_t data_word(const uint8_t *reply, uint32_t index)
{
    enum { LENGTH_AT = 4 };
    return index < x11_word(reply, LENGTH_AT) ? x11_word(reply, X11_HEAD_BYTES + 4 * (size_t)index) : 0;
}

uint32_t x11_pid_of(const x11 *x, uint32_t id)
{
    enum { LOCAL_PID = 2, PID_INDEX = 3 };
    uint8_t *reply = x11_ask(x, X11_QUERY_CLIENT_IDS, X11_WORDS(1, id, LOCAL_PID));
    uint32_t pid = data_word(reply, PID_INDEX);
    free(reply);
    return pid;
}

static bool is_on_screen(const x11 *x, uint32_t window)
{
    enum { CLASS_AT = 12, INPUT_OUTPUT = 1, MAP_STATE_AT = 26, VIEWABLE = 2 };
    uint8_t *reply = x11_ask(x, X11_GET_ATTRIBUTES, X11_WORDS(window));
    bool shown = reply && reply[MAP_STATE_AT] == VIEWABLE && x11_half(reply, CLASS_AT) == INPUT_OUTPUT;
    free(reply);
    return shown;
}

typedef struct walk {
    const x11 *x;
    bool (*visit)(struct walk *w, uint32_t window); /* returns whether to visit its children */
    const kin *kin;
    window_list *list;
    uint32_t visits;
} walk;

static void visit_children(walk *w, uint32_t parent, int depth)
{
    uint8_t *reply = x11_ask(w->x, X11_QUERY_TREE, X11_WORDS(parent));
    uint32_t child;
    for (uint32_t i = 0; (child = data_word(reply, i)) != 0 && w->visits++ < MOST_VISITS; i++) {
        if (is_on_screen(w->x, child) && w->visit(w, child) && depth > 1) {
            visit_children(w, child, depth - 1);
        }
    }
    free(reply);
}

/* A window that is not the game's may be a window manager's frame around one that is. */
static bool list_if_games(walk *w, uint32_t window)
{
    game_window found = {.id = window};
    if (!kin_identify(w->kin, x11_pid_of(w->x, window), &found.owner)) {
        return true;
    }
    x11_geometry geometry = x11_geometry_of(w->x, window);
    found.width = geometry.width;
    found.height = geometry.height;
    if (w->list->count < VIEWER_MOST_WINDOWS) {
        w->list->windows[w->list->count++] = found;
    }
    return false;
}

void x11_list_windows(const x11 *x, const kin *k, window_list *list)
{
    list->count = 0;
    visit_children(&(walk){.x = x, .visit = list_if_games, .kin = k, .list = list}, x->root, DEEPEST_FRAME);
}

bool x11_is_iconic(const x11 *x, uint32_t window)
{
    enum { ATOM_AT = 8, ICONIC = 3 };
    uint8_t *atom = x11_ask_by_name(x, X11_INTERN_ATOM, "WM_STATE");
    uint8_t *reply = x11_ask(x, X11_GET_PROPERTY, X11_WORDS(window, x11_word(atom, ATOM_AT), 0, 0, 1));
    bool iconic = data_word(reply, 0) == ICONIC;
    free(atom);
    free(reply);
    return iconic;
}

static bool expose(walk *w, uint32_t window)
{
    enum { EXPOSURE_MASK = 1 << 15, EXPOSE = 12 };
    x11_geometry size = x11_geometry_of(w->x, window);
    uint32_t type = x11_word((const uint8_t[4]){EXPOSE}, 0);
    x11_send(w->x, X11_SEND_EVENT,
             X11_WORDS(window, EXPOSURE_MASK, type, window, 0, x11_pair(size.width, size.height), 0, 0, 0, 0));
    return true;
}

void x11_ask_for_redraw(const x11 *x, uint32_t window)
{
    walk w = {.x = x, .visit = expose};
    expose(&w, window);
    visit_children(&w, window, DEEPEST_CHILD);
}
