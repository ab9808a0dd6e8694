/* The table of checks: each route of each graphics API of this system, then each encoder. */
#include "selftest/checks.h"

#include "encode/video.h"
#include "selftest/selftest.h"

#include <string.h>

static const check captures[] = {
    {.name = "pixels", .painter = &painter_pixels, .route = ROUTE_CPU},
#ifndef __APPLE__
    {.name = "opengl", .painter = &painter_gl, .route = ROUTE_SHADER},
    {.name = "opengl-copy", .painter = &painter_gl, .route = ROUTE_COPY},
    {.name = "opengl-draws", .painter = &painter_gl, .route = ROUTE_DRAWS},
    {.name = "opengl-cpu", .painter = &painter_gl, .route = ROUTE_CPU},
#ifndef _WIN32
    {.name = "opengles", .painter = &painter_gles, .route = ROUTE_SHADER},
#endif
    {.name = "vulkan", .painter = &painter_vulkan, .route = ROUTE_SHADER},
    {.name = "vulkan-copy", .painter = &painter_vulkan, .route = ROUTE_COPY},
    {.name = "vulkan-cpu", .painter = &painter_vulkan, .route = ROUTE_CPU},
#endif
#ifdef _WIN32
    {.name = "direct3d11", .painter = &painter_d3d11, .route = ROUTE_SHADER},
    {.name = "direct3d11-copy", .painter = &painter_d3d11, .route = ROUTE_COPY},
    {.name = "direct3d12", .painter = &painter_d3d12, .route = ROUTE_SHADER},
    {.name = "direct3d12-copy", .painter = &painter_d3d12, .route = ROUTE_COPY},
#endif
};

check check_at(size_t index)
{
    if (index < COUNT_OF(captures)) {
        return captures[index];
    }
    int row = (int)(index - COUNT_OF(captures));
    return (check){video_row_name(row), &painter_pixels, ROUTE_CPU, true, row};
}

const char *selftest_check_name(size_t index)
{
    return index < COUNT_OF(captures) + (size_t)video_row_count() ? check_at(index).name : NULL;
}

size_t selftest_find_check(const char *name)
{
    for (size_t index = 0; selftest_check_name(index); index++) {
        if (strcmp(name, selftest_check_name(index)) == 0) {
            return index;
        }
    }
    return SELFTEST_MOST_CHECKS;
}
