/* The geometry of the canvas, and the one place where masks become black pixels. */
#include "sink/canvas.h"

#include <math.h>
#include <string.h>

enum { BLACK_LUMA = 16, BLACK_CHROMA = 128, MASK_MARGIN = 2 };

static uint32_t nearest_even(uint64_t numerator, uint64_t denominator)
{
    uint32_t even = (uint32_t)((numerator + denominator) / (2 * denominator)) * 2;
    return even < 2 ? 2 : even;
}

canvas_box canvas_fit(canvas c, uint32_t picture_width, uint32_t picture_height)
{
    uint32_t width = c.width;
    uint32_t height = c.height;
    if ((uint64_t)picture_width * c.height > (uint64_t)picture_height * c.width) {
        height = nearest_even((uint64_t)picture_height * c.width, picture_width);
    } else {
        width = nearest_even((uint64_t)picture_width * c.height, picture_height);
    }
    return (canvas_box){(uint16_t)((c.width - width) / 4 * 2), (uint16_t)((c.height - height) / 4 * 2),
                        (uint16_t)width, (uint16_t)height};
}

uint32_t canvas_reach(uint32_t picture_side, uint32_t box_side)
{
    /* In units of which a picture pixel has `box_side`, a span is `picture_side` long and starts at a multiple of
     * the two sides' greatest common divisor. */
    uint32_t divisor = box_side;
    for (uint32_t rest = picture_side % box_side; rest > 0;) {
        uint32_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    uint32_t latest_start = box_side - divisor;
    return (latest_start + picture_side + box_side - 1) / box_side;
}

/* Along one axis: fractions of the source to whole source pixels, and those to even canvas pixels. */
static bool cover_span(double start, double length, uint32_t source, uint32_t target, uint32_t span[2])
{
    double first = floor(start * source);
    double end = ceil((start + length) * source);
    if (length <= 0 || end <= 0 || first >= source) {
        return false;
    }
    first = fmax(floor(first * target / source) - MASK_MARGIN, 0);
    end = fmin(ceil(end * target / source) + MASK_MARGIN, target);
    span[0] = (uint32_t)first & ~1u;
    span[1] = ((uint32_t)end + 1) & ~1u;
    return true;
}

canvas_box canvas_cover(canvas_box picture, uint32_t picture_width, uint32_t picture_height, crashcam_rect mask)
{
    uint32_t x[2];
    uint32_t y[2];
    if (!cover_span(mask.x, mask.width, picture_width, picture.width, x) ||
        !cover_span(mask.y, mask.height, picture_height, picture.height, y)) {
        return (canvas_box){0};
    }
    return (canvas_box){(uint16_t)(picture.x + x[0]), (uint16_t)(picture.y + y[0]), (uint16_t)(x[1] - x[0]),
                        (uint16_t)(y[1] - y[0])};
}

nv12_view canvas_view(canvas c, uint8_t *memory, canvas_box box)
{
    return (nv12_view){.luma = memory + (size_t)c.stride * box.y + box.x,
                       .chroma = memory + (size_t)c.stride * (c.height + box.y / 2) + box.x,
                       .luma_stride = c.stride,
                       .chroma_stride = c.stride};
}

void canvas_black_out(canvas c, uint8_t *memory, canvas_box box)
{
    nv12_view view = canvas_view(c, memory, box);
    for (ptrdiff_t y = 0; box.width > 0 && y < box.height; y++) {
        memset(view.luma + y * view.luma_stride, BLACK_LUMA, box.width);
        if (y % 2 == 0) {
            memset(view.chroma + y / 2 * view.chroma_stride, BLACK_CHROMA, box.width);
        }
    }
}

void canvas_black_out_around(canvas c, uint8_t *memory, canvas_box box)
{
    uint16_t width = (uint16_t)c.width;
    uint16_t right = box.x + box.width;
    uint16_t bottom = box.y + box.height;
    canvas_black_out(c, memory, (canvas_box){0, 0, width, box.y});
    canvas_black_out(c, memory, (canvas_box){0, bottom, width, (uint16_t)(c.height - bottom)});
    canvas_black_out(c, memory, (canvas_box){0, box.y, box.x, box.height});
    canvas_black_out(c, memory, (canvas_box){right, box.y, (uint16_t)(width - right), box.height});
}

/* Where the run that starts at (x, y) ends, and whether it is masked. */
static uint32_t end_of_run(uint32_t x, uint32_t y, uint32_t limit, const canvas_box *masks, size_t count,
                           bool *masked)
{
    uint32_t end = limit;
    for (size_t i = 0; i < count; i++) {
        uint32_t right = (uint32_t)masks[i].x + masks[i].width;
        if (y < masks[i].y || y >= (uint32_t)masks[i].y + masks[i].height || right <= x) {
            continue;
        }
        if (masks[i].x <= x) {
            *masked = true;
            return right < limit ? right : limit;
        }
        end = masks[i].x < end ? masks[i].x : end;
    }
    *masked = false;
    return end;
}

void canvas_copy_masked(canvas c, uint8_t *memory, canvas_box box, nv12_view source, const canvas_box *masks,
                        size_t mask_count)
{
    nv12_view out = canvas_view(c, memory, box);
    for (ptrdiff_t y = 0; y < box.height; y += 2) {
        for (uint32_t x = 0, end; x < box.width; x = end) {
            bool masked;
            end = end_of_run(box.x + x, box.y + (uint32_t)y, (uint32_t)box.x + box.width, masks, mask_count,
                             &masked) -
                  box.x;
            if (masked) {
                canvas_black_out(
                    c, memory, (canvas_box){(uint16_t)(box.x + x), (uint16_t)(box.y + y), (uint16_t)(end - x), 2});
                continue;
            }
            for (ptrdiff_t row = y; row < y + 2; row++) {
                memcpy(out.luma + row * out.luma_stride + x, source.luma + row * source.luma_stride + x, end - x);
            }
            memcpy(out.chroma + y / 2 * out.chroma_stride + x, source.chroma + y / 2 * source.chroma_stride + x,
                   end - x);
        }
    }
}
