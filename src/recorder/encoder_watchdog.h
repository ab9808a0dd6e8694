/* Survives an encoder that crashes this process or never returns: marks its row in the channel, where the mark
 * outlives us, and starts this recorder afresh. There is one for the process. */
#ifndef CRASHCAM_RECORDER_ENCODER_WATCHDOG_H
#define CRASHCAM_RECORDER_ENCODER_WATCHDOG_H

#include "recorder/writer.h"

/* Notes what the recorder before this one died of. */
void watchdog_start(channel *c, recorder_state *state, writer *w);
void watchdog_end(void);
uint32_t watchdog_banned_rows(void);
/* For each of our threads that never calls the encoder. A fault in any other thread is blamed on the encoder,
 * since a driver has threads of its own. */
void watchdog_exempt_this_thread(void);

/* From the encoding thread, as video_listener's. */
void watchdog_busy(int row, bool opening);
void watchdog_chosen(int row);

/* From the watching thread, many times a second. Does not return if the encoder has stalled. */
void watchdog_watch(int64_t now_ns);

#endif
