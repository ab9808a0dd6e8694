/* Puts raw NV12 through the recorder's video encoder, at the default rate, bitrate and keyframe interval:
 *
 *   bench_encode ENCODER WIDTH HEIGHT GAME_FPS OUTPUT.ivf <footage.nv12
 *
 * IVF keeps each packet's time, here in frames of the game. Prints the encoder's CPU time in milliseconds. */
#include "encode/video.h"
#include "measure.h"
#include "os/os.h"

#include <libavutil/intreadwrite.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *output;
static int64_t frame_ns;

static void need(bool success, const char *otherwise)
{
    if (!success) {
        fprintf(stderr, "bench_encode: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void put(const void *data, size_t size)
{
    need(fwrite(data, size, 1, output) == 1, "cannot write the output");
}

static void put_head(const video_config *config, uint32_t game_fps)
{
    uint8_t head[32] = "DKIF\0\0\x20\0H264";
    AV_WL16(head + 12, config->width);
    AV_WL16(head + 14, config->height);
    AV_WL32(head + 16, game_fps);
    AV_WL32(head + 20, 1);
    put(head, sizeof head);
}

static void on_packet(void *user, const uint8_t *data, size_t size, int64_t time_ns, bool keyframe)
{
    (void)user;
    (void)keyframe;
    uint8_t head[12];
    AV_WL32(head, (uint32_t)size);
    AV_WL64(head + 4, (uint64_t)((time_ns - NS_PER_SECOND) / frame_ns));
    put(head, sizeof head);
    put(data, size);
}

/* Another row must not be measured under this one's name. */
static void on_failed(void *user, int row, bool was_wanted, const char *reason)
{
    (void)user;
    (void)row;
    need(!was_wanted, reason);
}

int main(int count, char **arguments)
{
    need(count == 6, "usage: bench_encode ENCODER WIDTH HEIGHT GAME_FPS OUTPUT.ivf <footage.nv12");
    video_config config = {.width = (uint32_t)atoi(arguments[2]),
                           .height = (uint32_t)atoi(arguments[3]),
                           .fps = 30,
                           .bitrate_kbps = 2000,
                           .keyframe_ms = 1000,
                           .choice = arguments[1],
                           .listener = {.on_packet = on_packet, .on_failed = on_failed}};
    int game_fps = atoi(arguments[4]);
    need(game_fps > 0, "GAME_FPS is not a rate");
    frame_ns = NS_PER_SECOND / game_fps;
    output = fopen(arguments[5], "wb");
    need(output, "cannot open the output");
    put_head(&config, (uint32_t)game_fps);

    problem why;
    video_encoder *encoder = video_open(&config, &why);
    need(encoder, why.text);
    size_t frame_bytes = (size_t)config.width * config.height * 3 / 2;
    uint8_t *nv12 = malloc(frame_bytes);
    need(nv12, "no memory for a frame");
    int64_t cpu_ns = 0;
    for (int64_t time_ns = NS_PER_SECOND; fread(nv12, frame_bytes, 1, stdin) == 1; time_ns += frame_ns) {
        int64_t start_ns = measure_thread_ns();
        need(video_encode(encoder, nv12, config.width, time_ns, &why), why.text);
        cpu_ns += measure_thread_ns() - start_ns;
    }
    video_drain(encoder);
    video_close(encoder);
    free(nv12);
    need(fclose(output) == 0, "cannot write the output");
    printf("%.1f\n", (double)cpu_ns / NS_PER_MS);
    return 0;
}
