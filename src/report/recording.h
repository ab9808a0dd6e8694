/* All that a report says of a recording besides its footage. It lives, as JSON, in the ring's header. */
#ifndef CRASHCAM_REPORT_RECORDING_H
#define CRASHCAM_REPORT_RECORDING_H

#include "channel/settings.h"
#include "os/text.h"
#include "store/folders.h"

#define RECORDING_MAX_NOTES 8
#define RECORDING_MAX_PAUSES 32
#define RECORDING_ALL_DISCARDED "nothing was recorded since the game's discard"

typedef struct recording_tag {
    char key[CRASHCAM_MAX_TAG_KEY + 1];
    char value[CRASHCAM_MAX_TAG_VALUE + 1];
} recording_tag;

/* As the recorder saw it, a look or so late. */
typedef struct recording_pause {
    int64_t start_ns, end_ns; /* the second is 0 while it lasts */
} recording_pause;

/* About 100 KB: keep it off the stack. All text but the paths is valid UTF-8. */
typedef struct recording {
    settings settings;
    char channel_name[OS_SHARED_NAME_SIZE]; /* for `crashcam save` */
    char first_id[CRASHCAM_ID_SIZE];        /* of the channel's first recording, which names the privacy file */
    os_process owner;                       /* while it lives, it can start another recorder on this ring */
    int64_t wall_minus_monotonic_ms;        /* turns a record's time into a date */
    int64_t discarded_ns;                   /* nothing older may reach a report */
    bool upload_allowed;
    char program[128]; /* of the process that presents */
    char gpu[128];
    char encoder[32];
    char route[16];     /* by which the picture comes: "library", "hook" or "window" */
    char no_video[512]; /* why there is no footage, if that is known */
    uint64_t dropped_frames, dropped_marks, shortened_marks;
    uint32_t tag_count, attachment_count, note_count, pause_count;
    recording_tag tags[CRASHCAM_MAX_TAGS];
    char attachments[CRASHCAM_MAX_ATTACHMENTS][OS_PATH_SIZE];
    char notes[RECORDING_MAX_NOTES][256];         /* what went wrong on the way, such as a change of encoder */
    recording_pause pauses[RECORDING_MAX_PAUSES]; /* the newest, oldest first */
} recording;

/* To free(). Fits RING_MAX_HEADER. Null for want of memory. */
char *recording_to_header(const recording *rec, size_t *size);
/* Any input is safe. Fields of later versions are passed over. */
bool recording_from_header(const char *header, size_t size, recording *out, problem *why);

#endif
