/* The recorder's CPU time and memory at the defaults in software, beside `ffmpeg -f x11grab` with the same x264
 * settings. Both record the same seconds of one window. Run it on a screen of its own:
 *
 *   xvfb-run -s "-screen 0 1280x720x24" bench_recorder [SECONDS]
 *
 * Each is charged for its own process: not FFmpeg for the X server's copying, nor we for crashcam_submit_pixels.
 */
#include "crashcam.h"
#include "encode/table.h"
#include "measure.h"
#include "os/files.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 1280, HEIGHT = 720, FPS = 30, GROUND = 1024, WARM_UP_SECONDS = 3, MOST_SECONDS = 600 };

static const char directory[] = "bench-recorder", peer_output[] = "bench-recorder/peer.txt";
static uint32_t ground[GROUND * GROUND], pixels[WIDTH * HEIGHT];
static pid_t ffmpeg;
static crashcam *cam;

static void clean_up(void)
{
    if (ffmpeg) {
        kill(ffmpeg, SIGKILL);
        waitpid(ffmpeg, NULL, 0);
    }
    crashcam_stop(cam);
    path_remove_tree(directory);
}

static void need(bool success, const char *what)
{
    if (!success) {
        fprintf(stderr, "bench_recorder: cannot %s\n", what);
        clean_up();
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

static void start_ffmpeg(void)
{
    char command[1024] = "exec ffmpeg -nostdin -v error -y -f x11grab -draw_mouse 0 -framerate 30 -video_size "
                         "1280x720 -i \"$DISPLAY\" "
                         "-pix_fmt nv12 -c:v libx264 -threads 1 -bf 0 -g 30 -maxrate 2000k -bufsize 2000k";
    const encoder_row *x264 = encoder_row_at(encoder_best_row(&(video_config){.choice = "libx264"}));
    for (const encoder_option *option = x264->options; option->name; option++) {
        size_t length = strlen(command);
        text_format(command + length, sizeof command - length, " -%s %s", option->name, option->value);
    }
    size_t length = strlen(command);
    text_format(command + length, sizeof command - length, " -vsync passthrough -f framecrc -flush_packets 1 %s",
                peer_output);
    need(posix_spawnp(&ffmpeg, "sh", NULL, NULL, (char *[]){"sh", "-c", command, NULL}, environ) == 0,
         "start ffmpeg");
}

static double cpu_ms(pid_t pid)
{
    clockid_t clock;
    struct timespec time = {0};
    need(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0, "read a process's clock");
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double resident_mb(pid_t pid)
{
    char path[64];
    long pages = 0;
    text_format(path, sizeof path, "/proc/%d/statm", (int)pid);
    FILE *file = fopen(path, "r");
    need(file && fscanf(file, "%*d %ld", &pages) == 1 && pages > 0, "read a process's memory: has it ended?");
    fclose(file);
    return (double)pages * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

/* FFmpeg writes a line for each frame that it has encoded. */
static double peer_lines(void)
{
    FILE *file = fopen(peer_output, "r");
    need(file, "read what ffmpeg wrote");
    int lines = 0;
    for (int c = getc(file); c != EOF; c = getc(file)) {
        lines += c == '\n';
    }
    fclose(file);
    return lines;
}

typedef struct screen {
    Display *display;
    Window window;
    XImage *image;
} screen;

static screen open_screen(void)
{
    screen s = {.display = XOpenDisplay(NULL)};
    need(s.display && DefaultDepth(s.display, 0) == 24, "open a 24-bit X display");
    s.window = XCreateSimpleWindow(s.display, DefaultRootWindow(s.display), 0, 0, WIDTH, HEIGHT, 0, 0, 0);
    s.image =
        XCreateImage(s.display, DefaultVisual(s.display, 0), 24, ZPixmap, 0, (char *)pixels, WIDTH, HEIGHT, 32, 0);
    XMapWindow(s.display, s.window);
    return s;
}

static void play_a_second(const screen *s, int second)
{
    int64_t start_ns = os_now_ns();
    for (int frame = 0; frame < FPS; frame++) {
        draw(second * FPS + frame);
        XPutImage(s->display, s->window, DefaultGC(s->display, 0), s->image, 0, 0, 0, 0, WIDTH, HEIGHT);
        XSync(s->display, False);
        crashcam_submit_pixels(
            cam, &(crashcam_pixels){
                     .struct_size = sizeof(crashcam_pixels), .data = pixels, .width = WIDTH, .height = HEIGHT});
        int64_t left_ns = start_ns + (frame + 1) * NS_PER_SECOND / FPS - os_now_ns();
        os_sleep_ms(left_ns > 0 ? (uint32_t)(left_ns / NS_PER_MS) : 0);
    }
}

typedef struct reading {
    double our_cpu_ms, peer_cpu_ms, our_frames, peer_frames, our_mb, peer_mb;
} reading;

static reading take_reading(void)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    crashcam_get_stats(cam, &stats);
    need(strcmp(stats.encoder, "libx264") == 0, "record with libx264");
    pid_t recorder = (pid_t)stats.recorder_pid;
    return (reading){cpu_ms(recorder), cpu_ms(ffmpeg),        (double)stats.frames_encoded,
                     peer_lines(),     resident_mb(recorder), resident_mb(ffmpeg)};
}

static void print_row(const char *what, const char *unit, double target, double *ours, double *peer, int count)
{
    measure_print(&(measure_row){.what = what,
                                 .peer_name = "ffmpeg -f x11grab, same x264 settings",
                                 .unit = unit,
                                 .device = measure_cpu_name(),
                                 .target = target,
                                 .ours = measure_summarise(ours, (size_t)count),
                                 .peer = measure_summarise(peer, (size_t)count)});
}

int main(int count, char **arguments)
{
    int seconds = count > 1 ? atoi(arguments[1]) : 20;
    need(seconds >= 1 && seconds <= MOST_SECONDS, "run for that long: give 1 to 600 seconds");
    make_ground();
    screen s = open_screen();
    crashcam_options options = {.struct_size = sizeof options, .directory = directory, .encoder = "libx264"};
    need(crashcam_start(&options, &cam) == CRASHCAM_OK, "start the recorder");
    start_ffmpeg();
    for (int second = 0; second < WARM_UP_SECONDS; second++) {
        play_a_second(&s, second);
    }

    static double our_ms[MOST_SECONDS], peer_ms[MOST_SECONDS], our_mb[MOST_SECONDS], peer_mb[MOST_SECONDS];
    reading before = take_reading();
    for (int i = 0; i < seconds; i++) {
        play_a_second(&s, WARM_UP_SECONDS + i);
        reading now = take_reading();
        /* For each frame, so that dropping some on a busy machine favours neither. */
        need(now.our_frames > before.our_frames && now.peer_frames > before.peer_frames, "keep up");
        our_ms[i] = (now.our_cpu_ms - before.our_cpu_ms) / (now.our_frames - before.our_frames);
        peer_ms[i] = (now.peer_cpu_ms - before.peer_cpu_ms) / (now.peer_frames - before.peer_frames);
        our_mb[i] = now.our_mb;
        peer_mb[i] = now.peer_mb;
        before = now;
    }
    print_row("Recorder at 720p30 in software: CPU time for each frame", "ms", .7, our_ms, peer_ms, seconds);
    print_row("Recorder at 720p30 in software: resident memory", "MB", 1, our_mb, peer_mb, seconds);
    XCloseDisplay(s.display);
    clean_up();
    return 0;
}
