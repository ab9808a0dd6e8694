/* Marks for the pixels that a window has drawn. */
#include "outside/linux/drawn.h"

#include <stdlib.h>
#include <string.h>

bool drawn_reset(drawn_area *area, uint32_t width, uint32_t height)
{
    free(area->marks);
    *area = (drawn_area){(int32_t)width, (int32_t)height, calloc(height, width), (size_t)width * height};
    return area->marks != NULL;
}

void drawn_free(drawn_area *area)
{
    free(area->marks);
    area->marks = NULL;
}

void drawn_add(drawn_area *area, int32_t x, int32_t y, int32_t width, int32_t height)
{
    int32_t left = x > 0 ? x : 0;
    int32_t right = x + width < area->width ? x + width : area->width;
    int32_t bottom = y + height < area->height ? y + height : area->height;
    for (int32_t row = y > 0 ? y : 0; area->marks && left < right && row < bottom; row++) {
        uint8_t *marks = area->marks + (size_t)row * area->width;
        for (uint8_t *mark = memchr(marks + left, 0, (size_t)(right - left)); mark && mark < marks + right;
             mark++) {
            area->missing -= !*mark;
            *mark = 1;
        }
    }
    if (area->missing == 0) {
        drawn_free(area);
    }
}

bool drawn_is_empty(const drawn_area *area)
{
    return area->missing == (size_t)area->width * area->height;
}

void drawn_hide_the_rest(const drawn_area *area, uint32_t *pixels, int32_t top, int32_t bottom)
{
    size_t end = area->marks ? (size_t)bottom * area->width : 0;
    for (size_t i = (size_t)top * area->width; i < end; i++) {
        pixels[i] = area->marks[i] ? pixels[i] : 0;
    }
}
