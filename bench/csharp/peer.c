/* Makes from C the call that Bench.cs makes from C#, on the same recording and picture, and times both. */
#include "crashcam.h"
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SAMPLES = 100, CALLS_NOT_DUE = 2000, UNTIL_DUE_US = 35000 };

typedef struct scene {
    crashcam *cam;
    crashcam_pixels pixels;
    void (*submit_in_csharp)(int calls); /* null for C */
} scene;

static uint64_t frames_captured(const scene *s)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    crashcam_get_stats(s->cam, &stats);
    return stats.frames_captured;
}

/* Tries again until the calls have captured this many frames, since the recorder is real and may fall behind. */
static double submit_ns(const scene *s, int calls, uint64_t captures)
{
    for (int tries = 0; tries < 100; tries++) {
        usleep(captures ? UNTIL_DUE_US : 0);
        uint64_t before = frames_captured(s);
        int64_t start_ns = measure_thread_ns();
        if (s->submit_in_csharp) {
            s->submit_in_csharp(calls);
        }
        for (int i = 0; !s->submit_in_csharp && i < calls; i++) {
            crashcam_submit_pixels(s->cam, &s->pixels);
        }
        int64_t cost_ns = measure_thread_ns() - start_ns;
        if (frames_captured(s) - before == captures) {
            return (double)cost_ns / calls;
        }
    }
    fputs("bench: frames are not captured as they should be\n", stderr);
    exit(EXIT_FAILURE);
}

static double captured_ms(void *context)
{
    return submit_ns(context, 1, 1) / 1e6;
}

static double not_due_ns(void *context)
{
    return submit_ns(context, CALLS_NOT_DUE, 0);
}

__attribute__((visibility("default"))) void
bench_compare(const char *runtime, crashcam *cam, const crashcam_pixels *pixels, void (*submit)(int calls));

void bench_compare(const char *runtime, crashcam *cam, const crashcam_pixels *pixels, void (*submit)(int calls))
{
    scene ours = {cam, *pixels, submit};
    scene peer = {cam, *pixels, NULL};
    for (int due = 1; due >= 0; due--) {
        char what[128];
        snprintf(what, sizeof what, "C# SubmitPixels on %s, %ux%u%s", runtime, pixels->width, pixels->height,
                 due ? "" : ", not due");
        measure_row row = {.what = what,
                           .peer_name = "the C call",
                           .unit = due ? "ms" : "ns",
                           .device = measure_cpu_name(),
                           .target = due ? 1.1 : 0};
        double (*run)(void *) = due ? captured_ms : not_due_ns;
        measure_alternating(&row, (measure_work){run, &ours}, (measure_work){run, &peer}, SAMPLES);
        measure_print(&row);
    }
}
