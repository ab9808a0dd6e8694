/* crashcam keeps the last seconds of gameplay and delivers them as an MP4 with the crash report.
 * SPDX-License-Identifier: MIT
 *
 * Rules that hold for every call in every crashcam header:
 *  - A struct starts with `struct_size`; set it to sizeof the struct. Zero in any other field means the
 *    default. A non-zero field that this version does not know is an error.
 *  - Strings are UTF-8 and are copied. Invalid bytes become U+FFFD.
 *  - Any thread may make any call. Pictures have one caller at a time, and so has sound.
 *  - Unless a call says otherwise, only start, stop and those that take a timeout wait for the GPU, the
 *    recorder, the disk or the network.
 *  - With a null `cam`, or in a forked child, a call does nothing and returns CRASHCAM_OFF.
 *
 * Define CRASHCAM_DISABLED to turn every call into a no-op that needs no linking.
 * Define CRASHCAM_STATIC when linking the static library on Windows. */
#ifndef CRASHCAM_H
#define CRASHCAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CRASHCAM_VERSION_MAJOR 0
#define CRASHCAM_VERSION_MINOR 1
#define CRASHCAM_VERSION_PATCH 0
#define CRASHCAM_VERSION "0.1.0"

#if defined(CRASHCAM_DISABLED)
#define CRASHCAM_API static inline
#elif defined(CRASHCAM_API)
/* Chosen by the build. */
#elif !defined(_WIN32)
#define CRASHCAM_API __attribute__((visibility("default")))
#elif defined(CRASHCAM_STATIC)
#define CRASHCAM_API
#else
#define CRASHCAM_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Limits. Text limits are in bytes, without the terminator. */
#define CRASHCAM_ID_SIZE 33     /* 32 hex digits and a terminator */
#define CRASHCAM_PATH_SIZE 4096 /* holds any path that crashcam returns */
#define CRASHCAM_MAX_PICTURE_SIDE 16384
#define CRASHCAM_MAX_MASKS 64
#define CRASHCAM_MAX_TAGS 64
#define CRASHCAM_MAX_TAG_KEY 32
#define CRASHCAM_MAX_TAG_VALUE 200
#define CRASHCAM_MAX_MARK_CATEGORY 32
#define CRASHCAM_MAX_MARK_TEXT 440
#define CRASHCAM_MAX_ATTACHMENTS 16
#define CRASHCAM_MAX_USER 128
#define CRASHCAM_MAX_EXCEPTION_FRAMES 128
#define CRASHCAM_MAX_TITLE 255
#define CRASHCAM_MAX_DESCRIPTION 4095

/* One recording. */
typedef struct crashcam crashcam;

/* Later versions add values, so treat any that you do not know as an error. */
typedef enum crashcam_result {
    CRASHCAM_OK = 0,
    CRASHCAM_OFF = 1, /* nothing is being recorded: a null `cam`, an off switch or a forked child */

    CRASHCAM_ERROR_ARGUMENT = 2,
    CRASHCAM_ERROR_STRUCT_SIZE = 3,   /* `struct_size` is too small for any version */
    CRASHCAM_ERROR_UNKNOWN_FIELD = 4, /* the caller set a field of a later version */
    CRASHCAM_ERROR_OUT_OF_MEMORY = 5,
    CRASHCAM_ERROR_SYSTEM = 6,
    CRASHCAM_ERROR_DIRECTORY = 7,
    CRASHCAM_ERROR_RECORDER_NOT_FOUND = 8,
    CRASHCAM_ERROR_RECORDER_FAILED = 9,
    CRASHCAM_ERROR_TIMEOUT = 10,
    CRASHCAM_ERROR_NO_CLIP = 11, /* a report was made, but it has no footage */
    CRASHCAM_ERROR_REPORT = 12,  /* the report could not be written; the stats say why */
    CRASHCAM_ERROR_PATH_SIZE = 13,
    CRASHCAM_ERROR_LIMIT = 14,
    CRASHCAM_ERROR_MASKS = 15,
    CRASHCAM_ERROR_FORMAT = 16,
    CRASHCAM_ERROR_PICTURE_SIZE = 17,
    CRASHCAM_ERROR_GRAPHICS = 18,
    CRASHCAM_ERROR_DEVICE_LOST = 19,
    CRASHCAM_ERROR_NOT_FOUND = 20,

    /* The option of this name is missing or out of range. */
    CRASHCAM_ERROR_OPTION_DIRECTORY = 100,
    CRASHCAM_ERROR_OPTION_WINDOW_MS = 101,
    CRASHCAM_ERROR_OPTION_FPS = 102,
    CRASHCAM_ERROR_OPTION_SIZE = 103,
    CRASHCAM_ERROR_OPTION_BITRATE_KBPS = 104,
    CRASHCAM_ERROR_OPTION_KEYFRAME_MS = 105,
    CRASHCAM_ERROR_OPTION_ENCODER = 106,
    CRASHCAM_ERROR_OPTION_MAX_CLIP_BYTES = 107,
    CRASHCAM_ERROR_OPTION_HANG_MS = 108,
    CRASHCAM_ERROR_OPTION_SNAPSHOT_PATH = 109,
    CRASHCAM_ERROR_OPTION_SNAPSHOT_MS = 110,
    CRASHCAM_ERROR_OPTION_KEEP_REPORTS = 111,
    CRASHCAM_ERROR_OPTION_SENTRY_DSN = 112,
    CRASHCAM_ERROR_OPTION_SENTRY_MODE = 113,
    CRASHCAM_ERROR_OPTION_RELEASE = 114,
    CRASHCAM_ERROR_OPTION_ENVIRONMENT = 115,
    CRASHCAM_ERROR_OPTION_CLIP_LIMIT = 116,
    CRASHCAM_ERROR_OPTION_SEND = 117,
    CRASHCAM_ERROR_OPTION_USER = 118,
    CRASHCAM_ERROR_OPTION_SAMPLE_RATE = 119,
    CRASHCAM_ERROR_OPTION_PIXEL_ASPECT = 120,
    CRASHCAM_ERROR_OPTION_AFTER_MS = 121,

    CRASHCAM_RESULT_MAX_ENUM = 0x7fffffff
} crashcam_result;

/* ---- Starting and stopping ---- */

enum { CRASHCAM_LOG_ERROR = 1, CRASHCAM_LOG_WARNING = 2, CRASHCAM_LOG_INFO = 3 };

/* Called during crashcam_start on its thread, and later on a thread of the library's; under `crashcam run` the
 * later messages go to that command instead. crashcam_stop waits for it, so it must not call that.
 * `message` is one line, valid during the call. */
typedef void (*crashcam_log_callback)(void *user_data, uint32_t level, const char *message);

enum {
    CRASHCAM_SENTRY_EVENT_AND_REPLAY = 0,
    CRASHCAM_SENTRY_REPLAY_ONLY = 1 /* a Sentry SDK in the game sends the event */
};

/* How the clip goes to Sentry. The event goes in each case. */
enum { CRASHCAM_SEND_BOTH = 0, CRASHCAM_SEND_REPLAY = 1, CRASHCAM_SEND_ATTACHMENT = 2 };

#define CRASHCAM_NO_LIMIT UINT32_MAX
#define CRASHCAM_SAMPLE_NONE (-1.0f)

typedef struct crashcam_options {
    uint32_t struct_size;
    uint32_t passive;          /* for hooks: only join `crashcam run`, and yield to a game that captures itself */
    const char *directory;     /* required; made if missing */
    uint32_t window_ms;        /* footage to keep: 1 s to 10 min; 10 s */
    uint32_t fps;              /* 1 to 120; 30 */
    uint32_t width;            /* the canvas: even, 128 to 4096; 1280 */
    uint32_t height;           /* likewise; 720 */
    uint32_t bitrate_kbps;     /* 100 to 50,000; 2000 */
    uint32_t keyframe_ms;      /* 100 ms to 10 s; 1 s */
    const char *encoder;       /* "auto", "hardware", "software" or a libavcodec name */
    uint32_t fragmented;       /* non-zero: fragmented MP4 */
    uint32_t hold_uploads;     /* non-zero: start as after crashcam_set_upload_allowed(cam, false) */
    uint64_t max_clip_bytes;   /* at least 64 KiB; no cap, or 9 MiB with a DSN */
    uint32_t hang_ms;          /* report after this long with no frame or heartbeat: 100 ms to 1 h; off */
    uint32_t snapshot_ms;      /* how often the snapshot is replaced: 100 ms to 10 min; 1 s */
    const char *snapshot_path; /* keep a complete, recent clip at this path; off */
    uint32_t keep_reports;     /* 1 to 10,000; 20 */
    uint32_t sentry_mode;      /* CRASHCAM_SENTRY_* */
    const char *sentry_dsn;    /* without one, nothing leaves the machine */
    const char *release;       /* up to 200 bytes */
    const char *environment;   /* up to 64 bytes */
    const char *program;       /* the game's name in reports, cut at 127 bytes; the executable's name */
    const char *recorder_path; /* the `crashcam` executable; searched for when null */
    crashcam_log_callback log_callback;
    void *log_user_data;
    uint32_t clip_limit; /* the most clips uploaded in an hour for one title: to 1000, or CRASHCAM_NO_LIMIT; 5 */
    uint32_t stacks;     /* non-zero: install fault handlers, and put every thread's stack in reports; off */
    uint32_t minidump;   /* non-zero, with `stacks`, on Windows: write crash.dmp, which holds stack memory; off */
    uint32_t send;       /* CRASHCAM_SEND_* */
    const char *user;    /* the report's and the event's user, up to 128 bytes; none */
    float sample_rate;   /* the share of automatic reports whose clip is sent: to 1, or CRASHCAM_SAMPLE_NONE; 1 */
    /* A pixel's shape, such as 5 to 6 for 320x200 on a 4:3 screen: each up to 1000, from 1:4 to 4:1; square */
    uint32_t pixel_aspect_width, pixel_aspect_height;
    uint32_t after_ms;      /* a save's clip also holds this much of what follows it: to 1 min; 0 */
    void *reserved_pointer; /* null */
} crashcam_options;

/* Starts the recorder process and returns without waiting for its encoder. Under `crashcam run` it joins that
 * recording instead, whose flags replace `options`. Unless the result is CRASHCAM_OK, *cam is null, and the
 * game can go on calling with it. With CRASHCAM_DISABLE=1 in the environment the result is CRASHCAM_OFF. */
CRASHCAM_API crashcam_result crashcam_start(const crashcam_options *options, crashcam **cam);

/* A clean end: no report, and no ring left. Waits up to 5 s for the recorder to finish saves in progress.
 * Frees `cam`; the only calls that may overlap it are crashcam_report_crash and crashcam_note_fault. */
CRASHCAM_API void crashcam_stop(crashcam *cam);

/* A static sentence that says what `result` means. Async-signal-safe. */
CRASHCAM_API const char *crashcam_result_string(crashcam_result result);

/* The version of the linked library, such as "0.1.0". */
CRASHCAM_API const char *crashcam_version(void);

/* The id of the report that will end this recording, which is also its Sentry replay id: 32 hex digits, valid
 * until crashcam_stop. Empty for a null `cam`. */
CRASHCAM_API const char *crashcam_id(const crashcam *cam);

/* ---- Pictures ---- */

/* In fractions of the game's picture, from its top left. It may reach outside 0..1. */
typedef struct crashcam_rect {
    float x, y, width, height;
} crashcam_rect;

/* Alpha is ignored. */
enum {
    CRASHCAM_FORMAT_BGRA8 = 0,   /* bytes B, G, R, A */
    CRASHCAM_FORMAT_RGBA8 = 1,   /* bytes R, G, B, A */
    CRASHCAM_FORMAT_RGB10A2 = 2, /* a 32-bit word, red in bits 0-9 */
    CRASHCAM_FORMAT_BGR10A2 = 3, /* a 32-bit word, blue in bits 0-9 */
    CRASHCAM_FORMAT_RGBA16F = 4  /* four half floats */
};

/* What the stored values mean. HDR pictures are tone-mapped to BT.709. */
enum {
    CRASHCAM_COLOR_SPACE_DEFAULT = 0, /* scRGB for floating-point formats, else sRGB */
    CRASHCAM_COLOR_SPACE_SRGB = 1,    /* as an ordinary screen shows them */
    CRASHCAM_COLOR_SPACE_SCRGB = 2,   /* linear, BT.709 primaries, 1.0 is 80 nits */
    CRASHCAM_COLOR_SPACE_PQ = 3       /* HDR10: ST 2084, BT.2020 primaries */
};

/* What a picture's `window` is. A window that the recorder can ask about excuses a hang while minimised. */
enum {
    CRASHCAM_WINDOW_OTHER = 0, /* any number that tells the game's windows apart */
    CRASHCAM_WINDOW_X11 = 1,   /* an X11 Window on $DISPLAY */
    CRASHCAM_WINDOW_WIN32 = 2  /* an HWND */
};

typedef struct crashcam_pixels {
    uint32_t struct_size;
    uint32_t reserved;          /* zero */
    const void *data;           /* the top left pixel, whatever the stride's sign */
    uint32_t width, height;     /* a side of 0 or 1 means minimised: the frame is skipped */
    int64_t stride;             /* bytes from a row to the one below; negative for bottom-up; tightly packed */
    uint32_t format;            /* CRASHCAM_FORMAT_* */
    uint32_t color_space;       /* CRASHCAM_COLOR_SPACE_* */
    const crashcam_rect *masks; /* areas to black out in this picture alone */
    uint32_t mask_count;
    uint32_t window_kind; /* CRASHCAM_WINDOW_* */
    uint64_t window;      /* needed only with several windows: the main one is followed */
} crashcam_pixels;

/* Call on every presented frame; it paces itself, and reads `data` only when a frame is due. A frame that is
 * not due, or is dropped, still gives CRASHCAM_OK. Bad masks give CRASHCAM_ERROR_MASKS and a black picture. */
CRASHCAM_API crashcam_result crashcam_submit_pixels(crashcam *cam, const crashcam_pixels *pixels);

/* For a game that must work to get its pixels: ask once a frame, and submit only after a yes. A no counts as
 * that frame's present, so hang detection and the frame-time graph stay true. */
CRASHCAM_API bool crashcam_wants_frame(crashcam *cam);

/* Tells hang detection that the game is alive while it presents nothing, as on a loading screen. */
CRASHCAM_API void crashcam_heartbeat(crashcam *cam);

/* ---- Privacy ---- */

/* Covers these areas in every frame captured from now on. The areas that they replace stay covered for three
 * more presents, because rendering lags the game thread. Copies `rects`; a count of 0 clears them.
 * More than CRASHCAM_MAX_MASKS, a value that is not finite or a negative size gives CRASHCAM_ERROR_MASKS, and
 * every picture is wholly black until valid masks are set. */
CRASHCAM_API crashcam_result crashcam_set_masks(crashcam *cam, const crashcam_rect *rects, size_t count);

/* No picture, sound or input is recorded from a pause until three presents after its end. Marks still are. */
CRASHCAM_API crashcam_result crashcam_set_paused(crashcam *cam, bool paused);

/* Wipes the footage, sound, input and marks recorded so far, and the snapshot, on disk too. No later report holds
 * them, even if every process dies once this has returned. Tags and finished reports stay. */
CRASHCAM_API crashcam_result crashcam_discard(crashcam *cam);

/* False stops every upload from the directory, and holds new reports until the game or the player sends them. That
 * outlives the game, until one allows uploads or starts without `hold_uploads`. Async-signal-safe. */
CRASHCAM_API crashcam_result crashcam_set_upload_allowed(crashcam *cam, bool allowed);

/* ---- Sound ---- */

enum { CRASHCAM_AUDIO_F32 = 0, CRASHCAM_AUDIO_S16 = 1 };

typedef struct crashcam_audio {
    uint32_t struct_size;
    uint32_t latency_us;  /* from this call until the first sample is heard, up to 1 s; 0 */
    const void *data;     /* interleaved */
    uint32_t frames;      /* samples in each channel; at most one second's */
    uint32_t channels;    /* 1 to 8, in WAVE order; 2 */
    uint32_t sample_rate; /* 8,000 to 192,000; 48,000 */
    uint32_t format;      /* CRASHCAM_AUDIO_* */
} crashcam_audio;

/* Safe in a real-time audio callback: it takes no lock and allocates nothing. */
CRASHCAM_API crashcam_result crashcam_submit_audio(crashcam *cam, const crashcam_audio *audio);

/* ---- Context for the report ---- */

/* Puts a line on the report's timeline. Longer text is cut; in a flood the newest marks are kept. */
CRASHCAM_API crashcam_result crashcam_mark(crashcam *cam, const char *category, const char *text);

/* Sets a tag of every later report; a null `value` removes it. A longer value is cut. A longer key, or one tag
 * too many, gives CRASHCAM_ERROR_LIMIT. */
CRASHCAM_API crashcam_result crashcam_set_tag(crashcam *cam, const char *key, const char *value);

/* Names a file to copy into every later report as it is at the cut. It need not exist yet. */
CRASHCAM_API crashcam_result crashcam_attach_file(crashcam *cam, const char *path);

/* ---- Reports ---- */

/* Makes a report now, with the tags as they are now; recording goes on. `path` may be null; else it receives the
 * clip's absolute path, or an empty string. With a timeout of 0 the call does not wait; any other must allow for
 * `after_ms`. After a timeout the report is still made. */
CRASHCAM_API crashcam_result crashcam_save(crashcam *cam, uint32_t timeout_ms, char *path, size_t path_size);

typedef struct crashcam_words {
    uint32_t struct_size;
    uint32_t reserved;       /* zero */
    const char *title;       /* one line, cut at CRASHCAM_MAX_TITLE; "Saved clip" */
    const char *description; /* any lines, cut at CRASHCAM_MAX_DESCRIPTION; none */
} crashcam_words;

/* crashcam_save for a "report a bug" form. The words are in the report, and go to Sentry as user feedback. While
 * eight saves are waiting for their reports, it gives CRASHCAM_ERROR_LIMIT and makes none. */
CRASHCAM_API crashcam_result crashcam_save_with_words(crashcam *cam, const crashcam_words *words,
                                                      uint32_t timeout_ms, char *path, size_t path_size);

/* Ends the recording with a crash report, and waits as crashcam_save does. Async-signal-safe. A repeat gives
 * the same report, and the death that follows makes no other. */
CRASHCAM_API crashcam_result crashcam_report_crash(crashcam *cam, uint32_t timeout_ms, char *path,
                                                   size_t path_size);

/* Before crashcam_report_crash: gives the signal number, or the Windows exception code, for the report to
 * name. The recorder cannot see it while the game still lives. Async-signal-safe. */
CRASHCAM_API void crashcam_note_fault(crashcam *cam, uint32_t signal_or_exception);

/* With stacks on, reserves the room in which a stack overflow of the calling thread can still be reported: an
 * alternate signal stack, freed when the thread ends, or on Windows a stack guarantee. A thread that has one keeps
 * it. crashcam_start does this for its own thread, and `crashcam run` for every thread. */
CRASHCAM_API crashcam_result crashcam_prepare_thread(crashcam *cam);

/* One frame of a script or a managed language. It never grows, and so has no `struct_size`. */
typedef struct crashcam_frame {
    const char *function; /* cut at 255 bytes; unknown */
    const char *file;     /* only the part after the last slash or backslash is kept, cut at 123 bytes; unknown */
    uint32_t line;        /* from 1; unknown */
    uint32_t reserved;    /* zero */
} crashcam_frame;

typedef struct crashcam_exception {
    uint32_t struct_size;
    uint32_t fatal;               /* non-zero: the game will not go on */
    const char *type;             /* required, and the report's title; cut at 255 bytes */
    const char *message;          /* cut at 2047 bytes; none */
    const char *thread_name;      /* cut at 63 bytes; none */
    const crashcam_frame *frames; /* innermost first; those past CRASHCAM_MAX_EXCEPTION_FRAMES are dropped */
    uint32_t frame_count;
    uint32_t reserved; /* zero */
} crashcam_exception;

/* Reports an exception with its own frames, whether or not `stacks` is set. A fatal one ends the recording as
 * crashcam_report_crash does. Any other makes a report as crashcam_save does, unless one of the same type and
 * frames did so within the last `window_ms`: that gives CRASHCAM_OK and no path. Not for a signal handler. */
CRASHCAM_API crashcam_result crashcam_report_exception(crashcam *cam, const crashcam_exception *exception,
                                                       uint32_t timeout_ms, char *path, size_t path_size);

/* ---- Health ---- */

enum {
    CRASHCAM_STATE_OFF = 0,      /* no recording; `last_error` says why, unless `cam` is null */
    CRASHCAM_STATE_STARTING = 1, /* frames wait in the channel for the encoder */
    CRASHCAM_STATE_RECORDING = 2,
    CRASHCAM_STATE_STALLED = 3,    /* the recorder lives but does not answer */
    CRASHCAM_STATE_RESTARTING = 4, /* the recorder died and is being started again */
    CRASHCAM_STATE_FAILED = 5,     /* it died too often; the ring is left for recovery */
    CRASHCAM_STATE_ENDED = 6       /* the report that ends this recording has been made */
};

typedef struct crashcam_stats {
    uint32_t struct_size;
    uint32_t state;            /* CRASHCAM_STATE_* */
    uint64_t frames_presented; /* every frame that the followed window showed */
    uint64_t frames_captured;  /* those that reached the channel */
    uint64_t frames_dropped;   /* due, but lost because the GPU or the recorder was behind */
    uint64_t frames_encoded;
    uint64_t bytes_encoded;
    uint64_t audio_blocks_dropped;
    uint64_t marks_dropped;
    uint64_t marks_cut; /* kept, but shortened */
    uint32_t reports;
    uint32_t recorder_restarts;
    uint32_t recorder_pid;
    uint32_t reserved;
    char encoder[32];     /* the libavcodec name; empty until one is open */
    char last_error[512]; /* empty if there has been none */
} crashcam_stats;

/* Fills the first `stats->struct_size` bytes; fields of later versions become zero. */
CRASHCAM_API crashcam_result crashcam_get_stats(const crashcam *cam, crashcam_stats *stats);

#ifdef CRASHCAM_DISABLED
#include "crashcam_disabled.h"
#endif

#ifdef __cplusplus
}
#endif

#endif
