/* The thread that cuts: reports for saves, hangs and the end, and the rolling snapshot. */
#ifndef CRASHCAM_RECORDER_CUTTER_H
#define CRASHCAM_RECORDER_CUTTER_H

#include "recorder/background.h"
#include "recorder/cause.h"
#include "recorder/intake.h"

typedef struct cutter cutter;

cutter *cutter_start(channel *c, recorder_state *state, writer *w, intake *in, background *b);
/* Returns whether the ring may go. It waits unless cutter_has_ended. */
bool cutter_destroy(cutter *k);

/* These never wait. `ticket` is the newest save asked for. */
void cutter_save(cutter *k, uint32_t ticket, int64_t now_ns);
/* Takes the dump, which may be null. */
void cutter_hang(cutter *k, int64_t now_ns, stack_dump *dump);
/* After the saves that are waiting, makes the last report, if this ending has one. With `ends_the_hang`, the last
 * hang's report gets the ending instead. The dump must last until cutter_has_ended. */
void cutter_end(cutter *k, const cause *found, bool ends_the_hang);
bool cutter_has_ended(const cutter *k);

#endif
