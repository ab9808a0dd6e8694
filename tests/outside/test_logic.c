/* The choice of window, the tapped streams and the mixer, with no server and no waiting. */
#include "channel/outside.h"
#include "channel/presents.h"
#include "channel/privacy.h"
#include "channel/streams.h"
#include "outside/choice.h"
#include "recorder/mixer.h"
#include "support/check.h"

#include <math.h>

enum { RATE = 48000, BLOCK = RATE / 100, START_MS = 5000 };

static game_window window_of(uint32_t pid, uint64_t id, uint32_t side)
{
    return (game_window){id, side, side, {.process.pid = pid}};
}

static uint64_t chosen(window_list list, game_window current, bool is_minimised)
{
    const game_window *w = choose_window(&list, &current, is_minimised);
    return w ? w->id : 0;
}

static void the_largest_window_of_one_process_is_read(void)
{
    game_window splash = window_of(1, 10, 200), game = window_of(1, 11, 600), twin = window_of(1, 12, 600);
    game_window browser = window_of(2, 20, 900), speck = window_of(1, 13, 1);
    CHECK(chosen((window_list){{splash, game}, 2}, splash, false) == game.id);
    CHECK(chosen((window_list){{game, twin}, 2}, twin, false) == twin.id);
    CHECK(chosen((window_list){{speck}, 1}, (game_window){0}, false) == 0);
    CHECK(chosen((window_list){{game, browser}, 2}, game, false) == game.id);
    CHECK(chosen((window_list){{browser}, 1}, game, true) == 0);
    CHECK(chosen((window_list){{browser}, 1}, game, false) == browser.id);
}

static float mix[3 * RATE];

static void keep(void *user, const sound_block *block)
{
    (void)user;
    int64_t first = llround((double)(block->time_ns - START_MS * NS_PER_MS) * RATE / 1e9);
    CHECK(first >= 0 && first + block->frames <= (int64_t)COUNT_OF(mix));
    for (size_t i = 0; i < block->frames; i++) {
        mix[first + (int64_t)i] = ((const float *)block->data)[2 * i];
    }
}

static mixer *fresh_mixer(void)
{
    memset(mix, 0, sizeof mix);
    mixer *m = mixer_create(START_MS * NS_PER_MS);
    CHECK(m);
    return m;
}

static void add(mixer *m, uint32_t stream, int at_ms, float level)
{
    float samples[2 * BLOCK];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = level;
    }
    sound_block block = {samples, (START_MS + at_ms) * NS_PER_MS, BLOCK, 2, RATE, CRASHCAM_AUDIO_F32};
    CHECK(mixer_add(m, stream, &block, NULL));
}

static void finish(mixer *m)
{
    mixer_release(m, (START_MS + 3000) * NS_PER_MS, keep, NULL);
    mixer_destroy(m);
}

static bool is_level(int from_ms, int to_ms, float level)
{
    for (int i = from_ms * (RATE / 1000); i < to_ms * (RATE / 1000); i++) {
        if (!(fabsf(mix[i] - level) < 1e-6f)) {
            return false;
        }
    }
    return true;
}

static void streams_are_summed_unbroken_through_jitter_and_a_nan(void)
{
    mixer *m = fresh_mixer();
    for (int ms = 0; ms < 1000; ms += 10) {
        add(m, 1, ms + ms * 7 % 40, .25f);
        add(m, 2, 500 + ms, .5f);
        add(m, 3, ms, NAN);
    }
    finish(m);
    CHECK(is_level(0, 500, .25f) && is_level(500, 1000, .75f) && is_level(1000, 1500, .5f) &&
          is_level(1500, 3000, 0));
}

static void a_stream_is_back_in_step_after_a_gap(void)
{
    mixer *m = fresh_mixer();
    for (int ms = 0; ms < 2500; ms += 10) {
        bool rests = (ms >= 200 && ms < 700) || (ms >= 1000 && ms < 1040);
        if (!rests) {
            add(m, 1, ms, ms < 2000 ? .25f : .5f);
        }
    }
    finish(m);
    CHECK(is_level(0, 200, .25f) && is_level(200, 700, 0) && is_level(700, 1000, .25f) &&
          is_level(2000, 2500, .5f));
}

static channel *fresh_channel(void)
{
    static settings s;
    CHECK(settings_from_options(&(crashcam_options){.directory = "unused", .width = 128, .height = 128}, &s) ==
          CRASHCAM_OK);
    channel *c = channel_create(&s, NULL);
    CHECK(c);
    return c;
}

static bool arrives(channel *c, sound_stream *stream, const void *data, int in_ms, channel_sound *block)
{
    size_t bytes;
    channel_push_stream(c, stream, data, 1, os_now_ns() + in_ms * NS_PER_MS);
    return channel_next_sound(c, true, block, &bytes);
}

static void integers_of_every_width_arrive_as_16_bits(void)
{
    static const uint8_t halves[][4] = {{0x40}, {0, 0xc0}, {9, 0, 0xc0}, {9, 9, 0, 0xc0}};
    channel *c = fresh_channel();
    sound_stream stream;
    channel_sound block;
    for (uint32_t bytes = 1; bytes <= 4; bytes++) {
        CHECK(channel_open_stream(c, (stream_format){RATE, 1, bytes, false}, &stream));
        CHECK(arrives(c, &stream, halves[bytes - 1], 0, &block) && channel_take_stream_number(&block) == bytes);
        CHECK(block.format == CRASHCAM_AUDIO_S16 && block.samples[0] == 0 && block.samples[1] == 0xc0);
    }
    CHECK(!channel_open_stream(c, (stream_format){RATE, 2, 8, true}, &stream));
    CHECK(!channel_open_stream(c, (stream_format){RATE, 9, 2, false}, &stream));
    channel_close(c);
}

static void what_was_buffered_in_a_pause_is_left_out_even_if_the_pause_was_missed(void)
{
    const int16_t sample = 1;
    channel *c = fresh_channel();
    sound_stream stream;
    channel_sound block;
    CHECK(channel_open_stream(c, (stream_format){RATE, 1, 2, false}, &stream));
    CHECK(arrives(c, &stream, &sample, 0, &block));
    channel_pause(c);
    channel_resume(c, channel_presents(c) + 1);
    CHECK(!arrives(c, &stream, &sample, 100, &block) && arrives(c, &stream, &sample, 300, &block));
    channel_pause(c);
    CHECK(!arrives(c, &stream, &sample, 1000, &block));
    channel_close(c);
}

static void a_present_voids_the_frames_read_before_it_and_no_others(void)
{
    channel *c = fresh_channel();
    channel_note_window_frame(c, 1000);
    CHECK(!channel_frame_is_void(c, 1000));
    channel_count_present(c, 1001);
    CHECK(channel_frame_is_void(c, 1000) && !channel_frame_is_void(c, 1001));
    channel_close(c);
}

int main(void)
{
    the_largest_window_of_one_process_is_read();
    streams_are_summed_unbroken_through_jitter_and_a_nan();
    a_stream_is_back_in_step_after_a_gap();
    integers_of_every_width_arrive_as_16_bits();
    what_was_buffered_in_a_pause_is_left_out_even_if_the_pause_was_missed();
    a_present_voids_the_frames_read_before_it_and_no_others();
    return 0;
}
