/* Survives an encoder that crashes this process or never returns: marks its row in the channel, where the mark
 * outlives us, and starts this recorder afresh. There is one for the process. */
#ifndef CRASHCAM_RECORDER_BLAME_H
#define CRASHCAM_RECORDER_BLAME_H

#include "recorder/writer.h"

/* Notes what the recorder before this one died of. */
void blame_start(channel *c, ledger *l, writer *w);
void blame_end(void);
uint32_t blame_banned_rows(void);

/* From the encoding thread, as video_listener's. */
void blame_busy(int row, bool opening);
void blame_chosen(int row);

/* From the watching thread, many times a second. Does not return if the encoder has stalled. */
void blame_watch(int64_t now_ns);

#endif
