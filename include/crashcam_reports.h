/* Lists the reports that earlier runs left, so that a game can ask the player and then send or delete them.
 * SPDX-License-Identifier: MIT
 *
 * These calls need no recording: use them before crashcam_start, beside it or without it. Unlike those of
 * crashcam.h they wait for the disk, though never for the network. With a null `reports` they do nothing. */
#ifndef CRASHCAM_REPORTS_H
#define CRASHCAM_REPORTS_H

#include "crashcam.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The reports that a directory held when it was opened, newest first. Indexes never change. */
typedef struct crashcam_reports crashcam_reports;

typedef struct crashcam_reports_options {
    uint32_t struct_size;
    uint32_t reserved;         /* zero */
    const char *directory;     /* required, as in crashcam_options; one that does not exist has no reports */
    const char *sentry_dsn;    /* for reports that were made without one; the others keep their own */
    const char *recorder_path; /* as in crashcam_options */
} crashcam_reports_options;

/* Later versions add values. */
enum {
    CRASHCAM_REPORT_LOCAL = 0,  /* not meant to be sent: made without a DSN, by a plain exit, or over clip_limit */
    CRASHCAM_REPORT_HELD = 1,   /* made while uploads were not allowed: ask the player */
    CRASHCAM_REPORT_QUEUED = 2, /* being sent, or waiting for the network or for a hold to end */
    CRASHCAM_REPORT_SENT = 3,
    CRASHCAM_REPORT_REFUSED = 4, /* Sentry turned it down, or a part of it */
    CRASHCAM_REPORT_UNKNOWN = 5  /* its state cannot be read */
};

typedef struct crashcam_report_info {
    uint32_t struct_size;
    uint32_t state;      /* CRASHCAM_REPORT_* */
    int64_t time_ms;     /* since 1970, UTC; 0 if the report is damaged */
    uint64_t clip_bytes; /* 0 if it has no clip */
    char id[40];
    char reason[32];      /* "crash", "hang", ...; empty if the report is damaged */
    char last_error[512]; /* why it has not been sent, or what was left out; else empty */
    char folder[CRASHCAM_PATH_SIZE];
    char clip_path[CRASHCAM_PATH_SIZE]; /* to show the player; empty if it has no clip */
} crashcam_report_info;

/* Unless the result is CRASHCAM_OK, *reports is null. */
CRASHCAM_API crashcam_result crashcam_reports_open(const crashcam_reports_options *options,
                                                   crashcam_reports **reports);

/* No other call on `reports` may overlap this one. Uploads that have begun go on. */
CRASHCAM_API void crashcam_reports_close(crashcam_reports *reports);

CRASHCAM_API size_t crashcam_reports_count(const crashcam_reports *reports);

/* Reads a report's state as it is now, so asking again shows how an upload has gone. Fills the first
 * `info->struct_size` bytes. CRASHCAM_ERROR_NOT_FOUND if the report has been deleted. */
CRASHCAM_API crashcam_result crashcam_reports_get(const crashcam_reports *reports, size_t index,
                                                  crashcam_report_info *info);

/* The player said yes: queues the report, and starts a process that sends it and outlives the game. If that
 * cannot start, or cannot reach Sentry, the report stays queued for any later sender. Neither the directory's hold
 * nor clip_limit keeps it back, but a later crashcam_set_upload_allowed(false) does. A report is never sent twice.
 * CRASHCAM_ERROR_OPTION_SENTRY_DSN if neither the report nor the options have a DSN. */
CRASHCAM_API crashcam_result crashcam_reports_send(const crashcam_reports *reports, size_t index);

/* The player said no: deletes the report's folder. */
CRASHCAM_API crashcam_result crashcam_reports_delete(const crashcam_reports *reports, size_t index);

#ifdef CRASHCAM_DISABLED
/* clang-format off */
CRASHCAM_API crashcam_result crashcam_reports_open(const crashcam_reports_options *options,
                                                   crashcam_reports **reports)
{ (void)options; if (reports) { *reports = NULL; } return CRASHCAM_OFF; }
CRASHCAM_API void crashcam_reports_close(crashcam_reports *reports)
{ (void)reports; }
CRASHCAM_API size_t crashcam_reports_count(const crashcam_reports *reports)
{ (void)reports; return 0; }
CRASHCAM_API crashcam_result crashcam_reports_get(const crashcam_reports *reports, size_t index,
                                                  crashcam_report_info *info)
{ (void)reports; (void)index; (void)info; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_reports_send(const crashcam_reports *reports, size_t index)
{ (void)reports; (void)index; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_reports_delete(const crashcam_reports *reports, size_t index)
{ (void)reports; (void)index; return CRASHCAM_OFF; }
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
