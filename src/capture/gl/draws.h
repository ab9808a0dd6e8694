/* Fits a picture to its box and converts it to NV12 in two draws, for a context that has no compute shaders. */
#ifndef CRASHCAM_CAPTURE_GL_DRAWS_H
#define CRASHCAM_CAPTURE_GL_DRAWS_H

#include "capture/gl/input.h"
#include "capture/gl/program.h"

typedef struct gl_target {
    gl_texture texture;
    GLuint framebuffer;
} gl_target;

/* Three colour spaces; loops, one tap or two; a sampler that decodes sRGB or does not. */
#define GL_FIT_VARIANTS (3 * 3 * 2)

/* Zero is one that has made nothing yet. */
typedef struct gl_draws {
    bool failed; /* for good */
    GLuint vertex_array, vertex_buffer;
    gl_program fit[GL_FIT_VARIANTS];
    gl_program pack;
    gl_target fitted, packed;
} gl_draws;

/* The size of the result, in RGBA8 pixels of four bytes of NV12 each. */
static inline uint32_t gl_packed_width(uint32_t width)
{
    return (width + 3) / 4;
}

static inline uint32_t gl_packed_height(uint32_t height)
{
    return height / 2 * 3;
}

static inline bool gl_draws_are_possible(const gl_draws *draws, const gl_api *gl)
{
    return !draws->failed && gl_has(gl, HAS_SHADERS | HAS_FRAMEBUFFERS | HAS_VERTEX_ARRAYS);
}

/* Builds the programs for an ordinary picture of any size. Any other is built when it is first needed. */
bool gl_draws_build(gl_draws *draws, const gl_api *gl, problem *why);

/* The source is bound, and the game's program taken. Leaves bound the framebuffer that holds the result, or after
 * a failure the source. */
bool gl_draws_convert(gl_draws *draws, gl_input *input, gl_state *state, const gl_source *source, canvas c,
                      canvas_box box, problem *why);

/* The first ends each capture, once its result has been read. The second changes the framebuffers' bindings. */
void gl_draws_rest(gl_draws *draws, const gl_api *gl);
void gl_draws_delete_objects(gl_draws *draws, const gl_api *gl);

#endif
