/* Painters, and the storing of a pixel in each format. */
#include "conformance/pictures.h"

#include <math.h>

const uint8_t picture_patches[PICTURE_PATCHES][3] = {{255, 0, 0}, {0, 255, 0},     {0, 0, 255},    {255, 255, 255},
                                                     {0, 0, 0},   {128, 128, 128}, {224, 128, 48}, {48, 20, 192}};

static uint8_t *memory;

static bool is_linear(const crashcam_pixels *p)
{
    return p->color_space == CRASHCAM_COLOR_SPACE_SCRGB ||
           (p->color_space == CRASHCAM_COLOR_SPACE_DEFAULT && p->format == CRASHCAM_FORMAT_RGBA16F);
}

static double stored_for_nits(const crashcam_pixels *p, double nits)
{
    if (is_linear(p)) {
        return nits / 80;
    }
    /* SMPTE ST 2084. */
    double power = pow(nits / 10000, 2610.0 / 16384);
    return pow((3424.0 / 4096 + 2413.0 / 128 * power) / (1 + 2392.0 / 128 * power), 2523.0 / 32);
}

void paint_patches(const crashcam_pixels *picture, uint32_t x, uint32_t y, double rgb[3])
{
    (void)y;
    const uint8_t *patch = picture_patches[x * PICTURE_PATCHES / picture->width];
    for (int i = 0; i < 3; i++) {
        rgb[i] = patch[i] / 255.0;
    }
}

void paint_noise(const crashcam_pixels *picture, uint32_t x, uint32_t y, double rgb[3])
{
    uint64_t state = (uint64_t)y * picture->width + x;
    uint64_t bits = chance_next(&state);
    for (int i = 0; i < 3; i++) {
        rgb[i] = (double)(bits >> (16 * i) & 0xffff) / 0xffff;
    }
}

void paint_gradients(const crashcam_pixels *picture, uint32_t x, uint32_t y, double rgb[3])
{
    double across = (x + .5) / picture->width;
    double down = (y + .5) / picture->height;
    const double levels[3] = {across, down, (1 - across) * (.3 + .7 * down)};
    for (int i = 0; i < 3; i++) {
        if (picture->color_space == CRASHCAM_COLOR_SPACE_PQ) {
            /* Near enough to grey to stay inside BT.709, at whose edge one code in makes many out. */
            rgb[i] = .03 + .68 * across + .05 * levels[i];
        } else if (is_linear(picture) && picture->format == CRASHCAM_FORMAT_RGBA16F) {
            rgb[i] = 12.5 * pow(levels[i], 4) - (x < picture->width / 8 ? .01 : 0);
        } else {
            rgb[i] = levels[i];
        }
    }
}

void paint_ramp(const crashcam_pixels *picture, uint32_t x, uint32_t y, double rgb[3])
{
    (void)y;
    rgb[0] = rgb[1] = rgb[2] = stored_for_nits(picture, 1000 * pow((double)x / (picture->width - 1), 4));
}

void paint_menu(const crashcam_pixels *picture, uint32_t x, uint32_t y, double rgb[3])
{
    (void)y;
    rgb[0] = rgb[1] = rgb[2] = stored_for_nits(picture, x < picture->width / 2 ? 5 : 200);
}

/* For finite values that a half float can hold. */
static uint16_t half_of(double value)
{
    int exponent;
    frexp(fmax(fabs(value), 0x1p-14), &exponent);
    long steps = lround(ldexp(fabs(value), 11 - exponent));
    return (uint16_t)((value < 0 ? 0x8000 : 0) | (((exponent + 13) << 10) + steps));
}

static void store(const crashcam_pixels *p, uint32_t x, uint32_t y, const double rgb[3])
{
    uint8_t *row = memory + y * p->stride;
    uint32_t alpha = x * 7 + y * 13;
    if (p->format == CRASHCAM_FORMAT_RGBA16F) {
        const uint16_t halves[] = {half_of(rgb[0]), half_of(rgb[1]), half_of(rgb[2]), half_of(alpha % 4 / 3.0)};
        memcpy(row + 8 * (size_t)x, halves, sizeof halves);
        return;
    }
    bool blue_first = p->format == CRASHCAM_FORMAT_BGRA8 || p->format == CRASHCAM_FORMAT_BGR10A2;
    int bits = p->format == CRASHCAM_FORMAT_BGRA8 || p->format == CRASHCAM_FORMAT_RGBA8 ? 8 : 10;
    uint32_t word = alpha << (3 * bits);
    for (int i = 0; i < 3; i++) {
        word |= (uint32_t)(rgb[blue_first ? 2 - i : i] * ((1 << bits) - 1) + .5) << (i * bits);
    }
    memcpy(row + 4 * (size_t)x, &word, sizeof word);
}

conformance_picture picture_make(uint32_t format, uint32_t color_space, uint32_t width, uint32_t height,
                                 painter *paint)
{
    crashcam_pixels p = {.struct_size = sizeof p,
                         .format = format,
                         .color_space = color_space,
                         .width = width,
                         .height = height,
                         .stride = (int64_t)width * (format == CRASHCAM_FORMAT_RGBA16F ? 8 : 4)};
    picture_free_memory();
    if (width && height) {
        p.data = memory = calloc(height, (size_t)p.stride);
        CHECK(memory);
    }
    for (uint32_t y = 0; paint && y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            double rgb[3];
            paint(&p, x, y, rgb);
            store(&p, x, y, rgb);
        }
    }
    return (conformance_picture){.pixels = p};
}

void picture_fill_pixels(const conformance_picture *picture, uint32_t left, uint32_t top, uint32_t right,
                         uint32_t bottom, const double rgb[3])
{
    for (uint32_t y = top; y < bottom; y++) {
        for (uint32_t x = left; x < right; x++) {
            store(&picture->pixels, x, y, rgb);
        }
    }
}

static uint32_t inside(double position, uint32_t side)
{
    return (uint32_t)fmin(fmax(position, 0), side);
}

void picture_fill(const conformance_picture *picture, crashcam_rect area, const double rgb[3])
{
    uint32_t width = picture->pixels.width;
    uint32_t height = picture->pixels.height;
    double x = area.x;
    double y = area.y;
    picture_fill_pixels(picture, inside(floor(x * width), width), inside(floor(y * height), height),
                        inside(ceil((x + area.width) * width), width),
                        inside(ceil((y + area.height) * height), height), rgb);
}

void picture_free_memory(void)
{
    free(memory);
    memory = NULL;
}
