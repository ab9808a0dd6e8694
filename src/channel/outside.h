/* What the helpers that read a game from outside tell `run` and the recorder, and when window capture must end. */
#ifndef CRASHCAM_CHANNEL_OUTSIDE_H
#define CRASHCAM_CHANNEL_OUTSIDE_H

#include "channel/log.h"

/* ---- Window capture. Its frames are no presents: nobody saw when the game drew them. ---- */

/* For a game that calls the library, whose masks cannot be known from outside. */
void channel_bar_window(channel *c);
/* The same, in the recording that this process's environment names, if there is one. */
void channel_bar_window_of_run(void);
/* True for good once a game has called the library, or a hook has seen a present. */
bool channel_window_is_barred(channel *c);

/* Before each frame is published. */
void channel_note_window_frame(channel *c, int64_t time_ns);
/* Changes with each frame; 0 before the first. */
uint64_t channel_window_frames(const channel *c);
/* Whether the frame of this time came from a window capture that has been barred since. */
bool channel_frame_is_void(channel *c, int64_t time_ns);

/* Whether a recorder has wiped the footage of a barred window capture. */
bool channel_window_is_wiped(const channel *c);
void channel_set_window_wiped(channel *c);

/* By which route the followed window is read: "library", "hook" or "window". Null if there is none. */
const char *channel_route(const channel *c);

/* ---- What a helper has to say for as long as it is true, such as why there is no sound ---- */

typedef enum outside_part {
    OUTSIDE_WINDOW,
    OUTSIDE_SOUND,
    OUTSIDE_HELPERS,
    OUTSIDE_FALLBACK = OUTSIDE_HELPERS, /* `run`'s own: what kept the hooks out of a game whose window is read */
    OUTSIDE_PARTS
} outside_part;

/* One writer for each part. An empty text takes the last one back. */
void channel_write_outside_note(channel *c, outside_part part, const char *text);
/* False, with an empty text, until the first has been written. */
bool channel_read_outside_note(const channel *c, outside_part part, problem *note);

#endif
