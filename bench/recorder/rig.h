/* What the benchmarks of the whole recorder share: a game's picture, a directory, and FFmpeg as the peer. */
#ifndef CRASHCAM_BENCH_RIG_H
#define CRASHCAM_BENCH_RIG_H

#include "crashcam.h"
#include "measure.h"
#include "os/files.h"
#include "os/text.h"

#include <sys/types.h>

enum { WIDTH = 1280, HEIGHT = 720, FPS = 30 };

#define RIG_DIRECTORY "bench-recorder"
#define RIG_PEER_NAME "ffmpeg -f x11grab, x264 superfast"

/* Unless `success`, says "cannot `what`" and exits. */
void rig_need(bool success, const char *what);

/* Records with x264 into RIG_DIRECTORY, otherwise with these options. */
crashcam *rig_start(crashcam_options options);
/* Until a path matches the pattern, or until none does. */
void rig_await(const char *pattern, bool present);
crashcam_stats rig_stats(crashcam *cam);
/* Draws and submits frames at 30 fps for a second, and gives each to `show` unless that is null. */
void rig_play_a_second(crashcam *cam, void (*show)(uint32_t *pixels));
/* From now on every frame is the same. */
void rig_hold_still(void);

/* Returns once FFmpeg is recording the screen, which it does until it is stopped. */
pid_t rig_start_peer(void);
double rig_peer_frames(void);
void rig_stop_peer(void);

/* The number after `label` at the start of a line of /proc/PID/`file`. */
double rig_process_figure(pid_t pid, const char *file, const char *label);

void bench_cost(void);
void bench_disk(void);
void bench_frame_rate(void);
void bench_faults(void);
void bench_input(void);
/* The process that bench_faults starts, as `bench_recorder mend [linked]`. */
int faults_serve_mending(bool linked);

#endif
