/* Builds the programs of both routes, in the dialect of the context. Building changes no state. */
#ifndef CRASHCAM_CAPTURE_GL_PROGRAM_H
#define CRASHCAM_CAPTURE_GL_PROGRAM_H

#include "capture/gl/api.h"

/* Zero is one that was never built. */
typedef struct gl_program {
    GLuint name;
    GLint picture, given; /* the locations of its uniforms */
} gl_program;

/* `defines` comes before `text`. Delete the program after a failure too. */
bool gl_program_build_draw(const gl_api *gl, gl_program *program, const char *defines, const unsigned char *text,
                           problem *why);
bool gl_program_build_compute(const gl_api *gl, gl_program *program, const char *defines,
                              const unsigned char *text, problem *why);

/* With its picture at gl_api's texture unit. */
void gl_program_use(const gl_api *gl, const gl_program *program);
void gl_program_delete(const gl_api *gl, gl_program *program);

#endif
