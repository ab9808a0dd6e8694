/* The number by which other processes, debuggers and reports know a thread. */
#ifndef CRASHCAM_OS_THREAD_NUMBER_H
#define CRASHCAM_OS_THREAD_NUMBER_H

#include <stdint.h>

/* Of the calling thread. Async-signal-safe, and may cost a system call: os_thread_id is the cheap one. */
uint64_t os_thread_number(void);

#endif
