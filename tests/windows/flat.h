/* For the tests of either backend that need no more than a flat picture. */
#ifndef CRASHCAM_TESTS_WINDOWS_FLAT_H
#define CRASHCAM_TESTS_WINDOWS_FLAT_H

#include "conformance/tap.h"
#include "windows/com_check.h"

enum { SIDE = 128, PATIENCE_MS = 60000 };

static const float red[4] = {1, 0, 0, 1};

/* Takes every frame out of the channel, and checks that each is that red. */
static inline int take_red_frames(crashcam *cam)
{
    static uint8_t frame[256 * SIDE * 3 / 2];
    canvas c = sink_canvas(cam);
    CHECK(canvas_bytes(c) == sizeof frame);
    int count = 0;
    for (; tap_take(cam, frame); count++) {
        const uint8_t *luma = frame + c.stride * (SIDE - 1) + SIDE - 1;
        const uint8_t *chroma = frame + c.stride * (SIDE * 3 / 2 - 1) + SIDE - 2;
        CHECK_THAT(abs(*luma - 63) <= 1 && abs(chroma[0] - 102) <= 1 && abs(chroma[1] - 240) <= 1,
                   "the frame is %d %d %d", *luma, chroma[0], chroma[1]);
    }
    return count;
}

/* For swap_method. */
static inline void forbidden_method(void)
{
    CHECK_THAT(false, "a capture called a method that belongs in the create call");
}

static inline bool last_error_has(crashcam *cam, const char *words)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    return crashcam_get_stats(cam, &stats) == CRASHCAM_OK && strstr(stats.last_error, words);
}

#endif
