/* Keeps each thread's latest fault in the channel. Nobody tells us when an __except has taken a fault, so a note
 * stays open until the recorder, the thread's next fault or the exit finds that its handlers are gone. */
#include "fault/windows/notes.h"

#include "fault/windows/copy.h"
#include "fault/windows/frames.h"

enum {
    MOST_EARLY_DUMPS = 4, /* a game that gets over grave faults is not stopped for each */
    MINIDUMP_WAITS = 4,   /* of FAULT_DUMP_PATIENCE_MS */
    COPY_EVERY_MS = 10    /* of routine faults */
};

typedef struct thread_fault {
    _Atomic uint32_t thread;
    bool is_open;
    fault_outlook outlook;
    fault_ticket ticket;
    fault_note note;
    EXCEPTION_POINTERS pointers; /* the system's own last only for one handler's call */
} thread_fault;

/* Not thread-local storage, which MinGW takes from the heap. */
static thread_fault latest[CHANNEL_FAULTS];
static _Atomic(channel *) current;
static _Atomic uint32_t users;
static os_process this_process;

/* ---- The channel ---- */

typedef struct visit {
    channel *channel; /* or null */
    DWORD error;
} visit;

static visit enter(void)
{
    users++;
    return (visit){current, GetLastError()};
}

static void leave(visit v)
{
    users--;
    SetLastError(v.error);
}

bool notes_start(channel *c)
{
    channel *none = NULL;
    this_process = os_this_process();
    return atomic_compare_exchange_strong(&current, &none, c);
}

bool notes_stop(const channel *c)
{
    if (current != c) {
        return false;
    }
    notes_leave(NULL);
    current = NULL;
    /* Bounded, since an exit ends other threads wherever they are. */
    int64_t deadline_ns = os_now_ns() + (MINIDUMP_WAITS + 1) * FAULT_DUMP_PATIENCE_MS * NS_PER_MS;
    while (users > 0 && os_now_ns() < deadline_ns) {
        os_sleep_ms(1);
    }
    for (thread_fault *f = latest; f < latest + COUNT_OF(latest); f++) {
        f->thread = 0;
    }
    return true;
}

static void await_dump(channel *c, fault_ticket ticket)
{
    for (int waits = channel_settings(c)->minidump ? MINIDUMP_WAITS : 1; waits > 0; waits--) {
        channel_await_dump(c, ticket);
    }
}

/* ---- A thread's fault ---- */

static thread_fault *own_fault(void)
{
    DWORD thread = GetCurrentThreadId();
    for (thread_fault *f = latest; f < latest + COUNT_OF(latest); f++) {
        if (f->thread == thread) {
            return f;
        }
    }
    return NULL;
}

/* In turn, passing over the grave ones while there is another. */
static thread_fault *claim_entry(void)
{
    static _Atomic uint32_t turn;
    thread_fault *f = &latest[turn++ % COUNT_OF(latest)];
    for (size_t tries = 1; f->thread && f->is_open && f->outlook == OUTLOOK_GRAVE && tries < COUNT_OF(latest);
         tries++) {
        f = &latest[turn++ % COUNT_OF(latest)];
    }
    f->thread = GetCurrentThreadId();
    f->is_open = false;
    f->ticket = (fault_ticket){CHANNEL_FAULTS, 0};
    return f;
}

/* Whether the handlers of this thread's fault are still on its stack, above `here`. */
static bool is_being_handled(const thread_fault *f, uint64_t here)
{
    if (!f || !f->is_open || f->note.frame.mark_address <= here) {
        return false;
    }
    /* The thread may be on another fibre by now, and that one's stack be gone. */
    ULONG_PTR low;
    ULONG_PTR high;
    GetCurrentThreadStackLimits(&low, &high);
    uint64_t mark = f->note.frame.mark_address;
    if (here < low || mark >= high || *(const uint64_t *)mark != (uint64_t)f->note.time_ns) {
        return false;
    }
    frame_search search = frames_find(f->note.fault.registers.pc, f->note.fault.registers.sp);
    return search == FRAME_FOUND || (search == FRAME_UNREACHABLE && f->outlook == OUTLOOK_GRAVE);
}

static bool is_same(const thread_fault *f, const stack_fault *fault)
{
    const stack_fault *own = f && f->is_open ? &f->note.fault : NULL;
    return own && own->code == fault->code && own->registers.pc == fault->registers.pc &&
           own->registers.sp == fault->registers.sp;
}

static bool copy_is_due(int64_t now_ns)
{
    static _Atomic int64_t last_ns;
    bool due = now_ns - last_ns >= COPY_EVERY_MS * NS_PER_MS;
    if (due) {
        last_ns = now_ns;
    }
    return due;
}

static void open_note(channel *c, thread_fault *f, const stack_fault *fault, fault_outlook outlook,
                      volatile uint64_t *mark)
{
    static _Atomic uint32_t early_dumps;
    bool is_grave = outlook == OUTLOOK_GRAVE;
    f->note.fault = *fault;
    if (fault->record) {
        f->pointers = *(const EXCEPTION_POINTERS *)fault->record;
        f->note.fault.record = (uint64_t)&f->pointers;
    }
    f->note.process = this_process;
    f->note.time_ns = os_now_ns();
    /* Behind a grave fault's dialog other threads may draw on, so only this thread's presents tell of its end. */
    f->note.frame =
        (fault_frame){.mark_address = (uint64_t)mark, .blocks_signal = is_grave, .mends_faults = !is_grave};
    *mark = (uint64_t)f->note.time_ns;
    f->outlook = outlook;
    f->is_open = true;
    f->ticket = channel_open_fault(c, &f->note, f->ticket);
    if (is_grave || copy_is_due(f->note.time_ns)) {
        copy_keep(c, f->ticket, &f->note);
    }
    if (is_grave && early_dumps < MOST_EARLY_DUMPS) {
        early_dumps++;
        await_dump(c, f->ticket);
    }
}

bool notes_open(const stack_fault *fault, fault_outlook outlook, volatile uint64_t *mark)
{
    visit v = enter();
    thread_fault *f = v.channel ? own_fault() : NULL;
    bool is_handled = is_being_handled(f, (uint64_t)mark);
    bool is_nested = is_handled && !is_same(f, fault);
    /* One fault comes here twice: at its first chance, and when no frame has taken it. */
    bool is_noted = is_handled && f->outlook >= outlook;
    if (v.channel && !is_nested && !is_noted) {
        open_note(v.channel, f ? f : claim_entry(), fault, outlook, mark);
    }
    leave(v);
    return !is_nested;
}

static void mend(channel *c, thread_fault *f)
{
    f->is_open = false;
    channel_set_fault_state(c, f->ticket, FAULT_MENDED);
}

void notes_mend(void)
{
    visit v = enter();
    thread_fault *f = v.channel ? own_fault() : NULL;
    if (f) {
        mend(v.channel, f);
    }
    leave(v);
}

static void die(channel *c, thread_fault *f, const uint32_t *status)
{
    /* Other threads' faults may have taken its place meanwhile. */
    if (channel_fault_state(c, f->ticket) == FAULT_NONE) {
        f->ticket = channel_open_fault(c, &f->note, f->ticket);
    }
    copy_keep(c, f->ticket, &f->note);
    if (status) {
        channel_note_fault_exit(c, f->ticket, *status);
    }
    channel_set_fault_state(c, f->ticket, FAULT_FATAL);
    await_dump(c, f->ticket);
}

void notes_die(uint32_t status)
{
    visit v = enter();
    thread_fault *f = v.channel ? own_fault() : NULL;
    if (f && f->is_open) {
        die(v.channel, f, &status);
    }
    leave(v);
}

void notes_suspect(const stack_fault *fault)
{
    visit v = enter();
    thread_fault *f = v.channel ? own_fault() : NULL;
    volatile uint64_t mark;
    if (v.channel && !is_being_handled(f, (uint64_t)&mark)) {
        f = f ? f : claim_entry();
        open_note(v.channel, f, fault, OUTLOOK_ROUTINE, &mark);
        copy_keep(v.channel, f->ticket, &f->note);
        f->note.frame.mark_address = 0;
        mend(v.channel, f);
    }
    leave(v);
}

/* Another thread's frames cannot be walked safely. Its grave fault stands, since a reporter often exits from a
 * thread of its own. */
void notes_leave(const uint32_t *status)
{
    visit v = enter();
    const thread_fault *own = own_fault();
    for (thread_fault *f = latest; v.channel && f < latest + COUNT_OF(latest); f++) {
        if (f == own && is_being_handled(f, (uint64_t)&v)) {
            die(v.channel, f, status);
        } else if (f->thread && f->is_open && (f == own || f->outlook == OUTLOOK_ROUTINE)) {
            mend(v.channel, f);
        }
    }
    leave(v);
}
