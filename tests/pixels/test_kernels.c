/* Holds every table of kernels that this CPU can run to the reference, and to the bounds of its memory. */
#include "capture/pixels/kernels.h"
#include "fenced.h"

enum { SOURCE_BYTES = 4 << 20, PLANE_BYTES = 1 << 20, MOST_TABLES = 4, UNTOUCHED = 0, TOLERANCE = 1 };

static const canvas largest = {4096, 4096, 4096};
static uint64_t seed = 1;
static uint8_t *source_memory, *luma_memory, *chroma_memory;
static pixels_converter *converters[MOST_TABLES];
static const char *names[MOST_TABLES];

typedef struct sizes {
    uint32_t source_width, source_height, width, height;
} sizes;

/* Rows with gaps between them, either way up, against one fence or the other, or at any alignment. */
typedef struct placed_rows {
    uint8_t *lowest, *top;
    size_t span;
    ptrdiff_t stride;
} placed_rows;

static placed_rows place_rows(uint8_t *memory, size_t memory_size, size_t row_bytes, size_t count)
{
    size_t pitch = row_bytes + (chance_between(&seed, 0, 2) ? chance_between(&seed, 0, 67) : 0);
    size_t span = pitch * (count - 1) + row_bytes;
    CHECK(span + 64 <= memory_size);
    size_t offsets[] = {0, memory_size - span, memory_size - span, chance_between(&seed, 1, 63)};
    uint8_t *lowest = memory + offsets[chance_between(&seed, 0, 3)];
    bool bottom_up = chance_between(&seed, 0, 1);
    return (placed_rows){.lowest = lowest,
                         .top = bottom_up ? lowest + span - row_bytes : lowest,
                         .span = span,
                         .stride = bottom_up ? -(ptrdiff_t)pitch : (ptrdiff_t)pitch};
}

enum { NOISE, EXTREMES, PATCHES, CONTENT_COUNT };

/* Mostly ordinary light: among wholly random halves one in 32 is not finite, and the largest drowns the rest. */
static uint32_t random_half(int content)
{
    static const uint16_t odd_ones[] = {0x7c00, 0xfc00, 0x7e00, 0xfd01, 0x7bff, 0x8000, 0x0001, 0x03ff, 0xb400};
    if (chance_between(&seed, 0, content == PATCHES ? 15 : 400) == 0) {
        return odd_ones[chance_between(&seed, 0, sizeof odd_ones / sizeof *odd_ones - 1)];
    }
    return content == EXTREMES ? chance_between(&seed, 0, 1) * 0x3c00 : chance_between(&seed, 0x1000, 0x4c00);
}

static uint64_t random_pixel(const pixels_layout *layout, int content)
{
    uint64_t word = chance_next(&seed);
    for (size_t c = 0; c < 3; c++) {
        uint64_t most = (1u << layout->bits) - 1;
        uint64_t code = content == EXTREMES ? most * chance_between(&seed, 0, 1) : chance_next(&seed) & most;
        word &= ~(most << layout->shifts[c]);
        word |= (layout->bits == 16 ? random_half(content) : code) << layout->shifts[c];
    }
    return word;
}

/* Noise averages out to grey, so patches are there to take strong colours through the filter. */
static pixels_source random_source(sizes s, uint32_t format, uint32_t color_space)
{
    const pixels_layout *layout = pixels_layout_of(format);
    size_t row_bytes = (size_t)s.source_width * layout->bytes;
    placed_rows rows = place_rows(source_memory, SOURCE_BYTES, row_bytes, s.source_height);
    int content = (int)chance_between(&seed, 0, CONTENT_COUNT - 1);
    memset(rows.lowest, 0xff, rows.span);
    uint64_t pixel = 0;
    for (ptrdiff_t y = 0; y < (ptrdiff_t)s.source_height; y++) {
        uint8_t *row = rows.top + y * rows.stride;
        if (content == PATCHES && y % 7 != 0) {
            memcpy(row, row - rows.stride, row_bytes);
            continue;
        }
        for (size_t x = 0; x < s.source_width; x++) {
            if (content != PATCHES || x % 7 == 0) {
                pixel = random_pixel(layout, chance_between(&seed, 0, 3) ? content : EXTREMES);
            }
            memcpy(row + x * layout->bytes, &pixel, layout->bytes);
        }
    }
    return (pixels_source){rows.top, rows.stride, s.source_width, s.source_height, format, color_space};
}

/* Also wipes the rows, which must leave the whole span untouched. */
static void check_plane(placed_rows rows, const uint8_t *expected, uint32_t width, uint32_t height,
                        const char *what)
{
    for (ptrdiff_t y = 0; y < (ptrdiff_t)height; y++) {
        uint8_t *row = rows.top + y * rows.stride;
        for (uint32_t x = 0; x < width; x++, expected++) {
            CHECK_THAT(abs(row[x] - *expected) <= TOLERANCE, "%s: %d, not %d, at %u, %d of %u rows", what, row[x],
                       *expected, (unsigned)x, (int)y, (unsigned)height);
        }
        memset(row, UNTOUCHED, width);
    }
    for (size_t i = 0; i < rows.span; i++) {
        CHECK_THAT(rows.lowest[i] == UNTOUCHED, "%s: wrote between two rows", what);
    }
}

static void check_tables(sizes s, uint32_t format, uint32_t color_space)
{
    static uint8_t luma[PLANE_BYTES], chroma[PLANE_BYTES];
    pixels_source source = random_source(s, format, color_space);
    pixels_convert_reference(&source, (nv12_view){luma, chroma, s.width, s.width}, s.width, s.height);
    for (size_t i = 0; converters[i]; i++) {
        char what[128];
        text_format(what, sizeof what, "%s, format %u, colour space %u, %ux%u to %ux%u", names[i],
                    (unsigned)format, (unsigned)color_space, (unsigned)s.source_width, (unsigned)s.source_height,
                    (unsigned)s.width, (unsigned)s.height);
        placed_rows y = place_rows(luma_memory, PLANE_BYTES, s.width, s.height);
        placed_rows c = place_rows(chroma_memory, PLANE_BYTES, s.width, s.height / 2);
        pixels_convert(converters[i], &source, (nv12_view){y.top, c.top, y.stride, c.stride}, s.width, s.height);
        check_plane(y, luma, s.width, s.height, what);
        check_plane(c, chroma, s.width, s.height / 2, what);
    }
}

static void check_every_format(sizes s)
{
    for (uint32_t format = 0; format < PIXELS_FORMAT_COUNT; format++) {
        for (uint32_t space = CRASHCAM_COLOR_SPACE_SRGB; space <= CRASHCAM_COLOR_SPACE_PQ; space++) {
            check_tables(s, format, space);
        }
    }
}

static void exact_ratios_match_the_reference_at_every_width(void)
{
    for (uint32_t halves = 2; halves <= 6; halves++) {
        for (uint32_t width = 2; width <= 132; width += 2) {
            uint32_t height = 2 * chance_between(&seed, 1, 4);
            sizes s = {width * halves / 2, height * halves / 2, width, height};
            check_tables(s, CRASHCAM_FORMAT_BGRA8, CRASHCAM_COLOR_SPACE_SRGB);
            check_tables(s, CRASHCAM_FORMAT_RGBA8, CRASHCAM_COLOR_SPACE_SRGB);
        }
        check_every_format((sizes){150 * halves, 3 * halves, 300, 6});
    }
}

static void random_sizes_match_the_reference(void)
{
    for (int round = 0; round < 120; round++) {
        uint32_t width = 2 * chance_between(&seed, 1, 60);
        uint32_t height = 2 * chance_between(&seed, 1, 5);
        uint32_t most_ratio = round % 8 == 0 ? 18 : chance_between(&seed, 1, 5);
        check_every_format((sizes){chance_between(&seed, 2, width * most_ratio),
                                   chance_between(&seed, 2, height * most_ratio), width, height});
    }
}

static void the_largest_and_smallest_sizes_match_the_reference(void)
{
    static const sizes extremes[] = {
        {2, 2, 2, 2},      {2, 2, 4096, 2},   {3, 3, 2, 4096},  {32, 2, 4096, 2},    {33, 3, 32, 2},
        {16384, 2, 2, 2},  {16383, 2, 2, 2},  {2, 16383, 2, 2}, {16384, 2, 4096, 2}, {16383, 3, 4094, 2},
        {16383, 2, 34, 2}, {32, 4099, 32, 2}, {512, 32, 32, 2}, {511, 63, 32, 4},    {2, 16384, 2, 4096},
    };
    for (size_t i = 0; i < sizeof extremes / sizeof *extremes; i++) {
        check_every_format(extremes[i]);
    }
}

static void nothing_was_written_around_the_rows(void)
{
    for (size_t i = 0; i < PLANE_BYTES; i++) {
        CHECK(luma_memory[i] == UNTOUCHED && chroma_memory[i] == UNTOUCHED);
    }
}

/* Without this, a fault in detecting the CPU would pass for success, with the SIMD kernels never run. */
static void the_best_table_for_this_cpu_comes_first(void)
{
#if defined(__aarch64__) || defined(_M_ARM64)
    CHECK(strcmp(pixels_kernels_at(0)->name, "neon") == 0);
#elif defined(__x86_64__) && defined(__linux__)
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    CHECK(strcmp(pixels_kernels_at(0)->name, avx2 ? "avx2" : "portable") == 0);
#else
    CHECK(pixels_kernels_at(0));
#endif
}

int main(void)
{
    source_memory = fenced_memory(SOURCE_BYTES);
    luma_memory = fenced_memory(PLANE_BYTES);
    chroma_memory = fenced_memory(PLANE_BYTES);
    for (size_t i = 0; pixels_kernels_at(i); i++) {
        CHECK(i + 1 < MOST_TABLES);
        names[i] = pixels_kernels_at(i)->name;
        converters[i] = pixels_converter_create_with(largest, pixels_kernels_at(i));
        CHECK(converters[i]);
        printf("kernels: %s\n", names[i]);
    }
    RUN(the_best_table_for_this_cpu_comes_first);
    RUN(exact_ratios_match_the_reference_at_every_width);
    RUN(random_sizes_match_the_reference);
    RUN(the_largest_and_smallest_sizes_match_the_reference);
    RUN(nothing_was_written_around_the_rows);
    for (size_t i = 0; converters[i]; i++) {
        pixels_converter_destroy(converters[i]);
    }
    return 0;
}
