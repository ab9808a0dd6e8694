/* H.264 from the start codes that encoders write (Annex B) to the length prefixes that MP4 holds (AVCC). */
#ifndef CRASHCAM_MP4_ANNEXB_H
#define CRASHCAM_MP4_ANNEXB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct annexb_facts {
    bool has_picture;
    bool is_idr;
    bool has_parameter_sets; /* both an SPS and a PPS */
} annexb_facts;

/* The offset just past the next 00 00 01 that starts at or after `from`; 0 if there is none. */
size_t annexb_past_start_code(const uint8_t *data, size_t size, size_t from);

/* The most bytes that annexb_to_avcc writes for `size` bytes of input. */
size_t annexb_avcc_bound(size_t size);

/* Converts one access unit, leaving out delimiters and filler. Any input is safe. Returns the bytes written.
 * With a null `out` it only measures. */
size_t annexb_to_avcc(const uint8_t *data, size_t size, uint8_t *out, annexb_facts *facts);

#endif
