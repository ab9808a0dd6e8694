/* Reads a picture in AVCC form. Any input is safe. */
#ifndef CRASHCAM_MP4_AVCC_H
#define CRASHCAM_MP4_AVCC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a decoder is given before the first frame: the body of an avcC box. */
typedef struct avcc_config {
    size_t size;
    uint8_t bytes[4096];
} avcc_config;

/* Whether the lengths of its units add up to its size. */
bool avcc_is_whole(const uint8_t *data, size_t size);
/* False unless the keyframe is whole and has an SPS and a PPS, and all its sets fit. */
bool avcc_make_config(const uint8_t *keyframe, size_t size, avcc_config *config);

#endif
