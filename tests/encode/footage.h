/* Feeds numbered pictures to a video encoder, and decodes and checks every packet as it comes out. */
#ifndef CRASHCAM_TESTS_FOOTAGE_H
#define CRASHCAM_TESTS_FOOTAGE_H

#include "encode/video.h"
#include "os/os.h"
#include "support/check.h"

#define FOOTAGE_MAX_FRAMES 400
#define FOOTAGE_FRAME_NS (NS_PER_SECOND / 30)

typedef struct footage {
    video_config config; /* may be changed before footage_open */
    bool noisy;          /* the bottom half is noise */
    video_encoder *encoder;
    problem why;

    int sent;
    int64_t sent_ns[FOOTAGE_MAX_FRAMES];
    int count; /* of packets */
    struct {
        int number;
        bool keyframe;
        size_t size;
    } packets[FOOTAGE_MAX_FRAMES];
    double worst_colour_error; /* of any patch in any frame, in RGB, out of 255 */

    int busy_row, openings;
    char story[1024]; /* "+row;" for each choice, "-row: reason;" for each failure of a row that was wanted */
    struct AVCodecContext *decoder;
} footage;

/* 320x180 at 30 fps and 2000 kbps, with a keyframe each second. */
void footage_prepare(footage *f, const char *choice);
bool footage_open(footage *f);
/* Encodes `count` more pictures, `interval_ns` apart. False as soon as the encoder says so. */
bool footage_play(footage *f, int count, int64_t interval_ns);
void footage_close(footage *f);

int footage_keyframe_count(const footage *f);
/* The longest time from a keyframe to the next, or to the last packet. */
int64_t footage_longest_group_ns(const footage *f);

#endif
