/* The recorder process, from its start on a channel to the last report and its delivery. */
#ifndef CRASHCAM_RECORDER_RECORDER_H
#define CRASHCAM_RECORDER_RECORDER_H

#include "os/text.h"

/* After a failure the process must exit: threads may be left running. */
bool recorder_run(const char *channel_name, problem *why);

#endif
