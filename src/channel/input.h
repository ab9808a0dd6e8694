/* The player's input on its way to the recorder, and what its senders must know of the picture. */
#ifndef CRASHCAM_CHANNEL_INPUT_H
#define CRASHCAM_CHANNEL_INPUT_H

#include "channel/channel.h"
#include "input/event.h"

/* Motion has a queue of its own, so that a fast mouse overwrites no key. */
typedef enum input_queue { INPUT_PRESSES, INPUT_MOTION, INPUT_QUEUES } input_queue;
enum { CHANNEL_INPUTS = 1024 }; /* in each */

/* False if the owner is of an older release. The other calls then do nothing. */
bool channel_takes_input(const channel *c);
void channel_push_input(channel *c, const input_event *event);

/* Who sees the keys and the mouse. In one process, the game's own calls prevail over the hook. */
typedef enum input_source { INPUT_OF_HOOK, INPUT_OF_GAME, INPUT_SOURCES } input_source;
void channel_note_input_source(channel *c, input_source source, uint32_t pid);
/* The pid of the last; 0 if there has been none. */
uint32_t channel_input_source(const channel *c, input_source source);

/* False if the last press was too recent for this to be another: one press can reach a game by two roads. */
bool channel_claim_hotkey(channel *c, int64_t now_ns);

/* The last picture that was captured. Sent only as far as its masks go. */
typedef struct channel_picture {
    uint32_t width, height; /* in the game's pixels */
    crashcam_rect place;    /* on the canvas, in fractions of that */
    uint32_t member;
    uint32_t mask_count;
    crashcam_rect masks[CRASHCAM_MAX_MASKS]; /* the picture's own */
} channel_picture;

/* For the followed window's one caller. */
void channel_write_picture(channel *c, const channel_picture *picture);
/* False if there has been none. The rectangles are the caller's to check. */
bool channel_read_picture(const channel *c, channel_picture *picture);

/* ---- The recorder ---- */

/* Goes on where the last reader left off. Returns whether that one had read any press. */
bool channel_open_input(channel *c);
/* Until the next call, only the events pushed by now can be taken. */
void channel_fence_input(channel *c);
/* Gives only valid events. `lost` is set if any before this one were not. `hurry` is as for marks. */
bool channel_next_input(channel *c, input_queue which, int64_t now_ns, bool hurry, input_event *event, bool *lost);

#endif
