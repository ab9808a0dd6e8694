/* The flags of `crashcam run`. */
#ifndef CRASHCAM_CLI_RUN_FLAGS_H
#define CRASHCAM_CLI_RUN_FLAGS_H

#include "channel/settings.h"
#include "cli/flags.h"

typedef struct run_list {
    const char *items[CRASHCAM_MAX_TAGS];
    size_t count;
} run_list;

typedef struct run_flags {
    settings settings;
    const char *directory; /* as typed */
    run_list attachments, tags, log_patterns;
    uint32_t timeout_ms; /* 0: none */
    bool log, verbose;
} run_flags;

/* Leaves the game and its arguments in `arguments`. Says what is wrong itself. */
flags_result run_flags_read(run_flags *out, int count, char **arguments);

#endif
