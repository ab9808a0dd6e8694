/* A report's threads and modules in the form from which Sentry finds names and groups events. */
#ifndef CRASHCAM_SENTRY_EVENT_STACKS_H
#define CRASHCAM_SENTRY_EVENT_STACKS_H

#include "report/json.h"
#include "stacks/stacks.h"

/* How much of them an event holds. */
typedef struct stacks_extent {
    size_t leading_frames, other_frames; /* the innermost ones, of each thread */
    bool all_modules;                    /* or only those that these frames lie in */
} stacks_extent;

/* Adds `threads` and `debug_meta` to the event. The stack of `leading`, if that is not null, goes on `exception`,
 * which is where Sentry looks for the one to group by. */
void event_stacks_put(json_node event, json_node exception, const stacks *s, const stack_thread *leading,
                      stacks_extent extent);

#endif
