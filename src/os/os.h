/* What both sides need from the system: clocks, threads, processes and shared memory.
 * Text is UTF-8. A function that returns false or null leaves the cause in os_last_error(). */
#ifndef CRASHCAM_OS_OS_H
#define CRASHCAM_OS_OS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OS_PATH_SIZE 4096
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/* ---- Errors ---- */

typedef enum os_error_kind {
    OS_ERROR_OTHER,
    OS_ERROR_NOT_FOUND,
    OS_ERROR_EXISTS,
    OS_ERROR_NO_SPACE, /* a full disk, a quota or a file size limit */
    OS_ERROR_BUSY      /* locked by someone else */
} os_error_kind;

int os_last_error(void);
void os_set_last_error(int error);
os_error_kind os_error_kind_of(int error);
void os_error_text(int error, char *out, size_t size);

/* ---- Clocks and chance ---- */

/* Monotonic, and the same in every process. Async-signal-safe. */
int64_t os_now_ns(void);
/* Milliseconds since 1970, UTC. */
int64_t os_wall_ms(void);
/* Async-signal-safe. */
void os_sleep_ms(uint32_t ms);
bool os_random(void *out, size_t size);

/* ---- Threads ---- */

typedef struct os_thread os_thread;
/* The thread takes no asynchronous signals, so the game's handlers never run on it. */
os_thread *os_thread_start(const char *name, void (*run)(void *argument), void *argument);
void os_thread_join(os_thread *thread);
/* For such a thread, before it calls the game: lets in the signals with which a managed runtime stops its threads
 * for a collection, if they have a handler. */
void os_thread_admit_collectors(void);
void os_thread_yield(void);
/* Not 0, and different for each living thread of this process. Async-signal-safe. */
uintptr_t os_thread_id(void);

/* A mutex with one condition. */
typedef struct os_monitor os_monitor;
os_monitor *os_monitor_create(void);
void os_monitor_destroy(os_monitor *monitor); /* accepts null */
void os_monitor_enter(os_monitor *monitor);
void os_monitor_leave(os_monitor *monitor);
void os_monitor_wait(os_monitor *monitor, uint32_t timeout_ms); /* may return early */
void os_monitor_wake_all(os_monitor *monitor);

/* ---- This process ---- */

/* A pid, with a mark that tells it from a later process with the same pid, on this boot or another. */
typedef struct os_process {
    uint64_t birth;
    uint32_t pid;
    uint32_t realm; /* the pid's namespace, where the system has them */
} os_process;

os_process os_this_process(void);
/* Async-signal-safe. */
uint32_t os_pid(void);
/* False for a process that has ended, reaped or not. */
bool os_process_alive(os_process process);

/* The same for all the code in this process, and another after an exec. 0 where the system has no such mark. */
uint32_t os_image_mark(void);

/* Changes in the child of a fork. Cheaper than os_pid, but blind to a raw clone. Async-signal-safe. */
uint32_t os_fork_count(void);
/* Arranges the count above, and for `at_exit` to run when this process exits normally. Call it once. */
bool os_watch_this_process(void (*at_exit)(void));

/* False if the variable is unset, empty or too long. */
bool os_get_environment(const char *name, char *out, size_t size);
bool os_program_path(char *out, size_t size);
/* The file that holds this code: the shared library, or the program that it is linked into. */
bool os_module_path(char *out, size_t size);

/* "crashcam" or "crashcam.exe". */
extern const char os_recorder_file_name[];
bool os_is_program(const char *path);
bool os_find_in_path(const char *file_name, char *out, size_t size);

/* Libraries of the system's, opened at run time. */
void *os_library_open(const char *name);
void (*os_library_function(void *library, const char *name))(void);
void os_library_close(void *library);

/* ---- Shared memory ---- */

#define OS_SHARED_NAME_SIZE 96
/* The variable through which a crashcam_start in any descendant finds the recording to join. */
#define OS_CHANNEL_VARIABLE "CRASHCAM_CHANNEL"

typedef struct os_shared os_shared;
/* Zero-filled, aligned to 64 KiB or a page, open to this user only, and of a size that nobody can change. */
os_shared *os_shared_create(size_t size);
/* The same, for a creator that outlives the others' opening it: its name also works from inside a sandbox, such
 * as Steam's container. */
os_shared *os_shared_create_reachable(size_t size);
os_shared *os_shared_open(const char *name);
void os_shared_close(os_shared *shared); /* accepts null */
void *os_shared_memory(const os_shared *shared);
size_t os_shared_size(const os_shared *shared);
/* A name by which others can open it for as long as this process keeps it open. */
const char *os_shared_name(const os_shared *shared);
/* The descriptor or HANDLE, for a graphics driver to import; -1 if there is none. */
intptr_t os_shared_handle(const os_shared *shared);
/* Whether a program that was started with it can still open it if this process dies first. */
bool os_shared_outlives_us(const os_shared *shared);

/* One bell, on a word inside the memory. Ringing never waits and is async-signal-safe. Waiting returns when
 * the word is no longer `seen`, at the timeout, or early. */
void os_shared_wake(const os_shared *shared, _Atomic uint32_t *word);
void os_shared_wait(const os_shared *shared, _Atomic uint32_t *word, uint32_t seen, uint32_t timeout_ms);

/* ---- Other processes ---- */

/* Starts a program that outlives this process, its group and its terminal. It gets none of our descriptors,
 * hooks or library paths, and leaves us no child to reap. `arguments` ends with null; the first is the path.
 * With `shared`, it gets one more argument: a name for os_shared_open that works even if we die at once. */
bool os_spawn_detached(const char *const *arguments, const os_shared *shared, os_process *started);

#endif
