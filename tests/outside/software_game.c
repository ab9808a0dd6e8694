/* A test game that no graphics hook reaches, and that plays sound through the system. Besides game.h's flags:
 *   --place X,Y              its window's corner; 0,0
 *   --magenta                draw nothing else: a login window, or another program
 *   --rows N                 draw only the top N rows
 *   --tone HZ,RATE,CHANNELS  a stream with this tone; up to four times
 *   --beats                  flash, and click in the first stream, at the same uneven moments
 * and these actions:
 *   captured:N    draw the last frame again until N more have been encoded
 *   recorded      the same until `--sound` has nothing to complain of
 *   until:FILE    the same until the file exists
 *   still:MS      draw only when asked to
 *   move:X,Y, minimise:0|1, whistle:0|1 (3000 Hz in the first stream)
 *   link          call crashcam_start, and submit each picture from then on */
#include "channel/outside.h"
#include "channel/status.h"
#include "games/failed_start.h"
#include "outside/desk.h"

#include <inttypes.h>
#include <math.h>

#define TAU 6.283185307179586

typedef struct tone {
    uint32_t hertz, sample_rate, channels;
    bool has_beats, is_first;
} tone;

static struct {
    int x, y;
    uint32_t width, height;
    uint32_t *pixels;
    uint32_t blinks;
} screen;
static atomic_bool whistles;

/* The moments are 270 to 470 ms apart, so that sound that is off by a whole beat matches no flash. */
static int64_t since_beat_ms(int64_t time_ns)
{
    static const int64_t lengths_ms[] = {270, 407, 344, 281, 418, 355, 470};
    int64_t ms = time_ns / NS_PER_MS % 2545;
    for (size_t i = 0; ms >= lengths_ms[i]; i++) {
        ms -= lengths_ms[i];
    }
    return ms;
}

static void fill(const tone *t, int16_t *samples, uint32_t frames, uint64_t first, int64_t heard_ns)
{
    for (uint32_t i = 0; i < frames; i++) {
        double turn = TAU * (double)(first + i) / t->sample_rate;
        bool clicks = t->has_beats && since_beat_ms(heard_ns + i * NS_PER_SECOND / t->sample_rate) < 20;
        double value = .06 * sin(t->hertz * turn) + (clicks ? .6 * sin(1000 * turn) : 0) +
                       (t->is_first && whistles ? .08 * sin(3000 * turn) : 0);
        for (uint32_t side = 0; side < t->channels; side++) {
            samples[i * t->channels + side] = (int16_t)(value * 32767);
        }
    }
}

static void play(void *argument)
{
    const tone *t = argument;
    int16_t samples[2 * 480];
    uint32_t frames = t->sample_rate / 100;
    CHECK(frames * t->channels <= COUNT_OF(samples));
    for (uint64_t played = 0;; os_sleep_ms(100)) {
        speaker *s = speaker_open(t->sample_rate, t->channels);
        for (int64_t latency_ns; s && (latency_ns = speaker_await(s, frames)) >= 0; played += frames) {
            fill(t, samples, frames, played, os_now_ns() + latency_ns);
            if (!speaker_write(s, samples, frames)) {
                break;
            }
        }
        if (s) {
            speaker_close(s);
        }
    }
}

static void start_tones(const game *g)
{
    static tone tones[4];
    tone *t = tones;
    for (int i = 1; i + 1 < g->count; i++) {
        if (strcmp(g->arguments[i], "--tone") == 0) {
            CHECK(t < tones + COUNT_OF(tones));
            *t = (tone){.is_first = t == tones, .has_beats = t == tones && game_option(g, "--beats", NULL)};
            CHECK(sscanf(g->arguments[i + 1], "%" SCNu32 ",%" SCNu32 ",%" SCNu32, &t->hertz, &t->sample_rate,
                         &t->channels) == 3);
            CHECK(os_thread_start("sound", play, t++));
        }
    }
}

static void paint(const game *g)
{
    game_block blocks[GAME_MAX_BLOCKS + 1] = {{0, 0, g->width, g->height, {255, 0, 255}}};
    size_t count = game_option(g, "--magenta", NULL) ? 1 : game_picture(g, blocks);
    if (game_option(g, "--beats", NULL) && since_beat_ms(os_now_ns()) < 120) {
        blocks[count++] = (game_block){0, g->height - g->height / 4, g->width, g->height / 4, {255, 255, 255}};
    }
    for (const game_block *b = blocks; b < blocks + count; b++) {
        uint32_t *first = screen.pixels + (size_t)b->y * g->width + b->x;
        for (uint32_t x = 0; x < b->width; x++) {
            first[x] = (uint32_t)b->rgb[0] << 16 | (uint32_t)b->rgb[1] << 8 | b->rgb[2];
        }
        for (size_t y = 1; y < b->height; y++) {
            memcpy(first + y * g->width, first, b->width * sizeof *first);
        }
    }
}

static void draw(const game *g)
{
    if (!screen.pixels || screen.width != g->width || screen.height != g->height) {
        free(screen.pixels);
        screen.pixels = calloc((size_t)g->width * g->height, sizeof *screen.pixels);
        CHECK(screen.pixels);
        screen.width = g->width;
        screen.height = g->height;
        desk_place(screen.x, screen.y, g->width, g->height);
    }
    const char *rows = game_option(g, "--rows", NULL);
    desk_is_exposed();
    paint(g);
    screen.pixels[0] ^= screen.blinks++ & 3; /* on Windows only a picture that has changed is a new one */
    if (!rows || atoi(rows) > 0) {
        desk_draw(screen.pixels, rows ? (uint32_t)atoi(rows) : g->height);
    }
    crashcam_submit_pixels(g->cam, &(crashcam_pixels){.struct_size = sizeof(crashcam_pixels),
                                                      .data = screen.pixels,
                                                      .width = g->width,
                                                      .height = g->height});
}

static channel *recording(void)
{
    static channel *c;
    char name[OS_SHARED_NAME_SIZE];
    c = c ? c : os_get_environment(OS_CHANNEL_VARIABLE, name, sizeof name) ? channel_open(name, NULL) : NULL;
    CHECK(c);
    return c;
}

/* Nothing of the frame's own is drawn before its actions are done. */
static void draw_again(const game *g, int64_t since_ns)
{
    game last = *g;
    last.frame -= last.frame > 1;
    draw(&last);
    os_sleep_ms(15);
    CHECK_THAT(os_now_ns() - since_ns < 60 * NS_PER_SECOND, "%s", "gave up waiting");
}

static bool sound_is_recorded(void)
{
    problem note;
    return channel_read_outside_note(recording(), OUTSIDE_SOUND, &note) && !note.text[0];
}

static bool act(game *g, const char *action)
{
    const char *argument = strchr(action, ':') ? strchr(action, ':') + 1 : "";
    int64_t began_ns = os_now_ns();
    os_file_facts facts;
    if (text_starts_with(action, "captured:")) {
        uint64_t wanted = channel_read_counts(recording()).encoded_frames + (uint64_t)atoi(argument);
        while (channel_read_counts(recording()).encoded_frames < wanted) {
            draw_again(g, began_ns);
        }
    } else if (strcmp(action, "recorded") == 0) {
        while (!sound_is_recorded()) {
            draw_again(g, began_ns);
        }
    } else if (text_starts_with(action, "until:")) {
        printf("awaiting %" PRIu32 "\n", g->frame);
        for (fflush(stdout); !os_path_facts(argument, &facts);) {
            draw_again(g, began_ns);
        }
    } else if (text_starts_with(action, "still:")) {
        for (; os_now_ns() - began_ns < atoi(argument) * NS_PER_MS; os_sleep_ms(15)) {
            if (desk_is_exposed()) {
                draw_again(g, began_ns);
            }
        }
    } else if (sscanf(action, "move:%d,%d", &screen.x, &screen.y) == 2) {
        desk_place(screen.x, screen.y, screen.width, screen.height);
    } else if (text_starts_with(action, "minimise:")) {
        desk_set_minimised(atoi(argument) != 0);
    } else if (text_starts_with(action, "whistle:")) {
        whistles = atoi(argument) != 0;
    } else if (strcmp(action, "link") == 0) {
        CHECK(crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options)}, &g->cam) ==
              CRASHCAM_OK);
    } else {
        return false;
    }
    return true;
}

int main(int count, char **arguments)
{
    game g;
    game_own_actions = act;
    game_start(&g, count, arguments);
    CHECK(sscanf(game_option(&g, "--place", "0,0"), "%d,%d", &screen.x, &screen.y) == 2);
    start_tones(&g);
    while (game_next_frame(&g)) {
        fail_a_start_if_asked(&g);
        draw(&g);
        game_presented(&g);
    }
    return game_end(&g);
}
