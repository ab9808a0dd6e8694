/* A game that presents with every awkward piece of state that it can, and checks that it finds all of it again. */
#ifndef CRASHCAM_TESTS_GL_AWKWARD_H
#define CRASHCAM_TESTS_GL_AWKWARD_H

#include "gl/calls.h"

typedef struct awkward awkward;

/* Makes objects in the current context, which is the one for every other call. */
awkward *awkward_create(void);
/* Just before the capture. Every third time, it leaves an error pending. */
void awkward_enter(awkward *a);
/* Just after: checks the state, the error and the objects, and returns to the default state. */
void awkward_leave(awkward *a);
/* Frees the memory; the objects end with their context. */
void awkward_destroy(awkward *a);

/* A program that draws nothing, in whichever dialect the context has. */
GLuint awkward_program(void);

#endif
