/* The ranges of an event's fields. */
#include "input/event.h"

#include <string.h>

/* By the bits, because a game that builds us with -ffast-math would let NaN through a comparison. */
static bool is_modest(float value)
{
    const uint32_t bits_of_a_million = 0x49742400;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x7fffffff) <= bits_of_a_million;
}

bool input_event_is_valid(const input_event *event)
{
    if (event->state > CRASHCAM_REPEATED || event->pad >= CRASHCAM_MAX_PADS || !is_modest(event->x) ||
        !is_modest(event->y) || !memchr(event->name, '\0', sizeof event->name)) {
        return false;
    }
    switch (event->kind) {
    case CRASHCAM_INPUT_BUTTON:
        return event->code >= 1 && event->code <= INPUT_MOUSE_BUTTONS;
    case CRASHCAM_INPUT_PAD_BUTTON:
        return event->code < INPUT_PAD_BUTTONS;
    case CRASHCAM_INPUT_PAD_AXIS:
        return event->code < INPUT_AXES;
    case CRASHCAM_INPUT_ACTION:
        return event->name[0] != '\0';
    default:
        return (event->kind >= CRASHCAM_INPUT_KEY && event->kind <= CRASHCAM_INPUT_FOCUS_LOST) ||
               event->kind == INPUT_UNSEEN_TYPING || event->kind == INPUT_UNDECIDED;
    }
}
