/* A recording's options with every default filled in: plain data, the same in both processes. */
#ifndef CRASHCAM_CHANNEL_SETTINGS_H
#define CRASHCAM_CHANNEL_SETTINGS_H

#include "crashcam.h"
#include "input/keys.h"
#include "os/os.h"
#include "store/id.h"

enum {
    SETTINGS_LEAST_WINDOW_MS = 1000,
    SETTINGS_MOST_WINDOW_MS = 600000,
    SETTINGS_MOST_FPS = 120,
    SETTINGS_LEAST_SIDE = 128,
    SETTINGS_MOST_SIDE = 4096,
    SETTINGS_MOST_ASPECT_TERM = 1000,
    SETTINGS_MOST_STRETCH = 4, /* of a pixel's longer side over its shorter */
    SETTINGS_LEAST_KBPS = 100,
    SETTINGS_MOST_KBPS = 50000,
    SETTINGS_LEAST_INTERVAL_MS = 100, /* of keyframes, snapshots and hangs */
    SETTINGS_MOST_KEYFRAME_MS = 10000,
    SETTINGS_MOST_SNAPSHOT_MS = 600000,
    SETTINGS_MOST_HANG_MS = 3600000,
    SETTINGS_MOST_AFTER_MS = 60000,
    SETTINGS_MOST_REPORTS = 10000,
    SETTINGS_LEAST_CLIP_BYTES = 65536,
    SETTINGS_MOST_CLIP_LIMIT = 1000,
    SETTINGS_MOST_RELEASE = 200,
    SETTINGS_MOST_ENVIRONMENT = 64
};

enum { SETTINGS_CAPTURE_HOOK, SETTINGS_CAPTURE_AUTO, SETTINGS_CAPTURE_WINDOW };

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

    /* Later releases add fields here only. Zero is the default of each, since an older owner leaves them out. */
    uint32_t clip_limit; /* as the option: see settings_clip_limit */
    uint32_t stacks, minidump;
    uint32_t send;     /* CRASHCAM_SEND_* */
    float sample_rate; /* as the option: see settings_sample_rate */
    char user[132];    /* empty: none */

    uint32_t pixel_aspect_width, pixel_aspect_height; /* two zeros: square */
    uint32_t after_ms;
    uint32_t kill_on_hang;     /* of `crashcam run` */
    uint32_t program_is_given; /* `program` stands, whatever the presenting process is called */
    uint32_t input;            /* the hooks record it */
    key_list input_keys;
    hotkey hotkey;
    uint32_t capture; /* of `crashcam run`: SETTINGS_CAPTURE_* */
    uint32_t sound;   /* likewise */
} settings;

#define SETTINGS_FIRST_SIZE offsetof(settings, clip_limit)

/* Fills in defaults, makes paths absolute and checks the result. Leaves `id` empty. */
crashcam_result settings_from_options(const crashcam_options *options, settings *out);
/* Every range and terminator, for settings that come from the channel or from a ring. */
crashcam_result settings_check(const settings *s);

/* The most clips an hour; 0 for no limit. */
uint32_t settings_clip_limit(const settings *s);

/* The share of automatic reports whose clip is uploaded, from 0 to 1. */
float settings_sample_rate(const settings *s);

bool settings_aspect_is_valid(uint32_t width, uint32_t height);

/* Finite, and of no negative size. */
bool settings_mask_is_valid(crashcam_rect mask);

/* Whether CRASHCAM_DISABLE is set, to anything but a word for no. */
bool settings_switched_off(void);

#endif
