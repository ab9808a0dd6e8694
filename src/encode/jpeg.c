/* The last of a run of H.264 pictures as a JPEG, through libavcodec's decoder and encoder. */
#include "encode/jpeg.h"

#include "encode/av.h"
#include "encode/jpeg_pixels.h"
#include "encode/picture.h"
#include "mp4/avcc.h"

#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>

#include <stdlib.h>
#include <string.h>

/* From 2, the finest, to 31. At 3, small text has no halo. */
enum { JPEG_QUANTISER = 3 };

struct jpeg_maker {
    int width, height;
    display_size shown;
    AVCodecContext *decoder, *encoder;
    AVPacket *packet;
    AVFrame *decoded, *last, *converted;
    int64_t added;
};

jpeg_maker *jpeg_open(uint32_t width, uint32_t height, display_size shown, problem *why)
{
    const AVCodec *decoder = avcodec_find_decoder_by_name("h264");
    const AVCodec *encoder = avcodec_find_encoder_by_name("mjpeg");
    if (!decoder || !encoder) {
        problem_set(why, "this build of FFmpeg has no %s", decoder ? "mjpeg encoder" : "h264 decoder");
        return NULL;
    }
    jpeg_maker *m = malloc(sizeof *m);
    if (m) {
        *m = (jpeg_maker){.width = (int)width,
                          .height = (int)height,
                          .shown = shown,
                          .decoder = avcodec_alloc_context3(decoder),
                          .encoder = avcodec_alloc_context3(encoder),
                          .packet = av_packet_alloc(),
                          .decoded = av_frame_alloc(),
                          .last = av_frame_alloc(),
                          .converted = av_frame_alloc()};
    }
    if (!m || !m->decoder || !m->encoder || !m->packet || !m->decoded || !m->last || !m->converted) {
        problem_set(why, "out of memory");
        jpeg_close(m);
        return NULL;
    }
    return m;
}

void jpeg_close(jpeg_maker *m)
{
    if (m) {
        avcodec_free_context(&m->decoder);
        avcodec_free_context(&m->encoder);
        av_packet_free(&m->packet);
        av_frame_free(&m->decoded);
        av_frame_free(&m->last);
        av_frame_free(&m->converted);
        free(m);
    }
}

/* ---- Decoding ---- */

static int open_decoder(jpeg_maker *m, const uint8_t *keyframe, size_t size)
{
    avcc_config config;
    if (!avcc_make_config(keyframe, size, &config)) {
        return AVERROR_INVALIDDATA;
    }
    m->decoder->extradata = av_mallocz(config.size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (!m->decoder->extradata) {
        return AVERROR(ENOMEM);
    }
    memcpy(m->decoder->extradata, config.bytes, config.size);
    m->decoder->extradata_size = (int)config.size;
    /* The decoder pads a picture before it compares it with this. */
    m->decoder->max_pixels = (int64_t)(m->width + 128) * (m->height + 128);
    /* A picture that the decoder has patched up is no evidence. */
    m->decoder->err_recognition = AV_EF_EXPLODE;
    return avcodec_open2(m->decoder, NULL, NULL);
}

/* A null packet gets out what the decoder holds back. */
static int decode(jpeg_maker *m, const AVPacket *packet)
{
    int error = avcodec_send_packet(m->decoder, packet);
    while (error >= 0 && (error = avcodec_receive_frame(m->decoder, m->decoded)) >= 0) {
        av_frame_unref(m->last);
        av_frame_move_ref(m->last, m->decoded);
    }
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}

bool jpeg_add(jpeg_maker *m, const uint8_t *data, size_t size, problem *why)
{
    ffmpeg_listen();
    int error = size == 0 || size > INT32_MAX ? AVERROR_INVALIDDATA : 0;
    if (error >= 0 && !m->decoder->extradata) {
        error = open_decoder(m, data, size);
    }
    if (error >= 0 && (error = av_new_packet(m->packet, (int)size)) >= 0) {
        memcpy(m->packet->data, data, size);
        m->packet->pts = m->added++;
        error = decode(m, m->packet);
        av_packet_unref(m->packet);
    }
    return error >= 0 || ffmpeg_failed(why, "cannot decode the footage", error);
}

/* ---- Encoding ---- */

static int encode(jpeg_maker *m)
{
    AVCodecContext *encoder = m->encoder;
    AVFrame *frame = m->converted;
    frame->width = encoder->width = (int)m->shown.width;
    frame->height = encoder->height = (int)m->shown.height;
    frame->format = encoder->pix_fmt = AV_PIX_FMT_YUVJ420P;
    frame->color_range = encoder->color_range = AVCOL_RANGE_JPEG;
    frame->sample_aspect_ratio = encoder->sample_aspect_ratio = (AVRational){1, 1};
    frame->quality = encoder->global_quality = JPEG_QUANTISER * FF_QP2LAMBDA;
    encoder->flags |= AV_CODEC_FLAG_QSCALE;
    encoder->time_base = (AVRational){1, 1};
    /* The best tables would take a second pass. */
    av_opt_set(encoder, "huffman", "default", AV_OPT_SEARCH_CHILDREN);
    int error = av_frame_get_buffer(frame, 0);
    if (error >= 0) {
        jpeg_pixels_convert(m->last, frame);
        error = avcodec_open2(encoder, NULL, NULL);
    }
    error = error < 0 ? error : avcodec_send_frame(encoder, frame);
    return error < 0 ? error : avcodec_receive_packet(encoder, m->packet);
}

static const uint8_t *result_of(const jpeg_maker *m, int error, size_t *size, problem *why)
{
    if (error < 0) {
        ffmpeg_failed(why, "cannot encode it", error);
        return NULL;
    }
    *size = (size_t)m->packet->size;
    return m->packet->data;
}

const uint8_t *jpeg_finish(jpeg_maker *m, size_t *size, problem *why)
{
    ffmpeg_listen();
    int error = decode(m, NULL);
    if (error < 0 || !m->last->buf[0] || m->last->pts != m->added - 1) {
        ffmpeg_failed(why, "cannot decode the footage", error < 0 ? error : AVERROR_INVALIDDATA);
        return NULL;
    }
    if (m->last->format != AV_PIX_FMT_YUV420P || m->last->width != m->width || m->last->height != m->height) {
        problem_set(why, "the footage is not %dx%d in 8-bit 4:2:0", m->width, m->height);
        return NULL;
    }
    return result_of(m, encode(m), size, why);
}

const uint8_t *jpeg_of_nv12(jpeg_maker *m, const uint8_t *nv12, size_t *size, problem *why)
{
    ffmpeg_listen();
    AVBufferPool *pool = NULL;
    int error = picture_copy(&(picture){nv12, m->width, m->height, m->width}, AV_PIX_FMT_YUV420P, &pool, m->last);
    av_buffer_pool_uninit(&pool); /* it lasts until the frame lets go */
    return result_of(m, error < 0 ? error : encode(m), size, why);
}
