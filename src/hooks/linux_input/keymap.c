/* Turns keysyms into our codes. */
#include "hooks/linux_input/keymap.h"

#include "os/text.h"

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

void keymap_learn(keymap *map, uint32_t keycode, const uint32_t keysyms[4])
{
    /* Beside a Cyrillic or Greek layout, games go by the Latin one. */
    uint32_t code = code_of(!code_of(keysyms[0]) && is_ascii(keysyms[2]) ? keysyms[2] : keysyms[0]);
    bool shifted_is_character =
        keysyms[1] && (keysyms[1] < FIRST_SPECIAL || (keysyms[1] > LAST_SPECIAL && keysyms[1] >> 28 == 0));
    code = code >= CRASHCAM_KEY_OTHER && shifted_is_character ? 0 : code;
    map->codes[keycode][0] = code;
    map->codes[keycode][1] = is_keypad_character(keysyms[1]) ? code_of(keysyms[1]) : code;
}

crashcam_input keymap_input(const keymap *map, uint32_t keycode, uint32_t held, uint32_t state)
{
    enum { SHIFT = 1, CONTROL = 4, ALT = 8, NUM_LOCK = 16, SUPER = 64 };
    return (crashcam_input){
        .kind = CRASHCAM_INPUT_KEY,
        .code = keycode < KEYMAP_KEYS ? map->codes[keycode][(held & (NUM_LOCK | SHIFT)) != 0] : 0,
        .state = state,
        .modifiers = (held & SHIFT ? CRASHCAM_WITH_SHIFT : 0) | (held & CONTROL ? CRASHCAM_WITH_CTRL : 0) |
                     (held & ALT ? CRASHCAM_WITH_ALT : 0) | (held & SUPER ? CRASHCAM_WITH_SUPER : 0)};
}
