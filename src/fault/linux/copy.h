/* The handler's own copy of its stack and of the list of modules. Async-signal-safe; errno is kept. */
#ifndef CRASHCAM_FAULT_LINUX_COPY_H
#define CRASHCAM_FAULT_LINUX_COPY_H

#include "channel/faults.h"

/* Asks the kernel, a system call a page. */
bool copy_is_readable(uintptr_t address, size_t size);
/* memcpy, where a sanitizer in the game cannot see it. */
void copy_unwatched(void *to, uintptr_t from, size_t size);

/* A handler may end the process unseen, so the copy is best made before it runs. But that costs as much as fifty
 * faults: this allows it only where there has been no fault before, and only so often. */
bool copy_is_worthwhile(uint64_t pc, uint64_t sp, int64_t now_ns);
/* On the thread that faulted, whose stack pointer was `sp` then; 0 if that is not known. */
void copy_keep(channel *c, fault_ticket ticket, os_process process, uintptr_t sp);
/* Whether the frames in that copy still lie on the stack as they were, with `pc` as a return address just below.
 */
bool copy_still_stands(const channel *c, fault_ticket ticket, uintptr_t pc, uintptr_t sp);

#endif
