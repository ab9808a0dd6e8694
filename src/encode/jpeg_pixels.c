/* Stretches and recolours the one picture of a JPEG. libswscale would be a fourth library to ship for this alone.
 */
#include "encode/jpeg_pixels.h"

#include <libavutil/common.h>

#include <string.h>

#define FIXED(value) ((int)((value)*65536))
#define LUMA_GAIN (255.0 / 219)
#define CHROMA_GAIN (255.0 / 224)

static uint8_t to_byte(int fixed)
{
    return av_clip_uint8((fixed + FIXED(0.5)) >> 16);
}

static uint8_t *row_of(const AVFrame *frame, int plane, int y)
{
    return frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane];
}

/* Two neighbours in the source, and the second's weight in 256ths. */
typedef struct blend {
    int first, second, weight;
} blend;

static blend blend_for(int index, int from_count, int to_count)
{
    int centre = (int)FFMAX((int64_t)(2 * index + 1) * from_count * 128 / to_count - 128, 0);
    return (blend){centre >> 8, FFMIN((centre >> 8) + 1, from_count - 1), centre & 255};
}

static int mix(int first, int second, int weight)
{
    return first * (256 - weight) + second * weight;
}

static void stretch_plane(const AVFrame *in, AVFrame *out, int plane)
{
    int halving = plane > 0;
    int in_width = in->width >> halving, out_width = out->width >> halving;
    for (int y = 0; y < out->height >> halving; y++) {
        blend rows = blend_for(y, in->height >> halving, out->height >> halving);
        const uint8_t *above = row_of(in, plane, rows.first), *below = row_of(in, plane, rows.second);
        uint8_t *row = row_of(out, plane, y);
        if (in_width == out_width && rows.weight == 0) {
            memcpy(row, above, (size_t)in_width);
            continue;
        }
        for (int x = 0; x < out_width; x++) {
            blend columns = blend_for(x, in_width, out_width);
            row[x] = to_byte(mix(mix(above[columns.first], above[columns.second], columns.weight),
                                 mix(below[columns.first], below[columns.second], columns.weight), rows.weight));
        }
    }
}

/* The factors are BT.709's matrix to RGB times BT.601's from it. Two rows of luma share one of chroma. */
static void recolour_rows(AVFrame *frame, int y)
{
    uint8_t *luma[2] = {row_of(frame, 0, 2 * y), row_of(frame, 0, 2 * y + 1)};
    uint8_t *blue = row_of(frame, 1, y), *red = row_of(frame, 2, y);
    for (size_t x = 0, pairs = (size_t)frame->width / 2; x < pairs; x++) {
        int cb = blue[x] - 128, cr = red[x] - 128;
        blue[x] = to_byte(FIXED(128) + FIXED(0.989854 * CHROMA_GAIN) * cb - FIXED(0.110653 * CHROMA_GAIN) * cr);
        red[x] = to_byte(FIXED(128) - FIXED(0.072453 * CHROMA_GAIN) * cb + FIXED(0.983398 * CHROMA_GAIN) * cr);
        int tint = FIXED(0.101579 * CHROMA_GAIN) * cb + FIXED(0.196076 * CHROMA_GAIN) * cr;
        for (int row = 0; row < 2; row++) {
            luma[row][2 * x] = to_byte(FIXED(LUMA_GAIN) * (luma[row][2 * x] - 16) + tint);
            luma[row][2 * x + 1] = to_byte(FIXED(LUMA_GAIN) * (luma[row][2 * x + 1] - 16) + tint);
        }
    }
}

void jpeg_pixels_convert(const AVFrame *in, AVFrame *out)
{
    for (int plane = 0; plane < 3; plane++) {
        stretch_plane(in, out, plane);
    }
    for (int y = 0; y < out->height / 2; y++) {
        recolour_rows(out, y);
    }
}
