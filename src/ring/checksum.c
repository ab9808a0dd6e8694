/* CRC-32, sixteen bytes at a step. Every byte of a clip goes through it, and av_crc would be half of a cut. */
#include "ring/format.h"

enum { STEP = 16 };

/* tables[n][byte] is what `byte` adds to the checksum when n more bytes follow it. */
static uint32_t tables[STEP][256];

static void fill_tables(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t sum = byte;
        for (int following = 0; following < STEP; following++) {
            for (int bit = 0; bit < 8; bit++) {
                sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
            }
            tables[following][byte] = sum;
        }
    }
}

static void need_tables(void)
{
    static atomic_bool claimed, filled;
    while (!filled) {
        if (atomic_exchange(&claimed, true)) {
            os_thread_yield();
        } else {
            fill_tables();
            filled = true;
        }
    }
}

static inline uint32_t share_of(uint32_t word, int following)
{
    return tables[following + 3][word & 0xff] ^ tables[following + 2][word >> 8 & 0xff] ^
           tables[following + 1][word >> 16 & 0xff] ^ tables[following][word >> 24];
}

uint32_t ring_checksum(uint32_t before, const void *data, size_t size)
{
    need_tables();
    const uint8_t *bytes = data;
    uint32_t sum = ~before;
    for (; size >= STEP; size -= STEP, bytes += STEP) {
        sum = share_of(ring_get32(bytes + 12), 0) ^ share_of(ring_get32(bytes + 8), 4) ^
              share_of(ring_get32(bytes + 4), 8) ^ share_of(ring_get32(bytes) ^ sum, 12);
    }
    for (; size > 0; size--, bytes++) {
        sum = sum >> 8 ^ tables[0][(sum ^ *bytes) & 0xff];
    }
    return ~sum;
}
