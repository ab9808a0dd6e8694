/* The variants of compute.glsl, and its dispatch. */
#include "capture/gl/compute.h"

#include "capture/compute.h"
#include "embedded/gl_compute_shader.h"

typedef enum variant { FILTER_SDR, FILTER_HDR, THIRDS_SDR, NEAREST, VARIANTS } variant;
_Static_assert(VARIANTS == GL_COMPUTE_VARIANTS, "a program for each");

static const char *const defines[VARIANTS] = {
    [FILTER_SDR] = "#define FILTERS true\n#define TONE_MAPS false\n",
    [FILTER_HDR] = "#define FILTERS true\n#define TONE_MAPS true\n",
    [THIRDS_SDR] = "#define FILTERS false\n#define TONE_MAPS false\n#define WHOLE_RATIO 3\n",
    [NEAREST] = "#define FILTERS false\n#define TONE_MAPS true\n"};

bool gl_compute_build(gl_compute *compute, const gl_api *gl, problem *why)
{
    for (variant v = 0; v < VARIANTS; v++) {
        if (!gl_program_build_compute(gl, &compute->programs[v], defines[v], gl_compute_shader, why)) {
            gl_compute_delete_objects(compute, gl);
            return false;
        }
    }
    compute->ready = true;
    return true;
}

void gl_compute_delete_objects(gl_compute *compute, const gl_api *gl)
{
    for (variant v = 0; v < VARIANTS; v++) {
        gl_program_delete(gl, &compute->programs[v]);
    }
}

static variant variant_for(const gl_source *source, gl_sampled picture, canvas_box box)
{
    /* A filter would blend light, and could spread a NaN to pixels that do not cover it. */
    if (picture.decodes_srgb || source->storage.floating) {
        return NEAREST;
    }
    if (source->color_space != CRASHCAM_COLOR_SPACE_SRGB) {
        return FILTER_HDR;
    }
    /* 4K on the default canvas. Four bilinear taps would read 16 texels for these 9, and need weights. */
    return picture.width == 3u * box.width && picture.height == 3u * box.height ? THIRDS_SDR : FILTER_SDR;
}

void gl_compute_convert(const gl_compute *compute, gl_input *input, gl_state *state, const gl_source *source,
                        canvas c, canvas_box box)
{
    const gl_api *gl = state->gl;
    gl_sampled picture = gl_input_bind(input, state, source, box);
    variant v = variant_for(source, picture, box);
    compute_plan plan =
        compute_plan_for(c, box, picture.width, picture.height, source->color_space, picture.decodes_srgb);
    union {
        struct {
            convert_constants constants;
            float rows[2];
        } parts;
        GLuint words[16];
    } given = {{plan.constants, {picture.rows[0], picture.rows[1]}}};
    _Static_assert(sizeof given.parts == sizeof given.words, "as convert.comp reads them");

    gl_input_set_filter(input, gl, v == FILTER_SDR || v == FILTER_HDR);
    gl_program_use(gl, &compute->programs[v]);
    gl->Uniform4uiv(compute->programs[v].given, COUNT_OF(given.words) / 4, given.words);
    gl->DispatchCompute(plan.groups_across, plan.groups_down, 1);
}
