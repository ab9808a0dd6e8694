/* The recorder's CPU time and memory beside FFmpeg's, while both record the same seconds of one window; and
 * then its CPU time while the picture is still.
 * Each is charged for its own process: not FFmpeg for the X server's copying, nor we for crashcam_submit_pixels.
 */
#include "rig.h"

#include <X11/Xlib.h>
#include <time.h>

enum { WARM_UP_SECONDS = 3, SECONDS = 15 };

static Display *display;
static Window window;

static void show(uint32_t *pixels)
{
    XImage *image =
        XCreateImage(display, DefaultVisual(display, 0), 24, ZPixmap, 0, (char *)pixels, WIDTH, HEIGHT, 32, 0);
    XPutImage(display, window, DefaultGC(display, 0), image, 0, 0, 0, 0, WIDTH, HEIGHT);
    XSync(display, False);
    XFree(image);
}

typedef struct meter {
    double cpu_ms, frames;
    double frame_ms[SECONDS], resident_mb[SECONDS];
} meter;

/* For each frame encoded, so that dropping some on a busy machine favours neither. Seconds below 0 set the start.
 */
static void read_meter(meter *m, pid_t pid, double frames, int second)
{
    clockid_t clock;
    struct timespec time = {0};
    rig_need(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0, "read a process's clock");
    double cpu_ms = (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
    if (second >= 0) {
        rig_need(frames > m->frames, "get a frame encoded in a whole second");
        m->frame_ms[second] = (cpu_ms - m->cpu_ms) / (frames - m->frames);
        m->resident_mb[second] = rig_process_figure(pid, "status", "VmRSS:") * 1024 / 1e6;
    }
    m->cpu_ms = cpu_ms;
    m->frames = frames;
}

static void print_row(const char *what, const char *peer_name, const char *unit, double target, double *ours,
                      double *peer)
{
    measure_print(&(measure_row){.what = what,
                                 .peer_name = peer_name,
                                 .unit = unit,
                                 .device = measure_cpu_name(),
                                 .target = target,
                                 .ours = measure_summarise(ours, SECONDS),
                                 .peer = measure_summarise(peer, SECONDS)});
}

void bench_cost(void)
{
    display = XOpenDisplay(NULL);
    rig_need(display && DefaultDepth(display, 0) == 24, "open a 24-bit X display");
    window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, WIDTH, HEIGHT, 0, 0, 0);
    XMapWindow(display, window);
    crashcam *cam = rig_start((crashcam_options){0});
    pid_t ffmpeg = rig_start_peer();
    meter ours = {0};
    meter peer = {0};
    for (int second = -WARM_UP_SECONDS; second < SECONDS; second++) {
        rig_play_a_second(cam, show);
        if (second >= -1) {
            crashcam_stats stats = rig_stats(cam);
            read_meter(&ours, (pid_t)stats.recorder_pid, (double)stats.frames_encoded, second);
            read_meter(&peer, ffmpeg, rig_peer_frames(), second);
        }
    }
    rig_stop_peer();
    rig_hold_still();
    meter still = {0};
    for (int second = -WARM_UP_SECONDS; second < SECONDS; second++) {
        rig_play_a_second(cam, NULL);
        crashcam_stats stats = rig_stats(cam);
        read_meter(&still, (pid_t)stats.recorder_pid, (double)stats.frames_encoded, second);
    }
    crashcam_stop(cam);
    XCloseDisplay(display);
    print_row("Recorder at 720p30 in software: CPU time for each frame", RIG_PEER_NAME, "ms", .7, ours.frame_ms,
              peer.frame_ms);
    print_row("Recorder at 720p30 in software: resident memory", RIG_PEER_NAME, "MB", 1, ours.resident_mb,
              peer.resident_mb);
    print_row("Recorder with a still picture: CPU time for each frame", "a moving one", "ms", .2, still.frame_ms,
              ours.frame_ms);
}
