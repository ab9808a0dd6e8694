/* The scene in memory, through crashcam_submit_pixels. It also feeds the checks of the encoders. */
#include "selftest/painter.h"

#include <stdlib.h>
#include <string.h>

static crashcam *recording;
static const uint8_t *first_frame;
static uint8_t *picture;

static bool open_nothing(painter_route route, painter_gpu *gpu, problem *why)
{
    (void)route;
    (void)gpu;
    (void)why;
    return true;
}

static bool prepare(crashcam *cam, painter_route route, const uint8_t *source, problem *why)
{
    (void)route;
    recording = cam;
    first_frame = source;
    picture = malloc(SCENE_BYTES);
    return picture || problem_set(why, "out of memory");
}

static bool present(painter_frame *frame, problem *why)
{
    const scene_stroke *stroke = &frame->stroke;
    for (uint32_t row = 0; row < stroke->from.height; row++) {
        memcpy(picture + (stroke->y + row) * SCENE_STRIDE + stroke->x * 4,
               first_frame + (stroke->from.y + row) * SCENE_STRIDE + stroke->from.x * 4, stroke->from.width * 4);
    }
    crashcam_pixels pixels = {.struct_size = sizeof pixels,
                              .data = picture,
                              .width = SCENE_WIDTH,
                              .height = SCENE_HEIGHT,
                              .format = CRASHCAM_FORMAT_RGBA8,
                              .masks = frame->masks,
                              .mask_count = frame->mask_count};
    crashcam_result result;
    PAINTER_TIMED(frame, result = crashcam_submit_pixels(recording, &pixels));
    return painter_accepts(result, "crashcam_submit_pixels", why);
}

static bool finish(problem *why)
{
    (void)why;
    return true;
}

const painter painter_pixels = {open_nothing, prepare, present, finish};
