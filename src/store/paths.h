/* The names of what is in a crashcam directory. Both sides go by them. */
#ifndef CRASHCAM_STORE_PATHS_H
#define CRASHCAM_STORE_PATHS_H

#include <stdbool.h>
#include <stddef.h>

#define RECORDING_RINGS "rings"
#define RECORDING_RING_SUFFIX ".ring"
/* An empty file beside a ring: whatever the ring's header says, the player's consent has been withdrawn. */
#define RECORDING_HOLD_SUFFIX ".hold"
/* See privacy_file.h. */
#define RECORDING_PRIVACY_SUFFIX ".privacy"

#define REPORT_FOLDERS "reports"
#define REPORT_LOCKS ".locks"
#define REPORT_JSON "report.json"
#define REPORT_CLIP "clip.mp4"
#define REPORT_LAST_FRAME "last.jpg"
#define REPORT_MINIDUMP "crash.dmp"
#define REPORT_PAGE "report.html"
#define REPORT_FILES "files"

/* DIRECTORY/rings/ID and the suffix. Only the first 32 characters of `id` count. */
bool recording_ring_path(char *out, size_t size, const char *directory, const char *id);
bool recording_hold_path(char *out, size_t size, const char *directory, const char *id);
bool recording_privacy_path(char *out, size_t size, const char *directory, const char *id);
bool recording_ring_is_gone(const char *directory, const char *id);

#endif
