/* Watches the processes of a recording, and decides when and how it ends. */
#ifndef CRASHCAM_RECORDER_FAMILY_H
#define CRASHCAM_RECORDER_FAMILY_H

#include "recorder/ledger.h"

typedef struct family family;

family *family_open(channel *c, ledger *l);
void family_close(family *f); /* accepts null */

/* Sleeps until a process ends, or for the timeout. */
void family_wait(family *f, uint32_t timeout_ms);
channel_ending family_look(family *f, int64_t now_ns);
/* Keeps the death of a process that has had its report from making another, in a recording that follows. */
void family_mark_reported(family *f, uint32_t pid);

/* The window that is being recorded and its process, if that is still expected to present. */
bool family_presenter(const family *f, channel_holder *holder, os_process *process);

/* What the end of one of the game's processes means. `state` is what it last said of itself. */
ending_kind family_judge(os_end end, member_state state, bool launched);

#endif
