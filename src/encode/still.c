/* Notices that a picture has not changed, by comparing every byte with a copy of the one before. */
#include "encode/still.h"

#include <stdlib.h>
#include <string.h>

int64_t stillness_look(stillness *s, const picture *now, int64_t time_ns)
{
    size_t width = (size_t)now->width;
    size_t rows = (size_t)now->height * 3 / 2;
    if (!s->copy) {
        s->copy = calloc(rows, width);
        s->changed_ns = time_ns;
    }
    for (size_t y = 0; s->copy && y < rows; y++) {
        const uint8_t *row = now->nv12 + y * (size_t)now->stride;
        if (memcmp(s->copy + y * width, row, width) != 0) {
            memcpy(s->copy + y * width, row, width);
            s->changed_ns = time_ns;
        }
    }
    return time_ns - s->changed_ns;
}

void stillness_forget(stillness *s)
{
    free(s->copy);
    s->copy = NULL;
}
