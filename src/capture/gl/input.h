/* The picture as a texture that a shader can read: the game's own, or a copy. */
#ifndef CRASHCAM_CAPTURE_GL_INPUT_H
#define CRASHCAM_CAPTURE_GL_INPUT_H

#include "capture/gl/source.h"
#include "sink/canvas.h"

/* Zero is one that has made nothing yet. */
typedef struct gl_input {
    GLuint samplers[2]; /* nearest and bilinear */
    gl_texture copy;
    uint32_t width, height; /* of the copy */
    GLenum format;
    GLuint framebuffer; /* around the copy, to halve a picture into */
} gl_input;

typedef struct gl_sampled {
    uint32_t width, height; /* half the source's, if the copy has halved it */
    bool decodes_srgb;      /* reading it gives light, not the stored values */
    float rows[2];          /* a row of the texture is the first plus the second times that from the top */
} gl_sampled;

/* Binds it at gl_api's unit, to be sampled bilinearly. The source must be bound. */
gl_sampled gl_input_bind(gl_input *input, gl_state *state, const gl_source *source, canvas_box box);
/* After that, in a context that has sampler objects. */
void gl_input_set_filter(gl_input *input, const gl_api *gl, bool bilinear);

/* Makes a texture that is sampled bilinearly, and leaves it bound at that unit. */
void gl_input_make_texture(gl_state *state, gl_texture *texture, uint32_t width, uint32_t height,
                           gl_format format);

/* Ends each capture. */
void gl_input_rest(gl_input *input, const gl_api *gl);
void gl_input_delete_objects(gl_input *input, const gl_api *gl);

#endif
