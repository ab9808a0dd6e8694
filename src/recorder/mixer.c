/* Mixes sound streams on one ring of samples. A position counts samples since the monotonic clock began. */
#include "recorder/mixer.h"

#include "crashcam.h"
#include "os/os.h"

#include <libavutil/mathematics.h>
#include <libswresample/swresample.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    RATE = 48000,
    CAPACITY = 4 * RATE,
    MOST_STREAMS = 32,
    PIECE_ROOM = 16 * 1024, /* the longest block of the channel's, from 8 kHz */
    JUMP = RATE * 60 / 1000,
    DRIFT = RATE * 15 / 1000,
    DRIFT_SPAN = RATE * 300 / 1000
};

typedef struct voice {
    uint32_t stream; /* 0: none */
    uint32_t channels, sample_rate, format;
    SwrContext *resampler;
    int64_t next;                 /* where its next sample goes */
    int64_t least_lag, judged_at; /* of its blocks' times behind `next`, and when that is next acted on */
} voice;

struct mixer {
    voice voices[MOST_STREAMS];
    int64_t released, end;
    float piece[PIECE_ROOM][2];
    float ring[CAPACITY][2];
};

static int64_t position_of(int64_t time_ns)
{
    return av_rescale(time_ns, RATE, NS_PER_SECOND);
}

mixer *mixer_create(int64_t start_ns)
{
    mixer *m = calloc(1, sizeof *m);
    if (m) {
        m->released = m->end = position_of(start_ns > 0 ? start_ns : 0);
    }
    return m;
}

void mixer_destroy(mixer *m)
{
    for (size_t i = 0; m && i < MOST_STREAMS; i++) {
        swr_free(&m->voices[i].resampler);
    }
    free(m);
}

/* A new stream takes the place of the one that has been silent longest. */
static voice *find_voice(mixer *m, uint32_t stream)
{
    voice *oldest = m->voices;
    for (voice *v = m->voices; v < m->voices + MOST_STREAMS; v++) {
        if (v->stream == stream) {
            return v;
        }
        oldest = v->next < oldest->next ? v : oldest;
    }
    return oldest;
}

static bool open_voice(voice *v, uint32_t stream, const sound_block *block)
{
    static const char *const wave_layouts[] = {"mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1"};
    AVChannelLayout in = {0};
    AVChannelLayout out = AV_CHANNEL_LAYOUT_STEREO;
    enum AVSampleFormat format = block->format == CRASHCAM_AUDIO_S16 ? AV_SAMPLE_FMT_S16 : AV_SAMPLE_FMT_FLT;
    swr_free(&v->resampler);
    *v = (voice){.channels = block->channels, .sample_rate = block->sample_rate, .format = block->format};
    bool opened = av_channel_layout_from_string(&in, wave_layouts[block->channels - 1]) >= 0 &&
                  swr_alloc_set_opts2(&v->resampler, &out, AV_SAMPLE_FMT_FLT, RATE, &in, format,
                                      (int)block->sample_rate, 0, NULL) >= 0 &&
                  swr_init(v->resampler) >= 0;
    v->stream = opened ? stream : 0;
    return opened;
}

/* A stream runs on unbroken through the jitter of its blocks' times. A block can come late but never early, so
 * the earliest of some tells the truth. */
static void keep_in_step(voice *v, int64_t claimed)
{
    int64_t lag = claimed - v->next;
    bool jumps = llabs(lag) > JUMP;
    v->least_lag = jumps || lag < v->least_lag ? lag : v->least_lag;
    if (jumps || v->next >= v->judged_at) {
        v->next += llabs(v->least_lag) > DRIFT ? v->least_lag : 0;
        v->least_lag = INT64_MAX;
        v->judged_at = v->next + DRIFT_SPAN;
    }
}

bool mixer_add(mixer *m, uint32_t stream, const sound_block *block, problem *why)
{
    voice *v = find_voice(m, stream);
    bool fits = v->stream == stream && v->channels == block->channels && v->sample_rate == block->sample_rate &&
                v->format == block->format;
    if (!fits && !open_voice(v, stream, block)) {
        return problem_set(why, "cannot resample a stream of %u channels at %u Hz", (unsigned)block->channels,
                           (unsigned)block->sample_rate);
    }
    keep_in_step(v, position_of(block->time_ns));
    int count = swr_convert(v->resampler, (uint8_t *[]){(uint8_t *)m->piece}, PIECE_ROOM,
                            (const uint8_t *[]){block->data}, (int)block->frames);
    for (int i = 0; i < count; i++, v->next++) {
        if (v->next >= m->released && v->next < m->released + CAPACITY) {
            for (int side = 0; side < 2; side++) {
                /* One stream's NaN must not silence the others. */
                m->ring[v->next % CAPACITY][side] += isfinite(m->piece[i][side]) ? m->piece[i][side] : 0;
            }
            m->end = v->next < m->end ? m->end : v->next + 1;
        }
    }
    return true;
}

void mixer_release(mixer *m, int64_t until_ns, void (*take)(void *user, const sound_block *block), void *user)
{
    int64_t until = position_of(until_ns);
    int64_t last = until < m->end ? until : m->end;
    while (m->released < last) {
        int64_t first = m->released % CAPACITY;
        int64_t count = FFMIN(last - m->released, CAPACITY - first);
        take(user, &(sound_block){m->ring[first], av_rescale(m->released, NS_PER_SECOND, RATE), (uint32_t)count, 2,
                                  RATE, CRASHCAM_AUDIO_F32});
        memset(m->ring[first], 0, (size_t)count * sizeof m->ring[0]);
        m->released += count;
    }
    m->released = FFMAX(m->released, until);
}
