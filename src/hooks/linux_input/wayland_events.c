/* Turns the events of wl_keyboard and wl_pointer into input. A position is in a surface's own units, which do not
 * say where it lies in the picture or whether a mask covers it, so none is recorded. */
#include "hooks/input.h"
#include "hooks/linux_input/keymap.h"
#include "hooks/linux_input/wayland.h"

#include <linux/input-event-codes.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

/* The compositor sends input only to the client that has the focus. */
static void offer(crashcam_input input)
{
    channel *c = hook_input_channel(input.state == CRASHCAM_PRESSED);
    if (c) {
        hook_offer_input(c, &input, (input_origin){.has_focus = true});
    }
}

/* ---- The keyboard ---- */

enum { ON_KEYMAP = 0, ON_KEYBOARD_LEAVE = 2, ON_KEY = 3, ON_MODIFIERS = 4 };
enum { XKB_TEXT = 1, XKB_NO_INCLUDES = 1, XKB_LOG_CRITICAL = 10, KEYCODE_OFFSET = 8 };

static keymap map;

typedef struct xkb_functions {
    void *(*context_new)(int flags);
    void (*context_set_log_level)(void *context, int level);
    void (*context_unref)(void *context);
    void *(*keymap_new_from_buffer)(void *context, const char *text, size_t length, int format, int flags);
    int (*keymap_key_get_syms_by_level)(void *layouts, uint32_t key, uint32_t layout, uint32_t level,
                                        const uint32_t **keysyms);
    void (*keymap_unref)(void *layouts);
} xkb_functions;

static void learn_keymap(const xkb_functions *xkb, const char *text, size_t length)
{
    void *context = xkb->context_new(XKB_NO_INCLUDES);
    if (!context) {
        return;
    }
    xkb->context_set_log_level(context, XKB_LOG_CRITICAL);
    void *layouts = xkb->keymap_new_from_buffer(context, text, length, XKB_TEXT, 0);
    for (uint32_t key = 0; layouts && key < KEYMAP_KEYS; key++) {
        uint32_t keysyms[4];
        for (uint32_t i = 0; i < COUNT_OF(keysyms); i++) {
            const uint32_t *found;
            keysyms[i] = xkb->keymap_key_get_syms_by_level(layouts, key, i / 2, i % 2, &found) > 0 ? found[0] : 0;
        }
        keymap_learn(&map, key, keysyms);
    }
    xkb->keymap_unref(layouts);
    xkb->context_unref(context);
}

/* The descriptor stays the game's. A map that cannot be read leaves every key as typing. */
static void take_keymap(uint32_t format, int descriptor, size_t size)
{
    for (uint32_t key = 0; key < KEYMAP_KEYS; key++) {
        keymap_learn(&map, key, (uint32_t[4]){0});
    }
    void *text = format == XKB_TEXT ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    if (text == MAP_FAILED) {
        return;
    }
    xkb_functions xkb;
    void *library = os_library_open("libxkbcommon.so.0");
#define LOAD(name) (xkb.name = (__typeof__(xkb.name))os_library_function(library, "xkb_" #name))
    if (library && LOAD(context_new) && LOAD(context_set_log_level) && LOAD(context_unref) &&
        LOAD(keymap_new_from_buffer) && LOAD(keymap_key_get_syms_by_level) && LOAD(keymap_unref)) {
        learn_keymap(&xkb, text, strnlen(text, size));
    }
    munmap(text, size);
}

void wayland_take_keyboard_event(uint32_t opcode, const wayland_argument *arguments)
{
    static _Atomic uint32_t modifiers;
    if (opcode == ON_KEYMAP) {
        take_keymap(arguments[0].u, arguments[1].i, arguments[2].u);
    } else if (opcode == ON_KEYBOARD_LEAVE) {
        offer((crashcam_input){.kind = CRASHCAM_INPUT_FOCUS_LOST});
    } else if (opcode == ON_KEY) {
        /* Wayland numbers the states as we do. */
        offer(keymap_input(&map, arguments[2].u + KEYCODE_OFFSET, modifiers, arguments[3].u));
    } else if (opcode == ON_MODIFIERS) {
        modifiers = arguments[1].u | arguments[2].u | arguments[3].u;
    }
}

/* ---- The pointer ---- */

enum { ON_BUTTON = 3, ON_AXIS = 4, ON_AXIS_DISCRETE = 8, ON_AXIS_VALUE120 = 9 };
enum { NOTCH = 120, FIXED_UNITS_A_NOTCH = 10 * 256 };

static void take_button(uint32_t button, uint32_t state)
{
    uint32_t code = button == BTN_RIGHT    ? CRASHCAM_BUTTON_RIGHT
                    : button == BTN_MIDDLE ? CRASHCAM_BUTTON_MIDDLE
                                           : button - BTN_LEFT + CRASHCAM_BUTTON_LEFT;
    offer((crashcam_input){
        .kind = CRASHCAM_INPUT_BUTTON, .code = code, .state = state, .x = INPUT_NOWHERE, .y = INPUT_NOWHERE});
}

/* `steps` are a wheel's own, in 120ths of a notch; a touchpad has only a distance. */
static void take_axis(const void *pointer, const wayland_argument *arguments, float steps)
{
    static _Atomic uint32_t last_ms;
    static const void *_Atomic last_pointer;
    /* A toolkit that draws the window's frame has a wl_pointer of its own. */
    bool is_same_moment = atomic_exchange(&last_ms, arguments[0].u) == arguments[0].u;
    if (atomic_exchange(&last_pointer, pointer) != pointer && is_same_moment) {
        return;
    }
    float notches = steps != 0 ? steps / NOTCH : (float)arguments[2].i / FIXED_UNITS_A_NOTCH;
    bool sideways = arguments[1].u != 0;
    offer(
        (crashcam_input){.kind = CRASHCAM_INPUT_WHEEL, .x = sideways ? notches : 0, .y = sideways ? 0 : -notches});
}

void wayland_take_pointer_event(const void *pointer, uint32_t opcode, const wayland_argument *arguments)
{
    static _Thread_local float steps; /* they come just before their axis event */
    if (opcode == ON_BUTTON) {
        take_button(arguments[2].u, arguments[3].u);
    } else if (opcode == ON_AXIS_DISCRETE || opcode == ON_AXIS_VALUE120) {
        steps = (float)arguments[1].i * (opcode == ON_AXIS_DISCRETE ? NOTCH : 1);
    } else if (opcode == ON_AXIS) {
        take_axis(pointer, arguments, steps);
        steps = 0;
    }
}
