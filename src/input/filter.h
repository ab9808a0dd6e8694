/* Decides, in memory, which keys may be named, and thins motion. What it gives out may be written to the disk;
 * that is not in the order of time. docs/input.md states the rule. */
#ifndef CRASHCAM_INPUT_FILTER_H
#define CRASHCAM_INPUT_FILTER_H

#include "input/motion.h"

/* How near to an unlisted character a key is hidden. */
#define FILTER_GUARD_NS (2 * NS_PER_SECOND)

enum { FILTER_STROKES = 128 };

/* A key, a button or an action, from its press until its release has been given out. */
typedef struct stroke {
    input_event press;
    int64_t released_ns; /* 0 while it is held */
    bool named;          /* its press has been given out; else it is undecided */
} stroke;

typedef struct input_filter {
    input_output output;
    int64_t earliest_ns;
    stroke strokes[FILTER_STROKES]; /* oldest first */
    size_t stroke_count;
    int64_t typed_ns, erased_ns, entered_ns; /* the last unlisted character, Backspace and Enter */
    int64_t play_press_ns, play_release_ns;  /* the last of the characters that were named */
    bool is_typing;
    int64_t typing_end_ns;
    motion motion;
} input_filter;

/* Times are above 0. */
void filter_open(input_filter *f, input_output output, int64_t earliest_ns);
/* The event must be valid. Motion may come out of turn with the rest. */
void filter_take(input_filter *f, const input_event *event);
/* All that happened until `now_ns` has been taken. */
void filter_advance(input_filter *f, int64_t now_ns);
/* The recording is paused, so no release will be seen. */
void filter_pause(input_filter *f, int64_t now_ns);
/* Forgets all before this time, except that there was typing. */
void filter_discard(input_filter *f, int64_t before_ns);
/* Gives out all that a report may hold. With `is_final` the game will receive no more. */
void filter_cut(input_filter *f, int64_t cut_ns, bool is_final);

#endif
