/* How the recorder is doing, as it and its supervisor tell everyone else. */
#ifndef CRASHCAM_CHANNEL_STATUS_H
#define CRASHCAM_CHANNEL_STATUS_H

#include "channel/ending.h"
#include "channel/log.h"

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

/* False, with a zeroed `status` in the starting state, if there is none that is whole. */
bool channel_read_status(const channel *c, channel_status *status);
void channel_write_status(channel *c, const channel_status *status);
/* The CRASHCAM_STATE_* that the stats show. Async-signal-safe. */
uint32_t channel_state(const channel *c, const channel_status *status, int64_t now_ns);

/* Plain counters, which a scribble can change. */
typedef struct channel_counts {
    uint64_t captured_frames, dropped_frames, encoded_frames, encoded_bytes;
    uint64_t lost_sound, lost_marks, shortened_marks;
} channel_counts;

channel_counts channel_read_counts(const channel *c);

/* Nobody would encode a frame any more, so none need be captured. */
void channel_turn_off(channel *c);
bool channel_is_off(const channel *c);

/* ---- The recorder ---- */

/* Before its first status. Returns whether another recorder of this recording came before it. */
bool channel_recorder_arrives(channel *c);
/* After its first status: the supervisor's word for the state no longer counts. */
void channel_recorder_is_up(channel *c);
void channel_recorder_beats(channel *c, int64_t now_ns);
void channel_count_encoded(channel *c, size_t bytes);
bool channel_stop_is_asked(const channel *c);

/* What one recorder leaves the next about its encoders. A broken note is 0. */
typedef enum encoder_note {
    NOTE_BUSY_ROW,
    NOTE_BANNED_ROWS,
    NOTE_WARNED_ROWS,
    NOTE_LAST_STRIKE,
    ENCODER_NOTES
} encoder_note;

uint32_t channel_encoder_note(const channel *c, encoder_note note);
void channel_set_encoder_note(channel *c, encoder_note note, uint32_t value);

/* ---- The supervisor ---- */

uint64_t channel_recorder_silent_ns(const channel *c, int64_t now_ns);
/* Once a recorder has written a status: whether it is of an older release than this code. */
bool channel_recorder_is_older(const channel *c);
void channel_set_restarting(channel *c, uint32_t restarts);
uint32_t channel_restarts(const channel *c);
void channel_set_failed(channel *c);
/* For a clean end. */
void channel_ask_to_stop(channel *c);
/* After a recording has ended and before the next recorder starts: readies the channel for `next_id`. */
void channel_renew(channel *c);

#endif
