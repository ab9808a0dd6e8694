/* The box writer. */
#include "mp4/boxes.h"

#include <string.h>

void put_bytes(box_writer *w, const void *data, size_t size)
{
    if (w->data) {
        memcpy(w->data + w->size, data, size);
    }
    w->size += size;
}

void put_zeros(box_writer *w, size_t size)
{
    if (w->data) {
        memset(w->data + w->size, 0, size);
    }
    w->size += size;
}

static void put_number(box_writer *w, uint64_t value, size_t size)
{
    for (size_t i = 0; w->data && i < size; i++) {
        w->data[w->size + i] = (uint8_t)(value >> 8 * (size - 1 - i));
    }
    w->size += size;
}

void put8(box_writer *w, uint32_t value)
{
    put_number(w, value, 1);
}

void put16(box_writer *w, uint32_t value)
{
    put_number(w, value, 2);
}

void put32(box_writer *w, uint32_t value)
{
    put_number(w, value, 4);
}

void put64(box_writer *w, uint64_t value)
{
    put_number(w, value, 8);
}

size_t put32_later(box_writer *w)
{
    put32(w, 0);
    return w->size - 4;
}

void patch32(box_writer *w, size_t place, uint32_t value)
{
    put32(&(box_writer){w->data, place}, value);
}

size_t box_begin(box_writer *w, const char *type)
{
    size_t place = put32_later(w);
    put_bytes(w, type, 4);
    return place;
}

size_t full_box_begin(box_writer *w, const char *type, uint32_t flags)
{
    size_t place = box_begin(w, type);
    put32(w, flags);
    return place;
}

void box_end(box_writer *w, size_t place)
{
    patch32(w, place, (uint32_t)(w->size - place));
}

void put_number_box(box_writer *w, const char *type, uint32_t flags, const uint32_t *numbers, size_t count)
{
    size_t box = full_box_begin(w, type, flags);
    for (size_t i = 0; i < count; i++) {
        put32(w, numbers[i]);
    }
    box_end(w, box);
}
