/* All the state of the current context that a query will tell. It asks about every number that could be a name,
 * so it owes nothing to the list of state that capture keeps. */
#ifndef CRASHCAM_TESTS_GL_SNAPSHOT_H
#define CRASHCAM_TESTS_GL_SNAPSHOT_H

#include "gl/calls.h"

typedef struct snapshot snapshot;

/* Finds out which names the context knows. It reads glGetError, as the other calls do not. */
snapshot *snapshot_create(void);
void snapshot_take(snapshot *s);
/* Aborts, naming the first state that differs from when it was taken. */
void snapshot_check(snapshot *s);
void snapshot_destroy(snapshot *s);

#endif
