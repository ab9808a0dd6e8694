/* Fills in the names of a finished report's frames. */
#ifndef CRASHCAM_REPORT_SYMBOLIZE_H
#define CRASHCAM_REPORT_SYMBOLIZE_H

#include "report/gist.h"
#include "stacks/symbols.h"

/* Nobody waits for a clip now, and a debug file may be very large. */
#define SYMBOLIZE_TIME_LIMIT_MS (10 * 60 * 1000)

typedef struct symbolize_outcome {
    bool changed;
    report_gist gist;
    stacks named; /* to stacks_clear, after a failure too. Its notes say which files gave trouble */
} symbolize_outcome;

/* Rewrites report.json and the page, with a new title and fingerprint, if any frame has changed. A reader sees
 * each file either as it was or as it becomes. */
bool report_symbolize(const char *folder, const stack_symbols *symbols, symbolize_outcome *outcome, problem *why);

#endif
