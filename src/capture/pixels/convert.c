/* Chooses the cheapest chain of kernels for a picture, and runs it over the canvas two rows at a time. */
#include "capture/pixels/float_state.h"
#include "capture/pixels/kernels.h"
#include "capture/pixels/tone.h"

#include <stdlib.h>

enum {
    CACHE_LINE = 64,
    MOST_ROWS = CRASHCAM_MAX_PICTURE_SIDE / 2 + 1,
    /* Beyond this the rounding of 16-bit weights could show, so floats take over. */
    MOST_FIXED_RATIO = 16
};

struct pixels_converter {
    const pixels_kernels *kernels;
    taps_columns columns;
    float *row_weights;
    uint16_t *fixed_row_weights;
    void *blended[2]; /* as wide as the source */
    pixels_planes planes;
    uint8_t *canvas_rows[2];
    uint8_t *spare_canvas;
    tone_tables tone;
};

/* ---- Memory ---- */

/* Hands out pieces of one block. With no block it only adds up their sizes. */
typedef struct arena {
    uint8_t *block;
    size_t used;
} arena;

static void *take(arena *from, size_t count, size_t item_size)
{
    void *piece = from->block ? from->block + from->used : NULL;
    from->used += (count * item_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return piece;
}

static void lay_out(pixels_converter *converter, canvas c, arena *from)
{
    size_t width = c.width + TAPS_COLUMN_BLOCK;
    size_t weights = taps_most_weights((taps_axis){CRASHCAM_MAX_PICTURE_SIDE, c.width});
    converter->columns.first = take(from, width, sizeof(uint32_t));
    converter->columns.weights = take(from, weights, sizeof(float));
    converter->columns.fixed_weights = take(from, weights, sizeof(uint16_t));
    converter->row_weights = take(from, MOST_ROWS, sizeof(float));
    converter->fixed_row_weights = take(from, MOST_ROWS, sizeof(uint16_t));
    for (size_t row = 0; row < 2; row++) {
        converter->blended[row] = take(from, CRASHCAM_MAX_PICTURE_SIDE, 4 * sizeof(float));
        converter->canvas_rows[row] = take(from, width, 4);
        for (size_t channel = 0; channel < 3; channel++) {
            converter->planes.rows[row][channel] = take(from, width, sizeof(float));
        }
    }
    converter->spare_canvas = take(from, (size_t)c.width * c.height / 2, 3);
}

pixels_converter *pixels_converter_create_with(canvas c, const pixels_kernels *kernels)
{
    arena sizes = {0};
    lay_out(&(pixels_converter){0}, c, &sizes);
    pixels_converter *converter = calloc(1, sizeof *converter + CACHE_LINE + sizes.used);
    if (converter) {
        uint8_t *end = (uint8_t *)(converter + 1);
        lay_out(converter, c, &(arena){.block = end + (CACHE_LINE - (uintptr_t)end % CACHE_LINE)});
        converter->kernels = kernels;
    }
    return converter;
}

pixels_converter *pixels_converter_create(canvas c)
{
    return pixels_converter_create_with(c, pixels_kernels_at(0));
}

void pixels_converter_destroy(pixels_converter *converter)
{
    free(converter);
}

nv12_view pixels_spare_view(pixels_converter *converter, uint32_t width, uint32_t height)
{
    return (nv12_view){.luma = converter->spare_canvas,
                       .chroma = converter->spare_canvas + (size_t)width * height,
                       .luma_stride = width,
                       .chroma_stride = width};
}

/* ---- The chains ---- */

typedef struct job job;

/* Makes canvas rows `y` and `y + 1`. */
typedef void chain(const job *work, uint32_t y, nv12_view out);

struct job {
    pixels_converter *converter;
    const pixels_kernels *kernels;
    const pixels_source *source;
    const pixels_layout *layout;
    taps_axis across, down;
    pixels_shrink *shrink;
};

static const uint8_t *source_row(const job *work, uint32_t y)
{
    return work->source->data + (ptrdiff_t)y * work->source->stride;
}

static ptrdiff_t ahead_of(const job *work, uint32_t first, uint32_t count)
{
    return first + 2 * count <= work->down.source ? (ptrdiff_t)count * work->source->stride : 0;
}

static void pack_canvas_rows(const job *work, bool red_first, nv12_view out)
{
    uint8_t *const *rows = work->converter->canvas_rows;
    pixels_pair pair = {
        .top = rows[0], .stride = rows[1] - rows[0], .width = work->across.target, .red_first = red_first};
    work->kernels->shrink[PIXELS_1_TO_1](&pair, out);
}

static pixels_rows rows_under(const job *work, uint32_t y)
{
    /* Kernels put a code at the top of 16 bits; these weights bring the highest code to 255 and its fraction. */
    uint32_t highest = 0x10000 - (0x10000 >> work->layout->bits);
    uint32_t total = ((255u << (16 + PIXELS_FRACTION_BITS)) + highest / 2) / highest;
    pixels_converter *converter = work->converter;
    taps_span span = taps_span_of(work->down, y);
    taps_weigh(work->down, y, total, converter->row_weights, converter->fixed_row_weights);
    return (pixels_rows){.top = source_row(work, span.first),
                         .stride = work->source->stride,
                         .ahead = ahead_of(work, span.first, span.count),
                         .count = span.count,
                         .width = work->across.source,
                         .weights = converter->row_weights,
                         .fixed_weights = converter->fixed_row_weights};
}

static void in_one_kernel(const job *work, uint32_t y, nv12_view out)
{
    uint32_t first = taps_span_of(work->down, y).first;
    pixels_pair pair = {.top = source_row(work, first),
                        .stride = work->source->stride,
                        .ahead = ahead_of(work, first, 2 * work->down.source / work->down.target),
                        .width = work->across.target,
                        .red_first = work->layout->shifts[0] == 0};
    work->shrink(&pair, out);
}

static void in_integers(const job *work, uint32_t y, nv12_view out)
{
    pixels_converter *converter = work->converter;
    pixels_blend *blend = work->layout->bits == 8 ? work->kernels->blend8 : work->kernels->blend10;
    uint16_t *const blended[2] = {converter->blended[0], converter->blended[1]};
    for (uint32_t row = 0; row < 2; row++) {
        pixels_rows rows = rows_under(work, y + row);
        blend(&rows, blended[row]);
    }
    work->kernels->squeeze(blended, &converter->columns, converter->canvas_rows);
    pack_canvas_rows(work, work->layout->shifts[0] == 0, out);
}

static void in_floats(const job *work, uint32_t y, nv12_view out)
{
    pixels_converter *converter = work->converter;
    float *const blended[2] = {converter->blended[0], converter->blended[1]};
    for (uint32_t row = 0; row < 2; row++) {
        pixels_rows rows = rows_under(work, y + row);
        if (work->layout->bits == 16) {
            work->kernels->blend_half(&rows, blended[row]);
        } else {
            work->kernels->blend_packed(&rows, work->layout, blended[row]);
        }
    }
    work->kernels->squeeze_float(blended, &converter->columns, &converter->planes);
    for (uint32_t row = 0; row < 2; row++) {
        tone_row(&converter->tone, work->source->color_space, converter->planes.rows[row], work->across.target,
                 converter->canvas_rows[row]);
    }
    pack_canvas_rows(work, true, out);
}

/* ---- Choosing one ---- */

static bool has_ratio(const job *work, taps_axis ratio)
{
    return work->across.source * ratio.target == work->across.target * ratio.source &&
           work->down.source * ratio.target == work->down.target * ratio.source;
}

static pixels_shrink *shrink_for(const job *work)
{
    static const taps_axis ratios[PIXELS_RATIO_COUNT] = {
        [PIXELS_1_TO_1] = {1, 1}, [PIXELS_3_TO_2] = {3, 2}, [PIXELS_2_TO_1] = {2, 1}, [PIXELS_3_TO_1] = {3, 1}};
    for (size_t i = 0; i < PIXELS_RATIO_COUNT; i++) {
        if (has_ratio(work, ratios[i])) {
            return work->kernels->shrink[i];
        }
    }
    return NULL;
}

static chain *prepare_chain(job *work)
{
    bool srgb = work->source->color_space == CRASHCAM_COLOR_SPACE_SRGB;
    if (srgb && work->layout->bits == 8) {
        work->shrink = shrink_for(work);
        if (work->shrink) {
            return in_one_kernel;
        }
    }
    taps_plan_columns(work->across, &work->converter->columns);
    bool few_taps = work->across.source <= MOST_FIXED_RATIO * work->across.target &&
                    work->down.source <= MOST_FIXED_RATIO * work->down.target;
    return srgb && work->layout->bits <= 10 && few_taps ? in_integers : in_floats;
}

void pixels_convert(pixels_converter *converter, const pixels_source *source, nv12_view out, uint32_t width,
                    uint32_t height)
{
    float_state state_of_game;
    float_state_save_and_reset(&state_of_game);
    bool narrow = source->width < PIXELS_MIN_SIMD_WIDTH || width < PIXELS_MIN_SIMD_WIDTH;
    job work = {.converter = converter,
                .kernels = narrow ? &pixels_portable_kernels : converter->kernels,
                .source = source,
                .layout = pixels_layout_of(source->format),
                .across = {source->width, width},
                .down = {source->height, height}};
    chain *make_rows = prepare_chain(&work);
    for (uint32_t y = 0; y < height; y += 2) {
        nv12_view rows = out;
        rows.luma += (ptrdiff_t)y * out.luma_stride;
        rows.chroma += (ptrdiff_t)(y / 2) * out.chroma_stride;
        make_rows(&work, y, rows);
    }
    float_state_restore(&state_of_game);
}
