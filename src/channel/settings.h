/* A recording's options with every default filled in: plain data, the same in both processes. */
#ifndef CRASHCAM_CHANNEL_SETTINGS_H
#define CRASHCAM_CHANNEL_SETTINGS_H

#include "crashcam.h"
#include "os/os.h"

typedef struct settings {
    uint64_t max_clip_bytes; /* 0: no cap */
    uint32_t window_ms, fps, width, height, bitrate_kbps, keyframe_ms;
    uint32_t fragmented;
    uint32_t hang_ms; /* 0: off */
    uint32_t snapshot_ms, keep_reports, sentry_mode;
    uint32_t launched;     /* by `crashcam run` */
    uint32_t save_on_exit; /* likewise */
    uint32_t mask_count;   /* of `--mask` */
    crashcam_rect masks[CRASHCAM_MAX_MASKS];
    char id[40];
    char encoder[32];
    char program[128];
    char release[208];
    char environment[72];
    char sentry_dsn[1024];            /* empty: none */
    char directory[OS_PATH_SIZE];     /* absolute */
    char snapshot_path[OS_PATH_SIZE]; /* absolute, or empty */
    char on_report[OS_PATH_SIZE];     /* a program to run with each report's folder, or empty */
} settings;

/* Fills in defaults, makes paths absolute and checks the result. Leaves `id` empty. */
crashcam_result settings_from_options(const crashcam_options *options, settings *out);
/* Every range and terminator, for settings that come from the channel or from a ring. */
crashcam_result settings_check(const settings *s);

/* A UUID v4 as 32 lower-case hex digits. */
bool settings_new_id(char id[CRASHCAM_ID_SIZE]);
bool settings_is_id(const char *text);

#endif
