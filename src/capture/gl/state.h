/* Sets the game's state aside for the length of a capture, and puts it back. */
#ifndef CRASHCAM_CAPTURE_GL_STATE_H
#define CRASHCAM_CAPTURE_GL_STATE_H

#include "capture/gl/api.h"

#define GL_STATE_MAX_SETTINGS 24

/* All that bears on copying or reading a framebuffer. */
typedef struct gl_read_state {
    GLuint draw_framebuffer, read_framebuffer, pack_buffer;
    float settings[GL_STATE_MAX_SETTINGS];
} gl_read_state;

/* Afterwards rows are packed tightly and unchanged, and the caller may bind any framebuffer and pack buffer. */
void gl_read_state_enter(const gl_api *gl, gl_read_state *saved);
void gl_read_state_leave(const gl_api *gl, const gl_read_state *saved);

/* All that bears on drawing one triangle into a framebuffer with no depth, stencil or samples. */
typedef struct gl_draw_state {
    GLuint program, vertex_array, array_buffer, unpack_buffer, active_texture, texture, sampler;
    GLint color_mask[4], polygon_mode[2];
    float viewport[4];
    float settings[GL_STATE_MAX_SETTINGS];
} gl_draw_state;

/* Whether a draw now would leave a trace that cannot be undone: a count in the game's query, or its program. */
bool gl_drawing_would_disturb(const gl_api *gl);

/* Afterwards texture unit `unit` is active, with no sampler. The caller may bind a 2D texture and a sampler
 * there, any program, vertex array and array buffer, and call gl_set_viewport. */
void gl_draw_state_enter(const gl_api *gl, GLuint unit, gl_draw_state *saved);
void gl_draw_state_leave(const gl_api *gl, GLuint unit, const gl_draw_state *saved);

/* Sets the first viewport alone, where glViewport would set them all. */
void gl_set_viewport(const gl_api *gl, const float area[4]);

#endif
