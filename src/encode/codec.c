/* One row of the table, open in libavcodec: frames in, packets out, each with the time of its frame. */
#include "encode/codec.h"

#include "encode/av.h"
#include "encode/keyframes.h"
#include "os/os.h"

#include <libavutil/intreadwrite.h>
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
struct codec {
    const encoder_row *row;
    video_config config;
    uint32_t gop_frames;
    AVCodecContext *context;
    AVFrame *frame; /* the last one sent, if it was lent */
    AVPacket *packet;
    AVBufferPool *copies;
    keyframes keyframes;
    int64_t sent, received; /* the numbers of the next frame in and of the next out */
    int64_t sent_ns;
    held_frame held[CODEC_MAX_HELD];
};

static void configure(AVCodecContext *context, const video_config *config, uint32_t gop_frames)
{
    context->width = (int)config->width;
    context->height = (int)config->height;
    context->sample_aspect_ratio =
        (AVRational){(int)FFMAX(config->aspect.width, 1), (int)FFMAX(config->aspect.height, 1)};
    context->time_base = (AVRational){1, (int)config->fps};
    context->framerate = (AVRational){(int)config->fps, 1};
    context->gop_size = (int)gop_frames;
    context->max_b_frames = 0;

    /* A mean equal to the cap would select constant bitrate, which pads a still picture with filler. */
    context->rc_max_rate = (int64_t)config->bitrate_kbps * 1000;
    context->bit_rate = context->rc_max_rate * 9 / 10;
    context->rc_buffer_size = (int)context->rc_max_rate;

    context->color_range = AVCOL_RANGE_MPEG;
    context->colorspace = AVCOL_SPC_BT709;
    context->color_primaries = AVCOL_PRI_BT709;
    context->color_trc = AVCOL_TRC_BT709;

    /* Threads cost CPU time and memory, and those that work on whole frames hold frames back. */
    int64_t pixels_per_second = (int64_t)config->width * config->height * config->fps;
    context->thread_count = (int)FFMIN(1 + (pixels_per_second - 1) / PIXELS_PER_THREAD_SECOND, MAX_THREADS);
    context->thread_type = FF_THREAD_SLICE;
}

static void aim_at_opening(AVCodecContext *context, steering_kind kind, codec_aim aim)
{
    switch (kind) {
    case STEER_PACE:
        context->time_base.den = context->framerate.num = (int)aim.fps;
        break;
    case STEER_QP_EACH_FRAME:
        av_opt_set_double(context, "crf", aim.qp, AV_OPT_SEARCH_CHILDREN);
        break;
    case STEER_QP_AT_OPENING:
        context->qmin = context->qmax = aim.qp;
        break;
    }
}

/* x264 refills its buffer by the same amount for each frame, so the rate is scaled to the time that has passed.
 * Its first frame has no others to take a bonus from. */
static void aim_at_frame(codec *c, codec_aim aim, int64_t time_ns)
{
    int64_t passed_ms = c->sent ? av_clip64((time_ns - c->sent_ns) / NS_PER_MS, 1, 1000) : 1000 / c->config.fps;
    c->context->rc_max_rate = FFMAX((int64_t)c->config.bitrate_kbps * c->config.fps * passed_ms, 1000);
    av_opt_set_double(c->context, "crf", aim.qp - (c->sent ? 0 : X264_KEYFRAME_BONUS_QP), AV_OPT_SEARCH_CHILDREN);
}

/* An option that this libavcodec lacks is passed over: the trial frames show what that costs. */
static int set_options(AVCodecContext *context, const encoder_option *options)
{
    for (; options->name; options++) {
        int error = av_opt_set(context, options->name, options->value, AV_OPT_SEARCH_CHILDREN);
        if (error < 0 && error != AVERROR_OPTION_NOT_FOUND) {
            return error;
        }
    }
    return 0;
}

static int open_device(AVCodecContext *context, enum AVHWDeviceType type, const char *name)
{
    AVDictionary *options = NULL;
    av_dict_set(&options, "connection_type", "drm", 0); /* only VA-API reads it */
    int error = av_hwdevice_ctx_create(&context->hw_device_ctx, type, name, options, 0);
    av_dict_free(&options);
    return error;
}

/* libavcodec wants the device or its frames, not both. */
static int make_gpu_frames(AVCodecContext *context)
{
    context->hw_frames_ctx = av_hwframe_ctx_alloc(context->hw_device_ctx);
    av_buffer_unref(&context->hw_device_ctx);
    if (!context->hw_frames_ctx) {
        return AVERROR(ENOMEM);
    }
    AVHWFramesContext *frames = (AVHWFramesContext *)context->hw_frames_ctx->data;
    frames->format = context->pix_fmt;
    frames->sw_format = AV_PIX_FMT_NV12;
    frames->width = context->width;
    frames->height = context->height;
    return av_hwframe_ctx_init(context->hw_frames_ctx);
}

static int open_context(codec *c, const AVCodec *encoder, const char *device, codec_aim aim)
{
    avcodec_free_context(&c->context);
    c->context = avcodec_alloc_context3(encoder);
    if (!c->context) {
        return AVERROR(ENOMEM);
    }
    configure(c->context, &c->config, c->gop_frames);
    /* Or OpenH264 cuts a picture into a dozen slices, and at each cut loses the motion that it had found. */
    if (c->row->software) {
        c->context->slices = c->context->thread_count;
    }
    aim_at_opening(c->context, c->row->steering, aim);
    c->context->pix_fmt = c->row->format;
    int error = set_options(c->context, c->row->options);
    if (error >= 0 && device) {
        error = open_device(c->context, c->row->device_type, device);
    }
    if (error >= 0 && c->row->uploads) {
        error = make_gpu_frames(c->context);
    }
    return error < 0 ? error : avcodec_open2(c->context, encoder, NULL);
}

static int open_on_any_device(codec *c, const AVCodec *encoder, codec_aim aim)
{
    encoder_devices devices = encoder_devices_of(c->row, &c->config);
    int error = open_context(c, encoder, devices.names[0], aim);
    for (uint32_t i = 1; error < 0 && i < devices.count; i++) {
        error = open_context(c, encoder, devices.names[i], aim);
    }
    /* Wine's Direct3D cannot serve an encoder, which may yet find the GPU in its own way. */
    if (error < 0 && devices.count > 0 && !c->row->uploads) {
        error = open_context(c, encoder, NULL, aim);
    }
    return error;
}

codec *codec_open(const encoder_row *row, const video_config *config, uint32_t gop_frames, codec_aim aim,
                  problem *why)
{
    ffmpeg_listen();
    const AVCodec *encoder = avcodec_find_encoder_by_name(row->name);
    if (!encoder) {
        problem_set(why, "not in this build of FFmpeg");
        return NULL;
    }
    int error = AVERROR(ENOMEM);
    codec *c = calloc(1, sizeof *c);
    if (c) {
        c->row = row;
        c->config = *config;
        c->gop_frames = gop_frames;
        c->frame = av_frame_alloc();
        c->packet = av_packet_alloc();
        error = c->frame && c->packet ? open_on_any_device(c, encoder, aim) : error;
    }
    if (error < 0) {
        ffmpeg_failed(why, "cannot open", error);
        codec_close(c);
        return NULL;
    }
    keyframes_start(&c->keyframes, c->context, row->untagged);
    return c;
}

void codec_close(codec *c)
{
    if (c) {
        keyframes_end(&c->keyframes);
        av_packet_free(&c->packet);
        av_frame_free(&c->frame);
        avcodec_free_context(&c->context);
        av_buffer_pool_uninit(&c->copies);
        free(c);
    }
}

static int fill_frame(codec *c, const picture *source)
{
    av_frame_unref(c->frame);
    if (c->row->uploads) {
        return picture_upload(source, c->context->hw_frames_ctx, c->frame);
    }
    if (c->row->borrows) {
        return picture_lend(source, c->frame);
    }
    return picture_copy(source, c->row->format, &c->copies, c->frame);
}

bool codec_send(codec *c, const picture *source, int64_t time_ns, bool keyframe, codec_aim aim, problem *why)
{
    if (c->sent - c->received >= CODEC_MAX_HELD) {
        return problem_set(why, "took %d frames and gave none back", CODEC_MAX_HELD);
    }
    ffmpeg_listen();
    if (c->row->steering == STEER_QP_EACH_FRAME) {
        aim_at_frame(c, aim, time_ns);
    }
    c->sent_ns = time_ns;
    int error = fill_frame(c, source);
    if (error >= 0) {
        c->frame->pts = c->sent;
        c->frame->pict_type = keyframe ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
        c->frame->sample_aspect_ratio = c->context->sample_aspect_ratio;
        c->frame->color_range = c->context->color_range;
        c->frame->colorspace = c->context->colorspace;
        c->frame->color_primaries = c->context->color_primaries;
        c->frame->color_trc = c->context->color_trc;
        error = avcodec_send_frame(c->context, c->frame);
    }
    if (!c->row->borrows) {
        av_frame_unref(c->frame);
    }
    if (error < 0) {
        return ffmpeg_failed(why, "refused a frame", error);
    }
    c->held[c->sent++ % CODEC_MAX_HELD] = (held_frame){.time_ns = time_ns, .keyframe_was_asked = keyframe};
    return true;
}

bool codec_flush(codec *c, problem *why)
{
    ffmpeg_listen();
    int error = avcodec_send_frame(c->context, NULL);
    return error >= 0 || ffmpeg_failed(why, "cannot be drained", error);
}

/* The timestamp shows which frames the encoder skipped. Without a credible one, packets come in order. */
static held_frame release_frame(codec *c, int64_t pts)
{
    int64_t number = pts >= c->received && pts < c->sent ? pts : c->received;
    held_frame frame = c->held[number % CODEC_MAX_HELD];
    for (; c->received <= number; c->received++) {
        frame.keyframe_was_asked |= c->held[c->received % CODEC_MAX_HELD].keyframe_was_asked;
    }
    return frame;
}

static int qp_of(const AVPacket *packet)
{
    const uint8_t *stats = av_packet_get_side_data(packet, AV_PKT_DATA_QUALITY_STATS, NULL);
    return stats ? av_clip((int)AV_RL32(stats) / FF_QP2LAMBDA, 0, 51) : 0;
}

bool codec_receive(codec *c, codec_packet *out, problem *why)
{
    *out = (codec_packet){0};
    packet_kind kind = PACKET_NO_PICTURE;
    while (kind == PACKET_NO_PICTURE) {
        int error = avcodec_receive_packet(c->context, c->packet);
        if (error < 0) {
            return error == AVERROR(EAGAIN) || error == AVERROR_EOF || ffmpeg_failed(why, "lost a frame", error);
        }
        if (!keyframes_complete(&c->keyframes, c->packet, &kind, why)) {
            return false;
        }
    }
    if (!codec_holds_frames(c)) {
        return problem_set(why, "gave more pictures than it took");
    }
    if (c->received == 0 && kind != PACKET_KEYFRAME) {
        return problem_set(why, "did not start with a keyframe");
    }
    held_frame frame = release_frame(c, c->packet->pts);
    *out = (codec_packet){.data = c->packet->data,
                          .size = (size_t)c->packet->size,
                          .time_ns = frame.time_ns,
                          .qp = qp_of(c->packet),
                          .keyframe = kind == PACKET_KEYFRAME,
                          .keyframe_was_asked = frame.keyframe_was_asked};
    return true;
}

bool codec_holds_frames(const codec *c)
{
    return c->received < c->sent;
}

bool codec_holds_memory(const codec *c)
{
    return c->frame->buf[0] && av_buffer_get_ref_count(c->frame->buf[0]) > 1;
}
