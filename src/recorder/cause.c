/* Gathers what is known of an ending: its fault, and its stacks. */
#include "recorder/cause.h"

#include "channel/threads.h"
#include "recorder/dumps.h"

static bool find_reporter(const channel *c, uint32_t pid, os_process *process)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        member_identity identity;
        if (channel_read_member(c, member, &identity) != MEMBER_FREE && identity.process.pid == pid &&
            channel_member_crashed(c, member)) {
            *process = identity.process;
            return true;
        }
    }
    return false;
}

/* The signal that finished it has no field of its own. */
static void note_last_signal(const cause *found)
{
    os_end end = found->ending.end;
    if ((end.kind == OS_END_FAULT || end.kind == OS_END_INTERRUPTED) && end.code != found->fault) {
        char name[48];
        char note[128];
        os_fault_name(end.code, name, sizeof name);
        text_format(note, sizeof note, "after the fault, the game ended by %s", name);
        stack_dump_note(found->dump, note);
    }
}

cause cause_of(const channel *c, fault_watch *faults, const channel_ending *ending)
{
    cause found = {.ending = *ending};
    os_process reporter;
    channel_fault fault;
    found.was_reported = find_reporter(c, ending->pid, &reporter);
    if (ending->kind != ENDING_CRASH) {
        return found;
    }
    bool has_fault = fault_watch_take(faults, ending->time_ns, &fault, &found.dump);
    if (has_fault) {
        found.faulted = fault.note.process;
        found.fault = fault.note.fault.code;
        note_last_signal(&found);
    }
    stack_dump *exception = found.was_reported ? dumps_of_fatal_exception(c, ending->pid) : NULL;
    if (exception) {
        stack_dump_free(found.dump);
        found.dump = exception;
    } else if (!has_fault && found.was_reported) {
        stack_fault call = {.thread = channel_thread(c, ending->pid, THREAD_REPORTS_CRASH)};
        found.dump = dumps_take_or_explain(c, reporter, call.thread ? &call : NULL);
    } else if (!has_fault) {
        found.dump = dumps_explain(c, "there are no stacks: no fault handler of crashcam's saw the game end");
    }
    return found;
}
