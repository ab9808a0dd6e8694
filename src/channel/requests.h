/* Asking the recorder for a report, and its answer. */
#ifndef CRASHCAM_CHANNEL_REQUESTS_H
#define CRASHCAM_CHANNEL_REQUESTS_H

#include "channel/exceptions.h"
#include "channel/log.h"
#include "channel/tables.h"
#include "channel/words.h"

enum { CHANNEL_ANSWERS = 8 };

typedef struct channel_answer {
    uint32_t ticket; /* of a save; the pid, for a crash */
    uint32_t result; /* a crashcam_result */
    char folder[CHANNEL_FOLDER_SIZE];
} channel_answer;

/* Async-signal-safe. These give CRASHCAM_OK at once for a timeout of 0. `path` may be null. */
crashcam_result channel_save(channel *c, uint32_t timeout_ms, char *path, size_t path_size);
crashcam_result channel_report_crash(channel *c, uint32_t member, uint32_t timeout_ms, char *path,
                                     size_t path_size);
/* As one of those two, with an exception for the report. */
crashcam_result channel_report_exception(channel *c, uint32_t member, const channel_exception *exception,
                                         bool fatal, uint32_t timeout_ms, char *path, size_t path_size);
/* As channel_save, but not for a signal handler. CRASHCAM_ERROR_LIMIT while CHANNEL_ANSWERS saves are waiting. */
crashcam_result channel_save_with_words(channel *c, const channel_words *words, uint32_t timeout_ms, char *path,
                                        size_t path_size);

/* ---- The recorder ---- */

/* The ticket of the newest save. */
uint32_t channel_saves_asked(const channel *c, uint32_t if_broken);
/* `answer` may be that of a later save, which then stands for this one too. */
void channel_answer_save(channel *c, uint32_t ticket, const channel_answer *answer);
void channel_answer_crash(channel *c, const channel_answer *answer);

/* The tags as they were at the call. False if they were not kept, as by a game of the first release. */
bool channel_tags_at_save(const channel *c, uint32_t ticket, channel_tag tags[CRASHCAM_MAX_TAGS]);
bool channel_tags_at_crash(const channel *c, uint32_t pid, channel_tag tags[CRASHCAM_MAX_TAGS]);

#endif
