/* The caller's NV12 as the frame that an encoder takes: lent, copied or uploaded. */
#include "encode/picture.h"

#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>

/* What the widest SIMD wants of a row, and may read past the last. */
#define ROW_ALIGNMENT 64

static const uint8_t *chroma_of(const picture *source)
{
    return source->nv12 + (size_t)source->stride * source->height;
}

static void describe(const picture *source, enum AVPixelFormat format, AVFrame *frame)
{
    frame->format = format;
    frame->width = source->width;
    frame->height = source->height;
}

static void free_nothing(void *opaque, uint8_t *data)
{
    (void)opaque;
    (void)data;
}

int picture_lend(const picture *source, AVFrame *frame)
{
    describe(source, AV_PIX_FMT_NV12, frame);
    frame->data[0] = (uint8_t *)source->nv12;
    frame->data[1] = (uint8_t *)chroma_of(source);
    frame->linesize[0] = frame->linesize[1] = source->stride;
    /* libavcodec copies a frame that has no reference-counted buffer. */
    size_t size = (size_t)source->stride * source->height * 3 / 2;
    frame->buf[0] = av_buffer_create(frame->data[0], size, free_nothing, NULL, AV_BUFFER_FLAG_READONLY);
    return frame->buf[0] ? 0 : AVERROR(ENOMEM);
}

static void split_chroma(const picture *source, AVFrame *frame)
{
    size_t pairs = (size_t)source->width / 2;
    for (int y = 0; y < source->height / 2; y++) {
        const uint8_t *restrict both = chroma_of(source) + (size_t)y * source->stride;
        uint8_t *restrict u = frame->data[1] + (size_t)y * frame->linesize[1];
        uint8_t *restrict v = frame->data[2] + (size_t)y * frame->linesize[2];
        for (size_t x = 0; x < pairs; x++) {
            u[x] = both[2 * x];
            v[x] = both[2 * x + 1];
        }
    }
}

int picture_copy(const picture *source, enum AVPixelFormat format, AVBufferPool **pool, AVFrame *frame)
{
    int width = source->width;
    int height = source->height;
    if (!*pool) {
        size_t size = (size_t)av_image_get_buffer_size(format, width, height, ROW_ALIGNMENT);
        *pool = av_buffer_pool_init(size + ROW_ALIGNMENT, av_buffer_allocz);
    }
    frame->buf[0] = *pool ? av_buffer_pool_get(*pool) : NULL;
    if (!frame->buf[0]) {
        return AVERROR(ENOMEM);
    }
    describe(source, format, frame);
    av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data, format, width, height, ROW_ALIGNMENT);
    av_image_copy_plane(frame->data[0], frame->linesize[0], source->nv12, source->stride, width, height);
    if (format == AV_PIX_FMT_NV12) {
        av_image_copy_plane(frame->data[1], frame->linesize[1], chroma_of(source), source->stride, width,
                            height / 2);
    } else {
        split_chroma(source, frame);
    }
    return 0;
}

int picture_upload(const picture *source, AVBufferRef *frames, AVFrame *frame)
{
    AVFrame *lent = av_frame_alloc();
    int error = lent ? picture_lend(source, lent) : AVERROR(ENOMEM);
    if (error >= 0) {
        error = av_hwframe_get_buffer(frames, frame, 0);
    }
    if (error >= 0) {
        error = av_hwframe_transfer_data(frame, lent, 0);
    }
    av_frame_free(&lent);
    return error;
}
