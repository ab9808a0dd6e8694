/* The right answer, one canvas pixel at a time, in doubles. It shares no filter code with the kernels. */
#include "capture/colour_maths.h"
#include "capture/pixels/formats.h"
#include "capture/pixels/pixels.h"

typedef struct colour {
    double channels[3]; /* red, green, blue */
} colour;

static double half_value(uint32_t half)
{
    int exponent = (int)(half >> 10 & 31);
    uint32_t fraction = half & 1023;
    double size = exponent == 0 ? fraction : (double)((uint64_t)(1024 + fraction) << (exponent - 1));
    if (exponent == 31) {
        size = fraction ? NAN : INFINITY;
    }
    return (half & 0x8000 ? -size : size) / (1 << 24);
}

static void add_stored(colour *sum, const pixels_layout *layout, const uint8_t *pixel, double weight)
{
    uint64_t word = 0;
    for (int i = 0; i < layout->bytes; i++) {
        word |= (uint64_t)pixel[i] << 8 * i;
    }
    uint32_t most = (1u << layout->bits) - 1;
    for (int c = 0; c < 3; c++) {
        uint32_t code = (uint32_t)(word >> layout->shifts[c]) & most;
        sum->channels[c] += weight * (layout->bits == 16 ? half_value(code) : (double)code / most);
    }
}

/* The part of canvas pixel `to` that source pixel `from` fills, along one axis. */
static double share(uint32_t from, uint32_t source_size, uint32_t to, uint32_t canvas_size)
{
    uint32_t start = from * canvas_size > to * source_size ? from * canvas_size : to * source_size;
    uint32_t source_end = (from + 1) * canvas_size;
    uint32_t canvas_end = (to + 1) * source_size;
    return (double)((source_end < canvas_end ? source_end : canvas_end) - start) / source_size;
}

static colour area_mean(const pixels_source *source, uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    const pixels_layout *layout = pixels_layout_of(source->format);
    colour mean = {{0}};
    for (uint32_t row = y * source->height / height; row * height < (y + 1) * source->height; row++) {
        const uint8_t *pixels = source->data + (ptrdiff_t)row * source->stride;
        double row_share = share(row, source->height, y, height);
        for (uint32_t column = x * source->width / width; column * width < (x + 1) * source->width; column++) {
            add_stored(&mean, layout, pixels + column * layout->bytes,
                       row_share * share(column, source->width, x, width));
        }
    }
    return mean;
}

static colour light_of_pq(colour stored)
{
    double wide[3];
    for (int c = 0; c < 3; c++) {
        double root = COLOUR_PQ_ROOT(stored.channels[c]);
        wide[c] = COLOUR_PQ_LIGHT(root);
    }
    return (colour){{COLOUR_BT709_R(wide[0], wide[1], wide[2]), COLOUR_BT709_G(wide[0], wide[1], wide[2]),
                     COLOUR_BT709_B(wide[0], wide[1], wide[2])}};
}

static colour signal_of(colour stored, uint32_t color_space)
{
    colour result = color_space == CRASHCAM_COLOR_SPACE_PQ ? light_of_pq(stored) : stored;
    for (int c = 0; c < 3; c++) {
        double value = result.channels[c];
        if (color_space != CRASHCAM_COLOR_SPACE_SRGB) {
            value = COLOUR_LIGHT(value);
            value = COLOUR_TONE_MAP(value);
            value = COLOUR_SRGB_ENCODE(value);
        }
        result.channels[c] = COLOUR_UNIT(value);
    }
    return result;
}

static uint8_t byte_of(double unorm)
{
    return (uint8_t)lround(255 * unorm);
}

void pixels_convert_reference(const pixels_source *source, nv12_view out, uint32_t width, uint32_t height)
{
    for (uint32_t top = 0; top < height; top += 2) {
        for (uint32_t left = 0; left < width; left += 2) {
            double mean[3] = {0};
            for (uint32_t corner = 0; corner < 4; corner++) {
                uint32_t x = left + corner % 2;
                uint32_t y = top + corner / 2;
                colour shown = signal_of(area_mean(source, x, y, width, height), source->color_space);
                out.luma[(ptrdiff_t)y * out.luma_stride + (ptrdiff_t)x] =
                    byte_of(COLOUR_Y(shown.channels[0], shown.channels[1], shown.channels[2]));
                for (int c = 0; c < 3; c++) {
                    mean[c] += shown.channels[c] / 4;
                }
            }
            uint8_t *chroma = out.chroma + (ptrdiff_t)(top / 2) * out.chroma_stride + left;
            chroma[0] = byte_of(COLOUR_CB(mean[0], mean[1], mean[2]));
            chroma[1] = byte_of(COLOUR_CR(mean[0], mean[1], mean[2]));
        }
    }
}
