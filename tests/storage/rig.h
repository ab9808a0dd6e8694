/* A scratch ring, filled with made-up frames and sound that say which they are. */
#ifndef CRASHCAM_TESTS_RIG_H
#define CRASHCAM_TESTS_RIG_H

#include "clip/clip.h"
#include "storage/demux.h"

#define KIB UINT64_C(1024)
#define RIG_HEADER "a header"
#define RIG_SMALLEST_FRAME 48
#define RIG_LARGEST_FRAME (512 * 1024)
#define RIG_PACKET_BYTES 40
/* When packet `number` of unbroken sound starts. */
#define RIG_PACKETS_NS(number) ((int64_t)(number)*1024 * NS_PER_SECOND / 48000)

typedef struct rig {
    char directory[OS_PATH_SIZE], ring_path[OS_PATH_SIZE], clip_path[OS_PATH_SIZE];
    ring *r;
    problem why;
} rig;

/* Makes the folder and names the files. */
void rig_prepare(rig *g);
/* The same, with a ring whose other lanes have a quarter of the video lane each. */
void rig_start(rig *g, uint64_t video_bytes);
void rig_reopen(rig *g);
void rig_end(rig *g);

/* Whole AVCC whose every byte follows from its arguments. */
void rig_make_frame(uint8_t *out, uint32_t number, bool keyframe, uint32_t size);
void rig_add_frame(ring *r, uint32_t number, int64_t time_ns, bool keyframe, uint32_t size);
void rig_add_sound(ring *r, int64_t time_ns);
/* Frames from `first` up to `end`: 30 a second from time 0, every tenth a keyframe. */
void rig_add_steady(ring *r, uint32_t first, uint32_t end, uint32_t size, bool with_sound);
int64_t rig_steady_ns(uint32_t number);

/* These check every byte. */
uint32_t rig_number_in(const demuxed *d, uint32_t frame);
uint32_t rig_frame_number(const uint8_t *data, uint32_t size, bool keyframe);
int64_t rig_sound_time_ns(const uint8_t *data, uint32_t size);

clip_request rig_request(int64_t cut_ns, uint32_t window_ms, bool fragmented);
/* The clip must be written, and be what its facts say. */
clip *rig_cut(rig *g, const clip_request *request, demuxed *d);
/* The clip holds every frame from its first to its last; returns the first. */
uint32_t rig_check_unbroken(const demuxed *d, uint32_t last);
bool rig_exists(const char *path);

#endif
