/* What a check's game tells the runner. It goes in marked lines through the standard output, where a driver may
 * print too. Each line is sent at once, so that a crash or a hang leaves all that came before it. */
#ifndef CRASHCAM_SELFTEST_TESTIMONY_H
#define CRASHCAM_SELFTEST_TESTIMONY_H

#include "os/text.h"

typedef enum testimony_kind {
    TOLD_STEP, /* what the game is about to do, to follow the word "while" */
    TOLD_ABSENT,
    TOLD_FAILURE,
    TOLD_GPU,
    TOLD_DRIVER,
    TOLD_RECORDING,   /* its id */
    TOLD_EARLY_DROPS, /* the frames dropped before frame 1 */
    TOLD_CAPTURE_NS,  /* last of all: the crash that follows is the one that was meant */
    TOLD_KINDS
} testimony_kind;

/* In the game; any thread. */
void testify(testimony_kind kind, const char *format, ...) PRINTF_LIKE(2, 3);

#define TESTIMONY_LINE_SIZE 400

/* All zero at first. Texts are printable UTF-8; a longer line is cut. */
typedef struct testimony {
    char told[TOLD_KINDS][TESTIMONY_LINE_SIZE]; /* the latest of each kind, but the first failure */
    char stray[TESTIMONY_LINE_SIZE];            /* the latest line that was not ours */
    unsigned steps;
    char line[TESTIMONY_LINE_SIZE];
    size_t length;
} testimony;

/* In the runner. Any bytes are safe, in pieces of any size. */
void testimony_hear(testimony *t, const char *data, size_t size);

#endif
