/* A minidump of a live game, on the system that has them. */
#ifndef CRASHCAM_STACKS_MINIDUMP_H
#define CRASHCAM_STACKS_MINIDUMP_H

#include "stacks/dump.h"

#define MINIDUMP_MOST_BYTES (16 << 20)
#define MINIDUMP_TIME_LIMIT_MS 4000

/* The file's bytes, to free(); or null, with a sentence that is fit for stack_dump_note. `target->fault` is not
 * null. While it waits it calls `show_life` every few milliseconds. */
void *minidump_take(const stack_target *target, void (*show_life)(void *user), void *user, size_t *size,
                    problem *why);

#endif
