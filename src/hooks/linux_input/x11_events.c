/* Reads the core events and XInput2's. Raw events are passed over: they come whichever window has the focus. */
#include "hooks/linux_input/x11_events.h"

#include "hooks/linux_input/x11_server.h"

#include <stdatomic.h>
#include <string.h>

/* The core protocol and XInput2 number these alike. */
enum { KEY_PRESS = 2, KEY_RELEASE, BUTTON_PRESS, BUTTON_RELEASE, MOTION, ENTER, LEAVE, FOCUS_IN, FOCUS_OUT };
enum { GENERIC_EVENT = 35, SENT_BY_A_CLIENT = 0x80, TO_OR_FROM_CHILD = 2 };
enum { FIRST_WHEEL_BUTTON = 4, WHEEL_BUTTONS = 4 };

typedef struct x11_event {
    uint32_t type, detail, time_ms, device;
    uint32_t root, window;
    float x, y;
    uint32_t modifiers;
    bool is_forged;
} x11_event;

static uint32_t read32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static uint16_t read16(const uint8_t *at)
{
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static x11_event read_core(const uint8_t *e)
{
    x11_event event = {.type = e[0] & ~SENT_BY_A_CLIENT, .detail = e[1], .is_forged = e[0] & SENT_BY_A_CLIENT};
    if (event.type == FOCUS_OUT) {
        event.window = read32(e + 4);
        return event;
    }
    event.time_ms = read32(e + 4);
    event.root = read32(e + 8);
    event.window = read32(e + 12);
    event.x = (int16_t)read16(e + 24);
    event.y = (int16_t)read16(e + 26);
    event.modifiers = read16(e + 28);
    return event;
}

/* libxcb puts four bytes of its own after the first 32. */
static x11_event read_xinput(const uint8_t *e)
{
    enum { DEVICE_EVENT_WORDS = 12 };
    const float fixed_one = 65536;
    x11_event event = {.type = read16(e + 8),
                       .device = read16(e + 10),
                       .time_ms = read32(e + 12),
                       .detail = e[19],
                       .root = read32(e + 20),
                       .window = read32(e + 24)};
    if (event.type <= MOTION && read32(e + 4) < DEVICE_EVENT_WORDS) {
        event.type = 0;
    } else if (event.type <= MOTION) {
        event.detail = read32(e + 16);
        event.x = (float)(int32_t)read32(e + 44) / fixed_one;
        event.y = (float)(int32_t)read32(e + 48) / fixed_one;
        event.modifiers = read32(e + 76);
    }
    return event;
}

/* What is remembered of one event, to compare the next with. */
typedef struct trace {
    uint32_t time_ms;
    uint8_t type, detail;
    uint16_t device;
} trace;

static trace exchange_trace(_Atomic uint64_t *last, const x11_event *event)
{
    trace now = {event->time_ms, (uint8_t)event->type, (uint8_t)event->detail, (uint16_t)event->device};
    uint64_t bits;
    memcpy(&bits, &now, sizeof bits);
    bits = atomic_exchange(last, bits);
    memcpy(&now, &bits, sizeof now);
    return now;
}

/* The server repeats a key as presses alone, or with a release of the same moment before each. */
static uint32_t state_of_key(const x11_event *event)
{
    enum { LONGEST_DELAY_MS = 1000 };
    static _Atomic uint64_t last_key;
    trace last = exchange_trace(&last_key, event);
    bool repeats = !event->is_forged && last.detail == event->detail &&
                   event->time_ms - last.time_ms < (last.type == KEY_PRESS ? LONGEST_DELAY_MS : 1u);
    return event->type == KEY_RELEASE ? CRASHCAM_RELEASED : repeats ? CRASHCAM_REPEATED : CRASHCAM_PRESSED;
}

static crashcam_input wheel_input(const x11_event *event)
{
    static const float turns[WHEEL_BUTTONS][2] = {{0, 1}, {0, -1}, {-1, 0}, {1, 0}};
    static _Atomic uint64_t last_notch;
    if (event->type != BUTTON_PRESS) {
        return (crashcam_input){0};
    }
    /* A game that listens to every device hears of a notch from the mouse, and again from its master. */
    trace last = exchange_trace(&last_notch, event);
    bool is_echo = last.time_ms == event->time_ms && last.device != event->device;
    const float *turn = turns[event->detail - FIRST_WHEEL_BUTTON];
    return (crashcam_input){.kind = is_echo ? 0 : CRASHCAM_INPUT_WHEEL, .x = turn[0], .y = turn[1]};
}

/* Only in the followed window is it known where a position lies in the picture. */
static void place(const channel *c, const x11_event *event, bool is_followed, crashcam_input *input)
{
    channel_picture picture;
    bool is_known = is_followed && event->type != LEAVE && channel_read_picture(c, &picture) && picture.width &&
                    picture.height;
    input->x = is_known ? (event->x + 0.5f) / (float)picture.width : INPUT_NOWHERE;
    input->y = is_known ? (event->y + 0.5f) / (float)picture.height : INPUT_NOWHERE;
}

/* Its kind is 0 if the event is no input. */
static crashcam_input input_of(const channel *c, const x11_event *event, bool is_followed)
{
    crashcam_input input = {0};
    bool is_button = event->type == BUTTON_PRESS || event->type == BUTTON_RELEASE;
    if (event->type == KEY_PRESS || event->type == KEY_RELEASE) {
        input = keymap_input(&x11_keymap, event->detail, event->modifiers, state_of_key(event));
    } else if (is_button && event->detail - FIRST_WHEEL_BUTTON < WHEEL_BUTTONS) {
        input = wheel_input(event);
    } else if (is_button) {
        input.kind = CRASHCAM_INPUT_BUTTON;
        input.code = event->detail < FIRST_WHEEL_BUTTON ? event->detail : event->detail - WHEEL_BUTTONS;
        input.state = event->type == BUTTON_PRESS ? CRASHCAM_PRESSED : CRASHCAM_RELEASED;
        place(c, event, is_followed, &input);
    } else if (event->type == MOTION || (event->type == LEAVE && event->detail != TO_OR_FROM_CHILD)) {
        input.kind = CRASHCAM_INPUT_POINTER;
        place(c, event, is_followed, &input);
    } else if (event->type == FOCUS_OUT && event->detail != TO_OR_FROM_CHILD) {
        input.kind = CRASHCAM_INPUT_FOCUS_LOST;
    }
    return input;
}

void x11_take_event(const uint8_t *bytes)
{
    bool is_xinput = bytes[0] == GENERIC_EVENT && bytes[1] && bytes[1] == x11_xinput_opcode();
    x11_event event = is_xinput ? read_xinput(bytes) : read_core(bytes);
    /* What comes to the root window was meant for the desktop, or for another program. */
    if (event.type < KEY_PRESS || event.type > FOCUS_OUT || event.window == event.root) {
        return;
    }
    channel *c = hook_input_channel(event.type == KEY_PRESS || event.type == BUTTON_PRESS);
    followed_window followed;
    if (!c) {
        return;
    }
    bool follows_x11 = channel_read_followed(c, &followed) && followed.window_kind == CRASHCAM_WINDOW_X11;
    crashcam_input input = input_of(c, &event, follows_x11 && followed.window == event.window);
    /* The server sends a key only to the focus, but any client can forge one. */
    input_origin origin = {.has_focus = !event.is_forged,
                           .is_of_followed_window =
                               follows_x11 && x11_share_a_client(event.window, (uint32_t)followed.window)};
    if (input.kind) {
        hook_offer_input(c, &input, origin);
    }
}
