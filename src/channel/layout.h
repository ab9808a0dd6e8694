/* What lies where in the channel. Only this room includes it.
 *
 * This is a format between programs of different releases and word sizes, and it is frozen: every field has a
 * fixed width and no padding, and so have the structs that the other headers of this room put into it. The memory
 * holds a channel_layout, then the frames, then a table of sections. Anything new is a section. */
#ifndef CRASHCAM_CHANNEL_LAYOUT_H
#define CRASHCAM_CHANNEL_LAYOUT_H

#include "channel/exceptions.h"
#include "channel/faults.h"
#include "channel/frames.h"
#include "channel/input.h"
#include "channel/log.h"
#include "channel/marks.h"
#include "channel/members.h"
#include "channel/outside.h"
#include "channel/presents.h"
#include "channel/privacy.h"
#include "channel/requests.h"
#include "channel/run.h"
#include "channel/seal.h"
#include "channel/sound.h"
#include "channel/status.h"
#include "channel/tables.h"
#include "channel/threads.h"
#include "channel/words.h"

#define CHANNEL_MAGIC UINT64_C(0x6c6e6e6168436343)
#define CHANNEL_VERSION 1

typedef struct channel_origin {
    uint8_t settings[SETTINGS_FIRST_SIZE];
    os_process owner;
    int64_t started_ns;
} channel_origin;

typedef struct channel_member {
    shared_word state;   /* sealed */
    shared_word crashed; /* sealed: 1 once it has called crashcam_report_crash */
    shared_word fault;   /* sealed: from crashcam_note_fault */
    shared_word identity[CELL_WORDS(sizeof(member_identity))];
} channel_member;

typedef struct channel_slot {
    shared_word state; /* sealed; see frames.c */
    shared_word time[CELL_WORDS(sizeof(int64_t))];
} channel_slot;

typedef shared_word tag_cell[CELL_WORDS(sizeof(channel_tag))];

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
    shared_word followed[BOARD_WORDS(followed_window)];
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
    tag_cell tags[CRASHCAM_MAX_TAGS];
    shared_word attachments[CRASHCAM_MAX_ATTACHMENTS][CELL_WORDS(OS_PATH_SIZE)];

    _Alignas(64) shared_word supervision; /* sealed: 0, CRASHCAM_STATE_RESTARTING or CRASHCAM_STATE_FAILED */
    shared_word restarts;                 /* sealed */
    shared_word output_wanted;            /* sealed: the recorder asks `run` to catch up with the game's output */
    shared_word output_given;             /* sealed: and `run` repeats the number when it has */
    shared_word finish[BOARD_WORDS(channel_finish)];
    shared_word ends[QUEUE_WORDS(CHANNEL_ENDS, sizeof(channel_end))];

    _Alignas(64) shared_word recorder_beat_ns;
    shared_word encoded_frames, encoded_bytes, lost_marks, lost_sound, presents_read;
    shared_word encoder_notes[ENCODER_NOTES]; /* sealed */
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

/* ---- Sections. A reader passes over a kind that it does not know, and takes a section that is longer than it
 * expects. A channel of the first release has no table. ---- */

typedef enum section_kind {
    SECTION_SETTINGS,
    SECTION_RECORDER,
    SECTION_CONSENT,
    SECTION_KEPT_TAGS,
    SECTION_FAULTS,
    SECTION_THREADS,
    SECTION_EXCEPTIONS,
    SECTION_WORDS,
    SECTION_INPUT,
    SECTION_TIMEOUT,
    SECTION_SWAPS,
    SECTION_OUTSIDE,
    SECTION_KINDS
} section_kind;

enum { MOST_SECTIONS = 64, MOST_LATER_SETTINGS = 4096 };

/* The table is one cell of these. */
typedef struct section_entry {
    uint32_t kind;
    uint32_t offset; /* from the table; a multiple of 64 */
    uint32_t size;
} section_entry;

typedef struct settings_section {
    shared_word later[CELL_WORDS(MOST_LATER_SETTINGS)]; /* the fields after SETTINGS_FIRST_SIZE */
} settings_section;

typedef struct recorder_section {
    shared_word kinds_known; /* sealed: the recorder's SECTION_KINDS, written before its first status */
} recorder_section;

typedef struct consent_section {
    shared_word stored; /* sealed: the value of `upload_allowed` that the game has put on the disk itself */
} consent_section;

/* The tags as they were when a report was asked for. */
typedef struct kept_tags {
    shared_word ticket; /* sealed */
    tag_cell tags[CRASHCAM_MAX_TAGS];
} kept_tags;

typedef struct kept_tags_section {
    kept_tags saves[CHANNEL_ANSWERS];
    kept_tags crash; /* its ticket is the pid */
} kept_tags_section;

/* Each cell but the last has the fault's serial for its salt. The copies have no check: their reader trusts none.
 */
typedef struct fault_place {
    _Alignas(64) shared_word state;    /* sealed: a serial and a fault_state; see faults.c */
    shared_word dump_asked, dump_done; /* sealed: serials */
    shared_word claimed_ns;            /* unchecked: it only orders the places for reuse */
    shared_word note[CELL_WORDS(sizeof(fault_note))];
    shared_word exit_code[CELL_WORDS(sizeof(uint32_t))];
    shared_word copy[CELL_WORDS(sizeof(fault_copy))];
    shared_word
        modules_size[CELL_WORDS(sizeof(uint32_t))]; /* salted with the process, whose next fault may use it */
    _Alignas(64) uint8_t stack[FAULT_STACK_BYTES];
    char modules[FAULT_MODULES_BYTES];
} fault_place;

typedef struct faults_section {
    fault_place places[CHANNEL_FAULTS];
    shared_word told_ns[CHANNEL_MEMBERS][CELL_WORDS(sizeof(int64_t))]; /* salted with the pid */
} faults_section;

typedef struct threads_section {
    shared_word threads[CHANNEL_MEMBERS][THREAD_PARTS][CELL_WORDS(sizeof(uint64_t))]; /* salted with the pid */
} threads_section;

typedef struct swaps_section {
    shared_word waiting[CHANNEL_MEMBERS];   /* sealed: the member's pid while it is in a blind swap, else 0 */
    shared_word in_flight[CHANNEL_MEMBERS]; /* the same, while a thread of its own awaits frames from the GPU */
} swaps_section;

typedef shared_word exception_cell[CELL_WORDS(sizeof(channel_exception))];

/* Salted with the save's ticket, or the pid. */
typedef struct exceptions_section {
    exception_cell saves[CHANNEL_ANSWERS];
    exception_cell crash;
} exceptions_section;

typedef struct words_section {
    shared_word saves[CHANNEL_ANSWERS][CELL_WORDS(sizeof(channel_words))]; /* salted with the ticket */
} words_section;

typedef struct input_section {
    shared_word picture_edition;
    shared_word pictures[2][CELL_WORDS(sizeof(channel_picture))]; /* in turn, salted with the edition */
    shared_word sources[INPUT_SOURCES];                           /* sealed */
    shared_word hotkey_ns;                                        /* unchecked: it only tells two presses apart */
    shared_word queues[INPUT_QUEUES][QUEUE_WORDS(CHANNEL_INPUTS, sizeof(input_event))];
} input_section;

typedef struct timeout_section {
    shared_word timeout[CELL_WORDS(sizeof(channel_timeout))];
} timeout_section;

typedef struct outside_section {
    shared_word barred;  /* anything but 0, so that a scribble ends window capture too */
    shared_word wiped;   /* sealed */
    shared_word streams; /* counts the sound streams that have been opened */
    shared_word frame_ns[BOARD_WORDS(int64_t)];
    shared_word notes[OUTSIDE_PARTS][BOARD_WORDS(problem)];
} outside_section;

/* ---- One process's view. Every size and address comes from values that were checked once and copied. ---- */

struct channel {
    os_shared *memory;
    channel_layout *shared;
    void *sections[SECTION_KINDS]; /* null where the channel has none */
    settings settings;
    os_process owner;
    int64_t started_ns;
    frames_shape frames;
    /* Each reader is used by one thread of one process. */
    queue_reader marks[MARK_SOURCES], sound, messages, ends, inputs[INPUT_QUEUES];
};

/* sections.c. `table` is where the frames end, and `size` is what the memory has from there on. */
size_t sections_size(void);
void sections_create(channel *c, void *table);
void sections_find(channel *c, void *table, size_t size);

/* tables.c. The first is async-signal-safe. */
void tables_keep_tags(const channel *c, kept_tags *out, uint32_t ticket);
bool tables_read_kept_tags(const kept_tags *kept, uint32_t ticket, channel_tag tags[CRASHCAM_MAX_TAGS]);

/* exceptions.c. Null is no exception. Async-signal-safe. */
void exceptions_keep_for_save(channel *c, uint32_t ticket, const channel_exception *exception);
void exceptions_keep_for_crash(channel *c, const channel_exception *exception);

/* words.c. Null is no words. Async-signal-safe. */
void words_keep_for_save(channel *c, uint32_t ticket, const channel_words *words);

#endif
