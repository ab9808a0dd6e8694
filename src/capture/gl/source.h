/* The picture that the game named, bound for reading, and the ways in which this context can get at it. */
#ifndef CRASHCAM_CAPTURE_GL_SOURCE_H
#define CRASHCAM_CAPTURE_GL_SOURCE_H

#include "capture/gl/names.h"

/* The arguments of glTexImage2D; the last two are also those of glReadPixels. */
typedef struct gl_format {
    GLenum internal, channels, type;
} gl_format;

typedef struct gl_source {
    uint32_t width, height;
    uint32_t color_space; /* never the default */
    bool top_down;
    GLuint framebuffer;
    GLuint texture;  /* the game's, if it named one */
    bool filterable; /* that texture can be sampled as it is */
    bool srgb;       /* a sampler would decode it */

    gl_format copy;   /* of a texture that takes its stored values through glCopyTexSubImage2D */
    gl_format read;   /* `channels` is 0 if it cannot be read in any format that we convert */
    uint32_t read_as; /* CRASHCAM_FORMAT_* */

    GLenum our_read_buffer, their_read_buffer;
} gl_source;

/* Between gl_read_state_enter and leave. A texture is attached to `*texture_framebuffer`, a framebuffer that is
 * made here when first needed. Call gl_source_close whatever the result. */
crashcam_result gl_source_open(const gl_api *gl, const crashcam_gl_picture *picture, GLuint *texture_framebuffer,
                               gl_source *source, problem *why);
void gl_source_close(const gl_api *gl, const gl_source *source);

#endif
