/* The thread that sends reports to Sentry. */
#ifndef CRASHCAM_RECORDER_SENDER_H
#define CRASHCAM_RECORDER_SENDER_H

#include "recorder/state.h"

typedef struct sender sender;

/* Null without a DSN: then nothing leaves the machine, not even what an earlier run queued. The calls below accept
 * null. */
sender *sender_start(channel *c, recorder_state *state);
/* A report has been made. `is_earlier`: it was recovered, and so is not of this recording. Never waits. */
void sender_after_report(sender *s, const char *folder, bool is_earlier);
/* Waits until each report that may go has had a try. */
void sender_finish(sender *s);

#endif
