/* Sets the game's state aside for the length of a capture, and puts it back. A query can wait for the driver's own
 * thread, so each part is asked for only if the capture's route comes to need it. */
#ifndef CRASHCAM_CAPTURE_GL_STATE_H
#define CRASHCAM_CAPTURE_GL_STATE_H

#include "capture/gl/api.h"

/* What the caller may do, or count on, once it has taken each. */
typedef enum gl_state_part {
    STATE_READ_FRAMEBUFFER = 1 << 0, /* bind any for reading */
    STATE_DRAW_FRAMEBUFFER = 1 << 1,
    STATE_FRAMEBUFFERS = STATE_READ_FRAMEBUFFER | STATE_DRAW_FRAMEBUFFER,
    STATE_PACKING = 1 << 2,   /* rows are read tightly packed, into memory; bind any pack buffer */
    STATE_UNPACKING = 1 << 3, /* no unpack buffer is bound */
    STATE_TEXTURE = 1 << 4,   /* gl_api's unit is active, with no sampler; bind a 2D texture and a sampler there */
    STATE_STORAGE = 1 << 5,   /* bind a storage buffer, also at gl_api's binding */
    STATE_BLIT = 1 << 6,      /* a blit covers all that it is told to */
    STATE_TRIANGLE = 1 << 7,  /* with STATE_BLIT, so does a triangle in a framebuffer with no depth, stencil or
                                 samples; bind any vertex array and array buffer, and call gl_set_viewport */
    STATE_PROGRAM = 1 << 8    /* use any; only gl_state_take_program takes it */
} gl_state_part;

#define GL_STATE_MAX_SETTINGS 40

typedef struct gl_state {
    const gl_api *gl;
    uint32_t taken;
    bool pushed; /* the pixel transfer's settings are on the attribute stack */
    GLuint read_framebuffer, draw_framebuffer, pack_buffer, unpack_buffer;
    GLuint active_texture, texture, sampler, program, vertex_array, array_buffer;
    GLuint storage_buffer, indexed_buffer;
    int64_t indexed_start, indexed_size;
    GLint color_mask[4], polygon_mode[2];
    float viewport[4];
    float settings[GL_STATE_MAX_SETTINGS];
} gl_state;

/* From here on a copy or a read of a framebuffer leaves its values unchanged. */
void gl_state_begin(gl_state *state, const gl_api *gl);
/* Those of `parts` that are not taken yet. */
void gl_state_take(gl_state *state, uint32_t parts);
/* False if the game's program could not be put back as it is. */
bool gl_state_take_program(gl_state *state);
void gl_state_end(const gl_state *state);

/* Whether a draw would be counted by a query of the game's. */
bool gl_is_counting(const gl_api *gl);

/* Sets the first viewport alone, where glViewport would set them all. */
void gl_set_viewport(const gl_api *gl, const float area[4]);

#endif
