/* Puts what the player did on the report's timeline: keys, the mouse, gamepads and an engine's actions.
 * SPDX-License-Identifier: MIT
 *
 * What a player types is private. Pass every key, and the library decides: a key that makes a character is named
 * only if it is listed and no unlisted one came within 2 s on either side. The rest becomes a span of "typing". */
#ifndef CRASHCAM_INPUT_H
#define CRASHCAM_INPUT_H

#include "crashcam.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CRASHCAM_MAX_ACTION_NAME 39 /* bytes */
#define CRASHCAM_MAX_PADS 8

/* An event's kind, and the fields that it uses. */
enum {
    CRASHCAM_INPUT_KEY = 1,        /* code, state, modifiers */
    CRASHCAM_INPUT_TYPING = 2,     /* text went into a text field, by whatever means */
    CRASHCAM_INPUT_BUTTON = 3,     /* code, state, and x and y as for the pointer */
    CRASHCAM_INPUT_WHEEL = 4,      /* x, y: notches to the right, and away from the player */
    CRASHCAM_INPUT_POINTER = 5,    /* x, y: fractions of the picture from its top left; outside 0..1, not shown */
    CRASHCAM_INPUT_PAD_BUTTON = 6, /* pad, code, state */
    CRASHCAM_INPUT_PAD_AXIS = 7,   /* pad, code, x: -1 to 1, right and down being positive; a trigger rests at 0 */
    CRASHCAM_INPUT_ACTION = 8,     /* name, state, and the code of the key that caused it, if one did */
    CRASHCAM_INPUT_FOCUS_LOST = 9  /* all that was held is let go */
};

enum { CRASHCAM_RELEASED = 0, CRASHCAM_PRESSED = 1, CRASHCAM_REPEATED = 2 /* by the keyboard, while held */ };

/* The code of a key that makes a character is that character without Shift, such as 'w', '1' or ' ', in either
 * case. Any code that is neither listed nor one of these counts as typing, 0 included. */
enum {
    CRASHCAM_KEY_OTHER = 0x200000, /* known to make no character, as a volume key is */
    CRASHCAM_KEY_ESCAPE = 0x200001,
    CRASHCAM_KEY_ENTER = 0x200002,
    CRASHCAM_KEY_TAB = 0x200003,
    CRASHCAM_KEY_BACKSPACE = 0x200004,
    CRASHCAM_KEY_DELETE = 0x200005,
    CRASHCAM_KEY_INSERT = 0x200006,
    CRASHCAM_KEY_HOME = 0x200007,
    CRASHCAM_KEY_END = 0x200008,
    CRASHCAM_KEY_PAGE_UP = 0x200009,
    CRASHCAM_KEY_PAGE_DOWN = 0x20000a,
    CRASHCAM_KEY_LEFT = 0x20000b,
    CRASHCAM_KEY_RIGHT = 0x20000c,
    CRASHCAM_KEY_UP = 0x20000d,
    CRASHCAM_KEY_DOWN = 0x20000e,
    CRASHCAM_KEY_SHIFT = 0x20000f,
    CRASHCAM_KEY_CTRL = 0x200010,
    CRASHCAM_KEY_ALT = 0x200011,   /* AltGr too */
    CRASHCAM_KEY_SUPER = 0x200012, /* Windows, Command */
    CRASHCAM_KEY_CAPS_LOCK = 0x200013,
    CRASHCAM_KEY_NUM_LOCK = 0x200014,
    CRASHCAM_KEY_SCROLL_LOCK = 0x200015,
    CRASHCAM_KEY_PRINT_SCREEN = 0x200016,
    CRASHCAM_KEY_PAUSE = 0x200017,
    CRASHCAM_KEY_MENU = 0x200018,
    CRASHCAM_KEY_F1 = 0x200101, /* and so on, in order */
    CRASHCAM_KEY_F24 = 0x200118
};

enum { CRASHCAM_WITH_SHIFT = 1, CRASHCAM_WITH_CTRL = 2, CRASHCAM_WITH_ALT = 4, CRASHCAM_WITH_SUPER = 8 };

/* A mouse's further buttons go on to 32. */
enum {
    CRASHCAM_BUTTON_LEFT = 1,
    CRASHCAM_BUTTON_MIDDLE = 2,
    CRASHCAM_BUTTON_RIGHT = 3,
    CRASHCAM_BUTTON_BACK = 4,
    CRASHCAM_BUTTON_FORWARD = 5
};

/* As on an Xbox pad, and numbered as SDL and Godot number them. Further buttons go on to 127. */
enum {
    CRASHCAM_PAD_A = 0,
    CRASHCAM_PAD_B = 1,
    CRASHCAM_PAD_X = 2,
    CRASHCAM_PAD_Y = 3,
    CRASHCAM_PAD_BACK = 4,
    CRASHCAM_PAD_GUIDE = 5,
    CRASHCAM_PAD_START = 6,
    CRASHCAM_PAD_LEFT_STICK = 7,
    CRASHCAM_PAD_RIGHT_STICK = 8,
    CRASHCAM_PAD_LEFT_SHOULDER = 9,
    CRASHCAM_PAD_RIGHT_SHOULDER = 10,
    CRASHCAM_PAD_UP = 11,
    CRASHCAM_PAD_DOWN = 12,
    CRASHCAM_PAD_LEFT = 13,
    CRASHCAM_PAD_RIGHT = 14
};

/* Likewise. Further axes go on to 15. */
enum {
    CRASHCAM_AXIS_LEFT_X = 0,
    CRASHCAM_AXIS_LEFT_Y = 1,
    CRASHCAM_AXIS_RIGHT_X = 2,
    CRASHCAM_AXIS_RIGHT_Y = 3,
    CRASHCAM_AXIS_LEFT_TRIGGER = 4,
    CRASHCAM_AXIS_RIGHT_TRIGGER = 5
};

typedef struct crashcam_input {
    uint32_t struct_size;
    uint32_t kind;      /* CRASHCAM_INPUT_* */
    uint32_t code;      /* a character, CRASHCAM_KEY_*, CRASHCAM_BUTTON_*, CRASHCAM_PAD_* or CRASHCAM_AXIS_* */
    uint32_t state;     /* CRASHCAM_RELEASED, CRASHCAM_PRESSED or CRASHCAM_REPEATED */
    uint32_t modifiers; /* CRASHCAM_WITH_*; only `crashcam run --hotkey` looks at them */
    uint32_t pad;       /* from 0 */
    float x, y;
    const char *name; /* such as "jump"; a longer one is cut */
} crashcam_input;

/* Call it as the game receives each event; it thins a fast mouse itself. It takes no lock and allocates nothing.
 * From the first event that is not a pad's, the hook of `crashcam run --input` records nothing in this process. */
CRASHCAM_API crashcam_result crashcam_submit_input(crashcam *cam, const crashcam_input *input);

/* Lists the character keys that may be named, in ASCII and in either case: "WASD" until then, and "" for none.
 * `crashcam run --input-keys` prevails. */
CRASHCAM_API crashcam_result crashcam_set_input_keys(crashcam *cam, const char *keys);

#ifdef CRASHCAM_DISABLED
/* clang-format off */
CRASHCAM_API crashcam_result crashcam_submit_input(crashcam *cam, const crashcam_input *input)
{ (void)cam; (void)input; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_set_input_keys(crashcam *cam, const char *keys)
{ (void)cam; (void)keys; return CRASHCAM_OFF; }
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
