/* Asks whether a window that draws nothing still answers, without ever waiting for it. */
#ifndef CRASHCAM_RECORDER_PING_H
#define CRASHCAM_RECORDER_PING_H

#include "channel/presents.h"

/* Call it for as long as the window is in doubt. True once for each answer. From one thread. */
bool ping_look(const followed_window *followed, int64_t now_ns);

#endif
