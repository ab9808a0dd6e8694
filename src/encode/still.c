/* Notices that a picture has not changed, by comparing every byte with a copy of the one before. */
#include "encode/still.h"

#include <stdlib.h>
#include <string.h>

/* Most motion shows in a few rows, and then the others need be neither read nor copied. */
enum { ROWS_A_SAMPLE = 32 };

/* Brings every `step`th row of the copy up to date. Returns whether any differed. */
static bool copy_changed_rows(uint8_t *copy, const picture *now, size_t step)
{
    size_t width = (size_t)now->width;
    bool changed = false;
    for (size_t y = 0; y < (size_t)now->height * 3 / 2; y += step) {
        const uint8_t *row = now->nv12 + y * (size_t)now->stride;
        if (memcmp(copy + y * width, row, width) != 0) {
            memcpy(copy + y * width, row, width);
            changed = true;
        }
    }
    return changed;
}

int64_t stillness_look(stillness *s, const picture *now, int64_t time_ns)
{
    bool was_whole = s->is_whole;
    s->copy = s->copy ? s->copy : calloc((size_t)now->height * 3 / 2, (size_t)now->width);
    s->is_whole = s->copy && !copy_changed_rows(s->copy, now, ROWS_A_SAMPLE);
    if (!s->is_whole || copy_changed_rows(s->copy, now, 1) || !was_whole) {
        s->changed_ns = time_ns;
    }
    return time_ns - s->changed_ns;
}

void stillness_forget(stillness *s)
{
    free(s->copy);
    *s = (stillness){0};
}
