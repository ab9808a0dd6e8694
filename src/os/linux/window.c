/* Asks the X server whether a window is minimised. The recorder asks, so that the game never waits for the
 * answer; libxcb is opened at run time, so that a machine without X needs nothing. */
#include "crashcam.h"
#include "os/watch.h"

#include <stdlib.h>
#include <string.h>

/* The little of the X protocol that is needed. A reply is 32 bytes, and then its data. */
typedef struct cookie {
    unsigned sequence;
} cookie;

enum { MAP_STATE_AT = 26, VIEWABLE = 2, ATOM_AT = 8, PARENT_AT = 12, VALUE_COUNT_AT = 16, VALUES_AT = 32 };
enum { TYPE_ATOM = 4, MOST_STATES = 32, DEEPEST_WINDOW = 8, PATIENCE_MS = 500 };

static struct {
    void *(*connect)(const char *, int *);
    void (*disconnect)(void *);
    cookie (*get_window_attributes)(void *, uint32_t);
    cookie (*query_tree)(void *, uint32_t);
    cookie (*intern_atom)(void *, uint8_t, uint16_t, const char *);
    cookie (*get_property)(void *, uint8_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);
    void *(*wait_for_reply)(void *, unsigned, void **);
} xcb;

static bool load_xcb(void)
{
    void *library = xcb.wait_for_reply ? NULL : os_library_open("libxcb.so.1");
#define LOAD(name) (xcb.name = (__typeof__(xcb.name))os_library_function(library, "xcb_" #name))
    return xcb.wait_for_reply ||
           (library && LOAD(connect) && LOAD(disconnect) && LOAD(get_window_attributes) && LOAD(query_tree) &&
            LOAD(intern_atom) && LOAD(get_property) && LOAD(wait_for_reply));
}

static uint32_t word_at(const uint8_t *reply, size_t offset)
{
    uint32_t word = 0;
    if (reply) {
        memcpy(&word, reply + offset, sizeof word);
    }
    return word;
}

static uint32_t ask_word(void *server, cookie question, size_t offset)
{
    uint8_t *reply = xcb.wait_for_reply(server, question.sequence, NULL);
    uint32_t word = word_at(reply, offset);
    free(reply);
    return word;
}

static uint32_t atom(void *server, const char *name)
{
    return ask_word(server, xcb.intern_atom(server, 1, (uint16_t)strlen(name), name), ATOM_AT);
}

static bool is_unmapped(void *server, uint32_t window)
{
    uint8_t *reply = xcb.wait_for_reply(server, xcb.get_window_attributes(server, window).sequence, NULL);
    bool unmapped = reply && reply[MAP_STATE_AT] != VIEWABLE;
    free(reply);
    return unmapped;
}

/* A compositing window manager keeps a minimised window mapped, and marks it or one of its parents instead. */
static bool is_marked_hidden(void *server, uint32_t window)
{
    uint32_t state = atom(server, "_NET_WM_STATE");
    uint32_t hidden = atom(server, "_NET_WM_STATE_HIDDEN");
    bool marked = false;
    for (int depth = 0; hidden && window && !marked && depth < DEEPEST_WINDOW; depth++) {
        cookie question = xcb.get_property(server, 0, window, state, TYPE_ATOM, 0, MOST_STATES);
        uint8_t *reply = xcb.wait_for_reply(server, question.sequence, NULL);
        for (uint32_t i = 0; reply && reply[1] == 32 && i < word_at(reply, VALUE_COUNT_AT); i++) {
            marked = marked || word_at(reply, VALUES_AT + 4 * i) == hidden;
        }
        free(reply);
        window = ask_word(server, xcb.query_tree(server, window), PARENT_AT);
    }
    return marked;
}

/* A game that hangs with the server grabbed would hang us too, so a thread asks, and we wait only so long. */
static struct {
    os_thread *thread;
    uint32_t window;
    bool minimised;
    _Atomic bool answered;
} question;

static void ask(void *unused)
{
    (void)unused;
    void *server = xcb.connect(NULL, NULL);
    question.minimised = is_unmapped(server, question.window) || is_marked_hidden(server, question.window);
    xcb.disconnect(server);
    question.answered = true;
}

bool os_window_minimised(uint32_t kind, uint64_t window)
{
    if (kind != CRASHCAM_WINDOW_X11 || !load_xcb() || (question.thread && !question.answered)) {
        return false;
    }
    os_thread_join(question.thread);
    question.window = (uint32_t)window;
    question.answered = false;
    question.thread = os_thread_start("crashcam-x11", ask, NULL);
    for (int waited_ms = 0; question.thread && !question.answered && waited_ms < PATIENCE_MS; waited_ms++) {
        os_sleep_ms(1);
    }
    return question.answered && question.minimised;
}
