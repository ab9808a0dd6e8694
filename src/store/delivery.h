/* How far a report has come on its way to Sentry: the file sentry.state in its folder. The game reads it to ask
 * for consent, so this needs libc only. */
#ifndef CRASHCAM_STORE_DELIVERY_H
#define CRASHCAM_STORE_DELIVERY_H

#include "crashcam_reports.h"
#include "os/files.h"
#include "store/dsn.h"

#define DELIVERY_FILE "sentry.state"

/* A report travels as up to three envelopes, and each has a fate of its own. */
typedef enum delivery_part { PART_EVENT, PART_REPLAY, PART_FEEDBACK, PART_COUNT } delivery_part;

typedef enum part_fate {
    FATE_WAITING,
    FATE_SENT,
    FATE_REFUSED, /* tried again only when a person asks */
    FATE_SKIPPED  /* there is nothing to send, or an SDK sends it */
} part_fate;

/* What must happen before the waiting parts may go. */
typedef enum delivery_gate {
    GATE_OPEN,
    GATE_HELD, /* the player's consent */
    GATE_KEPT  /* someone asks for this report: its kind is not sent by itself */
} delivery_gate;

typedef enum clip_verdict {
    CLIP_UNDECIDED,
    CLIP_COUNTED,  /* it goes, and the limit on clips has counted it */
    CLIP_WITHHELD, /* by that limit */
    CLIP_DECLINED  /* by the report's choices */
} clip_verdict;

#define DELIVERY_WHOLE_SAMPLE 1000000u

/* How a report's clip goes, and whether. Zeroed, it chooses nothing. */
typedef struct delivery_choices {
    bool has_send, has_sample;
    uint32_t send;   /* CRASHCAM_SEND_* */
    uint32_t sample; /* the sample rate, as a part of DELIVERY_WHOLE_SAMPLE */
} delivery_choices;

/* The word for a CRASHCAM_SEND_* value, as in --send, and back. */
const char *delivery_send_name(uint32_t send);
bool delivery_send_parse(const char *name, uint32_t *send);
/* A rate from 0 to 1 as a `sample`. Any below counts as 0, and any above as 1. */
uint32_t delivery_sample_of(double rate);

typedef struct delivery {
    char dsn[DSN_SIZE]; /* empty for a report that has no state file */
    delivery_gate gate;
    part_fate fates[PART_COUNT];
    char notes[PART_COUNT][256]; /* one line each: why it has not gone, or what was left out of it */
    uint32_t attempts;           /* requests begun */
    uint32_t setbacks;           /* times that the report's own files could not be read */
    uint32_t clip_limit;         /* of the recording that made it; 0: none */
    clip_verdict clip;
    delivery_choices choices; /* from `crashcam upload`, in place of those in report.json */
    bool released;            /* someone asked for this very report, so it goes under a hold too */
    uint32_t released_at;     /* for as long as this is the directory's count of withdrawals */
} delivery;

typedef enum delivery_state {
    DELIVERY_LOCAL = CRASHCAM_REPORT_LOCAL,
    DELIVERY_HELD = CRASHCAM_REPORT_HELD,
    DELIVERY_QUEUED = CRASHCAM_REPORT_QUEUED,
    DELIVERY_SENT = CRASHCAM_REPORT_SENT,
    DELIVERY_REFUSED = CRASHCAM_REPORT_REFUSED,
    DELIVERY_UNKNOWN = CRASHCAM_REPORT_UNKNOWN /* the state file is damaged, or from a later version */
} delivery_state;

delivery_state delivery_state_of(const delivery *d);
const char *delivery_state_name(delivery_state state);

/* Any input is safe. Lines that a later version adds are passed over. */
bool delivery_parse(const char *text, delivery *out);
/* For DELIVERY_UNKNOWN, `out` holds only a note. */
delivery_state delivery_read(const char *folder, delivery *out);
/* Atomic and synced. The caller holds the lock. */
bool delivery_write(const char *folder, const delivery *d, problem *why);
/* For a folder that nobody else can see yet, and that its maker will sync. */
bool delivery_create(const char *folder, const delivery *d, problem *why);
/* Keeps other senders out until os_file_close. Fails with OS_ERROR_BUSY. */
os_file *delivery_lock(const char *folder);

void delivery_set_note(delivery *d, delivery_part part, const char *text);
/* The notes as one line. */
void delivery_last_error(const delivery *d, char *out, size_t size);

/* Takes over those of `choices` that are made. A clip that the earlier ones declined is judged anew. */
void delivery_choose(delivery *d, delivery_choices choices);

/* Opens the gate, and lets refused parts wait again. `target` is for a report that has no DSN or was refused, and
 * may be null. Fails if the report is meant for another. */
bool delivery_open(delivery *d, const dsn_parts *target, problem *why);
/* The same because someone asked for this very report: neither the hold of `directory` nor the limit on clips
 * keeps it back any more. */
bool delivery_release(delivery *d, const char *directory, const dsn_parts *target, problem *why);

#endif
