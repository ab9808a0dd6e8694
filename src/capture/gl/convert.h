/* Fits a picture to its box and converts it to NV12 on the GPU, in two draws. */
#ifndef CRASHCAM_CAPTURE_GL_CONVERT_H
#define CRASHCAM_CAPTURE_GL_CONVERT_H

#include "capture/gl/source.h"
#include "sink/canvas.h"

typedef struct gl_program {
    GLuint name;
    GLint given; /* the location of its uniforms */
} gl_program;

typedef struct gl_target {
    gl_texture texture;
    GLuint framebuffer;
} gl_target;

/* Three colour spaces; loops, one tap or two; a sampler that decodes sRGB or does not. */
#define GL_FIT_VARIANTS (3 * 3 * 2)

/* Zero is a converter that has made nothing yet. */
typedef struct gl_converter {
    bool failed; /* for good */
    GLuint unit, vertex_array, vertex_buffer, sampler;
    gl_program fit[GL_FIT_VARIANTS];
    gl_program pack;
    gl_target fitted, packed;

    gl_texture scratch; /* a copy of a picture that cannot be sampled */
    uint32_t scratch_width, scratch_height;
    GLenum scratch_format;
} gl_converter;

/* The size of the result, in RGBA8 pixels of four bytes of NV12 each. */
static inline uint32_t gl_packed_width(uint32_t width)
{
    return (width + 3) / 4;
}

static inline uint32_t gl_packed_height(uint32_t height)
{
    return height / 2 * 3;
}

/* Whether the context can convert this source, as things stand now, without the game ever knowing. */
bool gl_converter_accepts(const gl_converter *converter, const gl_api *gl, const gl_source *source);

/* Leaves bound the framebuffer that holds the result. After a failure the source is bound again. */
bool gl_convert(gl_converter *converter, const gl_api *gl, const gl_source *source, canvas c, canvas_box box,
                problem *why);

/* Both come between gl_read_state_enter and leave. The first ends each capture, once its result has been read. */
void gl_converter_rest(gl_converter *converter, const gl_api *gl);
void gl_converter_delete_objects(gl_converter *converter, const gl_api *gl);

#endif
