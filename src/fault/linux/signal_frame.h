/* The frame that the kernel builds for a signal handler. Async-signal-safe. */
#ifndef CRASHCAM_FAULT_LINUX_SIGNAL_FRAME_H
#define CRASHCAM_FAULT_LINUX_SIGNAL_FRAME_H

#include "fault/linux/actions.h"

#include <ucontext.h>

/* Whether the handler with this frame and return address was called by the kernel. Follows neither argument. */
bool signal_frame_is_kernels(const siginfo_t *info, const void *context, const void *frame_address,
                             const void *return_address);

/* The rest is only for a frame of the kernel's. */

/* Whether the kernel changed stacks for it. */
bool signal_frame_is_on_top_of_signal_stack(const ucontext_t *context);
/* For such a frame, on the stack that was interrupted. */
bool signal_frame_has_room(const siginfo_t *info, const ucontext_t *context);
/* Moves it there and enters `next` as the kernel would have without SA_ONSTACK. Nothing stays on the signal stack,
 * which is then free for another signal. Returns only if a shadow stack forbids it. */
void signal_frame_move(int number, siginfo_t *info, ucontext_t *context, void *return_address,
                       signal_handler *next);

#endif
