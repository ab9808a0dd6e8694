/* Proves a machine. Each check is a small game in a process of its own, which draws a known scene with one
 * graphics API, records it through the public calls and crashes; its clip is then decoded and judged. */
#ifndef CRASHCAM_SELFTEST_SELFTEST_H
#define CRASHCAM_SELFTEST_SELFTEST_H

#include "os/os.h"
#include "os/text.h"

#define SELFTEST_MOST_CHECKS 32

/* The checks of this build: first the graphics APIs and their routes, then the encoders. Null past the last. */
const char *selftest_check_name(size_t index);
/* The index of a name, or SELFTEST_MOST_CHECKS. */
size_t selftest_find_check(const char *name);

typedef enum selftest_verdict {
    SELFTEST_WORKS,
    SELFTEST_ABSENT, /* the machine lacks the API or the encoder, which is no failure */
    SELFTEST_FAILS,
    SELFTEST_HANGS
} selftest_verdict;

typedef struct selftest_result {
    selftest_verdict verdict;
    problem detail;             /* why it does not work; for one that does, what was checked */
    char gpu[128], driver[128]; /* empty where there is none */
    char encoder[32];
    int64_t capture_ns; /* the median time of the game's thread in one frame's calls; 0 if it never got so far */
} selftest_result;

typedef struct selftest selftest;

/* `patience_ms` is how long one step of a check may take. Each check's report is left in a folder of its name
 * under `directory`; with null, they go to a temporary one that selftest_close removes. */
selftest *selftest_open(const char *directory, uint32_t patience_ms, problem *why);
void selftest_run(selftest *test, size_t check, selftest_result *result);
void selftest_close(selftest *test);

/* The hidden subcommand that is a check's game. Its arguments are the check's name and a directory. */
#define SELFTEST_GAME_COMMAND "selftest-game"
int selftest_game_main(int count, char **arguments);

#endif
