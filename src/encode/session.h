/* One row of the table, open in libavcodec: frames in, packets out, each with the time of its frame. */
#ifndef CRASHCAM_ENCODE_SESSION_H
#define CRASHCAM_ENCODE_SESSION_H

#include "encode/table.h"

/* An encoder that takes this many frames and gives nothing back has failed. */
#define SESSION_MAX_HELD 32

typedef struct session session;

/* `gop_frames`: how often the encoder makes a keyframe unasked. A reason given here or below does not name the
 * row. */
session *session_open(const encoder_row *row, const video_config *config, uint32_t gop_frames, problem *why);
void session_close(session *s); /* accepts null */

/* After each of these two, call session_receive until it has no packet. After the second, only close. */
bool session_send(session *s, const uint8_t *nv12, uint32_t stride, int64_t time_ns, bool keyframe, problem *why);
bool session_flush(session *s, problem *why);

typedef struct session_packet {
    const uint8_t *data; /* null if there is no packet now; valid until the next call */
    size_t size;
    int64_t time_ns;
    bool keyframe;
    bool keyframe_was_asked;
} session_packet;

bool session_receive(session *s, session_packet *out, problem *why);

/* Whether a frame has gone in that has not come out. */
bool session_holds_frames(const session *s);
/* Whether it can still read the memory given to the last session_send. */
bool session_holds_memory(const session *s);

#endif
