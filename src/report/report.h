/* Makes a report folder, or a snapshot, from a ring. Every trigger ends here. */
#ifndef CRASHCAM_REPORT_REPORT_H
#define CRASHCAM_REPORT_REPORT_H

#include "report/gist.h"
#include "report/recording.h"
#include "ring/ring.h"
#include "stacks/dump.h"

typedef enum report_reason {
    REPORT_CRASH,
    REPORT_EXIT,
    REPORT_HANG,
    REPORT_MANUAL,
    REPORT_RECOVERED,
    REPORT_LOG,
    REPORT_TIMEOUT
} report_reason;
enum { REPORT_REASONS = REPORT_TIMEOUT + 1 };

/* As in report.json: "crash", "exit", ... */
const char *report_reason_name(report_reason reason);

typedef struct report_request {
    report_reason reason;
    char id[CRASHCAM_ID_SIZE];
    char signal[48]; /* empty: null */
    bool has_exit_code;
    int64_t exit_code;
    bool end_unseen; /* the game is gone, and nobody could learn its status */
    bool killed;     /* from outside, by all signs, on a system that does not say so */
    int64_t cut_ns;
    uint32_t after_ms;               /* how long before the cut the report was asked for */
    const char *title, *description; /* null or empty: a derived title, and no description */
    /* Or null. It is resolved while the clip is cut, and the report waits STACKS_TIME_LIMIT_MS for it at most. */
    const stack_dump *dump;
    /* Or null. The NV12 of the frame of that time, with no padding. It is used if the clip ends on that frame. */
    const uint8_t *canvas;
    int64_t canvas_ns;
    bool lock; /* asks for the outcome's `lock` */
} report_request;

typedef struct report_outcome {
    char folder[OS_PATH_SIZE];
    bool has_clip;
    problem no_clip; /* the report's "problem" */
    report_gist gist;
    /* If asked for: report_folder_lock's, held from before the folder appeared, to os_file_close. Null if it could
     * not be taken, which does not fail the report. */
    os_file *lock;
} report_outcome;

/* When this returns true the folder is whole, synced and in the outbox if it is to be sent, so the ring may go.
 * On failure nothing is left of it. A report with this id that exists already is the outcome. With a
 * null ring, here and below, there is no footage. */
bool report_make(ring *r, const recording *rec, const report_request *request, report_outcome *outcome,
                 problem *why);

/* Replaces `rec->settings.snapshot_path` by write and rename. True, and no file, while there is no footage.
 * Fails, and leaves it alone, if a file that is not ours is there. */
bool report_snapshot(ring *r, const recording *rec, int64_t cut_ns, problem *why);
/* Removes what a recorder that died during report_snapshot left. */
void report_remove_snapshot_draft(const recording *rec);

#define REPORT_MAX_SPARED 100

/* Deletes our own oldest reports beyond `keep`, and the half-made folders of recordings that are over. Spares
 * locked reports, and up to REPORT_MAX_SPARED unsent ones. */
void report_prune(const char *directory, uint32_t keep);

/* Turns each ring in the directory whose recorder and owner are both gone into a `recovered` report, and then
 * deletes it. Calls `told` for each, with an outcome or with a problem. Returns false if any failed. */
typedef void (*report_recovery_callback)(void *user, const report_outcome *outcome, const problem *why);
bool report_recover(const char *directory, report_recovery_callback told, void *user);
/* The same, and each outcome has its `lock`, for `told` to close. */
bool report_recover_locked(const char *directory, report_recovery_callback told, void *user);

#endif
