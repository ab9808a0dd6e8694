/* What a check's game needs of a graphics API. A process has one painter and ends in a crash, so a painter keeps
 * its state in statics and frees nothing. Its libraries are opened at run time. */
#ifndef CRASHCAM_SELFTEST_PAINTER_H
#define CRASHCAM_SELFTEST_PAINTER_H

#include "os/os.h"
#include "os/text.h"
#include "selftest/scene.h"

/* The runner ends a game that waits for too long, so a painter need not. */
#define PAINTER_ENDLESS_MS 3600000

/* The ways in which a backend can take a picture. */
typedef enum painter_route {
    ROUTE_SHADER, /* its shader reads the game's texture */
    ROUTE_COPY,   /* it must first copy a picture that no shader can read, such as a back buffer */
    ROUTE_DRAWS,  /* OpenGL only: it has no compute shader */
    ROUTE_CPU     /* it reads the whole picture back */
} painter_route;

typedef struct painter_gpu {
    char name[128], driver[128];
} painter_gpu;

typedef struct painter_frame {
    scene_stroke stroke;
    const crashcam_rect *masks;
    uint32_t mask_count;
    int64_t capture_ns; /* the painter adds the time of crashcam's calls, with PAINTER_TIMED */
} painter_frame;

#define PAINTER_TIMED(frame, statement)                \
    do {                                               \
        int64_t began_ns = os_now_ns();                \
        statement;                                     \
        (frame)->capture_ns += os_now_ns() - began_ns; \
    } while (0)

typedef struct painter {
    /* False if the machine lacks the API. */
    bool (*open)(painter_route route, painter_gpu *gpu, problem *why);
    /* Makes the texture and the capture. `source` is frame 0, and stays. */
    bool (*prepare)(crashcam *cam, painter_route route, const uint8_t *source, problem *why);
    /* Draws and captures, and does not wait for the GPU. */
    bool (*present)(painter_frame *frame, problem *why);
    /* Waits for the GPU, and has the capture hand over what it holds. */
    bool (*finish)(problem *why);
} painter;

extern const painter painter_pixels, painter_gl, painter_gles, painter_vulkan, painter_d3d11, painter_d3d12;

/* Whether one of crashcam's calls has succeeded. */
static inline bool painter_accepts(crashcam_result result, const char *call, problem *why)
{
    return result == CRASHCAM_OK || problem_set(why, "%s: %s", call, crashcam_result_string(result));
}

#endif
