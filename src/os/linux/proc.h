/* Reading /proc, for the other files of this folder. */
#ifndef CRASHCAM_OS_LINUX_PROC_H
#define CRASHCAM_OS_LINUX_PROC_H

#include "os/os.h"

/* These terminate `out` and return its length; 0 if the file cannot be read. */
size_t proc_read(const char *path, char *out, size_t size);
size_t proc_read_of(uint32_t pid, const char *name, char *out, size_t size);

typedef struct proc_stat {
    uint64_t birth, start_ticks;
    uint32_t parent, threads;
    int wait_status; /* once it has ended; -1 if the kernel does not say */
    char state;
    bool ended;
} proc_stat;

bool proc_read_stat(uint32_t pid, proc_stat *out);
os_process proc_identify(uint32_t pid);
uint32_t proc_realm(void);

/* What a detached process inherits: the shared memory, and a pidfd for the process that started it, whose pid is
 * in the variable. The pidfd tells how that process ended even if it was reaped before we came to look. */
enum { INHERITED_MEMORY = 3, INHERITED_PIDFD = 4 };
#define INHERITED_MEMORY_NAME "inherited"
#define INHERITED_PID_VARIABLE "CRASHCAM_STARTED_BY"

/* Where os_spawn_detached keeps the environment of the first process that it gave this memory to. */
char ***shared_environment(const os_shared *shared);

/* Takes the descriptor of a memfd of ours, or -1. */
os_shared *shared_from_descriptor(int descriptor);

int proc_open_pidfd(uint32_t pid);
/* Closes every descriptor from `first` up, by raw system calls. Async-signal-safe. */
void proc_close_from(int first);

#endif
