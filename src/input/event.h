/* One thing that the player did, from where it leaves the game to the report. */
#ifndef CRASHCAM_INPUT_EVENT_H
#define CRASHCAM_INPUT_EVENT_H

#include "crashcam_input.h"

enum { INPUT_MOUSE_BUTTONS = 32, INPUT_PAD_BUTTONS = 128, INPUT_AXES = 16 };

/* The kinds that only we make follow the public ones, at a distance. */
enum {
    INPUT_UNSEEN_TYPING = 64, /* in a pause, say: it is not recorded, but it hides the keys around it */
    INPUT_UNDECIDED = 65      /* at a cut: for `code` ms before it, there were keys too recent to be named */
};

/* Where the pointer is when it may not be shown. */
#define INPUT_NOWHERE (-1.0f)

/* It crosses the channel, so it never changes. No unlisted character is ever in one. */
typedef struct input_event {
    int64_t time_ns;
    uint32_t kind;
    uint32_t code;  /* of an action, the key_class of its cause */
    uint32_t state; /* a span of typing is pressed at its start, and released at its end */
    uint32_t pad;
    float x, y; /* a position is in fractions of the canvas */
    char name[CRASHCAM_MAX_ACTION_NAME + 1];
} input_event;

/* Whether each field is in the range that its kind allows. */
bool input_event_is_valid(const input_event *event);

/* Whether a later event of its kind makes up for its loss. */
static inline bool input_is_motion(uint32_t kind)
{
    return kind == CRASHCAM_INPUT_POINTER || kind == CRASHCAM_INPUT_PAD_AXIS || kind == CRASHCAM_INPUT_WHEEL;
}

#endif
