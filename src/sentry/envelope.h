/* Turns a report folder into Sentry's envelopes. */
#ifndef CRASHCAM_SENTRY_ENVELOPE_H
#define CRASHCAM_SENTRY_ENVELOPE_H

#include "crashcam.h"
#include "os/text.h"
#include "report/json.h"
#include "sentry/body.h"

/* One item over its limit has the whole envelope refused, so we never build one. */
#define ENVELOPE_MAX_EVENT_BYTES (UINT64_C(1) << 20)
#define ENVELOPE_MAX_REPLAY_BYTES (UINT64_C(10) << 20)
#define ENVELOPE_MAX_REQUEST_BYTES UINT64_C(40000000)
#define ENVELOPE_MAX_ATTACHMENTS 30

/* A report as it is on disk. Nothing in it is trusted: a person may have edited it. */
typedef struct envelope_source {
    const char *folder;
    cJSON *json;
    const char *id;
    const char *program; /* never a path */
    int64_t time_ms;
} envelope_source;

bool envelope_source_open(envelope_source *source, const char *folder, problem *why);
void envelope_source_close(envelope_source *source);

typedef enum envelope_result {
    ENVELOPE_BUILT,   /* `note` names what was left out, or is empty */
    ENVELOPE_NOTHING, /* there is nothing to send; `note` may say why */
    ENVELOPE_TOO_BIG, /* `note` says by how much */
    ENVELOPE_SETBACK  /* a failure that may pass, such as a locked file or want of memory; `note` names it */
} envelope_result;

typedef struct envelope_plan {
    int64_t now_ms;
    bool with_attachments; /* false while Sentry takes none */
    bool with_replay;      /* whether a replay goes with the event, or went */
    bool with_event;       /* the same for the event, from the feedback's side */
    bool with_clip;        /* as an attachment */
    const char *no_clip;   /* why the clip does not go at all, or null */
    bool patient;          /* false: leave out a file that cannot be read now, and wait no longer */
} envelope_plan;

/* The event, with the clip and the report's files as attachments. */
envelope_result envelope_build_event(const envelope_source *source, const envelope_plan *plan, body *out,
                                     problem *note);
envelope_result envelope_build_replay(const envelope_source *source, const envelope_plan *plan, body *out,
                                      problem *note);
/* Whether a person gave the report a title or a description. */
bool envelope_has_feedback(const envelope_source *source);
envelope_result envelope_build_feedback(const envelope_source *source, const envelope_plan *plan, body *out,
                                        problem *note);

/* ---- For the files that build them ---- */

/* What goes with an event. */
typedef struct event_company {
    bool has_replay, has_minidump;
} event_company;

/* The event's JSON, to free(); null for want of memory. `left_out` says what does not go with it, and is added to
 * if stacks have to give way to ENVELOPE_MAX_EVENT_BYTES. */
char *envelope_print_event(const envelope_source *source, const event_company *company, problem *left_out);

void envelope_put_number(json_node parent, const char *name, double value);

/* Opens a file that the report names. It fails for good if the file is missing, a link, or not the clip, the
 * minidump or in `files`; after any other failure `setback` is set. */
os_file *envelope_open_file(const envelope_source *source, const char *name, uint64_t *bytes, problem *setback);
/* The result of a build that has come to its end. */
envelope_result envelope_finish(const body *out, problem *note);

/* The report's id is the replay's. The others come from it, so that a second try repeats them. */
void envelope_event_id(const envelope_source *source, char id[CRASHCAM_ID_SIZE]);
void envelope_feedback_id(const envelope_source *source, char id[CRASHCAM_ID_SIZE]);
/* What every part says: id, time, release, user, tags and contexts. Returns the contexts. */
json_node envelope_put_common(json_node event, const envelope_source *source, const char *id);
void envelope_put_breadcrumb(json_node crumb, const cJSON *mark, double time_ms);

void envelope_begin(body *out, const char *id, int64_t now_ms);
/* An item's header, for the caller to add to and then give to envelope_add_line. */
json_node envelope_item_header(bool *failed, const char *type, uint64_t bytes);
void envelope_add_line(body *out, json_node root);

#endif
