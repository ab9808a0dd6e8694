/* Keeps a copy of the X server's keyboard map, in our codes. */
#include "hooks/x11/keyboard.h"

#include "crashcam_input.h"
#include "os/os.h"
#include "os/text.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { KEYCODES = 256 };

/* The second is for a keypad whose digits are on. */
static _Atomic uint32_t codes[KEYCODES][2];
static _Atomic uint32_t xinput_opcode;
static _Atomic uint32_t client_bits = ~UINT32_C(0x3ffff);

/* ---- Keysyms ---- */

enum {
    FIRST_SPECIAL = 0xfe00,
    LAST_SPECIAL = 0xffff,
    KEYPAD_OFFSET = 0xff80, /* from the character that it makes */
    KEYPAD_MULTIPLY = 0xffaa,
    KEYPAD_9 = 0xffb9,
    F1 = 0xffbe,
    F24 = 0xffd5,
    MEDIA_PAGE = 0x1008ff
};

static const struct {
    uint16_t keysyms[4];
    uint32_t code;
} specials[] = {
    {{0xff1b}, CRASHCAM_KEY_ESCAPE},
    {{0xff0d, 0xff8d}, CRASHCAM_KEY_ENTER},
    {{0xff09}, CRASHCAM_KEY_TAB},
    {{0xff08}, CRASHCAM_KEY_BACKSPACE},
    {{0xffff, 0xff9f}, CRASHCAM_KEY_DELETE},
    {{0xff63, 0xff9e}, CRASHCAM_KEY_INSERT},
    {{0xff50, 0xff95}, CRASHCAM_KEY_HOME},
    {{0xff57, 0xff9c}, CRASHCAM_KEY_END},
    {{0xff55, 0xff9a}, CRASHCAM_KEY_PAGE_UP},
    {{0xff56, 0xff9b}, CRASHCAM_KEY_PAGE_DOWN},
    {{0xff51, 0xff96}, CRASHCAM_KEY_LEFT},
    {{0xff53, 0xff98}, CRASHCAM_KEY_RIGHT},
    {{0xff52, 0xff97}, CRASHCAM_KEY_UP},
    {{0xff54, 0xff99}, CRASHCAM_KEY_DOWN},
    {{0xffe1, 0xffe2}, CRASHCAM_KEY_SHIFT},
    {{0xffe3, 0xffe4}, CRASHCAM_KEY_CTRL},
    {{0xffe9, 0xffea, 0xfe03, 0xff7e}, CRASHCAM_KEY_ALT},
    {{0xffeb, 0xffec}, CRASHCAM_KEY_SUPER},
    {{0xffe5}, CRASHCAM_KEY_CAPS_LOCK},
    {{0xff7f}, CRASHCAM_KEY_NUM_LOCK},
    {{0xff14}, CRASHCAM_KEY_SCROLL_LOCK},
    {{0xff61}, CRASHCAM_KEY_PRINT_SCREEN},
    {{0xff13}, CRASHCAM_KEY_PAUSE},
    {{0xff67}, CRASHCAM_KEY_MENU},
    {{0xff9d}, CRASHCAM_KEY_OTHER},
};

static bool is_ascii(uint32_t keysym)
{
    return keysym >= ' ' && keysym <= '~';
}

static bool is_keypad_character(uint32_t keysym)
{
    return keysym >= KEYPAD_MULTIPLY && keysym <= KEYPAD_9;
}

static uint32_t code_of(uint32_t keysym)
{
    for (size_t i = 0; keysym && i < COUNT_OF(specials); i++) {
        for (size_t k = 0; k < COUNT_OF(specials[i].keysyms); k++) {
            if (specials[i].keysyms[k] == keysym) {
                return specials[i].code;
            }
        }
    }
    return is_ascii(keysym)                ? keysym
           : is_keypad_character(keysym)   ? keysym - KEYPAD_OFFSET
           : keysym >= F1 && keysym <= F24 ? CRASHCAM_KEY_F1 + keysym - F1
           : keysym >> 8 == MEDIA_PAGE     ? CRASHCAM_KEY_OTHER
                                           : 0;
}

/* `keysyms` are the key's alone and with Shift, in the first layout and in the second. */
static void learn_key(uint32_t keycode, const uint32_t keysyms[4])
{
    /* Beside a Cyrillic or Greek layout, games go by the Latin one. */
    uint32_t code = code_of(!code_of(keysyms[0]) && is_ascii(keysyms[2]) ? keysyms[2] : keysyms[0]);
    bool shifted_is_character =
        keysyms[1] && (keysyms[1] < FIRST_SPECIAL || (keysyms[1] > LAST_SPECIAL && keysyms[1] >> 28 == 0));
    code = code >= CRASHCAM_KEY_OTHER && shifted_is_character ? 0 : code;
    codes[keycode][0] = code;
    codes[keycode][1] = is_keypad_character(keysyms[1]) ? code_of(keysyms[1]) : code;
}

/* ---- The little of the X protocol that is needed ---- */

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
    for (uint32_t key = 0; reply && first + key < KEYCODES && (key + 1) * each <= word_at(reply, LENGTH_AT);
         key++) {
        uint32_t keysyms[4] = {0};
        memcpy(keysyms, reply + KEYSYMS_AT + key * each * 4, (each < 4 ? each : 4) * 4);
        learn_key(first + key, keysyms);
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

void keyboard_start(void)
{
    static os_thread *volatile lasts_as_long_as_the_process;
    lasts_as_long_as_the_process = os_thread_start("crashcam-keys", run_keyboard, NULL);
    (void)lasts_as_long_as_the_process;
}

uint32_t keyboard_code(uint32_t keycode, uint32_t x11_modifiers)
{
    return keycode < KEYCODES ? codes[keycode][(x11_modifiers & (X11_NUM_LOCK | X11_SHIFT)) != 0] : 0;
}

uint32_t keyboard_xinput_opcode(void)
{
    return xinput_opcode;
}

bool keyboard_share_a_client(uint32_t window, uint32_t other)
{
    return ((window ^ other) & client_bits) == 0;
}
