/* The thread that writes and syncs the ring, behind a bounded queue, so that a busy disk stalls no encoding. */
#ifndef CRASHCAM_RECORDER_WRITER_H
#define CRASHCAM_RECORDER_WRITER_H

#include "recorder/state.h"

typedef struct writer writer;

/* Resumes the recording's ring, or makes it; if the disk refuses, it tries again at each keyframe.
 * Null if another recorder has the ring, or for want of memory. */
writer *writer_start(channel *c, recorder_state *state);
/* Writes what is queued, and then keeps or deletes the ring. */
void writer_end(writer *w, bool delete_ring);

/* For one reader at a time, who must not wait for the writer until it has given the ring back. Null while there is
 * none. */
ring *writer_lend_ring(writer *w);
void writer_take_ring_back(writer *w);

/* Copies the record. Waits while the queue is full; the channel then drops frames, which costs less than a hole
 * in encoded footage would. */
void writer_append(writer *w, ring_lane lane, const ring_record *record);
void writer_wipe(writer *w, int64_t discarded_ns);
/* For a window capture that has been barred: wipes the pictures so far, and nothing else. */
void writer_wipe_window(writer *w);
void writer_renew_header(writer *w);

/* Returns once everything queued before the call can be read from the ring. */
void writer_flush(writer *w);
/* The same for a process that is about to die: async-signal-safe, and bounded. */
void writer_flush_in_haste(writer *w);

#endif
