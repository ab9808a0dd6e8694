/* The caller's NV12 as the frame that an encoder takes: lent, copied or uploaded. Errors are FFmpeg's codes. */
#ifndef CRASHCAM_ENCODE_PICTURE_H
#define CRASHCAM_ENCODE_PICTURE_H

#include <libavutil/frame.h>

#include <stdint.h>

typedef struct picture {
    const uint8_t *nv12;
    int width, height, stride;
} picture;

/* Points `frame` at the picture's own memory. */
int picture_lend(const picture *source, AVFrame *frame);
/* Copies it as NV12 or YUV420P into a buffer of `*pool`, which the first call makes. */
int picture_copy(const picture *source, enum AVPixelFormat format, AVBufferPool **pool, AVFrame *frame);
/* Copies it into one of the GPU's `frames`. */
int picture_upload(const picture *source, AVBufferRef *frames, AVFrame *frame);

#endif
