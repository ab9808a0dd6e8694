/* One row of the table, open in libavcodec: frames in, packets out, each with the time of its frame. */
#ifndef CRASHCAM_ENCODE_CODEC_H
#define CRASHCAM_ENCODE_CODEC_H

#include "encode/picture.h"
#include "encode/table.h"

/* An encoder that takes this many frames and gives nothing back has failed. */
#define CODEC_MAX_HELD 32

typedef struct codec codec;

/* What rate control asks of it. The row's kind of steering says which field counts, and when. */
typedef struct codec_aim {
    int qp;
    uint32_t fps;
} codec_aim;

/* `gop_frames`: how often the encoder makes a keyframe unasked. A reason given here or below does not name the
 * row. */
codec *codec_open(const encoder_row *row, const video_config *config, uint32_t gop_frames, codec_aim aim,
                  problem *why);
void codec_close(codec *c); /* accepts null */

/* After each of these two, call codec_receive until it has no packet. After the second, only close. */
bool codec_send(codec *c, const picture *source, int64_t time_ns, bool keyframe, codec_aim aim, problem *why);
bool codec_flush(codec *c, problem *why);

typedef struct codec_packet {
    const uint8_t *data; /* null if there is no packet now; valid until the next call */
    size_t size;
    int64_t time_ns;
    int qp; /* 0 if the encoder does not say */
    bool keyframe;
    bool keyframe_was_asked;
} codec_packet;

bool codec_receive(codec *c, codec_packet *out, problem *why);

/* Whether a frame has gone in that has not come out. */
bool codec_holds_frames(const codec *c);
/* Whether it can still read the memory given to the last codec_send. */
bool codec_holds_memory(const codec *c);

#endif
