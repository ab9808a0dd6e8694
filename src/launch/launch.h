/* Starts a game with our hooks for `crashcam run`, and follows it and its descendants. One folder a system. */
#ifndef CRASHCAM_LAUNCH_LAUNCH_H
#define CRASHCAM_LAUNCH_LAUNCH_H

#include "os/text.h"
#include "os/watch.h"

/* The statuses of `run`'s own failures, as with env(1). */
enum { LAUNCH_FAILED = 125, LAUNCH_NOT_RUNNABLE = 126, LAUNCH_NOT_FOUND = 127 };

/* The subcommand of the processes that `run` starts beside the game. They are not the game's descendants. */
#define LAUNCH_HELPER_COMMAND "observe"
/* The property, with the run's name for its value, by which a sound server tells the game's streams. */
#define LAUNCH_SOUND_TAG "crashcam_run"

typedef struct launch_request {
    char *const *arguments;  /* the game and its arguments, then null */
    const os_shared *memory; /* the channel's; null: start the game with no hooks */
    bool masked;
    bool tags_sound;
    bool watches_input;
    /* Called during launch_next when a game in a sandbox cannot open the memory, to move it. */
    bool (*on_sandbox)(void *user, problem *why);
    /* If set, it gets what the game writes to stream 1 or 2, which still reaches our own stream. Where our two
     * lead to one place, all comes as stream 1, since only one pipe keeps the order. It is called during
     * launch_next and launch_close, or on one thread for each stream. */
    void (*on_output)(void *user, int stream, const char *data, size_t size);
    void *user;
} launch_request;

typedef struct launched_game launched_game;

/* Returns 0, or one of the statuses above. Signals sent to this process are passed on to the game. */
int launch_start(const launch_request *request, launched_game **launch, problem *why);
void launch_close(launched_game *launch);
os_process launch_child(const launched_game *launch);

/* Waits up to the timeout for the child, or a descendant whose end we can see, to end. Each is told once. */
bool launch_next(launched_game *launch, uint32_t timeout_ms, uint32_t *pid, os_end *end);
bool launch_has_descendants(launched_game *launch);
/* Whether one of them has loaded a graphics API, and so may be a game that is still starting. */
bool launch_may_present(launched_game *launch);
/* The one that is most likely the game: of those with a graphics API, or else of all, the one with the most
 * memory. */
os_process launch_likely_game(launched_game *launch);
/* Each reaches the child and every descendant, and does not wait. The first sends SIGTERM, or on Windows closes
 * their windows; false if there was nobody to ask. `status` is theirs where the system lets us choose it. */
bool launch_ask_to_end(launched_game *launch);
void launch_kill(launched_game *launch, uint32_t status);
/* Whether we have been asked to go (SIGINT, SIGTERM, SIGHUP, Ctrl+C) since the launch. */
bool launch_interrupted(const launched_game *launch);

/* Looks at the living processes for what would keep the hooks out, and remembers it. Call it now and then until
 * the first frame; launch_explain then gives the likely reason why none came. */
void launch_inspect(launched_game *launch);
/* True if the hooks were kept out of a game that they would have served; false for a guess, or one that draws
 * in another way. */
bool launch_explain(const launched_game *launch, problem *why);

/* A suspicion of at least this likelihood is of that first kind. */
enum { LAUNCH_KEPT_OUT = 3 };

typedef struct hook_status {
    const char *name; /* "opengl", "vulkan", "direct3d" */
    bool works;
    problem detail; /* the hook's file, or why it does not work */
} hook_status;

/* For `doctor`. Returns how many of `statuses` it filled. */
size_t launch_check_hooks(hook_status *statuses, size_t capacity);

#endif
