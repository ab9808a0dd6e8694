/* How large a ring a window needs. */
#include "clip/clip.h"

#define KIB UINT64_C(1024)

/* What is recorded while a cut reads, and the sound and marks of the last frame's two seconds. */
enum { SLACK_MS = 4000 };
/* Twice the bitrate asked for, and the head of each frame's record. */
enum { OVERSHOOT = 2, FRAME_OVERHEAD_BYTES = 48 };

static const struct {
    uint64_t base_bytes, bytes_per_second;
} needs[RING_LANES] = {
    /* The base is for keyframes that no low bitrate can squeeze. */
    [RING_VIDEO] = {2048 * KIB, 0},
    [RING_SOUND] = {64 * KIB, 32 * KIB},
    [RING_MARKS] = {256 * KIB, 4 * KIB},
    [RING_LOG] = {512 * KIB, 4 * KIB},
    /* Two thousand presents a second. */
    [RING_PRESENTS] = {128 * KIB, 16 * KIB},
    /* A mouse, two pads in full swing, and forty presses a second. */
    [RING_INPUT] = {64 * KIB, 12 * KIB},
};

void clip_lane_bytes(uint32_t window_ms, uint32_t keyframe_ms, uint32_t bitrate_kbps, uint32_t fps,
                     uint64_t lane_bytes[RING_LANES])
{
    uint64_t span_ms = (uint64_t)window_ms + keyframe_ms + SLACK_MS;
    for (int lane = 0; lane < RING_LANES; lane++) {
        uint64_t bytes_per_second = needs[lane].bytes_per_second;
        if (lane == RING_VIDEO) {
            bytes_per_second +=
                (uint64_t)bitrate_kbps * 1000 / 8 * OVERSHOOT + (uint64_t)fps * FRAME_OVERHEAD_BYTES;
        }
        lane_bytes[lane] = needs[lane].base_bytes + bytes_per_second * span_ms / 1000;
    }
}
