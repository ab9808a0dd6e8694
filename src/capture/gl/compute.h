/* Converts a picture to NV12 in one dispatch, which depends on far less of the game's state than a draw does. */
#ifndef CRASHCAM_CAPTURE_GL_COMPUTE_H
#define CRASHCAM_CAPTURE_GL_COMPUTE_H

#include "capture/gl/input.h"
#include "capture/gl/program.h"

#define GL_COMPUTE_VARIANTS 4

/* Zero is one that cannot be used. */
typedef struct gl_compute {
    bool ready;
    gl_program programs[GL_COMPUTE_VARIANTS];
} gl_compute;

/* Builds every program that any picture can need, or leaves none. The context must have HAS_COMPUTE. */
bool gl_compute_build(gl_compute *compute, const gl_api *gl, problem *why);
void gl_compute_delete_objects(gl_compute *compute, const gl_api *gl);

/* Into the bound storage buffer, a whole canvas. The source is bound, and the game's program taken. */
void gl_compute_convert(const gl_compute *compute, gl_input *input, gl_state *state, const gl_source *source,
                        canvas c, canvas_box box);

#endif
