/* What the files for Linux and macOS share with each other. */
#ifndef CRASHCAM_OS_POSIX_POSIX_H
#define CRASHCAM_OS_POSIX_POSIX_H

#include "os/watch.h"

#include <spawn.h>

enum { POSIX_MOST_ARGUMENTS = 64, POSIX_STACK_BYTES = 2 << 20 };

/* Accepts -1, and keeps errno. */
void posix_close(int descriptor);
/* Takes a descriptor or -1. In a game that has closed its standard streams, ours must not become one. */
int posix_above_streams(int descriptor);
/* False, with EFBIG, where the limit on file size would answer with a SIGXFSZ. */
bool posix_file_may_reach(uint64_t size);
/* For a process that is, or is about to start, the recorder: the soft limits were meant for the game.
 * Async-signal-safe. */
void posix_lift_limits(void);

char **posix_environment(void);
/* Our environment without the variables that the `changes` name, and then each of those that has a '='.
 * `changes` ends with null. The result is one block, strings and all, to free(). */
char **posix_changed_environment(const char *const *changes);
/* The environment for a detached process: none of the game's libraries, and none of our hooks. */
char **posix_clean_environment(const char *addition);

/* Copies `arguments`, then `last` unless it is null. */
bool posix_append_argument(const char *const *arguments, const char *last, char *out[POSIX_MOST_ARGUMENTS + 2]);

/* For a child that starts with every signal open and at its default. Destroy it after the spawn. */
void posix_plain_attributes(posix_spawnattr_t *attributes, int more_flags);

/* Recorder's side only. */
os_end posix_end_of(int wait_status);
/* The name by which this process, after an exec, can open the memory again. Written for each system. */
const char *posix_keep_across_exec(const os_shared *shared);
/* Keeps what the recorder has inherited from its own children. Written for each system. */
void posix_withhold_descriptors(posix_spawn_file_actions_t *actions);

#endif
