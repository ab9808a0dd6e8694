/* A test game that flashes and clicks at the same uneven moments, over a quiet hum, from a sound thread of its
 * own. Besides game.h's flags:
 *   --block MS            the length of each call; 10
 *   --burst N             that many calls at once, when the first is due; 1
 *   --latency MS          each call comes that long before its sound is heard, and says so; 0
 *   --sound FRAME:CHANGE  just before that frame's actions; any number of times. A change is off, on, secret (a
 *                         whistle joins in), plain (it stops), or a format such as 44100,1,s16 */
#include "games/game.h"

#include <inttypes.h>
#include <math.h>

#define FLASH_NS (120 * NS_PER_MS)
#define CLICK_NS (10 * NS_PER_MS)
#define TAU 6.283185307179586

typedef struct speaker {
    const game *game;
    int64_t start_ns;
    os_monitor *monitor; /* guards what follows */
    crashcam_audio audio;
    bool off, secret, quit;
} speaker;

/* The moments are 270 to 470 ms apart, so that sound that is off by a whole beat matches no flash. */
static int64_t since_beat_ns(int64_t elapsed_ns)
{
    for (int beat = 0;; beat++) {
        int64_t length_ns = (270 + beat * 137 % 200) * NS_PER_MS;
        if (elapsed_ns < length_ns) {
            return beat > 0 ? elapsed_ns : INT64_MAX;
        }
        elapsed_ns -= length_ns;
    }
}

static double wave(const speaker *s, int64_t elapsed_ns)
{
    double turn = TAU * (double)elapsed_ns / 1e9;
    double click = since_beat_ns(elapsed_ns) < CLICK_NS ? .5 * sin(1000 * turn) : 0;
    return click + .04 * sin(200 * turn) + (s->secret ? .08 * sin(3000 * turn) : 0);
}

static void submit_block(speaker *s, int64_t elapsed_ns, uint32_t block_ms)
{
    crashcam_audio audio = s->audio;
    audio.frames = audio.sample_rate * block_ms / 1000;
    void *samples = calloc((size_t)audio.frames * audio.channels, sizeof(float));
    CHECK(samples);
    for (size_t i = 0; i < audio.frames; i++) {
        double value = wave(s, elapsed_ns + (int64_t)i * NS_PER_SECOND / audio.sample_rate);
        for (size_t at = i * audio.channels; at < (i + 1) * audio.channels; at++) {
            if (audio.format == CRASHCAM_AUDIO_S16) {
                ((int16_t *)samples)[at] = (int16_t)(value * 32767);
            } else {
                ((float *)samples)[at] = (float)value;
            }
        }
    }
    audio.data = samples;
    CHECK(crashcam_submit_audio(s->game->cam, &audio) == CRASHCAM_OK);
    free(samples);
}

static void play(void *argument)
{
    speaker *s = argument;
    uint32_t block_ms = (uint32_t)atoi(game_option(s->game, "--block", "10"));
    int burst = atoi(game_option(s->game, "--burst", "1"));
    os_monitor_enter(s->monitor);
    for (int64_t block = 0; !s->quit;) {
        int64_t elapsed_ns = block * block_ms * NS_PER_MS;
        int64_t wait_ns = s->start_ns + elapsed_ns - s->audio.latency_us * INT64_C(1000) - os_now_ns();
        if (block % burst == 0 && wait_ns > 0) {
            os_monitor_wait(s->monitor, (uint32_t)(wait_ns / NS_PER_MS + 1));
            continue;
        }
        if (!s->off) {
            submit_block(s, elapsed_ns, block_ms);
        }
        block++;
    }
    os_monitor_leave(s->monitor);
}

static void change_sound(speaker *s, const char *change)
{
    os_monitor_enter(s->monitor);
    if (strcmp(change, "off") == 0 || strcmp(change, "on") == 0) {
        s->off = strcmp(change, "off") == 0;
    } else if (strcmp(change, "secret") == 0 || strcmp(change, "plain") == 0) {
        s->secret = strcmp(change, "secret") == 0;
    } else if (strcmp(change, "quit") == 0) {
        s->quit = true;
    } else {
        CHECK(sscanf(change, "%" SCNu32 ",%" SCNu32, &s->audio.sample_rate, &s->audio.channels) == 2);
        s->audio.format = text_ends_with(change, "s16") ? CRASHCAM_AUDIO_S16 : CRASHCAM_AUDIO_F32;
    }
    os_monitor_leave(s->monitor);
}

static void prepare_next_frame(speaker *s)
{
    const game *g = s->game;
    for (int i = 1; i + 1 < g->count; i++) {
        char *colon;
        if (strcmp(g->arguments[i], "--sound") == 0 && strtoul(g->arguments[i + 1], &colon, 10) == g->frame + 1) {
            change_sound(s, colon + 1);
        }
    }
}

/* The flash whitens the bottom quarter. */
static void present(const speaker *s, uint32_t *pixels)
{
    const game *g = s->game;
    game_block blocks[GAME_MAX_BLOCKS + 1];
    size_t count = game_picture(g, blocks);
    if (since_beat_ns(os_now_ns() - s->start_ns) < FLASH_NS) {
        blocks[count++] = (game_block){0, g->height - g->height / 4, g->width, g->height / 4, {255, 255, 255}};
    }
    for (const game_block *b = blocks; b < blocks + count; b++) {
        uint32_t colour = (uint32_t)b->rgb[0] << 16 | (uint32_t)b->rgb[1] << 8 | b->rgb[2];
        for (size_t i = 0; i < (size_t)b->width * b->height; i++) {
            pixels[(b->y + i / b->width) * g->width + b->x + i % b->width] = colour;
        }
    }
    crashcam_submit_pixels(g->cam, &(crashcam_pixels){.struct_size = sizeof(crashcam_pixels),
                                                      .data = pixels,
                                                      .width = g->width,
                                                      .height = g->height});
}

int main(int count, char **arguments)
{
    game g;
    game_start(&g, count, arguments);
    game_act(&g, "ready");
    uint32_t latency_us = (uint32_t)atoi(game_option(&g, "--latency", "0")) * 1000;
    speaker s = {
        .game = &g,
        .start_ns = os_now_ns() + latency_us * INT64_C(1000),
        .monitor = os_monitor_create(),
        .audio = {.struct_size = sizeof s.audio, .channels = 2, .sample_rate = 48000, .latency_us = latency_us}};
    uint32_t *pixels = calloc((size_t)g.width * g.height, sizeof *pixels);
    CHECK(s.monitor && pixels);
    prepare_next_frame(&s);
    os_thread *thread = os_thread_start("sound", play, &s);
    CHECK(thread);
    while (game_next_frame(&g)) {
        present(&s, pixels);
        game_presented(&g);
        prepare_next_frame(&s);
    }
    change_sound(&s, "quit");
    os_thread_join(thread);
    os_monitor_destroy(s.monitor);
    free(pixels);
    return game_end(&g);
}
