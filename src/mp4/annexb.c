/* Splits an access unit at its start codes, and writes each NAL unit behind its length. */
#include "mp4/annexb.h"
#include "mp4/boxes.h"
#include "mp4/nal.h"

#include <string.h>

enum { START_CODE_BYTES = 3 };

size_t annexb_past_start_code(const uint8_t *data, size_t size, size_t from)
{
    for (size_t at = from + 2; at < size; at++) {
        const uint8_t *one = memchr(data + at, 1, size - at);
        if (!one) {
            break;
        }
        at = (size_t)(one - data);
        if (data[at - 1] == 0 && data[at - 2] == 0) {
            return at + 1;
        }
    }
    return 0;
}

size_t annexb_avcc_bound(size_t size)
{
    /* A unit grows by one byte, and takes at least four. */
    return size + size / 4;
}

size_t annexb_to_avcc(const uint8_t *data, size_t size, uint8_t *out, annexb_facts *facts)
{
    box_writer w = {.data = out};
    uint32_t types = 0;
    for (size_t start = annexb_past_start_code(data, size, 0), next; start != 0; start = next) {
        next = annexb_past_start_code(data, size, start);
        size_t end = next ? next - START_CODE_BYTES : size;
        /* No unit ends in zero: those are padding, or the front of a four-byte start code. */
        while (end > start && data[end - 1] == 0) {
            end--;
        }
        int type = end > start ? NAL_TYPE(data[start]) : NAL_FILLER;
        if (type != NAL_DELIMITER && type != NAL_FILLER) {
            types |= UINT32_C(1) << type;
            put32(&w, (uint32_t)(end - start));
            put_bytes(&w, data + start, end - start);
        }
    }
    if (facts) {
        *facts = (annexb_facts){.has_picture = (types & (1u << NAL_SLICE | 1u << NAL_IDR)) != 0,
                                .is_idr = (types & 1u << NAL_IDR) != 0,
                                .has_parameter_sets = (types & 1u << NAL_SPS) && (types & 1u << NAL_PPS)};
    }
    return w.size;
}
