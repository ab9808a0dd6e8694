/* The bytes of a ring file, as docs/ring-format.md gives them. Nothing here touches a file. */
#ifndef CRASHCAM_RING_FORMAT_H
#define CRASHCAM_RING_FORMAT_H

#include "ring/ring.h"

enum {
    RING_VERSION = 2,
    RING_PAGE = 4096,
    RING_SLOTS = 3,
    RING_MOST_LANES = 32,
    RING_LARGEST_SLOT_HEAD = 40 + 12 * RING_MOST_LANES,
    RING_CELL = 8, /* records start on multiples of this */
    RING_RECORD_HEAD = 32
};

#define RING_SLOT_BYTES ((uint64_t)RING_MAX_HEADER + RING_PAGE)
#define RING_FIRST_LANE (RING_SLOTS * RING_SLOT_BYTES)
#define RING_MAX_LANE (UINT64_C(16) << 30)

typedef struct ring_table_row {
    uint32_t kind; /* a ring_lane, or one of a later version */
    uint64_t bytes;
} ring_table_row;

/* What never changes in a ring. Every slot repeats it. */
typedef struct ring_shape {
    uint32_t version;
    uint32_t salt; /* in each record head's checksum, so that data which looks like a record is not one */
    uint32_t row_count;
    ring_table_row rows[RING_MOST_LANES]; /* in the file's order */
    /* What ring_lay_out makes of the rows. A lane that the table lacks has 0 bytes. */
    uint64_t lane_offsets[RING_LANES], lane_bytes[RING_LANES];
    uint64_t end_offset; /* of the last lane */
} ring_shape;

typedef struct ring_slot {
    ring_shape shape;
    uint64_t generation;
    uint32_t header_size, header_checksum;
} ring_slot;

static inline uint32_t ring_get32(const uint8_t *in)
{
    return (uint32_t)in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

/* CRC-32 as in zlib, going on from `before`. */
uint32_t ring_checksum(uint32_t before, const void *data, size_t size);

/* False if a row's size is not allowed, or a kind comes twice. */
bool ring_lay_out(ring_shape *shape);
/* The room that a record takes: head, data and padding. */
uint64_t ring_record_bytes(uint32_t size);

/* The header follows the head. */
size_t ring_slot_head_bytes(const ring_shape *shape);
/* In the shape's version, so that a resumed ring stays readable by the recorder that made it. */
void ring_encode_slot(const ring_slot *slot, uint8_t out[RING_LARGEST_SLOT_HEAD]);
/* RING_OPENED, RING_NEWER or RING_DAMAGED. */
ring_open_result ring_decode_slot(const uint8_t in[RING_LARGEST_SLOT_HEAD], ring_slot *slot);

void ring_encode_place(const ring_shape *shape, ring_lane lane, const ring_place *place,
                       uint8_t out[RING_RECORD_HEAD]);
bool ring_decode_place(const ring_shape *shape, ring_lane lane, const uint8_t in[RING_RECORD_HEAD],
                       ring_place *place);

#endif
