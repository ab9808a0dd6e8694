/* Keeps a copy of the X server's keyboard map, in our codes. */
#include "hooks/linux_input/x11_server.h"

#include "os/os.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

keymap x11_keymap;
static _Atomic uint32_t xinput_opcode;
static _Atomic uint32_t client_bits = ~UINT32_C(0x3ffff);

/* The little of the X protocol that is needed. */
typedef struct cookie {
    unsigned sequence;
} cookie;

enum { ID_MASK_AT = 16, MIN_KEYCODE_AT = 34, MAX_KEYCODE_AT = 35 };          /* of the setup */
enum { KEYSYMS_EACH_AT = 1, LENGTH_AT = 4, OPCODE_AT = 9, KEYSYMS_AT = 32 }; /* of replies */
enum { MAPPING_NOTIFY = 34 };

static struct {
    void *(*connect)(const char *, int *);
    int (*connection_has_error)(void *);
    void (*disconnect)(void *);
    const uint8_t *(*get_setup)(void *);
    cookie (*query_extension)(void *, uint16_t, const char *);
    cookie (*get_keyboard_mapping)(void *, uint8_t, uint8_t);
    uint8_t *(*wait_for_reply)(void *, unsigned, void **);
    uint8_t *(*wait_for_event)(void *);
} xcb;

static bool load_xcb(void)
{
    void *library = os_library_open("libxcb.so.1");
#define LOAD(name) (xcb.name = (__typeof__(xcb.name))os_library_function(library, "xcb_" #name))
    return library && LOAD(connect) && LOAD(connection_has_error) && LOAD(disconnect) && LOAD(get_setup) &&
           LOAD(query_extension) && LOAD(get_keyboard_mapping) && LOAD(wait_for_reply) && LOAD(wait_for_event);
}

static uint32_t word_at(const uint8_t *bytes, size_t offset)
{
    uint32_t word;
    memcpy(&word, bytes + offset, sizeof word);
    return word;
}

static void learn_map(void *server)
{
    const uint8_t *setup = xcb.get_setup(server);
    uint8_t first = setup[MIN_KEYCODE_AT];
    uint8_t count = (uint8_t)(setup[MAX_KEYCODE_AT] - first + 1);
    uint8_t *reply = xcb.wait_for_reply(server, xcb.get_keyboard_mapping(server, first, count).sequence, NULL);
    size_t each = reply ? reply[KEYSYMS_EACH_AT] : 0;
    for (uint32_t key = 0; reply && first + key < KEYMAP_KEYS && (key + 1) * each <= word_at(reply, LENGTH_AT);
         key++) {
        uint32_t keysyms[4] = {0};
        memcpy(keysyms, reply + KEYSYMS_AT + key * each * 4, (each < 4 ? each : 4) * 4);
        keymap_learn(&x11_keymap, first + key, keysyms);
    }
    free(reply);
}

static void follow_server(void *server)
{
    static const char xinput[] = "XInputExtension";
    cookie extension = xcb.query_extension(server, sizeof xinput - 1, xinput);
    client_bits = ~word_at(xcb.get_setup(server), ID_MASK_AT);
    learn_map(server);
    uint8_t *reply = xcb.wait_for_reply(server, extension.sequence, NULL);
    xinput_opcode = reply ? reply[OPCODE_AT] : 0;
    free(reply);
    /* This connection selects no events, so it is sent only those that every client is. */
    for (uint8_t *event; (event = xcb.wait_for_event(server)); free(event)) {
        if (event[0] == MAPPING_NOTIFY) {
            learn_map(server);
        }
    }
}

static void run_keyboard(void *unused)
{
    (void)unused;
    if (load_xcb()) {
        void *server = xcb.connect(NULL, NULL);
        if (!xcb.connection_has_error(server)) {
            follow_server(server);
        }
        xcb.disconnect(server);
    }
}

void x11_start_asking(void)
{
    static os_thread *volatile lasts_as_long_as_the_process;
    lasts_as_long_as_the_process = os_thread_start("crashcam-keys", run_keyboard, NULL);
    (void)lasts_as_long_as_the_process;
}

uint32_t x11_xinput_opcode(void)
{
    return xinput_opcode;
}

bool x11_share_a_client(uint32_t window, uint32_t other)
{
    return ((window ^ other) & client_bits) == 0;
}
