/* The X protocol through libxcb's lowest calls. */
#include "outside/linux/x11.h"

#include "os/os.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

/* As in xcb.h and xcbext.h. */
typedef struct request_facts {
    size_t count;
    void *extension;
    uint8_t opcode, is_void;
} request_facts;

typedef struct screen_iterator {
    const uint8_t *data;
    int remaining, index;
} screen_iterator;

enum { REQUEST_CHECKED = 1 };

static struct {
    void *(*connect)(const char *, int *);
    void (*disconnect)(void *);
    int (*connection_has_error)(void *);
    const void *(*get_setup)(void *);
    screen_iterator (*setup_roots_iterator)(const void *);
    void (*screen_next)(screen_iterator *);
    uint32_t (*generate_id)(void *);
    unsigned (*send_request)(void *, int, struct iovec *, const request_facts *);
    void (*send_fd)(void *, int);
    int (*flush)(void *);
    void *(*poll_for_event)(void *);
    void *(*wait_for_reply)(void *, unsigned, void **);
} xcb;

static bool load_xcb(void)
{
    void *library = xcb.wait_for_reply ? NULL : os_library_open("libxcb.so.1");
#define LOAD(name) (xcb.name = (__typeof__(xcb.name))os_library_function(library, "xcb_" #name))
    return xcb.wait_for_reply ||
           (library && LOAD(connect) && LOAD(disconnect) && LOAD(connection_has_error) && LOAD(get_setup) &&
            LOAD(setup_roots_iterator) && LOAD(screen_next) && LOAD(generate_id) && LOAD(send_request) &&
            LOAD(send_fd) && LOAD(flush) && LOAD(poll_for_event) && LOAD(wait_for_reply));
}

uint32_t x11_word(const uint8_t *message, size_t offset)
{
    uint32_t word = 0;
    if (message) {
        memcpy(&word, message + offset, sizeof word);
    }
    return word;
}

uint16_t x11_half(const uint8_t *message, size_t offset)
{
    uint16_t half = 0;
    if (message) {
        memcpy(&half, message + offset, sizeof half);
    }
    return half;
}

uint32_t x11_pair(uint32_t first, uint32_t second)
{
    return x11_word((const uint8_t *)(const uint16_t[]){(uint16_t)first, (uint16_t)second}, 0);
}

static uint32_t send(const x11 *x, x11_request request, const uint32_t *words, size_t count, bool has_reply)
{
    x11_extension extension = (x11_extension)(request >> 16);
    uint8_t opcode = extension == X11_CORE ? (uint8_t)request : x->opcodes[extension];
    _Alignas(uint32_t) uint8_t head[4] = {opcode, (uint8_t)(extension == X11_CORE ? request >> 8 : request)};
    /* The library fills in the length, and wants two places before ours. */
    struct iovec parts[4] = {[2] = {head, sizeof head}, [3] = {(void *)words, count * sizeof *words}};
    return xcb.send_request(x->connection, has_reply ? REQUEST_CHECKED : 0, parts + 2,
                            &(request_facts){.count = 2, .opcode = opcode, .is_void = !has_reply});
}

uint32_t x11_send(const x11 *x, x11_request request, const uint32_t *words, size_t count)
{
    return send(x, request, words, count, false);
}

uint8_t *x11_ask(const x11 *x, x11_request request, const uint32_t *words, size_t count)
{
    void *error = NULL;
    uint8_t *reply = xcb.wait_for_reply(x->connection, send(x, request, words, count, true), &error);
    free(error);
    return reply;
}

uint8_t *x11_ask_by_name(const x11 *x, x11_request request, const char *name)
{
    uint32_t words[10] = {x11_pair((uint32_t)strlen(name), 0)};
    text_copy((char *)(words + 1), sizeof words - sizeof *words, name);
    return x11_ask(x, request, words, 1 + (strlen(name) + 3) / 4);
}

bool x11_pass_descriptor(const x11 *x, int descriptor)
{
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy >= 0) {
        xcb.send_fd(x->connection, copy);
    }
    return copy >= 0;
}

uint8_t *x11_next_event(const x11 *x)
{
    xcb.flush(x->connection);
    return xcb.poll_for_event(x->connection);
}

static bool find_extensions(x11 *x, problem *why)
{
    enum { OPCODE_AT = 9, FIRST_EVENT_AT = 10 };
    static const char *const names[X11_EXTENSIONS] = {[X11_COMPOSITE] = "Composite",
                                                      [X11_DAMAGE] = "DAMAGE",
                                                      [X11_RESOURCE] = "X-Resource",
                                                      [X11_SHM] = "MIT-SHM"};
    for (int i = X11_CORE + 1; i < X11_EXTENSIONS; i++) {
        uint8_t *reply = x11_ask_by_name(x, X11_QUERY_EXTENSION, names[i]);
        x->opcodes[i] = reply ? reply[OPCODE_AT] : 0;
        x->damage_event = reply && i == X11_DAMAGE ? reply[FIRST_EVENT_AT] : x->damage_event;
        free(reply);
        if (!x->opcodes[i] && i != X11_SHM) {
            return problem_set(why, "its window cannot be read, as the X server lacks the %s extension", names[i]);
        }
    }
    /* These two serve no client that has not named its version. */
    free(x11_ask(x, X11_COMPOSITE_VERSION, X11_WORDS(0, 2)));
    free(x11_ask(x, X11_DAMAGE_VERSION, X11_WORDS(1, 1)));
    return true;
}

bool x11_open(x11 *x, problem *why)
{
    *x = (x11){0};
    if (!load_xcb()) {
        return problem_set(why, "its window cannot be read, as libxcb.so.1 is not installed");
    }
    int screen = 0;
    x->connection = xcb.connect(NULL, &screen);
    if (x11_is_broken(x)) {
        return problem_set(why, "its window cannot be read, as the X server of DISPLAY does not let us in");
    }
    screen_iterator screens = xcb.setup_roots_iterator(xcb.get_setup(x->connection));
    for (; screen > 0 && screens.remaining > 1; screen--) {
        xcb.screen_next(&screens);
    }
    x->root = x11_word(screens.data, 0);
    return find_extensions(x, why);
}

void x11_close(x11 *x)
{
    if (x->connection) {
        xcb.disconnect(x->connection);
    }
    x->connection = NULL;
}

bool x11_is_broken(const x11 *x)
{
    return xcb.connection_has_error(x->connection) != 0;
}

uint32_t x11_new_id(const x11 *x)
{
    return xcb.generate_id(x->connection);
}
