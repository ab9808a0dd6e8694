/* Makes and deletes the objects whose names a game could take.
 *
 * Outside a core profile, a game may bind a texture, buffer or framebuffer by a name of its own choosing, without
 * asking whether it is ours. So there we keep no texture from one capture to the next, and leave each buffer and
 * framebuffer as the game would find a new one. One that shows the game's use is the game's from then on. */
#ifndef CRASHCAM_CAPTURE_GL_NAMES_H
#define CRASHCAM_CAPTURE_GL_NAMES_H

#include "capture/gl/api.h"

static inline bool gl_game_may_choose_names(const gl_api *gl)
{
    return !gl_has(gl, HAS_DESKTOP) || gl_has(gl, HAS_FIXED_FUNCTION);
}

/* Zero is one that was never made. */
typedef struct gl_texture {
    GLuint name;
    GLuint spare_name; /* of the last one, to be used again */
} gl_texture;

/* Leaves it bound. */
void gl_texture_make(const gl_api *gl, gl_texture *texture);
void gl_texture_delete(const gl_api *gl, gl_texture *texture);

/* Binds a framebuffer of ours, which is a new one if `*name` is 0 or has been taken. */
void gl_framebuffer_bind(const gl_api *gl, GLuint *name);
/* Changes the binding. */
void gl_framebuffer_delete(const gl_api *gl, GLuint name);

/* The size to give a buffer of at least `size` bytes, by which it can be told from the game's. */
size_t gl_buffer_size(const gl_api *gl, size_t size);
/* False if it is 0 or has been taken. */
bool gl_buffer_bind(const gl_api *gl, GLenum target, GLuint name, size_t size);

#endif
