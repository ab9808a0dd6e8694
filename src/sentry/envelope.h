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
    const char *no_clip;   /* why the clip is not to be attached, or null */
    bool patient;          /* false: leave out a file that cannot be read now, and wait no longer */
} envelope_plan;

/* The event, with the clip and the report's files as attachments. */
envelope_result envelope_build_event(const envelope_source *source, const envelope_plan *plan, body *out,
                                     problem *note);
envelope_result envelope_build_replay(const envelope_source *source, const envelope_plan *plan, body *out,
                                      problem *note);

/* The report's own title, or else the one that its event gets. */
problem envelope_title(const envelope_source *source);

/* ---- For event.c and replay.c ---- */

void envelope_put_number(json_node parent, const char *name, double value);

/* Opens a file that the report names. It fails for good if the file is missing, a link, or neither the clip
 * nor in `files`; after any other failure `setback` is set. */
os_file *envelope_open_file(const envelope_source *source, const char *name, uint64_t *bytes, problem *setback);
/* The result of a build that has come to its end. */
envelope_result envelope_finish(const body *out, problem *note);

/* The report's id is the replay's. The event's comes from it, so that a second try repeats it. */
void envelope_event_id(const envelope_source *source, char id[CRASHCAM_ID_SIZE]);
/* What event and replay both say: id, time, release, tags and contexts. Returns the contexts. */
json_node envelope_put_common(json_node event, const envelope_source *source, const char *id);
void envelope_put_breadcrumb(json_node crumb, const cJSON *mark, double time_ms);

void envelope_begin(body *out, const char *id, int64_t now_ms);
/* An item's header, for the caller to add to and then give to envelope_add_line. */
json_node envelope_item_header(bool *failed, const char *type, uint64_t bytes);
void envelope_add_line(body *out, json_node root);

#endif
