/* What the reference and the fastest kernels both promise, checked against values that neither worked out. */
#include "capture/pixels/kernels.h"
#include "support/check.h"

#include <fenv.h>

enum {
    WIDTH = 1280,
    HEIGHT = 6,
    HALF_ONE = 0x3c00,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    HALF_MINUS = 0x8000
};

static pixels_converter *converter; /* null for the reference */
static uint8_t picture[3 * WIDTH * 3 * HEIGHT * 8];
static uint8_t luma[HEIGHT][WIDTH], chroma[HEIGHT / 2][WIDTH];

static pixels_source blank(uint32_t width, uint32_t height, uint32_t format, uint32_t color_space)
{
    memset(picture, 0, sizeof picture);
    return (pixels_source){picture, width * pixels_layout_of(format)->bytes, width, height, format, color_space};
}

static void put(const pixels_source *source, uint32_t x, uint32_t y, uint64_t pixel)
{
    size_t bytes = pixels_layout_of(source->format)->bytes;
    memcpy(picture + y * (size_t)source->stride + x * bytes, &pixel, bytes);
}

static void put_column(const pixels_source *source, uint32_t x, uint64_t pixel)
{
    for (uint32_t y = 0; y < source->height; y++) {
        put(source, x, y, pixel);
    }
}

static void convert(const pixels_source *source, uint32_t width)
{
    nv12_view view = {luma[0], chroma[0], WIDTH, WIDTH};
    if (converter) {
        pixels_convert(converter, source, view, width, HEIGHT);
    } else {
        pixels_convert_reference(source, view, width, HEIGHT);
    }
}

static uint64_t halves(uint64_t red, uint64_t green, uint64_t blue)
{
    return red | green << 16 | blue << 32;
}

static uint64_t tens(uint64_t low, uint64_t middle, uint64_t high)
{
    return low | middle << 10 | high << 20;
}

static void check_flat(uint32_t format, uint32_t color_space, uint64_t pixel, const int expected[3], int tolerance)
{
    pixels_source source = blank(77, 7, format, color_space);
    for (uint32_t x = 0; x < source.width; x++) {
        put_column(&source, x, pixel);
    }
    convert(&source, 64);
    for (size_t i = 0; i < 64 * HEIGHT; i++) {
        size_t x = i % 64;
        size_t y = i / 64;
        CHECK_THAT(abs(luma[y][x] - expected[0]) <= tolerance &&
                       abs(chroma[y / 2][x] - expected[1 + x % 2]) <= tolerance,
                   "format %u, pixel %08x: %d %d %d", (unsigned)format, (unsigned)pixel, luma[y][x],
                   chroma[y / 2][x & ~(size_t)1], chroma[y / 2][x | 1]);
    }
}

static const int black[3] = {16, 128, 128};
static const int white[3] = {235, 128, 128};

static void every_format_gives_the_bt709_colour_bars(void)
{
    const int bars[8][3] = {{16, 128, 128}, {63, 102, 240}, {173, 42, 26},  {219, 16, 138},
                            {32, 240, 118}, {78, 214, 230}, {188, 154, 16}, {235, 128, 128}};
    for (uint64_t bar = 0; bar < 8; bar++) {
        uint64_t r = bar & 1;
        uint64_t g = bar >> 1 & 1;
        uint64_t b = bar >> 2;
        const uint64_t pixels[] = {[CRASHCAM_FORMAT_BGRA8] = (b | g << 8 | r << 16 | g << 24) * 255,
                                   [CRASHCAM_FORMAT_RGBA8] = (r | g << 8 | b << 16 | r << 24) * 255,
                                   [CRASHCAM_FORMAT_RGB10A2] = tens(r, g, b) * 1023 | b << 31,
                                   [CRASHCAM_FORMAT_BGR10A2] = tens(b, g, r) * 1023 | g << 30,
                                   [CRASHCAM_FORMAT_RGBA16F] = halves(r, g, b) * HALF_ONE | (r * HALF_NAN) << 48};
        for (uint32_t format = 0; format < sizeof pixels / sizeof *pixels; format++) {
            bool grey = bar == 0 || bar == 7;
            check_flat(format, CRASHCAM_COLOR_SPACE_SRGB, pixels[format], bars[bar], converter && !grey);
        }
    }
}

static void one_pixel_lines_at_4k_come_out_grey_wherever_they_fall(void)
{
    for (uint32_t phase = 0; phase < 6; phase++) {
        pixels_source source = blank(3 * WIDTH, 3 * HEIGHT, CRASHCAM_FORMAT_BGRA8, CRASHCAM_COLOR_SPACE_SRGB);
        for (uint32_t i = 0; i < source.width * source.height; i++) {
            uint32_t x = i % source.width;
            uint32_t y = i / source.width;
            put(&source, x, y, (phase < 3 ? x : y) % 3 == phase % 3 ? 0xffffff : 0);
        }
        convert(&source, WIDTH);
        for (size_t i = 0; i < WIDTH * HEIGHT; i++) {
            CHECK(luma[i / WIDTH][i % WIDTH] == 16 + 219 / 3);
        }
    }
}

static void a_moving_line_keeps_its_brightness_at_an_odd_ratio(void)
{
    for (uint32_t x = 0; x < 171; x++) {
        pixels_source source = blank(171, 16, CRASHCAM_FORMAT_RGBA8, CRASHCAM_COLOR_SPACE_SRGB);
        put_column(&source, x, 0xffffff);
        convert(&source, 64);
        int total = 0;
        for (size_t i = 0; i < 64; i++) {
            total += luma[HEIGHT - 1][i] - 16;
        }
        CHECK_THAT(abs(total - 219 * 64 / 171) <= 2, "%d at %u", total, (unsigned)x);
    }
}

static void hdr_ramps_rise_from_black_to_white(void)
{
    for (int pq = 0; pq < 2; pq++) {
        pixels_source source = pq ? blank(1024, 2, CRASHCAM_FORMAT_RGB10A2, CRASHCAM_COLOR_SPACE_PQ)
                                  : blank(1024, 2, CRASHCAM_FORMAT_RGBA16F, CRASHCAM_COLOR_SPACE_SCRGB);
        for (uint32_t x = 0; x < 1024; x++) {
            put_column(&source, x, pq ? tens(x, x, x) : halves(1, 1, 1) * 22 * x);
        }
        convert(&source, 1024);
        CHECK(luma[0][0] == black[0] && luma[0][1023] == white[0]);
        for (size_t x = 1; x < 1024; x++) {
            int step = luma[0][x] - luma[0][x - 1];
            CHECK_THAT(step >= 0 && step <= 1 && abs(chroma[0][x] - 128) <= 1, "at %u", (unsigned)x);
        }
    }
}

static void menus_stay_bright_and_highlights_distinct_in_both_hdr_spaces(void)
{
    static const struct {
        uint16_t half, pq;
        int luma;
    } greys[] = {
        {0x3000, 307, 97},  /* 10 nits */
        {0x3c00, 497, 178}, /* 80 */
        {0x4113, 594, 206}, /* 203 */
        {0x4500, 668, 219}, /* 400 */
        {0x4a40, 769, 228}, /* 1,000 */
    };
    for (size_t i = 0; i < sizeof greys / sizeof *greys; i++) {
        const int expected[3] = {greys[i].luma, 128, 128};
        check_flat(CRASHCAM_FORMAT_RGBA16F, CRASHCAM_COLOR_SPACE_SCRGB, halves(1, 1, 1) * greys[i].half, expected,
                   1);
        check_flat(CRASHCAM_FORMAT_BGR10A2, CRASHCAM_COLOR_SPACE_PQ, tens(1, 1, 1) * greys[i].pq, expected, 1);
    }
}

static void pq_is_read_with_bt2020_primaries(void)
{
    /* The primaries of BT.709 at 80 nits, as HDR10 stores them, and what 188 of 255 in one channel gives. */
    check_flat(CRASHCAM_FORMAT_RGB10A2, CRASHCAM_COLOR_SPACE_PQ, tens(451, 261, 168), (int[]){50, 109, 211}, 1);
    check_flat(CRASHCAM_FORMAT_RGB10A2, CRASHCAM_COLOR_SPACE_PQ, tens(390, 489, 279), (int[]){132, 64, 53}, 1);
    check_flat(CRASHCAM_FORMAT_RGB10A2, CRASHCAM_COLOR_SPACE_PQ, tens(228, 149, 486), (int[]){28, 211, 120}, 1);
}

static void nan_and_negatives_are_black_and_infinity_is_white(void)
{
    const uint64_t dark[] = {HALF_NAN, HALF_MINUS | HALF_NAN, HALF_INFINITY + 1, HALF_MINUS | HALF_INFINITY,
                             HALF_MINUS | HALF_ONE};
    for (uint32_t space = CRASHCAM_COLOR_SPACE_SRGB; space <= CRASHCAM_COLOR_SPACE_PQ; space++) {
        for (size_t i = 0; i < sizeof dark / sizeof *dark; i++) {
            check_flat(CRASHCAM_FORMAT_RGBA16F, space, halves(1, 1, 1) * dark[i], black, 0);
        }
        check_flat(CRASHCAM_FORMAT_RGBA16F, space, halves(1, 1, 1) * HALF_INFINITY, white, 0);
    }
}

static void the_games_rounding_and_flags_are_left_alone(void)
{
    pixels_source source = blank(64, 2, CRASHCAM_FORMAT_RGBA16F, CRASHCAM_COLOR_SPACE_PQ);
    put_column(&source, 9, halves(HALF_NAN, HALF_INFINITY + 1, HALF_ONE / 3));
    CHECK(fesetround(FE_DOWNWARD) == 0 && feclearexcept(FE_ALL_EXCEPT) == 0);
#if defined(__GLIBC__) && defined(__x86_64__)
    CHECK(feenableexcept(FE_INVALID) != -1);
#endif
    convert(&source, 50);
    CHECK(fetestexcept(FE_ALL_EXCEPT) == 0 && fegetround() == FE_DOWNWARD);
    fesetenv(FE_DFL_ENV);
}

static void run_all(void)
{
    RUN(every_format_gives_the_bt709_colour_bars);
    RUN(one_pixel_lines_at_4k_come_out_grey_wherever_they_fall);
    RUN(a_moving_line_keeps_its_brightness_at_an_odd_ratio);
    RUN(hdr_ramps_rise_from_black_to_white);
    RUN(menus_stay_bright_and_highlights_distinct_in_both_hdr_spaces);
    RUN(pq_is_read_with_bt2020_primaries);
    RUN(nan_and_negatives_are_black_and_infinity_is_white);
}

int main(void)
{
    run_all();
    converter = pixels_converter_create((canvas){WIDTH, HEIGHT, WIDTH});
    CHECK(converter);
    run_all();
    RUN(the_games_rounding_and_flags_are_left_alone);
    pixels_converter_destroy(converter);
    return 0;
}
