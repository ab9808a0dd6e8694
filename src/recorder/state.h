/* What the recorder knows of its recording: the part that goes into the ring's header and the reports, and the
 * status that it shows the game. Any thread. */
#ifndef CRASHCAM_RECORDER_STATE_H
#define CRASHCAM_RECORDER_STATE_H

#include "channel/status.h"
#include "channel/tables.h"
#include "recorder/canvas.h"
#include "report/report.h"

typedef struct recorder_state recorder_state;

/* Goes on from the status of the recorder before, if there was one. Publishes nothing yet. */
recorder_state *state_create(channel *c);
void state_destroy(recorder_state *state);
kept_canvas *state_canvas(recorder_state *state);
/* Takes over what only the header of a resumed ring knows. */
void state_resume(recorder_state *state, const char *header, size_t size);

/* Reads the channel's tags, files and counts. True if the header should be written again. */
bool state_refresh(recorder_state *state, int64_t now_ns);
/* Refreshed first. */
void state_copy(recorder_state *state, recording *out);
/* Replaces the tags of such a copy by those that the game kept at its call. */
void state_use_tags(recording *rec, const channel_tag tags[CRASHCAM_MAX_TAGS]);
char *state_header(recorder_state *state, size_t *size);
int64_t state_discarded_ns(recorder_state *state);
/* Tells the owner, and a recorder that follows us, that this discard is carried out. From one thread. */
void state_wiped(recorder_state *state, int64_t discarded_ns);
/* This recording's own consent. The directory's is in store/consent.h, and a sender needs both. */
bool state_upload_allowed(recorder_state *state);
/* Whether the reports of earlier recordings may go. Under `run` they wait until the game has ended, or has been
 * linked for 10 s: until then it may be about to withhold consent. */
bool state_backlog_may_go(recorder_state *state, int64_t now_ns);
/* A game that calls the library has joined. */
void state_note_linked_game(recorder_state *state, int64_t now_ns);
bool state_has_linked_game(recorder_state *state);

/* Each of these publishes the status. Once one that has ended is published, the channel's status belongs to the
 * next recorder and is not written again. */
void state_set_phase(recorder_state *state, uint32_t phase); /* a CRASHCAM_STATE_* */
/* Recording with this encoder; with null, off. */
void state_set_encoder(recorder_state *state, const char *name);
void state_set_saves_done(recorder_state *state, uint32_t ticket);
void state_set_game_end(recorder_state *state, os_end end);
void state_set_ending(recorder_state *state, const channel_ending *ending);
channel_status state_status(recorder_state *state);

/* For the log and the stats. */
void state_error(recorder_state *state, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same, and for every later report. */
void state_note(recorder_state *state, const char *format, ...) PRINTF_LIKE(2, 3);
void state_set_program(recorder_state *state, const char *program);
/* The first reason given stays, unless `replace`; null clears it. */
void state_explain_no_video(recorder_state *state, const char *reason, bool replace);
/* Tells the owner of a report. The second also counts it as a new one. */
void state_say_report(recorder_state *state, const report_request *request, const report_outcome *outcome);
void state_announce(recorder_state *state, const report_request *request, const report_outcome *outcome);

#endif
