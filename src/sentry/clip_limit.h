/* Counts the clips that a directory has uploaded in the last hour, by title, for all of its senders. */
#ifndef CRASHCAM_SENTRY_CLIP_LIMIT_H
#define CRASHCAM_SENTRY_CLIP_LIMIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CLIP_LIMIT_FILE "sentry-clips"
#define CLIP_LIMIT_SPAN_MS (INT64_C(3600) * 1000)
/* Beyond this many in an hour, of all titles, the oldest are forgotten. */
#define CLIP_LIMIT_MOST_UPLOADS 4096

typedef struct clip_upload {
    int64_t time_ms; /* as os_wall_ms */
    uint64_t title_hash;
} clip_upload;

/* Reads the uploads of the file's text that still count, and returns how many. Any input is safe. */
size_t clip_limit_parse(const char *text, int64_t now_ms, clip_upload out[CLIP_LIMIT_MOST_UPLOADS]);

/* Counts one more upload, unless its title has had `limit` already. If the file cannot be used, the clip may go.
 */
bool clip_limit_claim(const char *directory, clip_upload upload, uint32_t limit);
/* Takes back a claim whose clip did not go. */
void clip_limit_give_back(const char *directory, clip_upload upload);

#endif
