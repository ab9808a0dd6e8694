/* Walks length-prefixed NAL units, and gathers a keyframe's parameter sets (ISO/IEC 14496-15, 5.3.3). */
#include "mp4/avcc.h"
#include "mp4/boxes.h"
#include "mp4/nal.h"

enum { MOST_SPS = 31, MOST_PPS = 255, SHORTEST_SPS = 4 };

typedef struct unit_walk {
    const uint8_t *rest;
    size_t rest_size;
    const uint8_t *unit;
    size_t unit_size;
} unit_walk;

static bool next_unit(unit_walk *walk)
{
    if (walk->rest_size <= NAL_LENGTH_BYTES) {
        return false;
    }
    size_t size = 0;
    for (int i = 0; i < NAL_LENGTH_BYTES; i++) {
        size = size << 8 | walk->rest[i];
    }
    if (size == 0 || size > walk->rest_size - NAL_LENGTH_BYTES) {
        return false;
    }
    walk->unit = walk->rest + NAL_LENGTH_BYTES;
    walk->unit_size = size;
    walk->rest = walk->unit + size;
    walk->rest_size -= NAL_LENGTH_BYTES + size;
    return true;
}

bool avcc_is_whole(const uint8_t *data, size_t size)
{
    unit_walk walk = {.rest = data, .rest_size = size};
    while (next_unit(&walk)) {
    }
    return size > 0 && walk.rest_size == 0;
}

static bool next_of_type(unit_walk *walk, int type)
{
    while (next_unit(walk)) {
        if (NAL_TYPE(walk->unit[0]) == type) {
            return true;
        }
    }
    return false;
}

/* Their count, with `reserved_bits` above it, and then each set behind its length. */
static bool put_sets(box_writer *w, unit_walk walk, int type, uint32_t most, uint32_t reserved_bits)
{
    uint32_t count = 0;
    for (unit_walk counting = walk; next_of_type(&counting, type);) {
        count++;
    }
    put8(w, reserved_bits | count);
    while (next_of_type(&walk, type)) {
        put16(w, (uint32_t)walk.unit_size);
        put_bytes(w, walk.unit, walk.unit_size);
    }
    return count > 0 && count <= most;
}

static bool put_config(box_writer *w, unit_walk walk)
{
    unit_walk sps = walk;
    if (!next_of_type(&sps, NAL_SPS) || sps.unit_size < SHORTEST_SPS) {
        return false;
    }
    put8(w, 1);
    put_bytes(w, sps.unit + 1, 3); /* profile, constraints, level */
    put8(w, 0xfc | (NAL_LENGTH_BYTES - 1));
    if (!put_sets(w, walk, NAL_SPS, MOST_SPS, 0xe0) || !put_sets(w, walk, NAL_PPS, MOST_PPS, 0)) {
        return false;
    }
    enum { BASELINE = 66, MAIN = 77, EXTENDED = 88 };
    if (sps.unit[1] != BASELINE && sps.unit[1] != MAIN && sps.unit[1] != EXTENDED) {
        put32(w, 0xfdf8f800); /* 4:2:0, 8 bits of luma and of chroma, no SPS extension */
    }
    return true;
}

bool avcc_make_config(const uint8_t *keyframe, size_t size, avcc_config *config)
{
    unit_walk walk = {.rest = keyframe, .rest_size = size};
    box_writer measure = {0};
    if (!avcc_is_whole(keyframe, size) || !put_config(&measure, walk) || measure.size > sizeof config->bytes) {
        return false;
    }
    config->size = measure.size;
    return put_config(&(box_writer){.data = config->bytes}, walk);
}
