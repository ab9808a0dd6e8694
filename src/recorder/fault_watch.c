/* Follows the faults that handlers note in the channel. */
#include "recorder/fault_watch.h"

#include "channel/handler.h"
#include "channel/presents.h"
#include "channel/threads.h"
#include "os/glance.h"
#include "recorder/dumps.h"

#include <stdlib.h>

/* A handler that mends a fault takes microseconds. One that is still running after this will hardly do so. */
#define SLOW_HANDLER_NS (250 * NS_PER_MS)
/* Its threads are read then, in case it is killed; but another reporter gets time to trace them first. */
#define READ_UNASKED_NS (500 * NS_PER_MS)
/* A fault whose handler has returned recurs at once, if at all. */
#define FRESH_NS NS_PER_SECOND
/* From the death of a game to the end of its launcher. */
#define LAUNCHERS_DELAY_NS (10 * NS_PER_SECOND)

typedef struct followed_fault {
    channel_fault fault; /* FAULT_NONE: an empty place */
    int64_t open_ns;     /* when its handler last had it, as far as we saw */
    int64_t fatal_ns, glanced_ns, thread_gone_ns;
    bool seems_left, is_slow, is_certain, process_is_gone;
    bool was_read;
    stack_dump *dump;
    problem unread;
} followed_fault;

struct fault_watch {
    channel *channel;
    followed_fault places[CHANNEL_FAULTS];
};

fault_watch *fault_watch_open(channel *c)
{
    fault_watch *w = calloc(1, sizeof *w);
    if (w) {
        w->channel = c;
    }
    return w;
}

static void clear(followed_fault *f)
{
    stack_dump_free(f->dump);
    *f = (followed_fault){0};
}

void fault_watch_close(fault_watch *w)
{
    for (size_t i = 0; w && i < CHANNEL_FAULTS; i++) {
        clear(&w->places[i]);
    }
    free(w);
}

/* ---- Looking ---- */

/* A place that cannot be read keeps what we had of it: a dying game may have scribbled there. */
static void read_place(fault_watch *w, uint32_t place, int64_t now_ns)
{
    followed_fault *f = &w->places[place];
    channel_fault fault;
    if (!channel_read_fault(w->channel, place, &fault)) {
        if (fault.state == FAULT_WRITING && fault.ticket.serial != f->fault.ticket.serial) {
            clear(f);
        }
        f->fault.wants_dump = false;
        return;
    }
    if (fault.ticket.serial != f->fault.ticket.serial) {
        clear(f);
        f->open_ns = fault.note.time_ns;
    }
    f->fault = fault;
    f->open_ns = fault.state == FAULT_OPEN && !f->seems_left ? now_ns : f->open_ns;
    f->fatal_ns = fault.state == FAULT_FATAL && !f->fatal_ns ? now_ns : f->fatal_ns;
}

static handler_signs gather_signs(const channel *c, followed_fault *f, int64_t now_ns)
{
    const fault_note *note = &f->fault.note;
    os_glance seen = {0};
    if (note->process.realm == channel_owner(c).realm) {
        f->process_is_gone = !os_process_alive(note->process);
        seen = os_glance_at(note->process, note->fault.thread, note->frame.mark_address);
    }
    /* When a whole process ends, its threads go one by one. */
    f->thread_gone_ns = !seen.is_gone ? 0 : f->thread_gone_ns ? f->thread_gone_ns : now_ns;
    bool presents = channel_last_present_ns(c) > note->time_ns;
    return (handler_signs){
        .sp = seen.sp,
        .thread_is_gone = seen.is_gone && now_ns - f->thread_gone_ns > FRESH_NS,
        .mark_has_changed = seen.has_word && seen.word != (uint64_t)note->time_ns,
        .signal_is_unblocked = note->fault.code - 1 < 64 && seen.unblocked >> (note->fault.code - 1) & 1,
        .thread_presents = presents && channel_thread(c, note->process.pid, THREAD_PRESENTS) == note->fault.thread,
        .game_presents = presents};
}

static void judge_handler(channel *c, followed_fault *f, int64_t now_ns)
{
    const fault_note *note = &f->fault.note;
    bool is_old = now_ns - note->time_ns >= SLOW_HANDLER_NS;
    if (f->process_is_gone || (!f->fault.wants_dump && is_old && now_ns - f->glanced_ns < 100 * NS_PER_MS)) {
        return;
    }
    f->glanced_ns = now_ns;
    handler_signs signs = gather_signs(c, f, now_ns);
    if (f->process_is_gone || (f->thread_gone_ns && !signs.thread_is_gone)) {
        return;
    }
    handler_verdict verdict = handler_judge(&note->frame, &signs);
    f->seems_left = verdict != HANDLER_RUNS;
    f->is_slow = is_old && !f->seems_left;
    f->is_certain = f->is_slow && (!signs.thread_presents || (signs.sp && note->frame.stack_bottom));
    if (verdict == HANDLER_WAS_LEFT) {
        channel_set_fault_state(c, f->fault.ticket, FAULT_MENDED);
    }
}

static void read_threads(const channel *c, followed_fault *f)
{
    if (!f->was_read) {
        f->was_read = true;
        f->dump = dumps_take(c, f->fault.note.process, &f->fault.note.fault, &f->unread);
    }
}

static bool is_of(const followed_fault *f, os_process process)
{
    const os_process *own = &f->fault.note.process;
    return f->fault.state != FAULT_NONE && own->pid == process.pid && own->realm == process.realm;
}

/* The place of the earliest fault that the process has not got over, or CHANNEL_FAULTS. */
static size_t first_standing(const fault_watch *w, os_process process)
{
    size_t first = CHANNEL_FAULTS;
    for (size_t place = 0; place < CHANNEL_FAULTS; place++) {
        const followed_fault *f = &w->places[place];
        bool stands = f->fatal_ns || (f->fault.state == FAULT_OPEN && !f->seems_left &&
                                      (f->is_slow || !f->fault.note.frame.mends_faults));
        if (is_of(f, process) && stands &&
            (first == CHANNEL_FAULTS || f->fault.note.time_ns < w->places[first].fault.note.time_ns)) {
            first = place;
        }
    }
    return first;
}

static void serve(fault_watch *w, followed_fault *f, int64_t now_ns)
{
    channel *c = w->channel;
    const fault_note *note = &f->fault.note;
    bool is_open = f->fault.state == FAULT_OPEN;
    bool was_left = is_open && (f->seems_left || f->thread_gone_ns);
    if (f->fault.wants_dump) {
        /* An exit can catch another thread in the middle of a fault that it is about to mend. */
        if (is_open && !was_left && note->frame.mends_faults && now_ns - note->time_ns < SLOW_HANDLER_NS) {
            return;
        }
        if (was_left) {
            f->seems_left = true;
        } else {
            /* While a handler saves the game, another thread often falls over what it has left half done. */
            size_t first = first_standing(w, note->process);
            read_threads(c, first < CHANNEL_FAULTS ? &w->places[first] : f);
        }
        channel_answer_dump(c, f->fault.ticket);
    } else if (is_open && f->is_certain && !f->was_read && !f->process_is_gone &&
               now_ns - note->time_ns >= READ_UNASKED_NS && !os_process_suspended(note->process)) {
        read_threads(c, f);
    }
}

void fault_watch_look(fault_watch *w, int64_t now_ns)
{
    for (uint32_t place = 0; place < CHANNEL_FAULTS; place++) {
        read_place(w, place, now_ns);
        if (w->places[place].fault.state == FAULT_OPEN) {
            judge_handler(w->channel, &w->places[place], now_ns);
        }
    }
    for (uint32_t place = 0; place < CHANNEL_FAULTS; place++) {
        serve(w, &w->places[place], now_ns);
    }
}

/* ---- Asking ---- */

standing_fault fault_watch_standing(const fault_watch *w, os_process process)
{
    size_t first = first_standing(w, process);
    if (first == CHANNEL_FAULTS) {
        return (standing_fault){0};
    }
    const followed_fault *f = &w->places[first];
    return (standing_fault){f->fault.note.time_ns, f->fatal_ns, f->fatal_ns || f->is_certain};
}

static fault_blame blame_of(const channel *c, const followed_fault *f, os_end end)
{
    const channel_fault *fault = &f->fault;
    return ending_blames(&(fault_facts){.state = fault->state,
                                        .code = fault->note.fault.code,
                                        .seems_left = f->seems_left,
                                        .is_slow = f->is_slow,
                                        .mends_faults = fault->note.frame.mends_faults,
                                        .is_fresh = fault->asked_for_dump || os_now_ns() - f->open_ns < FRESH_NS,
                                        .is_wines = end.kind == OS_END_EXITED && dumps_copy_shows_wine(c, fault)},
                         end);
}

int64_t fault_watch_cause(const fault_watch *w, os_process process, os_end end)
{
    fault_blame best = BLAME_NONE;
    int64_t best_ns = 0;
    for (const followed_fault *f = w->places; f < w->places + CHANNEL_FAULTS; f++) {
        fault_blame blame = is_of(f, process) ? blame_of(w->channel, f, end) : BLAME_NONE;
        int64_t time_ns = f->fault.note.time_ns;
        bool wins_a_tie = blame == BLAME_IF_LATEST ? time_ns > best_ns : blame != BLAME_NONE && time_ns < best_ns;
        if (blame > best || (blame == best && wins_a_tie)) {
            best = blame;
            best_ns = time_ns;
        }
    }
    return best_ns;
}

int64_t fault_watch_strangers_cause(const fault_watch *w, int status, int64_t launcher_ended_ns, int64_t now_ns)
{
    int64_t latest_ns = 0;
    for (const followed_fault *f = w->places; f < w->places + CHANNEL_FAULTS; f++) {
        const channel_fault *fault = &f->fault;
        bool gave_the_status = status != 0 && fault->has_exit_code && fault->exit_code == (uint32_t)status &&
                               now_ns - f->fatal_ns < LAUNCHERS_DELAY_NS;
        if (f->fatal_ns && (gave_the_status || fault->note.time_ns > launcher_ended_ns) &&
            fault->note.time_ns > latest_ns) {
            latest_ns = fault->note.time_ns;
        }
    }
    return latest_ns;
}

bool fault_watch_take(fault_watch *w, int64_t time_ns, channel_fault *fault, stack_dump **dump)
{
    for (followed_fault *f = w->places; f < w->places + CHANNEL_FAULTS; f++) {
        if (f->fault.state != FAULT_NONE && f->fault.note.time_ns == time_ns) {
            if (os_process_alive(f->fault.note.process)) {
                read_threads(w->channel, f);
            }
            *fault = f->fault;
            *dump = f->dump ? f->dump : dumps_from_copy(w->channel, &f->fault, &f->unread);
            f->dump = NULL;
            return true;
        }
    }
    return false;
}

void fault_watch_forget(fault_watch *w, os_process process)
{
    for (uint32_t place = 0; place < CHANNEL_FAULTS; place++) {
        followed_fault *f = &w->places[place];
        read_place(w, place, os_now_ns());
        if (is_of(f, process)) {
            channel_forget_fault(w->channel, f->fault.ticket);
            clear(f);
        }
    }
}
