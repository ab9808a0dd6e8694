/* The sound encoder, judged by decoding its packets onto a time line and listening there. */
#include "crashcam.h"
#include "encode/sound.h"
#include "os/os.h"
#include "support/check.h"

#include <libavcodec/avcodec.h>

#include <math.h>

#define RATE 48000
#define MS (RATE / 1000)
#define START_NS (7777 * NS_PER_SECOND)
#define LONGEST_MS 32000
#define TAU 6.283185307179586

typedef enum voice { CLICKS, TONE } voice;

/* A game and its listener. The game's clicks are 10 ms of 1 kHz, 100 ms into each 250 ms of true time. */
static struct bench {
    sound_encoder *encoder;
    uint32_t sample_rate, channels, format, block_frames, jitter_ms;
    int only_channel; /* or -1 for all */
    voice voice;
    double drift, now_ms;
    uint64_t chance;

    AVCodecContext *decoder;
    int64_t last_packet_ns;
    int packets, breaks;
    float heard[2][LONGEST_MS * MS];
} b;

static void on_packet(void *user, const uint8_t *data, size_t size, int64_t time_ns)
{
    (void)user;
    int64_t step_ns = time_ns - b.last_packet_ns;
    CHECK(step_ns >= 21333333);
    b.breaks += b.packets++ > 0 && step_ns > 21333334;
    b.last_packet_ns = time_ns;

    AVPacket *packet = av_packet_alloc();
    AVFrame *frame = av_frame_alloc();
    CHECK(packet && frame && av_new_packet(packet, (int)size) == 0);
    memcpy(packet->data, data, size);
    CHECK(avcodec_send_packet(b.decoder, packet) == 0 && avcodec_receive_frame(b.decoder, frame) == 0);
    CHECK(frame->nb_samples == 1024 && frame->ch_layout.nb_channels == 2);
    int64_t at = av_rescale(time_ns - START_NS, RATE, NS_PER_SECOND);
    for (int channel = 0; channel < 2 && at >= 0 && at + 1024 <= LONGEST_MS * MS; channel++) {
        memcpy(b.heard[channel] + at, frame->data[channel], 1024 * sizeof(float));
    }
    av_frame_free(&frame);
    av_packet_free(&packet);
}

static void set_format(uint32_t sample_rate, uint32_t channels, uint32_t format)
{
    b.sample_rate = sample_rate;
    b.channels = channels;
    b.format = format;
    b.block_frames = sample_rate / 100;
}

static void finish(void)
{
    sound_close(b.encoder);
    avcodec_free_context(&b.decoder);
}

static void start(voice played)
{
    finish();
    memset(&b, 0, sizeof b);
    b.voice = played;
    b.only_channel = -1;
    b.now_ms = 50;
    set_format(RATE, 2, CRASHCAM_AUDIO_F32);
    b.encoder = sound_open(on_packet, NULL, NULL);
    b.decoder = avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_AAC));
    CHECK(b.encoder && b.decoder);
    b.decoder->sample_rate = RATE;
    av_channel_layout_default(&b.decoder->ch_layout, 2);
    CHECK(avcodec_open2(b.decoder, NULL, NULL) == 0);
}

static void submit(const void *data, uint32_t frames, double time_ms)
{
    problem why;
    sound_block block = {data, START_NS + llround(time_ms * 1e6), frames, b.channels, b.sample_rate, b.format};
    CHECK_THAT(sound_encode(b.encoder, &block, &why), "%s", why.text);
}

static void play_block(void)
{
    size_t sample_bytes = b.format == CRASHCAM_AUDIO_S16 ? sizeof(int16_t) : sizeof(float);
    uint8_t *memory = calloc(1, 1 + sample_bytes * b.channels * b.block_frames);
    CHECK(memory);
    uint8_t *out = memory + 1; /* nothing promises alignment */
    double call_ms = b.now_ms + chance_between(&b.chance, 0, b.jitter_ms * 100) / 100.0;
    for (uint32_t i = 0; i < b.block_frames; i++) {
        double phase_ms = fmod(b.now_ms, 250) - 100;
        bool sounding = b.voice == TONE || (phase_ms >= 0 && phase_ms < 10);
        float wide = sounding ? (float)(.5 * sin(TAU * phase_ms)) : 0;
        int16_t narrow = (int16_t)(wide * 32767);
        for (int channel = 0; channel < (int)b.channels; channel++, out += sample_bytes) {
            if (b.only_channel < 0 || b.only_channel == channel) {
                memcpy(out, sample_bytes == sizeof wide ? (void *)&wide : (void *)&narrow, sample_bytes);
            }
        }
        b.now_ms += 1000.0 / b.sample_rate * (1 + b.drift);
    }
    submit(memory + 1, b.block_frames, call_ms);
    free(memory);
}

static void play_until(double ms)
{
    while (b.now_ms < ms - .01) {
        play_block();
    }
}

static float peak(int channel, int from_ms, int to_ms)
{
    float loudest = 0;
    for (int i = from_ms * MS; i < to_ms * MS; i++) {
        CHECK(isfinite(b.heard[channel][i]));
        loudest = fmaxf(loudest, fabsf(b.heard[channel][i]));
    }
    return loudest;
}

/* Each quarter second in this span has its click, within the tolerance, and nothing else. */
static void expect_clicks(int from_ms, int to_ms, int tolerance_ms)
{
    for (int ms = from_ms; ms < to_ms; ms += 250) {
        int onset_ms = ms;
        while (onset_ms < ms + 250 && peak(0, onset_ms, onset_ms + 1) < .2f) {
            onset_ms++;
        }
        CHECK_THAT(abs(onset_ms - ms - 100) <= tolerance_ms, "the click of %d ms is at %d", ms + 100, onset_ms);
        CHECK(peak(0, onset_ms + 20, ms + 250) < .2f);
    }
}

static void expect_unbroken_tone(int from_ms, int to_ms)
{
    for (int ms = from_ms; ms < to_ms; ms++) {
        float level = peak(0, ms, ms + 1);
        CHECK_THAT(level > .4f && level < .6f, "%f at %d ms", level, ms);
    }
}

static void the_encoders_delay_is_taken_off_in_every_format(void)
{
    static const uint32_t rates[] = {48000, 8000, 44100, 192000, 11025, 96000, 22050, 191999};
    for (uint32_t channels = 1; channels <= 8; channels++) {
        start(CLICKS);
        set_format(rates[channels - 1], channels, channels % 2 ? CRASHCAM_AUDIO_F32 : CRASHCAM_AUDIO_S16);
        play_until(700);
        expect_clicks(0, 500, 1);
        CHECK(b.breaks == 0);
    }
}

static void each_speaker_is_heard_on_its_side(void)
{
    static const char *const sides[] = {"B", "LR", "LRB", "LRLR", "LRBLR", "LRB-LR", "LRB-BLR", "LRB-LRLR"};
    for (uint32_t channels = 1; channels <= 8; channels++) {
        for (int channel = 0; channel < (int)channels; channel++) {
            start(TONE);
            set_format(RATE, channels, CRASHCAM_AUDIO_F32);
            b.only_channel = channel;
            play_until(180);
            int side = (peak(0, 70, 110) > .06f) + 2 * (peak(1, 70, 110) > .06f);
            CHECK_THAT("-LRB"[side] == sides[channels - 1][channel], "channel %d of %u", channel, channels);
        }
    }
}

/* Three times the drift of the field case, so that half a minute would be off by 90 ms. */
static void drift_and_jitter_are_followed(void)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        start(CLICKS);
        b.drift = sign * .003;
        b.jitter_ms = 4;
        play_until(30200);
        expect_clicks(0, 30000, 16);
        CHECK(b.breaks == 0);
    }
}

static void jitter_cannot_be_heard(void)
{
    start(TONE);
    b.jitter_ms = 30;
    play_until(3500);
    expect_unbroken_tone(100, 3000);
}

static void blocks_of_any_size_keep_time(void)
{
    static const uint32_t sizes[] = {1, 37, 1024, 8000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        start(CLICKS);
        set_format(8000, 1, CRASHCAM_AUDIO_S16);
        b.block_frames = sizes[i];
        play_until(1000);
        b.now_ms += 1000 - fmod(b.now_ms, 250) + 50;
        int resumed_ms = (int)lround(b.now_ms) - 50;
        play_until(resumed_ms + 2500);
        expect_clicks(0, 1000, 1);
        expect_clicks(resumed_ms, resumed_ms + 2250, 1);
    }
}

static void a_gap_is_silence_and_the_sound_after_it_is_on_time(void)
{
    static const int gaps_ms[] = {40, 200, 3000};
    for (size_t i = 0; i < COUNT_OF(gaps_ms); i++) {
        int end_ms = 500 + gaps_ms[i];
        start(TONE);
        b.jitter_ms = 1;
        play_until(500);
        b.now_ms = end_ms;
        play_until(end_ms + 600);
        expect_unbroken_tone(60, 498);
        CHECK(peak(0, 505, end_ms - 5) < .1f);
        expect_unbroken_tone(end_ms + 3, end_ms + 400);
        CHECK_THAT(b.packets < 70, "a long gap should cost no packets");
    }
}

static void separate_short_sounds_are_each_on_time(void)
{
    start(CLICKS);
    for (int ms = 0; ms < 2000; ms += 250) {
        b.now_ms = ms + 90;
        play_until(ms + 130);
    }
    sound_drain(b.encoder);
    expect_clicks(0, 2000, 1);
}

static void a_change_of_format_keeps_time(void)
{
    start(CLICKS);
    for (int ms = 100; ms <= 3200; ms += 100) {
        set_format(chance_between(&b.chance, 80, 1920) * 100, chance_between(&b.chance, 1, 8),
                   chance_between(&b.chance, 0, 1));
        play_until(ms);
    }
    expect_clicks(0, 3000, 3);
    CHECK(b.breaks == 0);
}

static void a_drain_gives_the_last_sample_and_the_seam_is_short(void)
{
    start(TONE);
    play_until(500);
    sound_drain(b.encoder);
    expect_unbroken_tone(60, 498);
    int packets = b.packets;
    sound_drain(b.encoder);
    CHECK(b.packets == packets);
    play_until(1000);
    expect_unbroken_tone(545, 900);
    CHECK(b.breaks == 0);
}

static void nothing_from_before_a_restart_comes_out(void)
{
    for (int waiting = 0; waiting <= 1; waiting++) {
        start(TONE);
        play_until(300);
        b.now_ms += waiting * 100; /* which leaves the next samples waiting for the clock */
        play_until(500);
        int packets = b.packets;
        sound_restart(b.encoder);
        CHECK(b.packets == packets);
        memset(b.heard, 0, sizeof b.heard);
        avcodec_flush_buffers(b.decoder);
        b.voice = CLICKS;
        play_until(1200);
        CHECK(peak(0, 0, 570) < .001f);
        expect_clicks(500, 1000, 1);
    }
}

static void any_bits_in_any_block_at_any_time_do_no_lasting_harm(void)
{
    start(CLICKS);
    uint64_t bits[512];
    for (int i = 0; i < 400; i++) {
        for (size_t j = 0; j < COUNT_OF(bits); j++) {
            bits[j] = j % 7 ? chance_next(&b.chance) : UINT64_C(0x7fc00000ff800000); /* NaN and -inf */
        }
        if (i % 8 == 0) {
            set_format(chance_between(&b.chance, 8000, 192000), chance_between(&b.chance, 1, 8), i / 8 % 2);
        }
        submit(bits, chance_between(&b.chance, 0, 1024 / b.channels), chance_between(&b.chance, 0, 3000));
    }
    set_format(RATE, 2, CRASHCAM_AUDIO_F32);
    b.now_ms = 8000;
    play_until(9200);
    CHECK(peak(0, 0, 8000) < 4);
    expect_clicks(8000, 9000, 1);
}

int main(void)
{
    av_log_set_level(AV_LOG_ERROR);
    RUN(the_encoders_delay_is_taken_off_in_every_format);
    RUN(each_speaker_is_heard_on_its_side);
    RUN(drift_and_jitter_are_followed);
    RUN(jitter_cannot_be_heard);
    RUN(blocks_of_any_size_keep_time);
    RUN(a_gap_is_silence_and_the_sound_after_it_is_on_time);
    RUN(separate_short_sounds_are_each_on_time);
    RUN(a_change_of_format_keeps_time);
    RUN(a_drain_gives_the_last_sample_and_the_seam_is_short);
    RUN(nothing_from_before_a_restart_comes_out);
    RUN(any_bits_in_any_block_at_any_time_do_no_lasting_harm);
    finish();
    return 0;
}
