/* What the recorder and the command need from the system: watching the game, and looking after themselves. */
#ifndef CRASHCAM_OS_WATCH_H
#define CRASHCAM_OS_WATCH_H

#include "os/os.h"

typedef enum os_end_kind {
    OS_END_UNKNOWN,    /* it is gone, and the system does not say how */
    OS_END_EXITED,     /* `code` is its exit status */
    OS_END_FAULT,      /* `code` is the signal or the exception; SIGKILL counts */
    OS_END_INTERRUPTED /* asked to go: SIGINT, SIGTERM, SIGHUP or Ctrl+C; `code` as for a fault */
} os_end_kind;

typedef struct os_end {
    uint32_t kind; /* os_end_kind */
    uint32_t code;
} os_end;

/* "SIGSEGV" or "EXCEPTION_ACCESS_VIOLATION"; a number where there is no name. */
void os_fault_name(uint32_t code, char *out, size_t size);
/* The exit status that tells a caller of this end: 128 + signal, or a Windows code whole. */
int os_end_status(os_end end);
/* Whether something outside the process ended it, as a kill or a broken pipe does, and not its own code. */
bool os_end_is_imposed(os_end end);
/* Whether a fault's code is also the process's exit code, as on Windows. */
extern const bool os_fault_is_exit_code;

#define OS_MAX_WATCHES 32

typedef struct os_watch os_watch;
/* Null only for want of memory. A process that is already gone gives a watch that has ended. */
os_watch *os_watch_open(os_process process);
void os_watch_close(os_watch *watch); /* accepts null */
/* Never waits. An end that is OS_END_UNKNOWN may become known on a later call. */
bool os_watch_ended(os_watch *watch, os_end *end);
/* Sleeps until one of the processes ends, or for the timeout. Ended ones and nulls are passed over. */
void os_watch_wait(os_watch *const *watches, size_t count, uint32_t timeout_ms);

/* Stopped by a signal, frozen, or under a debugger. */
bool os_process_suspended(os_process process);
/* `kind` is a CRASHCAM_WINDOW_* value. False where it cannot be known. Waits half a second at most. */
bool os_window_minimised(uint32_t kind, uint64_t window);
/* Whether the window's program answers a message within the timeout: _NET_WM_PING, or WM_NULL. A window system
 * that is itself stuck can hold the call for longer. */
bool os_window_answers(uint32_t kind, uint64_t window, uint32_t timeout_ms);

/* Makes this process a good neighbour to the game, deaf to broken pipes, and as free of the game's resource limits
 * as it may be. */
void os_become_background(void);
/* Arranges for a fault in this process to call `handler`, which must be async-signal-safe. The process dies of
 * the fault if the handler returns. */
void os_on_fault(void (*handler)(void));
/* Replaces this process with a new run of `crashcam record` on the same memory, whatever its threads are doing.
 * The second is async-signal-safe, and returns only on failure. */
bool os_prepare_rebirth(const os_shared *shared);
void os_rebirth(void);

/* Such as "Linux" and "6.1.0". */
void os_describe(char *name, size_t name_size, char *version, size_t version_size);
/* Opens a file with the user's own application for it. */
bool os_open_document(const char *path);
bool os_stderr_is_terminal(void);
/* Replaces the arguments of main with UTF-8 ones, and readies the console for UTF-8. A standard stream that is
 * closed stays useless, for our children too, but no file of ours can take its place. */
void os_prepare_main(int *count, char ***arguments);

#endif
