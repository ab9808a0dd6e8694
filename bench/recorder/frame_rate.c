/* An unchanged game on a software renderer, under `crashcam run` and while FFmpeg records its screen. */
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PASSES = 5 };

#define GAME "glmark2-es2 --size 1280x720 --benchmark shading:duration=4"

static double frame_ms_of(const char *command)
{
    static const char label[] = "FrameTime:";
    FILE *output = popen(command, "r");
    rig_need(output, "start the game");
    char line[512];
    double frame_ms = 0;
    while (fgets(line, sizeof line, output)) {
        const char *found = strstr(line, label);
        frame_ms = found ? atof(found + strlen(label)) : frame_ms;
    }
    rig_need(pclose(output) == 0 && frame_ms > 0, "run glmark2-es2");
    return frame_ms;
}

/* The report shows that the game really was recorded. */
static double under_crashcam(void)
{
    return frame_ms_of("rm -rf " RIG_DIRECTORY " && \"$BENCH_CRASHCAM\" run --dir " RIG_DIRECTORY
                       " --encoder libx264 --save-on-exit -- " GAME " 2>&1 && test -s " RIG_DIRECTORY
                       "/reports/*/clip.mp4");
}

static double beside_ffmpeg(void)
{
    rig_start_peer();
    double frames_before = rig_peer_frames();
    double frame_ms = frame_ms_of(GAME);
    rig_need(rig_peer_frames() > frames_before, "record with ffmpeg");
    rig_stop_peer();
    return frame_ms;
}

void bench_frame_rate(void)
{
    rig_need(setenv("BENCH_CRASHCAM", CRASHCAM_COMMAND, 1) == 0 && setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1) == 0,
             "set the environment");
    frame_ms_of(GAME); /* fills the driver's shader cache */
    double ours[PASSES], peer[PASSES];
    for (int pass = 0; pass < PASSES; pass++) {
        ours[pass] = under_crashcam();
        peer[pass] = beside_ffmpeg();
    }
    char device[256];
    text_format(device, sizeof device, "software renderer on %s", measure_cpu_name());
    measure_print(
        &(measure_row){.what = "Frame time of glmark2-es2 at 720p on a software renderer, while recorded",
                       .peer_name = RIG_PEER_NAME,
                       .unit = "ms",
                       .device = device,
                       .target = 1,
                       .ours = measure_summarise(ours, PASSES),
                       .peer = measure_summarise(peer, PASSES)});
}
