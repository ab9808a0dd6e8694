/* Any PCM from the game to 48 kHz stereo, held until the clock knows its time, then on to the AAC encoder. */
#include "encode/sound.h"

#include "crashcam.h"
#include "encode/aac.h"
#include "encode/av.h"
#include "encode/sound_clock.h"
#include "os/os.h"

#include <libavutil/mathematics.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CHANNELS 8
#define PIECE_FRAMES 1024
/* One piece from 8 kHz, stretched, with the resampler's tail. */
#define PIECE_ROOM (8 * PIECE_FRAMES)
#define WAITING_ROOM (SOUND_CLOCK_MAX_LEAD + 2 * PIECE_ROOM)
#define STRETCH_SPAN (10 * SOUND_RATE)

struct sound_encoder {
    aac_track *track;
    sound_clock clock;
    SwrContext *resampler;
    uint32_t channels, sample_rate; /* of the resampler's input */
    float piece[PIECE_FRAMES * MAX_CHANNELS];
    int64_t position; /* of the first waiting sample */
    int waiting_count;
    float waiting[2][WAITING_ROOM];
};

static const uint64_t wave_layouts[MAX_CHANNELS] = {
    AV_CH_LAYOUT_MONO,         AV_CH_LAYOUT_STEREO,       AV_CH_LAYOUT_SURROUND, AV_CH_LAYOUT_QUAD,
    AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK, AV_CH_LAYOUT_6POINT1,  AV_CH_LAYOUT_7POINT1,
};

/* It resamples even from 48 kHz, to follow drift. A short filter with few phases is cheap to run and to build, and
 * still cleaner than the AAC after it. The mix to stereo is scaled so that it cannot clip. */
static const char resampler_options[] = "flags=res:filter_size=16:phase_shift=8:linear_interp=1:rematrix_maxval=1";

sound_encoder *sound_open(sound_packet_callback on_packet, void *user, problem *why)
{
    sound_encoder *e = calloc(1, sizeof *e);
    if (!e) {
        problem_set(why, "no memory for the sound encoder");
        return NULL;
    }
    e->track = aac_open(on_packet, user, why);
    if (!e->track) {
        free(e);
        return NULL;
    }
    return e;
}

void sound_close(sound_encoder *e)
{
    if (e) {
        swr_free(&e->resampler);
        aac_close(e->track);
        free(e);
    }
}

static int open_resampler(sound_encoder *e, const sound_block *block)
{
    AVChannelLayout in;
    AVChannelLayout out;
    av_channel_layout_from_mask(&in, wave_layouts[block->channels - 1]);
    av_channel_layout_from_mask(&out, AV_CH_LAYOUT_STEREO);
    int error = swr_alloc_set_opts2(&e->resampler, &out, AV_SAMPLE_FMT_FLTP, SOUND_RATE, &in, AV_SAMPLE_FMT_FLT,
                                    (int)block->sample_rate, 0, NULL);
    if (error >= 0) {
        error = av_set_options_string(e->resampler, resampler_options, "=", ":");
    }
    if (error >= 0) {
        error = swr_init(e->resampler);
    }
    if (error < 0) {
        swr_free(&e->resampler);
    }
    e->channels = block->channels;
    e->sample_rate = block->sample_rate;
    return error;
}

/* Null `samples` get out the resampler's tail. */
static int resample(sound_encoder *e, const float *samples, int frames)
{
    const uint8_t *in[] = {(const uint8_t *)samples};
    uint8_t *out[] = {(uint8_t *)(e->waiting[0] + e->waiting_count),
                      (uint8_t *)(e->waiting[1] + e->waiting_count)};
    int count = swr_convert(e->resampler, out, WAITING_ROOM - e->waiting_count, samples ? in : NULL, frames);
    e->waiting_count += count > 0 ? count : 0;
    return count;
}

static void end_resampler(sound_encoder *e)
{
    if (e->resampler) {
        resample(e, NULL, 0);
        swr_free(&e->resampler);
    }
}

/* One NaN would poison the filters and fail the encoder, and denormals make both crawl. */
static float tame(float sample)
{
    float size = fabsf(sample);
    if (size > 1) {
        return copysignf(1, sample);
    }
    return size > 1e-8f ? sample : 0;
}

static void read_piece(float *out, const sound_block *block, size_t first_frame, size_t frames)
{
    const uint8_t *bytes = block->data;
    size_t first = first_frame * block->channels;
    size_t count = frames * block->channels;
    if (block->format == CRASHCAM_AUDIO_S16) {
        for (size_t i = 0; i < count; i++) {
            int16_t sample;
            memcpy(&sample, bytes + (first + i) * sizeof sample, sizeof sample);
            out[i] = (float)sample / 32768;
        }
        return;
    }
    memcpy(out, bytes + first * sizeof *out, count * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        out[i] = tame(out[i]);
    }
}

/* Encodes the waiting samples whose time is known. */
static int release(sound_encoder *e, bool final)
{
    int error = 0;
    for (bool more = true; more;) {
        int64_t until;
        int64_t origin;
        more = sound_clock_settle(&e->clock, e->position + e->waiting_count, final, &until, &origin);
        int count = (int)(until - e->position);
        if (count <= 0) {
            continue;
        }
        if (error >= 0) {
            error = aac_write(e->track, origin + e->position, e->waiting[0], e->waiting[1], count);
        }
        e->position = until;
        e->waiting_count -= count;
        for (int channel = 0; channel < 2; channel++) {
            memmove(e->waiting[channel], e->waiting[channel] + count, (size_t)e->waiting_count * sizeof(float));
        }
    }
    return error;
}

static int encode_piece(sound_encoder *e, const sound_block *block, uint32_t first, uint32_t frames)
{
    int64_t start = av_rescale(block->time_ns, SOUND_RATE, NS_PER_SECOND);
    sound_claim claim = {.position = e->position + e->waiting_count + swr_get_delay(e->resampler, SOUND_RATE),
                         .time = start + av_rescale(first, SOUND_RATE, block->sample_rate)};
    if (!sound_clock_admit(&e->clock, claim, av_rescale(frames, SOUND_RATE, block->sample_rate))) {
        return 0;
    }
    read_piece(e->piece, block, first, frames);
    int extra = (int)lrint(sound_clock_stretch(&e->clock) * STRETCH_SPAN);
    int error = swr_set_compensation(e->resampler, extra, STRETCH_SPAN);
    if (error >= 0) {
        error = resample(e, e->piece, (int)frames);
    }
    int release_error = release(e, false);
    return error < 0 ? error : release_error;
}

bool sound_encode(sound_encoder *e, const sound_block *block, problem *why)
{
    ffmpeg_listen();
    if (block->channels != e->channels || block->sample_rate != e->sample_rate) {
        end_resampler(e);
    }
    int error = e->resampler ? 0 : open_resampler(e, block);
    for (uint32_t first = 0; error >= 0 && first < block->frames; first += PIECE_FRAMES) {
        error = encode_piece(e, block, first, FFMIN(block->frames - first, PIECE_FRAMES));
    }
    return error >= 0 || ffmpeg_failed(why, "cannot encode sound", error);
}

void sound_drain(sound_encoder *e)
{
    end_resampler(e);
    if (release(e, true) >= 0) {
        aac_flush(e->track, true);
    }
}

void sound_restart(sound_encoder *e)
{
    swr_free(&e->resampler);
    e->waiting_count = 0;
    e->clock = (sound_clock){0};
    aac_flush(e->track, false);
}
