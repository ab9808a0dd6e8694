/* The system's part of `crashcam run`: start a game with our hooks, and follow its family of processes. */
#ifndef CRASHCAM_OS_LAUNCH_H
#define CRASHCAM_OS_LAUNCH_H

#include "os/text.h"
#include "os/watch.h"

/* The variable through which a crashcam_start in any descendant finds the recording to join. */
#define OS_CHANNEL_VARIABLE "CRASHCAM_CHANNEL"

/* The statuses of `run`'s own failures, as with env(1). */
enum { OS_LAUNCH_FAILED = 125, OS_LAUNCH_NOT_RUNNABLE = 126, OS_LAUNCH_NOT_FOUND = 127 };

typedef struct os_launch_request {
    char *const *arguments;   /* the game and its arguments, then null */
    const char *channel_name; /* null: start the game with no hooks */
    /* If set, it gets what the game writes to stream 1 or 2, which still reaches our own stream. It is called
     * during os_launch_next and os_launch_close, or on one thread for each stream. */
    void (*on_output)(void *user, int stream, const char *data, size_t size);
    void *user;
} os_launch_request;

typedef struct os_launch os_launch;

/* Returns 0, or one of the statuses above. Signals sent to this process are passed on to the game. */
int os_launch_start(const os_launch_request *request, os_launch **launch, problem *why);
void os_launch_close(os_launch *launch);
os_process os_launch_child(const os_launch *launch);

/* Waits up to the timeout for the child, or a descendant whose end we can see, to end. Each is told once. */
bool os_launch_next(os_launch *launch, uint32_t timeout_ms, uint32_t *pid, os_end *end);
bool os_launch_has_descendants(os_launch *launch);
/* Whether one of them has loaded a graphics API, and so may be a game that is still starting. */
bool os_launch_may_present(os_launch *launch);
/* Whether we have been asked to go (SIGINT, SIGTERM, SIGHUP, Ctrl+C) since the launch. */
bool os_launch_interrupted(const os_launch *launch);

/* Looks at the living family for what would keep the hooks out, and remembers it. Call it now and then until
 * the first frame; os_launch_explain then gives the likely reason why none came. */
void os_launch_inspect(os_launch *launch);
void os_launch_explain(const os_launch *launch, problem *why);

typedef struct os_hook_status {
    const char *name; /* "opengl", "vulkan", "direct3d" */
    bool works;
    problem detail; /* the hook's file, or why it does not work */
} os_hook_status;

/* For `doctor`. Returns how many of `statuses` it filled. */
size_t os_check_hooks(os_hook_status *statuses, size_t capacity);

#endif
