/* Stereo samples, each placed at its time, to AAC-LC packets. */
#include "encode/aac.h"

#include "encode/av.h"
#include "encode/sound_clock.h"
#include "os/os.h"

#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>

#include <stdlib.h>
#include <string.h>

#define FRAME_SAMPLES 1024
/* One frame for the encoder's look ahead and one for the overlap of its windows. */
#define DELAY_FRAMES 2
#define MAX_SILENCE (12 * FRAME_SAMPLES)
#define BITRATE 128000
#define NEUTRAL_QUALITY 120 /* at which FFmpeg's coder aims at BITRATE itself */
#define CUTOFF_HZ 16000

/* The encoder is never flushed, which would end it: silence pushes out what it holds. */
struct aac_track {
    sound_packet_callback on_packet;
    void *user;
    AVCodecContext *codec;
    AVFrame *frame;
    AVPacket *packet;
    int64_t frame_time; /* of the frame being filled */
    int filled;
    int64_t next_packet_time; /* nothing earlier is delivered */
    bool holds_sound;
};

/* The searches that these turn off take most of the encoder's time, and buy little at this bitrate. With the fast
 * coder, mid/side coding also distorts a loud tone. */
static const char cheap_options[] = "aac_coder=fast:aac_ms=0:aac_pns=0:aac_is=0:aac_tns=0";

static int open_codec(aac_track *t)
{
    const AVCodec *encoder = avcodec_find_encoder_by_name("aac");
    if (!encoder) {
        return AVERROR_ENCODER_NOT_FOUND;
    }
    t->codec = avcodec_alloc_context3(encoder);
    t->frame = av_frame_alloc();
    t->packet = av_packet_alloc();
    if (!t->codec || !t->frame || !t->packet) {
        return AVERROR(ENOMEM);
    }
    av_channel_layout_default(&t->codec->ch_layout, 2);
    av_channel_layout_default(&t->frame->ch_layout, 2);
    t->frame->format = t->codec->sample_fmt = AV_SAMPLE_FMT_FLTP;
    t->frame->sample_rate = t->codec->sample_rate = SOUND_RATE;
    t->frame->nb_samples = FRAME_SAMPLES;
    t->frame->pts = 0;
    t->codec->time_base = (AVRational){1, SOUND_RATE};
    t->codec->bit_rate = BITRATE;
    /* The fast coder fits each frame to the bitrate by itself. Rate control on top of that codes a plain sound,
     * which cannot use so many bits, five times over. */
    t->codec->flags |= AV_CODEC_FLAG_QSCALE;
    t->codec->global_quality = NEUTRAL_QUALITY;
    t->codec->cutoff = CUTOFF_HZ;
    t->codec->flags |= AV_CODEC_FLAG_BITEXACT; /* no version string inside the packets */
    int error = av_set_options_string(t->codec->priv_data, cheap_options, "=", ":");
    if (error >= 0) {
        error = av_frame_get_buffer(t->frame, 0);
    }
    return error < 0 ? error : avcodec_open2(t->codec, encoder, NULL);
}

aac_track *aac_open(sound_packet_callback on_packet, void *user, problem *why)
{
    ffmpeg_listen();
    aac_track *t = calloc(1, sizeof *t);
    int error = t ? open_codec(t) : AVERROR(ENOMEM);
    if (error < 0) {
        ffmpeg_failed(why, "cannot open the AAC encoder", error);
        aac_close(t);
        return NULL;
    }
    t->on_packet = on_packet;
    t->user = user;
    t->next_packet_time = INT64_MIN;
    return t;
}

void aac_close(aac_track *t)
{
    if (t) {
        av_packet_free(&t->packet);
        av_frame_free(&t->frame);
        avcodec_free_context(&t->codec);
        free(t);
    }
}

/* The frame stands at `time`. Timestamps only count, so a packet's says how far it is behind that. */
static int encode_frame(aac_track *t, int64_t time, bool deliver)
{
    int error = avcodec_send_frame(t->codec, t->frame);
    while (error >= 0 && (error = avcodec_receive_packet(t->codec, t->packet)) >= 0) {
        int64_t packet_time = time - (t->frame->pts - t->packet->pts);
        if (deliver && packet_time >= t->next_packet_time) {
            t->next_packet_time = packet_time + FRAME_SAMPLES;
            int64_t time_ns = av_rescale(packet_time, NS_PER_SECOND, SOUND_RATE);
            t->on_packet(t->user, t->packet->data, (size_t)t->packet->size, time_ns);
        }
    }
    t->frame->pts += FRAME_SAMPLES;
    t->filled = 0;
    return error == AVERROR(EAGAIN) ? av_frame_make_writable(t->frame) : error;
}

/* Null `samples` are silence. */
static void fill_channel(aac_track *t, int channel, const float *samples, int64_t from, int count)
{
    float *out = (float *)t->frame->data[channel] + t->filled;
    if (samples) {
        memcpy(out, samples + from, (size_t)count * sizeof *out);
    } else {
        memset(out, 0, (size_t)count * sizeof *out);
    }
}

static int append(aac_track *t, const float *left, const float *right, int64_t from, int64_t end)
{
    int error = 0;
    while (error >= 0 && from < end) {
        int count = (int)FFMIN(end - from, FRAME_SAMPLES - t->filled);
        fill_channel(t, 0, left, from, count);
        fill_channel(t, 1, right, from, count);
        from += count;
        t->filled += count;
        t->holds_sound = true;
        if (t->filled == FRAME_SAMPLES) {
            error = encode_frame(t, t->frame_time, true);
            t->frame_time += FRAME_SAMPLES;
        }
    }
    return error;
}

/* The pushing frames take no time: if sound goes on at once, their own packets come too late and are dropped. */
int aac_flush(aac_track *t, bool deliver)
{
    if (!t->holds_sound) {
        return 0;
    }
    int64_t time = t->frame_time;
    int frames = DELAY_FRAMES;
    if (t->filled > 0) {
        t->frame_time += FRAME_SAMPLES;
        frames++;
    }
    int error = 0;
    for (; error >= 0 && frames > 0; frames--, time += FRAME_SAMPLES) {
        fill_channel(t, 0, NULL, 0, FRAME_SAMPLES - t->filled);
        fill_channel(t, 1, NULL, 0, FRAME_SAMPLES - t->filled);
        error = encode_frame(t, time, deliver);
    }
    t->holds_sound = false;
    return error;
}

static int64_t gap_before(const aac_track *t, int64_t time)
{
    return time - (t->frame_time + t->filled);
}

int aac_write(aac_track *t, int64_t time, const float *left, const float *right, int64_t count)
{
    int error = 0;
    if (gap_before(t, time) > MAX_SILENCE) {
        error = aac_flush(t, true);
        /* By whole frames, so that a muxer can fill the gap exactly with silent packets. */
        t->frame_time += gap_before(t, time) / FRAME_SAMPLES * FRAME_SAMPLES;
    }
    int64_t gap = gap_before(t, time);
    if (error >= 0) {
        error = append(t, NULL, NULL, 0, gap);
    }
    return error < 0 ? error : append(t, left, right, gap < 0 ? -gap : 0, count);
}
