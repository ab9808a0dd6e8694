/* Holds a clip to the scene. The colours come from BT.709 itself, not from the maths that the backends share. */
#include "selftest/judge.h"

#include "encode/av.h"
#include "selftest/scene.h"

#include <inttypes.h>
#include <libavcodec/avcodec.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* In levels of 255. Encoding moves a flat colour by one or two; BT.601's matrix or the full range, by 16. */
    MEAN_TOLERANCE = 5,
    PIXEL_TOLERANCE = 40,
    /* In pixels of the canvas: how near to an edge filters and encoders blur, and a mask may reach. */
    EDGE = 8,
    MASK_EDGE = 2
};

typedef struct colour {
    int yuv[3];
} colour;

static const uint8_t black[3] = {0, 0, 0};
static const uint8_t white[3] = {255, 255, 255};

static colour colour_of(const uint8_t rgb[3])
{
    double luma = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    return (colour){{(int)lround(16 + luma * 219 / 255), (int)lround(128 + (rgb[2] - luma) / 1.8556 * 224 / 255),
                     (int)lround(128 + (rgb[0] - luma) / 1.5748 * 224 / 255)}};
}

/* ---- One area ---- */

typedef struct sample {
    colour least, mean, most;
} sample;

static sample sample_area(const AVFrame *frame, scene_area area, uint32_t edge)
{
    sample found;
    for (int plane = 0; plane < 3; plane++) {
        int shift = plane > 0;
        uint32_t left = (area.x * SCENE_CANVAS_WIDTH / SCENE_WIDTH + edge) >> shift;
        uint32_t top = (area.y * SCENE_CANVAS_HEIGHT / SCENE_HEIGHT + edge) >> shift;
        uint32_t width = (area.width * SCENE_CANVAS_WIDTH / SCENE_WIDTH - 2 * edge) >> shift;
        uint32_t height = (area.height * SCENE_CANVAS_HEIGHT / SCENE_HEIGHT - 2 * edge) >> shift;
        uint8_t least = 255;
        uint8_t most = 0;
        uint32_t sum = 0;
        for (uint32_t y = top; y < top + height; y++) {
            const uint8_t *row = frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane] + left;
            for (uint32_t x = 0; x < width; x++) {
                least = FFMIN(least, row[x]);
                most = FFMAX(most, row[x]);
                sum += row[x];
            }
        }
        found.least.yuv[plane] = least;
        found.most.yuv[plane] = most;
        found.mean.yuv[plane] = (int)lround((double)sum / width / height);
    }
    return found;
}

static bool is_near(colour a, colour b, int tolerance)
{
    return abs(a.yuv[0] - b.yuv[0]) <= tolerance && abs(a.yuv[1] - b.yuv[1]) <= tolerance &&
           abs(a.yuv[2] - b.yuv[2]) <= tolerance;
}

/* `why` continues a sentence about the area. */
static bool matches(sample found, const uint8_t rgb[3], problem *why)
{
    colour wanted = colour_of(rgb);
    if (!is_near(found.mean, wanted, MEAN_TOLERANCE)) {
        return problem_set(why, "is YUV %d %d %d, not %d %d %d", found.mean.yuv[0], found.mean.yuv[1],
                           found.mean.yuv[2], wanted.yuv[0], wanted.yuv[1], wanted.yuv[2]);
    }
    return (is_near(found.least, wanted, PIXEL_TOLERANCE) && is_near(found.most, wanted, PIXEL_TOLERANCE)) ||
           problem_set(why, "has pixels of another colour");
}

/* ---- One frame ---- */

static bool has_the_right_form(const AVFrame *frame, problem *why)
{
    if (frame->width != SCENE_CANVAS_WIDTH || frame->height != SCENE_CANVAS_HEIGHT) {
        return problem_set(why, "the clip is %dx%d, not %dx%d", frame->width, frame->height, SCENE_CANVAS_WIDTH,
                           SCENE_CANVAS_HEIGHT);
    }
    /* A stream with no tags has those of the container. */
    return (frame->format == AV_PIX_FMT_YUV420P && frame->color_range != AVCOL_RANGE_JPEG &&
            (frame->colorspace == AVCOL_SPC_BT709 || frame->colorspace == AVCOL_SPC_UNSPECIFIED)) ||
           problem_set(why, "wrong colour: the stream is not marked as 4:2:0 in BT.709 with limited range");
}

static uint32_t number_of(const AVFrame *frame)
{
    uint32_t number = 0;
    while (number < SCENE_LAST_FRAME && sample_area(frame, scene_cell_area(number + 1), EDGE).mean.yuv[0] > 128) {
        number++;
    }
    return number;
}

static bool has_the_right_colours(const AVFrame *frame, uint32_t number, problem *why)
{
    problem how;
    for (uint32_t i = 0; i < SCENE_PATCHES; i++) {
        if (i != SCENE_SECRET_PATCH &&
            !matches(sample_area(frame, scene_patch_area(i), EDGE), scene_patches[i].rgb, &how)) {
            return problem_set(why, "wrong colour: the %s patch %s", scene_patches[i].name, how.text);
        }
    }
    for (uint32_t cell = 1; cell <= SCENE_LAST_FRAME; cell++) {
        if (!matches(sample_area(frame, scene_cell_area(cell), EDGE), cell <= number ? white : black, &how)) {
            return problem_set(why, "wrong picture: cell %" PRIu32 " of frame %" PRIu32 " %s", cell, number,
                               how.text);
        }
    }
    return true;
}

static bool has_the_right_mask(const AVFrame *frame, uint32_t number, problem *why)
{
    problem how;
    bool masked = scene_is_masked(number);
    sample found = sample_area(frame, scene_patch_area(SCENE_SECRET_PATCH), masked ? MASK_EDGE : EDGE);
    return matches(found, masked ? black : scene_patches[SCENE_SECRET_PATCH].rgb, &how) ||
           problem_set(why, "wrong mask: the patch that frame %" PRIu32 " %s %s", number,
                       masked ? "hides" : "shows", how.text);
}

bool judge_frame(judgement *j, const AVFrame *frame, problem *why)
{
    if (!has_the_right_form(frame, why)) {
        return false;
    }
    uint32_t number = number_of(frame);
    if (!has_the_right_colours(frame, number, why) || !has_the_right_mask(frame, number, why)) {
        return false;
    }
    /* The clip may end on a copy of its last frame, which holds it until the crash. */
    if (number < j->latest || (number == j->latest && number > 0 && number < SCENE_LAST_FRAME)) {
        return problem_set(why, "wrong order: frame %" PRIu32 " comes after frame %" PRIu32, number, j->latest);
    }
    j->frames += number > j->latest;
    j->masked_frames += scene_is_masked(number);
    j->latest = number;
    return true;
}

/* ---- The clip ---- */

bool judge_whole(const judgement *j, uint64_t dropped, problem *why)
{
    if (j->latest != SCENE_LAST_FRAME) {
        return problem_set(why, "the last frame is lost: the clip ends at frame %" PRIu32 " of %d", j->latest,
                           SCENE_LAST_FRAME);
    }
    if (SCENE_LAST_FRAME - j->frames > dropped) {
        return problem_set(why, "%" PRIu32 " of %d frames are missing, but %" PRIu64 " were counted as dropped",
                           SCENE_LAST_FRAME - j->frames, SCENE_LAST_FRAME, dropped);
    }
    return j->masked_frames > 0 || problem_set(why, "every frame with a mask was dropped");
}

/* A null packet gets out what the decoder holds back. */
static bool decode(judgement *j, AVCodecContext *decoder, const AVPacket *packet, AVFrame *frame, problem *why)
{
    int error = avcodec_send_packet(decoder, packet);
    while (error >= 0 && (error = avcodec_receive_frame(decoder, frame)) >= 0) {
        if (!judge_frame(j, frame, why)) {
            return false;
        }
    }
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF || ffmpeg_failed(why, "cannot decode the clip", error);
}

static bool open_decoder(AVCodecContext *decoder, demux_span config, problem *why)
{
    decoder->extradata = av_mallocz(config.size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (!decoder->extradata) {
        return problem_set(why, "out of memory");
    }
    memcpy(decoder->extradata, config.data, config.size);
    decoder->extradata_size = (int)config.size;
    decoder->err_recognition = AV_EF_EXPLODE; /* a picture that it has patched up proves nothing */
    int error = avcodec_open2(decoder, NULL, NULL);
    return error >= 0 || ffmpeg_failed(why, "cannot decode the clip", error);
}

static bool decode_all(judgement *j, demuxer *clip, AVCodecContext *decoder, AVPacket *packet, AVFrame *frame,
                       problem *why)
{
    for (demux_span picture; demux_next(clip, &picture, why);) {
        if (!picture.data) {
            return decode(j, decoder, NULL, frame, why);
        }
        /* libavcodec makes a padded copy of a packet that has no buffer. */
        packet->data = (uint8_t *)picture.data;
        packet->size = (int)picture.size;
        if (!decode(j, decoder, packet, frame, why)) {
            break;
        }
    }
    return false;
}

bool judge_clip(judgement *j, demux_span file, uint64_t dropped, problem *why)
{
    demuxer clip;
    if (!demux_start(&clip, file, why)) {
        return false;
    }
    ffmpeg_listen();
    const AVCodec *h264 = avcodec_find_decoder_by_name("h264");
    if (!h264) {
        return problem_set(why, "this build of FFmpeg has no h264 decoder");
    }
    AVCodecContext *decoder = avcodec_alloc_context3(h264);
    AVPacket *packet = av_packet_alloc();
    AVFrame *frame = av_frame_alloc();
    bool right = decoder && packet && frame
                     ? open_decoder(decoder, clip.config, why) && decode_all(j, &clip, decoder, packet, frame, why)
                     : problem_set(why, "out of memory");
    av_frame_free(&frame);
    av_packet_free(&packet);
    avcodec_free_context(&decoder);
    return right && judge_whole(j, dropped, why);
}
