/* Writes big-endian numbers and nested boxes. The same code first measures, then fills a buffer of that size. */
#ifndef CRASHCAM_MP4_BOXES_H
#define CRASHCAM_MP4_BOXES_H

#include <stddef.h>
#include <stdint.h>

typedef struct box_writer {
    uint8_t *data; /* null: only measure */
    size_t size;
} box_writer;

void put_bytes(box_writer *w, const void *data, size_t size);
void put_zeros(box_writer *w, size_t size);
void put8(box_writer *w, uint32_t value);
void put16(box_writer *w, uint32_t value);
void put32(box_writer *w, uint32_t value);
void put64(box_writer *w, uint64_t value);

/* Leaves room for a number that is known only later, and returns its place for patch32. */
size_t put32_later(box_writer *w);
void patch32(box_writer *w, size_t place, uint32_t value);

/* These return the place to give to box_end. A full box has a version, always 0 here, and flags. */
size_t box_begin(box_writer *w, const char *type);
size_t full_box_begin(box_writer *w, const char *type, uint32_t flags);
void box_end(box_writer *w, size_t place);
/* A full box that holds only 32-bit numbers. */
void put_number_box(box_writer *w, const char *type, uint32_t flags, const uint32_t *numbers, size_t count);

#endif
