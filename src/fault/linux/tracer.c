/* PR_SET_PTRACER, of which a process has only one. */
#include "fault/linux/tracer.h"

#include "channel/status.h"
#include "os/linux/proc.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The process in which the game has chosen: a child of fork starts with no tracer. */
static _Atomic uint32_t chooser;

void tracer_admit(os_process reader)
{
    /* In another pid namespace its number is someone else's. */
    if (chooser != os_pid() && reader.pid && reader.realm == proc_realm()) {
        syscall(SYS_prctl, PR_SET_PTRACER, (unsigned long)reader.pid, 0, 0, 0);
    }
}

void tracer_admit_recorder(const channel *c)
{
    channel_status status;
    channel_read_status(c, &status);
    /* The recorder of a later recording is adopted by `crashcam run`, and the leave holds for descendants. */
    bool is_to_come = channel_settings(c)->launched && status.ending.kind != ENDING_NOT_YET;
    tracer_admit(is_to_come ? channel_owner(c) : status.recorder);
}

void tracer_note_games_choice(unsigned long pid)
{
    chooser = pid ? os_pid() : 0;
}
