/* Filtered floats to 8-bit signal. Table look-ups dominate, and gathering is no faster than plain loads on most
 * CPUs, so all instruction sets share this code. Its loops are split so that the arithmetic is vectorised. */
#include "capture/pixels/tone.h"

#include "capture/colour_maths.h"

#include <string.h>

enum {
    CHUNK = 256,
    LIGHT_SHIFT = 23 - TONE_STEP_BITS,
    LOWEST_LIGHT_BITS = (127 + TONE_LOWEST_OCTAVE) << 23,
};

static void fill_tables(tone_tables *tables)
{
    for (uint32_t step = 0; step < TONE_LIGHT_STEPS; step++) {
        uint32_t middle_bits = LOWEST_LIGHT_BITS + (step << LIGHT_SHIFT) + (1u << (LIGHT_SHIFT - 1));
        float middle;
        memcpy(&middle, &middle_bits, sizeof middle);
        double light = COLOUR_LIGHT(middle);
        double mapped = COLOUR_TONE_MAP(light);
        tables->signal_of_light[step] = (uint8_t)lround(255 * COLOUR_SRGB_ENCODE(mapped));
    }
    for (uint32_t step = 0; step < TONE_PQ_STEPS + 2; step++) {
        double root = COLOUR_PQ_ROOT((double)step / TONE_PQ_STEPS);
        tables->light_of_pq[step] = (float)COLOUR_PQ_LIGHT(root);
    }
    tables->filled = true;
}

/* Clamps a finite float by its bits, whose order as integers is that of the floats from zero up. Unlike a
 * comparison of floats, this vectorises under every compiler's default rules. */
static int32_t clamped_bits(const float *value, int32_t least, int32_t most)
{
    int32_t bits;
    memcpy(&bits, value, sizeof bits);
    bits = bits > least ? bits : least;
    return bits < most ? bits : most;
}

static float unit(const float *value)
{
    int32_t bits = clamped_bits(value, 0, 127 << 23);
    float clamped;
    memcpy(&clamped, &bits, sizeof clamped);
    return clamped;
}

/* Interpolated, because the matrix that follows subtracts large amounts of light from each other. */
static void decode_pq(const float *restrict table, float *restrict values, size_t count)
{
    int32_t steps[CHUNK];
    float ends[CHUNK][2];
    for (size_t i = 0; i < count; i++) {
        float position = unit(&values[i]) * TONE_PQ_STEPS;
        steps[i] = (int32_t)position;
        values[i] = position - (float)steps[i];
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(ends[i], &table[steps[i]], sizeof ends[i]);
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = ends[i][0] + values[i] * (ends[i][1] - ends[i][0]);
    }
}

#define IN_FLOATS(formula, r, g, b) \
    ((float)formula(1, 0, 0) * (r) + (float)formula(0, 1, 0) * (g) + (float)formula(0, 0, 1) * (b))

static void narrow_gamut(float *restrict red, float *restrict green, float *restrict blue, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float r = red[i];
        float g = green[i];
        float b = blue[i];
        red[i] = IN_FLOATS(COLOUR_BT709_R, r, g, b);
        green[i] = IN_FLOATS(COLOUR_BT709_G, r, g, b);
        blue[i] = IN_FLOATS(COLOUR_BT709_B, r, g, b);
    }
}

static void map_light(const uint8_t *restrict table, float *const light[3], size_t count, uint8_t *restrict out)
{
    const int32_t highest_bits = LOWEST_LIGHT_BITS + (TONE_LIGHT_STEPS << LIGHT_SHIFT) - 1;
    uint32_t steps[3][CHUNK];
    for (size_t c = 0; c < 3; c++) {
        for (size_t i = 0; i < count; i++) {
            int32_t bits = clamped_bits(&light[c][i], LOWEST_LIGHT_BITS, highest_bits);
            steps[c][i] = (uint32_t)(bits - LOWEST_LIGHT_BITS) >> LIGHT_SHIFT;
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t word = table[steps[0][i]] | table[steps[1][i]] << 8 | table[steps[2][i]] << 16;
        memcpy(out + 4 * i, &word, sizeof word);
    }
}

static void quantise(float *const planes[3], size_t width, uint8_t *restrict out)
{
    for (size_t x = 0; x < width; x++) {
        uint32_t word = 0;
        for (size_t c = 0; c < 3; c++) {
            int32_t halves = (int32_t)(unit(&planes[c][x]) * 510);
            word |= (uint32_t)(halves + 1) / 2 << 8 * c;
        }
        memcpy(out + 4 * x, &word, sizeof word);
    }
}

void tone_row(tone_tables *tables, uint32_t color_space, float *const planes[3], size_t width, uint8_t *out)
{
    if (color_space == CRASHCAM_COLOR_SPACE_SRGB) {
        quantise(planes, width, out);
        return;
    }
    if (!tables->filled) {
        fill_tables(tables);
    }
    for (size_t x = 0; x < width; x += CHUNK) {
        size_t count = width - x < CHUNK ? width - x : CHUNK;
        float *const chunk[3] = {planes[0] + x, planes[1] + x, planes[2] + x};
        if (color_space == CRASHCAM_COLOR_SPACE_PQ) {
            for (size_t c = 0; c < 3; c++) {
                decode_pq(tables->light_of_pq, chunk[c], count);
            }
            narrow_gamut(chunk[0], chunk[1], chunk[2], count);
        }
        map_light(tables->signal_of_light, chunk, count, out + 4 * x);
    }
}
