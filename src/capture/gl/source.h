/* The picture that the game named, bound for reading, and the ways in which this context can get at it. */
#ifndef CRASHCAM_CAPTURE_GL_SOURCE_H
#define CRASHCAM_CAPTURE_GL_SOURCE_H

#include "capture/gl/names.h"
#include "capture/gl/state.h"

/* The arguments of glTexImage2D; the last two are also those of glReadPixels. */
typedef struct gl_format {
    GLenum internal, channels, type;
} gl_format;

typedef struct gl_storage {
    GLenum buffer; /* the colour buffer, by its name as an attachment */
    GLint bits;    /* of blue, which a picture of fewer than three channels lacks */
    bool alpha, floating, integer;
    bool multisampled; /* or, of a GLES window, not asked */
    bool srgb;         /* a sampler would decode it */
} gl_storage;

typedef struct gl_source {
    uint32_t width, height;
    uint32_t color_space; /* never the default */
    bool top_down;
    GLuint framebuffer;
    GLuint texture; /* the game's, if it named one */
    gl_storage storage;
    gl_format copy; /* of a texture that takes its stored values through glCopyTexSubImage2D */

    gl_format read;   /* these two are set by gl_source_choose_read_format */
    uint32_t read_as; /* CRASHCAM_FORMAT_* */

    GLenum our_read_buffer, their_read_buffer;
} gl_source;

/* What is kept from one picture to the next. Zero at first. */
typedef struct gl_source_memory {
    GLuint texture_framebuffer; /* to attach the game's texture to */
    uint64_t window;            /* the last one whose storage was asked for, and its size then */
    uint32_t width, height;
    gl_storage storage;
} gl_source_memory;

/* Leaves it bound for reading. Call gl_source_close whatever the result. */
crashcam_result gl_source_open(gl_state *state, const crashcam_gl_picture *picture, gl_source_memory *memory,
                               gl_source *source, problem *why);
/* Binds it for reading again. */
void gl_source_bind(const gl_api *gl, const gl_source *source);
/* While it is bound. False if it cannot be read in any format that we convert. */
bool gl_source_choose_read_format(const gl_api *gl, gl_source *source);
void gl_source_close(const gl_api *gl, const gl_source *source);

#endif
