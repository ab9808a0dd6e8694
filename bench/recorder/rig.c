/* What the benchmarks of the whole recorder share: a game's picture, a directory, and FFmpeg as the peer. */
#include "rig.h"

#include "os/os.h"

#include <glob.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GROUND = 1024, PATIENCE_MS = 20000, PEER_PATIENCE_MS = 30000 };

#define PEER_OUTPUT RIG_DIRECTORY "/peer.txt"

static uint32_t ground[GROUND * GROUND], pixels[WIDTH * HEIGHT];
static pid_t ffmpeg;
static int frames, step;

void rig_need(bool success, const char *what)
{
    if (!success) {
        fprintf(stderr, "bench_recorder: cannot %s\n", what);
        rig_stop_peer();
        exit(1);
    }
}

/* Soft hills with ripples and hard-edged tiles. */
static void make_ground(void)
{
    for (int i = 0; i < GROUND * GROUND; i++) {
        int column = i % GROUND;
        int row = i / GROUND;
        double x = column * 2 * M_PI / GROUND;
        double y = row * 2 * M_PI / GROUND;
        double light = 14 * sin(37 * x + 9 * sin(5 * y)) * sin(41 * y) + ((column ^ row) & 128 ? 130 : 95);
        ground[i] = (uint32_t)(light + 60 * sin(2 * x + y)) << 16 | (uint32_t)(light + 50 * sin(3 * y)) << 8 |
                    (uint32_t)(light + 60 * cos(x - 2 * y));
    }
}

/* The camera flies and turns, so every pixel changes in every frame and the encoder spends its whole bitrate. */
static void draw(int frame)
{
    uint32_t along = (uint32_t)(int32_t)(65536 * .6 * cos(frame * .004));
    uint32_t across = (uint32_t)(int32_t)(65536 * .6 * sin(frame * .004));
    for (uint32_t y = 0; y < HEIGHT; y++) {
        uint32_t u = (uint32_t)frame * 90000 - y * across;
        uint32_t v = (uint32_t)frame * 50000 + y * along;
        for (uint32_t x = 0; x < WIDTH; x++, u += along, v += across) {
            pixels[y * WIDTH + x] = ground[(v >> 16) % GROUND * GROUND + (u >> 16) % GROUND];
        }
    }
}

crashcam *rig_start(crashcam_options options)
{
    crashcam *cam = NULL;
    options.struct_size = sizeof options;
    options.directory = RIG_DIRECTORY;
    options.encoder = "libx264";
    make_ground();
    step = 1;
    rig_need(crashcam_start(&options, &cam) == CRASHCAM_OK, "start the recorder");
    return cam;
}

static bool exists(const char *pattern)
{
    glob_t found;
    bool any = glob(pattern, 0, NULL, &found) == 0;
    globfree(&found);
    return any;
}

void rig_await(const char *pattern, bool present)
{
    for (int waited_ms = 0; exists(pattern) != present; waited_ms++) {
        rig_need(waited_ms < PATIENCE_MS, "get a report");
        os_sleep_ms(1);
    }
}

crashcam_stats rig_stats(crashcam *cam)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    crashcam_get_stats(cam, &stats);
    rig_need(strcmp(stats.encoder, "libx264") == 0, "record with libx264");
    return stats;
}

void rig_play_a_second(crashcam *cam, void (*show)(uint32_t *pixels))
{
    int64_t start_ns = os_now_ns();
    for (int frame = 1; frame <= FPS; frame++) {
        draw(frames += step);
        if (show) {
            show(pixels);
        }
        crashcam_submit_pixels(
            cam, &(crashcam_pixels){
                     .struct_size = sizeof(crashcam_pixels), .data = pixels, .width = WIDTH, .height = HEIGHT});
        int64_t left_ns = start_ns + frame * NS_PER_SECOND / FPS - os_now_ns();
        os_sleep_ms(left_ns > 0 ? (uint32_t)(left_ns / NS_PER_MS) : 0);
    }
}

void rig_hold_still(void)
{
    step = 0;
}

pid_t rig_start_peer(void)
{
    char command[] =
        "exec ffmpeg -nostdin -v error -y -f x11grab -draw_mouse 0 -framerate 30 -video_size 1280x720 "
        "-i \"$DISPLAY\" -pix_fmt nv12 -c:v libx264 -preset superfast -tune zerolatency -threads 1 -g 30 "
        "-b:v 2000k -vsync passthrough -f framecrc -flush_packets 1 " PEER_OUTPUT;
    rig_need(os_make_directory(RIG_DIRECTORY) || os_error_kind_of(os_last_error()) == OS_ERROR_EXISTS,
             "make its directory");
    rig_need(posix_spawnp(&ffmpeg, "sh", NULL, NULL, (char *[]){"sh", "-c", command, NULL}, environ) == 0,
             "start ffmpeg");
    os_file_facts facts;
    for (int waited_ms = 0; !os_path_facts(PEER_OUTPUT, &facts) || rig_peer_frames() < FPS; waited_ms += 50) {
        rig_need(waited_ms < PEER_PATIENCE_MS, "record with ffmpeg");
        os_sleep_ms(50);
    }
    return ffmpeg;
}

/* FFmpeg writes a line for each frame that it has encoded. */
double rig_peer_frames(void)
{
    FILE *file = fopen(PEER_OUTPUT, "r");
    rig_need(file, "read what ffmpeg wrote");
    int lines = 0;
    for (int c = getc(file); c != EOF; c = getc(file)) {
        lines += c == '\n';
    }
    fclose(file);
    return lines;
}

void rig_stop_peer(void)
{
    if (ffmpeg) {
        kill(ffmpeg, SIGKILL);
        waitpid(ffmpeg, NULL, 0);
        ffmpeg = 0;
    }
}

double rig_process_figure(pid_t pid, const char *file, const char *label)
{
    char line[256];
    text_format(line, sizeof line, "/proc/%d/%s", (int)pid, file);
    FILE *figures = fopen(line, "r");
    rig_need(figures, "read a process's figures");
    do {
        rig_need(fgets(line, sizeof line, figures), "find a process's figure: has it ended?");
    } while (!text_starts_with(line, label));
    fclose(figures);
    return atof(line + strlen(label));
}
