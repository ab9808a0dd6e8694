/* What lies where in the channel. This is a format between programs of different releases and word sizes: every
 * field has a fixed width and no padding, and any change needs a new CHANNEL_VERSION. */
#ifndef CRASHCAM_CHANNEL_LAYOUT_H
#define CRASHCAM_CHANNEL_LAYOUT_H

#include "channel/seal.h"
#include "channel/settings.h"
#include "os/watch.h"

#define CHANNEL_MAGIC UINT64_C(0x6c6e6e6168436343)
#define CHANNEL_VERSION 1

enum {
    CHANNEL_MOST_SLOTS = 16,
    CHANNEL_MEMBERS = 16,
    CHANNEL_PRESENTS = 4096,
    CHANNEL_MARKS = 1024, /* and as many lines of output */
    CHANNEL_SOUND_BLOCKS = 512,
    CHANNEL_SOUND_BYTES = 4096,
    CHANNEL_MESSAGES = 64,
    CHANNEL_ENDS = 64,
    CHANNEL_ANSWERS = 8,
    CHANNEL_FOLDER_SIZE = 72
};

typedef struct channel_origin {
    settings settings;
    os_process owner;
    int64_t started_ns;
} channel_origin;

/* ---- From the game ---- */

typedef enum member_state {
    MEMBER_FREE,
    MEMBER_JOINING,
    MEMBER_JOINED,
    MEMBER_LEFT,    /* called crashcam_stop */
    MEMBER_EXITING, /* called exit without it */
    MEMBER_REPORTED /* its crash has a report already */
} member_state;

typedef enum member_role {
    MEMBER_GAME, /* calls the library itself */
    MEMBER_HOOK,
    MEMBER_CHILD /* the process that `run` started, whatever it is */
} member_role;

typedef struct member_identity {
    os_process process;
    uint32_t role;
    uint32_t reserved;
    char program[128];
} member_identity;

typedef struct channel_member {
    shared_word state;   /* sealed */
    shared_word crashed; /* sealed: 1 once it has called crashcam_report_crash */
    shared_word fault;   /* sealed: from crashcam_note_fault */
    shared_word identity[CELL_WORDS(sizeof(member_identity))];
} channel_member;

/* The window whose picture is recorded. */
typedef struct followed_window {
    uint64_t window;
    uint32_t window_kind;
    uint32_t member; /* CHANNEL_MEMBERS: nobody */
    uint32_t passive;
    uint32_t area; /* in pixels, when last shown */
    uint32_t minimised;
    uint32_t reserved;
} followed_window;

typedef struct channel_masks {
    uint32_t count, lingering_count;
    crashcam_rect rects[CRASHCAM_MAX_MASKS];
    crashcam_rect lingering[CRASHCAM_MAX_MASKS];
    uint32_t last_present[CRASHCAM_MAX_MASKS]; /* that each lingering one covers */
} channel_masks;

typedef struct channel_slot {
    shared_word state; /* sealed; see frames.c */
    shared_word time[CELL_WORDS(sizeof(int64_t))];
} channel_slot;

/* Sent only as far as its text goes. */
typedef struct channel_mark {
    int64_t time_ns;
    char text[CRASHCAM_MAX_MARK_CATEGORY + 1 + CRASHCAM_MAX_MARK_TEXT + 7]; /* category, NUL, text */
} channel_mark;

/* Likewise. */
typedef struct channel_sound {
    int64_t time_ns;
    uint32_t sample_rate;
    uint16_t channels, format;
    uint8_t samples[CHANNEL_SOUND_BYTES];
} channel_sound;

typedef struct channel_tag {
    char key[CRASHCAM_MAX_TAG_KEY + 4]; /* empty: free */
    char value[CRASHCAM_MAX_TAG_VALUE + 4];
} channel_tag;

typedef struct channel_gpu {
    uint32_t vendor_id;
    char name[124];
} channel_gpu;

typedef struct channel_error {
    int64_t time_ns;
    char text[512];
} channel_error;

/* ---- From `crashcam run` ---- */

typedef struct channel_end {
    uint32_t pid;
    os_end end;
} channel_end;

/* The family is done. */
typedef struct channel_finish {
    os_end end;
    uint32_t overrides; /* `end` counts even if a presenting process ended well before it */
    char no_frames[500];
} channel_finish;

/* ---- From the recorder ---- */

typedef enum ending_kind { ENDING_NOT_YET, ENDING_CLEAN, ENDING_CRASH, ENDING_EXIT } ending_kind;

/* How the recording ends. It is published first, so that a recorder which dies during the cut can be followed. */
typedef struct channel_ending {
    int64_t time_ns;
    os_end end;
    uint32_t kind; /* ending_kind */
    uint32_t pid;
} channel_ending;

typedef struct channel_status {
    os_process recorder;
    channel_error error;
    channel_ending ending;
    os_end game_end; /* of the presenting process that ended last, if known */
    uint32_t state;  /* CRASHCAM_STATE_* */
    uint32_t reports;
    uint32_t saves_done;
    uint32_t reserved;
    char id[40];
    char next_id[40]; /* with the ending: for the recording that follows if a launcher starts its game again */
    char encoder[32];
} channel_status;

typedef struct channel_answer {
    uint32_t ticket; /* of a save; the pid, for a crash */
    uint32_t result; /* a crashcam_result */
    char folder[CHANNEL_FOLDER_SIZE];
} channel_answer;

/* ---- From anyone, to the owner ---- */

typedef struct channel_message {
    uint32_t level;                   /* CRASHCAM_LOG_* */
    char folder[CHANNEL_FOLDER_SIZE]; /* the report that it tells of, or empty */
    char text[516];
} channel_message;

#define CHANNEL_NEVER_PAUSED 0u
#define CHANNEL_PAUSED UINT32_MAX

/* Each group starts a cache line, so that the render thread's words stay in its cache. The frames follow. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
typedef struct channel_layout {
    shared_word magic;
    shared_word version;
    shared_word origin[CELL_WORDS(sizeof(channel_origin))];

    _Alignas(64) shared_word presents;
    shared_word heartbeats, captured, dropped;
    shared_word holder[BOARD_WORDS(followed_window)];
    shared_word present_ns[CHANNEL_PRESENTS];

    _Alignas(64) shared_word lock; /* among those who write boards and tables; the recorder never takes it */
    shared_word paused;            /* sealed: one of the two values above, or the first present after a pause */
    shared_word off;               /* sealed: 1 when nobody would encode a frame */
    shared_word upload_allowed;    /* sealed */
    shared_word stop;              /* sealed: 1 for a clean end */
    shared_word saves;             /* sealed: the last ticket */
    shared_word tables_edition;    /* of the tags and attachments */
    shared_word members_edition;
    shared_word shortened_marks;
    shared_word discarded_ns[BOARD_WORDS(int64_t)];
    shared_word masks[BOARD_WORDS(channel_masks)];
    shared_word gpu[BOARD_WORDS(channel_gpu)];
    shared_word game_error[BOARD_WORDS(channel_error)];
    channel_member members[CHANNEL_MEMBERS];
    shared_word tags[CRASHCAM_MAX_TAGS][CELL_WORDS(sizeof(channel_tag))];
    shared_word attachments[CRASHCAM_MAX_ATTACHMENTS][CELL_WORDS(OS_PATH_SIZE)];

    _Alignas(64) shared_word supervision; /* sealed: 0, CRASHCAM_STATE_RESTARTING or CRASHCAM_STATE_FAILED */
    shared_word restarts;                 /* sealed */
    shared_word output_wanted;            /* sealed: the recorder asks `run` to catch up with the game's output */
    shared_word output_given;             /* sealed: and `run` repeats the number when it has */
    shared_word finish[BOARD_WORDS(channel_finish)];
    shared_word ends[QUEUE_WORDS(CHANNEL_ENDS, sizeof(channel_end))];

    _Alignas(64) shared_word recorder_beat_ns;
    shared_word encoded_frames, encoded_bytes, lost_marks, lost_sound, presents_read;
    shared_word busy_row, banned_rows, warned_rows, last_strike; /* sealed; see recorder/encoder_watchdog.c */
    shared_word wiped_ns[BOARD_WORDS(int64_t)];
    shared_word status[BOARD_WORDS(channel_status)];
    shared_word save_answers[CHANNEL_ANSWERS][CELL_WORDS(sizeof(channel_answer))];
    shared_word crash_answer[CELL_WORDS(sizeof(channel_answer))];
    shared_word messages[QUEUE_WORDS(CHANNEL_MESSAGES, sizeof(channel_message))];

    _Alignas(64) _Atomic uint32_t bell;
    uint32_t reserved;
    channel_slot slots[CHANNEL_MOST_SLOTS];

    _Alignas(64) shared_word marks[QUEUE_WORDS(CHANNEL_MARKS, sizeof(channel_mark))];
    _Alignas(64) shared_word output[QUEUE_WORDS(CHANNEL_MARKS, sizeof(channel_mark))];
    _Alignas(64) shared_word sound[QUEUE_WORDS(CHANNEL_SOUND_BLOCKS, sizeof(channel_sound))];
} channel_layout;

#endif
