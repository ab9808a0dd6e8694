/* The least that any filter must do: load every byte of the frame once. */
#ifndef CRASHCAM_BENCH_PIXELS_PLAIN_READ_H
#define CRASHCAM_BENCH_PIXELS_PLAIN_READ_H

#include <stddef.h>
#include <stdint.h>

typedef struct plain_read {
    const uint8_t *data; /* aligned to 64 */
    size_t size;
    size_t streams;        /* parts that are read side by side, which keeps more loads in flight */
    size_t prefetch_bytes; /* how far ahead; 0 for none */
} plain_read;

/* Tries many ways to read this memory, and returns the fastest on this machine. */
plain_read plain_read_fastest(const uint8_t *data, size_t size);

/* For a measure_work, with a plain_read as its context. */
double plain_read_ms(void *context);

#endif
