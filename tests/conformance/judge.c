/* The comparison with pixels_convert_reference. */
#include "conformance/judge.h"

#include "capture/pixels/pixels.h"

#include <math.h>

/* In codes of NV12. A GPU's filter has weights of 8 bits, and may round its result to the texture's own depth. */
enum { TOLERANCE = 2, HDR_TOLERANCE = 3 };

crashcam_result trial_present(trial *t, const conformance_picture *picture)
{
    tap_make_due(t->cam);
    return t->backend->present(t->self, picture);
}

bool trial_take(trial *t)
{
    if (t->backend->finish) {
        t->backend->finish(t->self);
    }
    return tap_take(t->cam, t->got);
}

void trial_capture(trial *t, const conformance_picture *picture)
{
    const crashcam_pixels *p = &picture->pixels;
    crashcam_result result = trial_present(t, picture);
    CHECK_THAT(result == CRASHCAM_OK && trial_take(t), "%s: no frame from %ux%u, format %u, colour space %u: %s",
               t->backend->name, p->width, p->height, p->format, p->color_space, crashcam_result_string(result));
    CHECK(!tap_take(t->cam, NULL));
}

static uint32_t color_space_of(const crashcam_pixels *p)
{
    if (p->color_space != CRASHCAM_COLOR_SPACE_DEFAULT) {
        return p->color_space;
    }
    return p->format == CRASHCAM_FORMAT_RGBA16F ? CRASHCAM_COLOR_SPACE_SCRGB : CRASHCAM_COLOR_SPACE_SRGB;
}

void judge_expect(trial *t, const conformance_picture *picture, const crashcam_rect *masks, size_t mask_count)
{
    const crashcam_pixels *p = &picture->pixels;
    pixels_source source = {p->data, (ptrdiff_t)p->stride, p->width, p->height, p->format, color_space_of(p)};
    canvas_box box = canvas_fit(t->canvas, p->width, p->height);
    canvas_black_out(t->canvas, t->expected, (canvas_box){0, 0, CANVAS_WIDTH, CANVAS_HEIGHT});
    pixels_convert_reference(&source, canvas_view(t->canvas, t->expected, box), box.width, box.height);
    for (size_t i = 0; i < mask_count; i++) {
        canvas_black_out(t->canvas, t->expected, canvas_cover(box, p->width, p->height, masks[i]));
    }
}

void judge_compare(const trial *t, const conformance_picture *picture)
{
    const crashcam_pixels *p = &picture->pixels;
    int tolerance = color_space_of(p) == CRASHCAM_COLOR_SPACE_SRGB ? TOLERANCE : HDR_TOLERANCE;
    for (size_t row = 0; row < CANVAS_HEIGHT * 3 / 2; row++) {
        for (size_t x = 0; x < CANVAS_WIDTH; x++) {
            int got = t->got[row * t->canvas.stride + x];
            int expected = t->expected[row * t->canvas.stride + x];
            CHECK_THAT(abs(got - expected) <= tolerance,
                       "%s: %ux%u, format %u%s, colour space %u: byte %u of %s row %u is %d, not %d",
                       t->backend->name, p->width, p->height, p->format, picture->srgb_image ? " (sRGB)" : "",
                       p->color_space, (unsigned)x, row < CANVAS_HEIGHT ? "luma" : "chroma",
                       (unsigned)(row % CANVAS_HEIGHT), got, expected);
        }
    }
}

void judge_picture(trial *t, const conformance_picture *picture)
{
    trial_capture(t, picture);
    judge_expect(t, picture, picture->pixels.masks, picture->pixels.mask_count);
    judge_compare(t, picture);
}

uint8_t judge_luma(const trial *t, uint32_t x, uint32_t y)
{
    return t->got[y * t->canvas.stride + x];
}

void judge_rgb(const trial *t, uint32_t x, uint32_t y, double rgb[3])
{
    const uint8_t *chroma = t->got + (CANVAS_HEIGHT + y / 2) * t->canvas.stride + (x & ~1u);
    double luma = (judge_luma(t, x, y) - 16) / 219.0;
    double cb = (chroma[0] - 128) / 224.0;
    double cr = (chroma[1] - 128) / 224.0;
    const double signal[3] = {luma + 1.5748 * cr, luma - .1873 * cb - .4681 * cr, luma + 1.8556 * cb};
    for (int i = 0; i < 3; i++) {
        rgb[i] = 255 * fmin(fmax(signal[i], 0), 1);
    }
}
