/* Asks the X server whether a window is minimised, and whether it answers. The recorder asks, so that the game
 * never waits; libxcb is opened at run time, so that a machine without X needs nothing. */
#include "crashcam.h"
#include "os/watch.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The little of the X protocol that is needed. A reply is 32 bytes, and then its data. */
typedef struct cookie {
    unsigned sequence;
} cookie;

typedef struct client_message {
    uint8_t kind, format;
    uint16_t sequence;
    uint32_t window, type, data[5];
} client_message;

enum { CLIENT_MESSAGE = 33, WAS_SENT = 0x80, EVENT_MASK = 1 << 11, SUBSTRUCTURE_NOTIFY = 1 << 19 };
enum {
    ROOT_AT = 8,
    MAP_STATE_AT = 26,
    VIEWABLE = 2,
    ATOM_AT = 8,
    PARENT_AT = 12,
    VALUE_COUNT_AT = 16,
    VALUES_AT = 32
};
enum { TYPE_ATOM = 4, MOST_STATES = 32, DEEPEST_WINDOW = 8, PATIENCE_MS = 500 };

static struct {
    void *(*connect)(const char *, int *);
    void (*disconnect)(void *);
    cookie (*get_window_attributes)(void *, uint32_t);
    cookie (*query_tree)(void *, uint32_t);
    cookie (*intern_atom)(void *, uint8_t, uint16_t, const char *);
    cookie (*get_property)(void *, uint8_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);
    void *(*wait_for_reply)(void *, unsigned, void **);
    cookie (*change_window_attributes)(void *, uint32_t, uint32_t, const void *);
    cookie (*send_event)(void *, uint8_t, uint32_t, uint32_t, const void *);
    void *(*poll_for_event)(void *);
    int (*flush)(void *), (*get_file_descriptor)(void *), (*connection_has_error)(void *);
    bool is_loaded;
} xcb;

static void load_once(void)
{
    void *library = os_library_open("libxcb.so.1");
#define LOAD(name) (xcb.name = (__typeof__(xcb.name))os_library_function(library, "xcb_" #name))
    xcb.is_loaded = library && LOAD(connect) && LOAD(disconnect) && LOAD(get_window_attributes) &&
                    LOAD(query_tree) && LOAD(intern_atom) && LOAD(get_property) && LOAD(wait_for_reply) &&
                    LOAD(change_window_attributes) && LOAD(send_event) && LOAD(poll_for_event) && LOAD(flush) &&
                    LOAD(get_file_descriptor) && LOAD(connection_has_error);
}

static bool load_xcb(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return xcb.is_loaded;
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

/* The window, or the nearest of its parents, whose property of that name lists the atom; 0 if there is none. */
static uint32_t find_lister(void *server, uint32_t window, uint32_t property, uint32_t wanted)
{
    for (int depth = 0; wanted && window && depth < DEEPEST_WINDOW; depth++) {
        cookie question = xcb.get_property(server, 0, window, property, TYPE_ATOM, 0, MOST_STATES);
        uint8_t *reply = xcb.wait_for_reply(server, question.sequence, NULL);
        bool lists = false;
        for (uint32_t i = 0; reply && reply[1] == 32 && i < word_at(reply, VALUE_COUNT_AT); i++) {
            lists = lists || word_at(reply, VALUES_AT + 4 * i) == wanted;
        }
        free(reply);
        if (lists) {
            return window;
        }
        window = ask_word(server, xcb.query_tree(server, window), PARENT_AT);
    }
    return 0;
}

/* A compositing window manager keeps a minimised window mapped, and marks it or one of its parents instead. */
static bool is_marked_hidden(void *server, uint32_t window)
{
    return find_lister(server, window, atom(server, "_NET_WM_STATE"), atom(server, "_NET_WM_STATE_HIDDEN")) != 0;
}

static bool await_echo(void *server, const client_message *ping, uint32_t timeout_ms)
{
    int64_t deadline_ns = os_now_ns() + timeout_ms * NS_PER_MS;
    bool echoed = false;
    for (int64_t left_ms; !echoed && !xcb.connection_has_error(server) &&
                          (left_ms = (deadline_ns - os_now_ns()) / NS_PER_MS) > 0;) {
        client_message *event = xcb.poll_for_event(server);
        if (!event) {
            poll(&(struct pollfd){.fd = xcb.get_file_descriptor(server), .events = POLLIN}, 1, (int)left_ms);
        }
        echoed = event && event->kind == (CLIENT_MESSAGE | WAS_SENT) && event->type == ping->type &&
                 event->data[0] == ping->data[0] && event->data[2] == ping->data[2];
        free(event);
    }
    return echoed;
}

/* The program sends a ping on to the root window, for whoever listens there. */
bool os_window_answers(uint32_t kind, uint64_t window, uint32_t timeout_ms)
{
    if (kind != CRASHCAM_WINDOW_X11 || !load_xcb()) {
        return false;
    }
    void *server = xcb.connect(NULL, NULL);
    client_message ping = {.kind = CLIENT_MESSAGE,
                           .format = 32,
                           .type = atom(server, "WM_PROTOCOLS"),
                           .data = {atom(server, "_NET_WM_PING")}};
    ping.window = ping.data[2] = find_lister(server, (uint32_t)window, ping.type, ping.data[0]);
    if (ping.window) {
        uint32_t root = ask_word(server, xcb.query_tree(server, ping.window), ROOT_AT);
        xcb.change_window_attributes(server, root, EVENT_MASK, &(uint32_t){SUBSTRUCTURE_NOTIFY});
        xcb.send_event(server, 0, ping.window, 0, &ping);
        xcb.flush(server);
    }
    bool answered = ping.window && await_echo(server, &ping, timeout_ms);
    xcb.disconnect(server);
    return answered;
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
    int64_t deadline_ns = os_now_ns() + PATIENCE_MS * NS_PER_MS;
    while (question.thread && !question.answered && os_now_ns() < deadline_ns) {
        os_sleep_ms(1);
    }
    return question.answered && question.minimised;
}
