/* A hook's part in the recording of `crashcam run`. Each hook has its own copy of all this. */
#ifndef CRASHCAM_HOOKS_JOIN_H
#define CRASHCAM_HOOKS_JOIN_H

#include "crashcam.h"

/* Joins at the first call, and says on stderr if `name`, such as "the OpenGL hook", cannot. Null if there is no
 * recording. A thread that comes while another is joining waits for it. */
crashcam *hook_join(const char *name);
/* For the child of a fork, which joins anew. */
void hook_forget_recording(void);

/* Tells `run` and the report why this hook, which has joined, captures nothing. Window capture ends too: the
 * reason is another program's code in the way, and what that draws is in the window. */
void hook_complain(crashcam *cam, const char *reason);

/* What CRASHCAM_CAPTURE asks for, as one of the three values of the caller's API. */
uint32_t hook_wanted_conversion(uint32_t automatic, uint32_t gpu, uint32_t cpu);

/* Pictures have one caller at a time, and no present waits for another thread's: false means skip this one. */
bool hook_try_turn(void);
void hook_end_turn(void);

#endif
