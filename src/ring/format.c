/* Encodes and checks the heads of slots and records. */
#include "ring/format.h"

#include <string.h>

static const uint8_t magic[8] = {'C', 'C', 'A', 'M', 'R', 'I', 'N', 'G'};

/* Keeps every position far from overflow. The smallest lane gets there after a terabyte. */
#define MOST_LAPS (UINT32_C(1) << 28)

static void put32(uint8_t *out, uint32_t value)
{
    for (int i = 0; i < 4; i++) {
        out[i] = (uint8_t)(value >> 8 * i);
    }
}

static void put64(uint8_t *out, uint64_t value)
{
    put32(out, (uint32_t)value);
    put32(out + 4, (uint32_t)(value >> 32));
}

static uint64_t get64(const uint8_t *in)
{
    return ring_get32(in) | (uint64_t)ring_get32(in + 4) << 32;
}

uint64_t ring_lane_offset(const ring_shape *shape, int lane)
{
    uint64_t offset = RING_FIRST_LANE;
    for (int i = 0; i < lane; i++) {
        offset += shape->lane_bytes[i];
    }
    return offset;
}

uint64_t ring_record_bytes(uint32_t size)
{
    return RING_RECORD_HEAD + ((uint64_t)size + RING_CELL - 1) / RING_CELL * RING_CELL;
}

int64_t ring_bound_ns(int64_t time_ns)
{
    return time_ns > RING_FURTHEST_NS    ? RING_FURTHEST_NS
           : time_ns < -RING_FURTHEST_NS ? -RING_FURTHEST_NS
                                         : time_ns;
}

void ring_encode_slot(const ring_slot *slot, uint8_t out[RING_SLOT_HEAD])
{
    memcpy(out, magic, sizeof magic);
    put32(out + 8, RING_VERSION);
    put32(out + 12, slot->shape.salt);
    for (int lane = 0; lane < RING_LANES; lane++) {
        put64(out + 16 + 8 * lane, slot->shape.lane_bytes[lane]);
    }
    put64(out + 56, slot->generation);
    put32(out + 64, slot->header_size);
    put32(out + 68, slot->header_checksum);
    put32(out + 72, ring_checksum(0, out, 72));
}

ring_open_result ring_decode_slot(const uint8_t in[RING_SLOT_HEAD], ring_slot *slot)
{
    if (memcmp(in, magic, sizeof magic) != 0) {
        return RING_DAMAGED;
    }
    if (ring_get32(in + 8) > RING_VERSION) {
        return RING_NEWER;
    }
    *slot = (ring_slot){.shape.salt = ring_get32(in + 12),
                        .generation = get64(in + 56),
                        .header_size = ring_get32(in + 64),
                        .header_checksum = ring_get32(in + 68)};
    bool sound = ring_get32(in + 8) == RING_VERSION && ring_get32(in + 72) == ring_checksum(0, in, 72) &&
                 slot->header_size <= RING_MAX_HEADER && slot->generation < INT64_MAX;
    for (int lane = 0; lane < RING_LANES; lane++) {
        uint64_t bytes = slot->shape.lane_bytes[lane] = get64(in + 16 + 8 * lane);
        sound = sound && bytes > 0 && bytes <= RING_MAX_LANE && bytes % RING_PAGE == 0;
    }
    return sound ? RING_OPENED : RING_DAMAGED;
}

static uint32_t head_checksum(const ring_shape *shape, ring_lane lane, const uint8_t *head)
{
    return ring_checksum(shape->salt + (uint32_t)lane, head, 28);
}

void ring_encode_place(const ring_shape *shape, ring_lane lane, const ring_place *place,
                       uint8_t out[RING_RECORD_HEAD])
{
    put32(out, (uint32_t)(place->position % shape->lane_bytes[lane] / RING_CELL));
    put32(out + 4, (uint32_t)(place->position / shape->lane_bytes[lane]));
    put64(out + 8, (uint64_t)place->time_ns);
    put32(out + 16, place->flags);
    put32(out + 20, place->size);
    put32(out + 24, place->checksum);
    put32(out + 28, head_checksum(shape, lane, out));
}

bool ring_decode_place(const ring_shape *shape, ring_lane lane, const uint8_t in[RING_RECORD_HEAD],
                       ring_place *place)
{
    uint32_t lap = ring_get32(in + 4);
    *place = (ring_place){.position = lap * shape->lane_bytes[lane] + (uint64_t)ring_get32(in) * RING_CELL,
                          .time_ns = ring_bound_ns((int64_t)get64(in + 8)),
                          .flags = ring_get32(in + 16),
                          .size = ring_get32(in + 20),
                          .checksum = ring_get32(in + 24)};
    return ring_get32(in + 28) == head_checksum(shape, lane, in) && lap < MOST_LAPS &&
           place->size <= RING_MAX_RECORD && ring_record_bytes(place->size) <= shape->lane_bytes[lane];
}
