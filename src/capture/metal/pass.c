/* Builds the compute pipeline, and feeds it. */
#include "capture/metal/pass.h"

#include "capture/compute.h"
#include "embedded/metal_shader.h"

/* These mirror the kernel's parameters in convert.metal. */
#define KERNEL_NAME "crashcam_convert"
enum { CONSTANTS_BUFFER = 0, CANVAS_BUFFER = 1, PICTURE_TEXTURE = 0 };

static metal_id string_of(const char *text)
{
    return METAL_SEND(metal_id, (const char *), metal_class("NSString"), METAL_STRING_WITH_UTF8, text);
}

static metal_id compile_kernel(metal_id device, metal_id *error)
{
    metal_id library = METAL_SEND(metal_id, (metal_id, metal_id, metal_id *), device, METAL_NEW_LIBRARY,
                                  string_of((const char *)metal_shader), NULL, error);
    metal_id kernel = METAL_SEND(metal_id, (metal_id), library, METAL_NEW_FUNCTION, string_of(KERNEL_NAME));
    METAL_GET(void, library, METAL_RELEASE);
    return kernel;
}

metal_id metal_pass_create(metal_id device, problem *why)
{
    metal_id error = NULL;
    metal_id kernel = compile_kernel(device, &error);
    metal_id pipeline =
        kernel ? METAL_SEND(metal_id, (metal_id, metal_id *), device, METAL_NEW_PIPELINE, kernel, &error) : NULL;
    METAL_GET(void, kernel, METAL_RELEASE);
    if (!pipeline) {
        problem_set(why, "the shader cannot be built: %s", metal_error_text(error));
        return NULL;
    }
    metal_uint threads = METAL_GET(metal_uint, pipeline, METAL_MOST_THREADS);
    if (threads < (metal_uint)COMPUTE_GROUP_WIDTH * COMPUTE_GROUP_HEIGHT) {
        problem_set(why, "the device runs only %lu threads of the shader in a group", threads);
        METAL_GET(void, pipeline, METAL_RELEASE);
        return NULL;
    }
    return pipeline;
}

bool metal_pass_encode(metal_id pipeline, metal_id commands, const metal_source *source, metal_target target)
{
    metal_id encoder = METAL_GET(metal_id, commands, METAL_COMPUTE_ENCODER);
    if (!encoder) {
        return false;
    }
    compute_plan plan = compute_plan_for(target.canvas, target.box, source->width, source->height,
                                         source->color_space, source->decodes_srgb);
    metal_size groups = {plan.groups_across, plan.groups_down, 1};
    metal_size threads = {COMPUTE_GROUP_WIDTH, COMPUTE_GROUP_HEIGHT, 1};
    METAL_SEND(void, (metal_id), encoder, METAL_SET_PIPELINE, pipeline);
    METAL_SEND(void, (metal_id, metal_uint), encoder, METAL_SET_TEXTURE, source->texture, PICTURE_TEXTURE);
    METAL_SEND(void, (metal_id, metal_uint, metal_uint), encoder, METAL_SET_BUFFER, target.buffer, 0,
               CANVAS_BUFFER);
    METAL_SEND(void, (const void *, metal_uint, metal_uint), encoder, METAL_SET_BYTES, &plan.constants,
               sizeof plan.constants, CONSTANTS_BUFFER);
    METAL_SEND(void, (metal_size, metal_size), encoder, METAL_DISPATCH, groups, threads);
    METAL_GET(void, encoder, METAL_END_ENCODING);
    return true;
}
