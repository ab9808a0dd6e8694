/* What a mouse that reports 1,000 times a second costs: the video, the recorder, the ring and the game. Seconds
 * with it and without take turns. */
#include "rig.h"

#include "crashcam_input.h"
#include "os/os.h"
#include "ring/format.h"
#include "store/paths.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_UP_SECONDS = 2, SECONDS = 6, RATE = 1000, MOST_RING_BYTES_A_SECOND = 2000 };

typedef struct mouse {
    crashcam *cam;
    atomic_bool resting;
    int64_t events;
} mouse;

/* On a circle, so that no two positions are alike. */
static void move(mouse *m)
{
    float angle = (float)m->events++ / 100;
    crashcam_submit_input(m->cam, &(crashcam_input){.struct_size = sizeof(crashcam_input),
                                                    .kind = CRASHCAM_INPUT_POINTER,
                                                    .x = 0.5f + 0.4f * cosf(angle),
                                                    .y = 0.5f + 0.4f * sinf(angle)});
}

static void run_mouse(void *argument)
{
    mouse *m = argument;
    for (int64_t next_ns = os_now_ns(); !m->resting; os_sleep_ms(1)) {
        for (; next_ns <= os_now_ns(); next_ns += NS_PER_SECOND / RATE) {
            move(m);
        }
    }
}

static double cpu_ms_of(pid_t pid)
{
    clockid_t clock;
    struct timespec time = {0};
    rig_need(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0, "read a process's clock");
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

typedef struct seconds {
    double frame_ms[SECONDS];  /* the recorder's CPU time for each frame */
    double presented[SECONDS]; /* frames, for each that reached the video */
} seconds;

static void play_a_second(mouse *m, bool moving, seconds *out, int second)
{
    crashcam_stats before = rig_stats(m->cam);
    double cpu_ms = cpu_ms_of((pid_t)before.recorder_pid);
    m->resting = false;
    os_thread *thread = moving ? os_thread_start("mouse", run_mouse, m) : NULL;
    rig_play_a_second(m->cam, NULL);
    m->resting = true;
    if (thread) {
        os_thread_join(thread);
    }
    crashcam_stats after = rig_stats(m->cam);
    double encoded = (double)(after.frames_encoded - before.frames_encoded);
    double captured = (double)(after.frames_captured - before.frames_captured);
    rig_need(encoded > 0 && captured > 0, "get a frame encoded in a whole second");
    out->frame_ms[second] = (cpu_ms_of((pid_t)before.recorder_pid) - cpu_ms) / encoded;
    out->presented[second] = 1 + (double)(after.frames_dropped - before.frames_dropped) / captured;
}

static bool add_bytes(void *total, const ring_record *record)
{
    *(uint64_t *)total += ring_record_bytes(record->size);
    return true;
}

/* From a copy, since the recorder has the ring locked. */
static double bytes_of_input(const crashcam *cam)
{
    const char *copy = RIG_DIRECTORY "/copy";
    char path[OS_PATH_SIZE];
    size_t size;
    ring *r = NULL;
    uint64_t total = 0;
    rig_need(recording_ring_path(path, sizeof path, RIG_DIRECTORY, crashcam_id(cam)), "name the ring");
    char *bytes = path_read_all(path, 64 << 20, &size);
    rig_need(bytes && path_write_all(copy, bytes, size, false) && ring_open(copy, &r, NULL) == RING_OPENED &&
                 ring_each(r, RING_INPUT, add_bytes, &total, NULL) && total > 0,
             "read the ring's input");
    ring_close(r);
    free(bytes);
    return (double)total;
}

static double time_moves(void *m)
{
    int64_t start_ns = measure_thread_ns();
    for (int i = 0; i < RATE; i++) {
        move(m);
    }
    return (double)(measure_thread_ns() - start_ns) / NS_PER_MS;
}

static void print_row(const char *what, const char *peer_name, const char *unit, double target,
                      measure_summary ours, measure_summary peer)
{
    measure_print(&(measure_row){what, peer_name, unit, measure_cpu_name(), target, ours, peer});
}

void bench_input(void)
{
    mouse m = {.cam = rig_start((crashcam_options){0})};
    seconds with;
    seconds without;
    double game_ms[SECONDS];
    for (int second = 0; second < WARM_UP_SECONDS; second++) {
        rig_play_a_second(m.cam, NULL);
    }
    for (int second = 0; second < SECONDS; second++) {
        play_a_second(&m, true, &with, second);
        play_a_second(&m, false, &without, second);
    }
    double ring_bytes = bytes_of_input(m.cam) * RATE / (double)m.events;
    for (int second = 0; second < SECONDS; second++) {
        game_ms[second] = time_moves(&m);
    }
    crashcam_stop(m.cam);
    print_row("A 1000 Hz mouse: ring", "the limit", "B/s", 1, (measure_summary){ring_bytes, ring_bytes},
              (measure_summary){MOST_RING_BYTES_A_SECOND, MOST_RING_BYTES_A_SECOND});
    print_row("A 1000 Hz mouse: frames due for each one recorded", "no mouse", "frames", 1,
              measure_summarise(with.presented, SECONDS), measure_summarise(without.presented, SECONDS));
    print_row("A 1000 Hz mouse: the recorder's CPU time for each frame", "no mouse", "ms", 0,
              measure_summarise(with.frame_ms, SECONDS), measure_summarise(without.frame_ms, SECONDS));
    print_row("A 1000 Hz mouse: the game's CPU time in a second", "a second", "ms", 0,
              measure_summarise(game_ms, SECONDS), (measure_summary){1000, 1000});
}
