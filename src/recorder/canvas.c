/* A copy of the newest frame, under a lock. */
#include "recorder/canvas.h"

#include "os/os.h"

#include <stdlib.h>
#include <string.h>

struct kept_canvas {
    os_monitor *monitor;
    size_t width, rows;
    int64_t time_ns; /* 0: no frame yet */
    uint8_t nv12[];
};

kept_canvas *canvas_create(uint32_t width, uint32_t height)
{
    size_t rows = (size_t)height * 3 / 2;
    kept_canvas *k = calloc(1, sizeof *k + rows * width);
    if (!k || !(k->monitor = os_monitor_create())) {
        free(k);
        return NULL;
    }
    k->width = width;
    k->rows = rows;
    return k;
}

void canvas_destroy(kept_canvas *k)
{
    if (k) {
        os_monitor_destroy(k->monitor);
        free(k);
    }
}

void canvas_keep(kept_canvas *k, const uint8_t *nv12, uint32_t stride, int64_t time_ns)
{
    os_monitor_enter(k->monitor);
    for (size_t y = 0; y < k->rows; y++) {
        memcpy(k->nv12 + y * k->width, nv12 + y * stride, k->width);
    }
    k->time_ns = time_ns;
    os_monitor_leave(k->monitor);
}

uint8_t *canvas_copy(kept_canvas *k, int64_t *time_ns)
{
    os_monitor_enter(k->monitor);
    uint8_t *copy = k->time_ns ? malloc(k->rows * k->width) : NULL;
    if (copy) {
        memcpy(copy, k->nv12, k->rows * k->width);
    }
    *time_ns = k->time_ns;
    os_monitor_leave(k->monitor);
    return copy;
}
