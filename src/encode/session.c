/* One row of the table, open in libavcodec: frames in, packets out, each with the time of its frame. */
#include "encode/session.h"

#include "encode/av.h"
#include "encode/keyframes.h"
#include "encode/picture.h"

#include <libavutil/opt.h>

#include <stdlib.h>

/* The canvas of 1080p at 30 fps, which one core of any gaming machine encodes with time to spare. */
#define PIXELS_PER_THREAD_SECOND (INT64_C(1920) * 1080 * 30)
#define MAX_THREADS 4

typedef struct held_frame {
    int64_t time_ns;
    bool keyframe_was_asked;
} held_frame;

/* The encoder sees frame numbers as timestamps, never the clock. Several rescale timestamps and would not give
 * ours back exactly, and VideoToolbox would spend a whole stall's worth of bits on the frame after it. */
struct session {
    const encoder_row *row;
    AVCodecContext *codec;
    AVFrame *frame; /* the last one sent, if it was lent */
    AVPacket *packet;
    AVBufferPool *copies;
    keyframes keyframes;
    int64_t sent, received; /* the numbers of the next frame in and of the next out */
    held_frame held[SESSION_MAX_HELD];
};

static void configure(AVCodecContext *codec, const video_config *config, uint32_t gop_frames)
{
    codec->width = (int)config->width;
    codec->height = (int)config->height;
    codec->sample_aspect_ratio = (AVRational){1, 1};
    codec->time_base = (AVRational){1, (int)config->fps};
    codec->framerate = (AVRational){(int)config->fps, 1};
    codec->gop_size = (int)gop_frames;
    codec->max_b_frames = 0;

    /* A mean equal to the cap would select constant bitrate, which pads a still picture with filler. */
    codec->rc_max_rate = (int64_t)config->bitrate_kbps * 1000;
    codec->bit_rate = codec->rc_max_rate * 9 / 10;
    codec->rc_buffer_size = (int)codec->rc_max_rate;

    codec->color_range = AVCOL_RANGE_MPEG;
    codec->colorspace = AVCOL_SPC_BT709;
    codec->color_primaries = AVCOL_PRI_BT709;
    codec->color_trc = AVCOL_TRC_BT709;

    /* Threads cost CPU time and memory, and those that work on whole frames hold frames back. */
    int64_t pixels_per_second = (int64_t)config->width * config->height * config->fps;
    codec->thread_count = (int)FFMIN(1 + (pixels_per_second - 1) / PIXELS_PER_THREAD_SECOND, MAX_THREADS);
    codec->thread_type = FF_THREAD_SLICE;
}

/* An option that this libavcodec lacks is passed over: the trial frames show what that costs. */
static int set_options(AVCodecContext *codec, const encoder_option *options)
{
    for (; options->name; options++) {
        int error = av_opt_set(codec, options->name, options->value, AV_OPT_SEARCH_CHILDREN);
        if (error < 0 && error != AVERROR_OPTION_NOT_FOUND) {
            return error;
        }
    }
    return 0;
}

static int make_gpu_frames(AVCodecContext *codec, enum AVHWDeviceType type, const char *device_name)
{
    AVBufferRef *device = NULL;
    AVDictionary *options = NULL;
    av_dict_set(&options, "connection_type", "drm", 0);
    int error = av_hwdevice_ctx_create(&device, type, device_name, options, 0);
    av_dict_free(&options);
    if (error < 0) {
        return error;
    }
    codec->hw_frames_ctx = av_hwframe_ctx_alloc(device);
    av_buffer_unref(&device);
    if (!codec->hw_frames_ctx) {
        return AVERROR(ENOMEM);
    }
    AVHWFramesContext *frames = (AVHWFramesContext *)codec->hw_frames_ctx->data;
    frames->format = codec->pix_fmt;
    frames->sw_format = AV_PIX_FMT_NV12;
    frames->width = codec->width;
    frames->height = codec->height;
    return av_hwframe_ctx_init(codec->hw_frames_ctx);
}

static int open_codec(session *s, const AVCodec *encoder, const char *device, const video_config *config,
                      uint32_t gop_frames)
{
    avcodec_free_context(&s->codec);
    s->codec = avcodec_alloc_context3(encoder);
    if (!s->codec) {
        return AVERROR(ENOMEM);
    }
    configure(s->codec, config, gop_frames);
    s->codec->pix_fmt = s->row->format;
    int error = set_options(s->codec, s->row->options);
    if (error >= 0 && device) {
        error = make_gpu_frames(s->codec, s->row->device_type, device);
    }
    return error < 0 ? error : avcodec_open2(s->codec, encoder, NULL);
}

static int open_on_any_device(session *s, const AVCodec *encoder, const video_config *config, uint32_t gop_frames)
{
    const char *const *devices = s->row->devices;
    int error = open_codec(s, encoder, devices ? devices[0] : NULL, config, gop_frames);
    for (size_t i = 1; error < 0 && devices && devices[i]; i++) {
        error = open_codec(s, encoder, devices[i], config, gop_frames);
    }
    return error;
}

session *session_open(const encoder_row *row, const video_config *config, uint32_t gop_frames, problem *why)
{
    ffmpeg_listen();
    const AVCodec *encoder = avcodec_find_encoder_by_name(row->name);
    if (!encoder) {
        problem_set(why, "not in this build of FFmpeg");
        return NULL;
    }
    int error = AVERROR(ENOMEM);
    session *s = calloc(1, sizeof *s);
    if (s) {
        s->row = row;
        s->frame = av_frame_alloc();
        s->packet = av_packet_alloc();
        error = s->frame && s->packet ? open_on_any_device(s, encoder, config, gop_frames) : error;
    }
    if (error < 0) {
        ffmpeg_failed(why, "cannot open", error);
        session_close(s);
        return NULL;
    }
    keyframes_start(&s->keyframes, s->codec, row->untagged);
    return s;
}

void session_close(session *s)
{
    if (s) {
        keyframes_end(&s->keyframes);
        av_packet_free(&s->packet);
        av_frame_free(&s->frame);
        avcodec_free_context(&s->codec);
        av_buffer_pool_uninit(&s->copies);
        free(s);
    }
}

static int fill_frame(session *s, const uint8_t *nv12, uint32_t stride)
{
    picture source = {.nv12 = nv12, .width = s->codec->width, .height = s->codec->height, .stride = (int)stride};
    av_frame_unref(s->frame);
    if (s->row->devices) {
        return picture_upload(&source, s->codec->hw_frames_ctx, s->frame);
    }
    if (s->row->borrows) {
        return picture_lend(&source, s->frame);
    }
    return picture_copy(&source, s->row->format, &s->copies, s->frame);
}

bool session_send(session *s, const uint8_t *nv12, uint32_t stride, int64_t time_ns, bool keyframe, problem *why)
{
    if (s->sent - s->received >= SESSION_MAX_HELD) {
        return problem_set(why, "took %d frames and gave none back", SESSION_MAX_HELD);
    }
    ffmpeg_listen();
    int error = fill_frame(s, nv12, stride);
    if (error >= 0) {
        s->frame->pts = s->sent;
        s->frame->pict_type = keyframe ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
        s->frame->sample_aspect_ratio = s->codec->sample_aspect_ratio;
        s->frame->color_range = s->codec->color_range;
        s->frame->colorspace = s->codec->colorspace;
        s->frame->color_primaries = s->codec->color_primaries;
        s->frame->color_trc = s->codec->color_trc;
        error = avcodec_send_frame(s->codec, s->frame);
    }
    if (!s->row->borrows) {
        av_frame_unref(s->frame);
    }
    if (error < 0) {
        return ffmpeg_failed(why, "refused a frame", error);
    }
    s->held[s->sent++ % SESSION_MAX_HELD] = (held_frame){.time_ns = time_ns, .keyframe_was_asked = keyframe};
    return true;
}

bool session_flush(session *s, problem *why)
{
    ffmpeg_listen();
    int error = avcodec_send_frame(s->codec, NULL);
    return error >= 0 || ffmpeg_failed(why, "cannot be drained", error);
}

/* The timestamp shows which frames the encoder skipped. Without a credible one, packets come in order. */
static held_frame release_frame(session *s, int64_t pts)
{
    int64_t number = pts >= s->received && pts < s->sent ? pts : s->received;
    held_frame frame = s->held[number % SESSION_MAX_HELD];
    for (; s->received <= number; s->received++) {
        frame.keyframe_was_asked |= s->held[s->received % SESSION_MAX_HELD].keyframe_was_asked;
    }
    return frame;
}

bool session_receive(session *s, session_packet *out, problem *why)
{
    *out = (session_packet){0};
    packet_kind kind = PACKET_NO_PICTURE;
    while (kind == PACKET_NO_PICTURE) {
        int error = avcodec_receive_packet(s->codec, s->packet);
        if (error < 0) {
            return error == AVERROR(EAGAIN) || error == AVERROR_EOF || ffmpeg_failed(why, "lost a frame", error);
        }
        if (!keyframes_complete(&s->keyframes, s->packet, &kind, why)) {
            return false;
        }
    }
    if (!session_holds_frames(s)) {
        return problem_set(why, "gave more pictures than it took");
    }
    if (s->received == 0 && kind != PACKET_KEYFRAME) {
        return problem_set(why, "did not start with a keyframe");
    }
    held_frame frame = release_frame(s, s->packet->pts);
    *out = (session_packet){.data = s->packet->data,
                            .size = (size_t)s->packet->size,
                            .time_ns = frame.time_ns,
                            .keyframe = kind == PACKET_KEYFRAME,
                            .keyframe_was_asked = frame.keyframe_was_asked};
    return true;
}

bool session_holds_frames(const session *s)
{
    return s->received < s->sent;
}

bool session_holds_memory(const session *s)
{
    return s->frame->buf[0] && av_buffer_get_ref_count(s->frame->buf[0]) > 1;
}
