/* The channel of the `crashcam run` that this process is under, by whichever road is open. */
#include "channel/outer_run.h"

#include "channel/layout.h"
#include "os/outer_run.h"

/* It has been left for other memory, or nobody will ever record from it again. */
static bool is_over(const channel *c)
{
    channel_status status;
    return channel_stop_is_asked(c) || (channel_read_status(c, &status) && status.state == CRASHCAM_STATE_ENDED &&
                                        !os_run_may_live(&(os_outer_run){.process = channel_owner(c)}));
}

/* Takes the memory. In another IPC namespace the run's name for it can be that of something else. */
static channel *open_if_runs(os_shared *memory, const os_outer_run *run, bool *broken, problem *why)
{
    channel *c = memory ? channel_from_memory(memory, why) : NULL;
    *broken = memory ? !c : os_error_kind_of(os_last_error()) != OS_ERROR_NOT_FOUND;
    if (c && (is_over(c) || (run->masked && channel_settings(c)->mask_count == 0))) {
        problem_set(why, "its recording has ended");
        channel_close(c);
        return NULL;
    }
    return c;
}

outer_run channel_find_outer_run(problem *why)
{
    os_outer_run run;
    bool is_shown = os_find_run(&run);
    run = is_shown ? run : (os_outer_run){0};
    outer_run found = {.masked = run.masked, .may_live = is_shown && os_run_may_live(&run)};
    bool broken = false;
    char name[OS_SHARED_NAME_SIZE];
    if (os_get_environment(OS_CHANNEL_VARIABLE, name, sizeof name)) {
        os_shared *memory = os_shared_open(name);
        if (!memory) {
            problem_set_os(why, "its shared memory does not open");
        }
        found.channel = open_if_runs(memory, &run, &broken, why);
        /* A run of the first release leaves no other sign. */
        found.may_live = found.may_live || (broken && !is_shown);
    }
    if (is_shown && found.may_live && !found.channel) {
        os_shared *memory = os_ask_run(&run, OS_RUN_AS_IT_IS, why);
        bool is_elsewhere = memory || os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND;
        found.channel = open_if_runs(memory, &run, &broken, why);
        if (!found.channel && is_elsewhere) {
            found.channel = open_if_runs(os_ask_run(&run, OS_RUN_FOR_SANDBOX, why), &run, &broken, why);
        }
    }
    if (found.channel) {
        found.masked = channel_settings(found.channel)->mask_count > 0;
    }
    return found;
}

bool channel_move_for_sandbox(channel *c)
{
    /* The old memory keeps these two words, so its hooks capture no more and newcomers pass it by. */
    channel_ask_to_stop(c);
    channel_turn_off(c);
    bool moved = os_shared_move_for_sandbox(c->memory);
    sealed_store(&c->shared->stop, 0);
    sealed_store(&c->shared->off, 0);
    for (uint32_t member = 0; moved && member < CHANNEL_MEMBERS; member++) {
        member_identity identity;
        if (channel_read_member(c, member, &identity) == MEMBER_JOINED && identity.role != MEMBER_CHILD) {
            channel_leave(c, member, MEMBER_LEFT);
            frames_forget_member(c, member);
        }
    }
    return moved;
}
