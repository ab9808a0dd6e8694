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

bool ring_lay_out(ring_shape *shape)
{
    memset(shape->lane_bytes, 0, sizeof shape->lane_bytes);
    shape->end_offset = RING_FIRST_LANE;
    for (uint32_t i = 0; i < shape->row_count; i++) {
        const ring_table_row *row = &shape->rows[i];
        bool known = row->kind < RING_LANES;
        if (row->bytes == 0 || row->bytes > RING_MAX_LANE || row->bytes % RING_PAGE != 0 ||
            (known && shape->lane_bytes[row->kind] > 0)) {
            return false;
        }
        if (known) {
            shape->lane_offsets[row->kind] = shape->end_offset;
            shape->lane_bytes[row->kind] = row->bytes;
        }
        shape->end_offset += row->bytes;
    }
    return true;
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

/* A slot's head is a start, a table, and an end. In version 1 the table has no count and no kinds. */
enum { SLOT_START = 16, SLOT_END = 20, ROW_BYTES = 12, VERSION_1_LANES = 5 };

size_t ring_slot_head_bytes(const ring_shape *shape)
{
    return SLOT_START + (shape->version == 1 ? 8 * VERSION_1_LANES : 4 + ROW_BYTES * shape->row_count) + SLOT_END;
}

static void encode_table(const ring_shape *shape, uint8_t *out)
{
    if (shape->version == 1) {
        for (size_t i = 0; i < VERSION_1_LANES; i++) {
            put64(out + 8 * i, shape->rows[i].bytes);
        }
        return;
    }
    put32(out, shape->row_count);
    for (size_t i = 0; i < shape->row_count; i++) {
        put32(out + 4 + ROW_BYTES * i, shape->rows[i].kind);
        put64(out + 8 + ROW_BYTES * i, shape->rows[i].bytes);
    }
}

static bool decode_table(const uint8_t *in, ring_shape *shape)
{
    shape->row_count = shape->version == 1 ? VERSION_1_LANES : ring_get32(in);
    if (shape->row_count > RING_MOST_LANES) {
        return false;
    }
    for (size_t i = 0; i < shape->row_count; i++) {
        shape->rows[i] = shape->version == 1
                             ? (ring_table_row){(uint32_t)i, get64(in + 8 * i)}
                             : (ring_table_row){ring_get32(in + 4 + ROW_BYTES * i), get64(in + 8 + ROW_BYTES * i)};
    }
    return ring_lay_out(shape);
}

void ring_encode_slot(const ring_slot *slot, uint8_t out[RING_LARGEST_SLOT_HEAD])
{
    size_t size = ring_slot_head_bytes(&slot->shape);
    uint8_t *end = out + size - SLOT_END;
    memcpy(out, magic, sizeof magic);
    put32(out + 8, slot->shape.version);
    put32(out + 12, slot->shape.salt);
    encode_table(&slot->shape, out + SLOT_START);
    put64(end, slot->generation);
    put32(end + 8, slot->header_size);
    put32(end + 12, slot->header_checksum);
    put32(end + 16, ring_checksum(0, out, size - 4));
}

ring_open_result ring_decode_slot(const uint8_t in[RING_LARGEST_SLOT_HEAD], ring_slot *slot)
{
    *slot = (ring_slot){.shape = {.version = ring_get32(in + 8), .salt = ring_get32(in + 12)}};
    if (memcmp(in, magic, sizeof magic) != 0 || slot->shape.version == 0) {
        return RING_DAMAGED;
    }
    if (slot->shape.version > RING_VERSION) {
        return RING_NEWER;
    }
    if (!decode_table(in + SLOT_START, &slot->shape)) {
        return RING_DAMAGED;
    }
    size_t size = ring_slot_head_bytes(&slot->shape);
    const uint8_t *end = in + size - SLOT_END;
    slot->generation = get64(end);
    slot->header_size = ring_get32(end + 8);
    slot->header_checksum = ring_get32(end + 12);
    bool whole = ring_get32(end + 16) == ring_checksum(0, in, size - 4) && slot->header_size <= RING_MAX_HEADER &&
                 slot->generation < INT64_MAX;
    return whole ? RING_OPENED : RING_DAMAGED;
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
