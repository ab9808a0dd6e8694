/* A stateless MP4 muxer: a description of the samples in, bytes out, in order and with no seeking. The picture is
 * H.264 without B-frames in BT.709 limited range; the sound is AAC-LC at 48 kHz in stereo. */
#ifndef CRASHCAM_MP4_MP4_H
#define CRASHCAM_MP4_MP4_H

#include "mp4/aspect.h"
#include "mp4/avcc.h"
#include "os/text.h"

typedef enum mp4_track_id { MP4_VIDEO, MP4_SOUND, MP4_TRACKS } mp4_track_id;

/* Ticks a second of each track, and the ticks of one sound packet. */
enum { MP4_VIDEO_RATE = 90000, MP4_SOUND_RATE = 48000, MP4_SOUND_PACKET = 1024 };

/* Within these limits every field of the file holds its value. The file itself may be of any size. */
#define MP4_MOST_SAMPLES (UINT32_C(1) << 20)
#define MP4_LONGEST_SECONDS (4 * 3600)
#define MP4_LARGEST_FRAME (UINT32_C(64) << 20)
#define MP4_LARGEST_PACKET 1536 /* all that AAC allows two channels */

typedef struct mp4_sample {
    uint32_t size;
    uint32_t ticks; /* how long it lasts */
    bool keyframe;  /* every sound packet is one */
} mp4_sample;

typedef struct mp4_track {
    const mp4_sample *samples;
    uint32_t count;
} mp4_track;

typedef struct mp4_movie {
    /* Both start at time 0, the video on a keyframe. With no sound packets there is no sound track. */
    mp4_track tracks[MP4_TRACKS];
    const avcc_config *config; /* of the first keyframe; later ones may bring other sets with them */
    uint32_t width, height;
    pixel_aspect aspect;
    bool fragmented;
} mp4_movie;

/* Where the file goes. A call that fails says why, and ends the writing. */
typedef struct mp4_sink {
    void *user;
    bool (*put_bytes)(void *user, const void *data, size_t size, problem *why);
    /* The data of that sample comes next. */
    bool (*put_sample)(void *user, mp4_track_id track, uint32_t index, problem *why);
} mp4_sink;

/* Exactly what mp4_write gives the sink. */
uint64_t mp4_size(const mp4_movie *movie);
/* Refuses a movie that is past the limits. */
bool mp4_write(const mp4_movie *movie, const mp4_sink *sink, problem *why);

#endif
