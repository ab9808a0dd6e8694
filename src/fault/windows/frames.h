/* Walks the calling thread's own frames, by the unwind tables alone. */
#ifndef CRASHCAM_FAULT_WINDOWS_FRAMES_H
#define CRASHCAM_FAULT_WINDOWS_FRAMES_H

#include "os/windows/win32.h"

/* Makes it the caller's context. False in code that has no tables, and off the thread's stack. */
bool frames_step_out(CONTEXT *context);

typedef enum frame_search { FRAME_ABSENT, FRAME_FOUND, FRAME_UNREACHABLE } frame_search;

/* Whether we were called, however indirectly, from this place. The walk leads through the system's dispatcher into
 * the function that faulted, so this tells a handler that is running from one that was left. */
frame_search frames_find(uint64_t pc, uint64_t sp);

#endif
