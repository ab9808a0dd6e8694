/* What the recorder knows of its recording: the part that goes into the ring's header and the reports, and the
 * status that it shows the game. Any thread. */
#ifndef CRASHCAM_RECORDER_LEDGER_H
#define CRASHCAM_RECORDER_LEDGER_H

#include "channel/channel.h"
#include "report/report.h"

typedef struct ledger ledger;

/* Goes on from the status of the recorder before, if there was one. Publishes nothing yet. */
ledger *ledger_create(channel *c);
void ledger_destroy(ledger *l);
/* Takes over what only the header of a resumed ring knows. */
void ledger_resume(ledger *l, const char *header, size_t size);

/* Reads the channel's tags, files and counts. True if the header should be written again. */
bool ledger_refresh(ledger *l, int64_t now_ns);
/* Refreshed first. */
void ledger_copy(ledger *l, recording *out);
char *ledger_header(ledger *l, size_t *size);
int64_t ledger_discarded_ns(ledger *l);
/* Tells the owner, and a recorder that follows us, that this discard is carried out. From one thread. */
void ledger_wiped(ledger *l, int64_t discarded_ns);
bool ledger_upload_allowed(ledger *l);

/* Between these two the caller may change the status; the second publishes it. Once a status that has ended is
 * published, the channel's status belongs to the next recorder and is not written again. */
channel_status *ledger_edit(ledger *l);
void ledger_publish(ledger *l);
channel_status ledger_status(ledger *l);

/* For the log and the stats. */
void ledger_error(ledger *l, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same, and for every later report. */
void ledger_note(ledger *l, const char *format, ...) PRINTF_LIKE(2, 3);
void ledger_set_program(ledger *l, const char *program);
/* The first reason given stays, unless `replace`; null clears it. */
void ledger_explain_no_video(ledger *l, const char *reason, bool replace);
/* Counts a finished report and tells the owner of it. */
void ledger_announce(ledger *l, const report_request *request, const report_outcome *outcome);

#endif
