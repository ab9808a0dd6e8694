/* The places in which faults are noted. */
#include "channel/faults.h"

#include "channel/layout.h"

_Static_assert(sizeof(fault_note) == 360 && sizeof(fault_copy) == 80, "these are part of the channel's format");

/* A place's word is a serial, which each new fault raises, above its state. */
enum { STATE_BITS = 4, STATE_MASK = (1 << STATE_BITS) - 1, SERIAL_MASK = (1 << (32 - STATE_BITS)) - 1 };

static const fault_ticket no_ticket = {CHANNEL_FAULTS, 0};

static uint64_t word_of(uint32_t serial, fault_state state)
{
    return seal(serial << STATE_BITS | state);
}

static fault_state state_in(uint64_t word)
{
    uint32_t state = unseal(word, FAULT_NONE) & STATE_MASK;
    return state <= FAULT_WRITING ? (fault_state)state : FAULT_NONE;
}

static uint32_t serial_in(uint64_t word)
{
    return (uint32_t)word >> STATE_BITS;
}

static fault_place *place_at(const channel *c, uint32_t place)
{
    faults_section *section = c->sections[SECTION_FAULTS];
    return section && place < CHANNEL_FAULTS ? &section->places[place] : NULL;
}

static fault_place *place_of(const channel *c, fault_ticket ticket)
{
    return channel_fault_state(c, ticket) == FAULT_NONE ? NULL : place_at(c, ticket.place);
}

static uint64_t salt_of(os_process process)
{
    return process.birth << 32 ^ process.pid;
}

fault_state channel_fault_state(const channel *c, fault_ticket ticket)
{
    fault_place *place = place_at(c, ticket.place);
    uint64_t word = place ? atomic_load(&place->state) : 0;
    return serial_in(word) == ticket.serial ? state_in(word) : FAULT_NONE;
}

static fault_ticket claim(channel *c, uint32_t place, uint64_t seen)
{
    fault_ticket ticket = {place, serial_in(seen) % SERIAL_MASK + 1};
    return atomic_compare_exchange_strong(&place_at(c, place)->state, &seen, word_of(ticket.serial, FAULT_WRITING))
               ? ticket
               : no_ticket;
}

/* The oldest of those that matter least. An open one is taken last: its thread may have jumped out unseen. */
static fault_ticket claim_least_needed(channel *c)
{
    uint32_t best = CHANNEL_FAULTS;
    uint64_t best_word = word_of(0, FAULT_WRITING);
    int64_t best_ns = INT64_MIN;
    for (uint32_t i = 0; i < CHANNEL_FAULTS && state_in(best_word) != FAULT_NONE; i++) {
        uint64_t word = atomic_load(&place_at(c, i)->state);
        int64_t time_ns = (int64_t)atomic_load(&place_at(c, i)->claimed_ns);
        if (state_in(word) < state_in(best_word) || (state_in(word) == state_in(best_word) && time_ns < best_ns)) {
            best = i;
            best_word = word;
            best_ns = time_ns;
        }
    }
    return best < CHANNEL_FAULTS ? claim(c, best, best_word) : no_ticket;
}

fault_ticket channel_open_fault(channel *c, const fault_note *note, fault_ticket earlier)
{
    fault_state state = channel_fault_state(c, earlier);
    fault_ticket ticket =
        state == FAULT_NONE ? no_ticket : claim(c, earlier.place, word_of(earlier.serial, state));
    for (int tries = 0; place_at(c, 0) && ticket.place == CHANNEL_FAULTS && tries < CHANNEL_FAULTS; tries++) {
        ticket = claim_least_needed(c);
    }
    fault_place *place = place_at(c, ticket.place);
    if (place) {
        atomic_store_explicit(&place->claimed_ns, (uint64_t)note->time_ns, memory_order_relaxed);
        cell_write(place->note, ticket.serial, note, sizeof *note);
        atomic_store_explicit(&place->state, word_of(ticket.serial, FAULT_OPEN), memory_order_release);
    }
    return ticket;
}

bool channel_set_fault_state(channel *c, fault_ticket ticket, fault_state state)
{
    for (int tries = 0; tries < 4; tries++) {
        fault_state old = channel_fault_state(c, ticket);
        uint64_t seen = word_of(ticket.serial, old);
        if (old == FAULT_NONE || old == FAULT_FATAL) {
            return old == FAULT_FATAL;
        }
        if (atomic_compare_exchange_strong(&place_at(c, ticket.place)->state, &seen,
                                           word_of(ticket.serial, state))) {
            return true;
        }
    }
    return false;
}

bool channel_fault_room(const channel *c, fault_ticket ticket, uint8_t **stack, char **modules)
{
    fault_place *place = place_of(c, ticket);
    *stack = place ? place->stack : NULL;
    *modules = place ? place->modules : NULL;
    return place != NULL;
}

void channel_keep_fault_copy(channel *c, fault_ticket ticket, const fault_copy *copy, os_process process,
                             uint32_t modules_size)
{
    fault_place *place = place_of(c, ticket);
    if (place) {
        cell_write(place->modules_size, salt_of(process), &modules_size, sizeof modules_size);
        cell_write(place->copy, ticket.serial, copy, sizeof *copy);
    }
}

void channel_note_fault_exit(channel *c, fault_ticket ticket, uint32_t exit_code)
{
    fault_place *place = place_of(c, ticket);
    if (place) {
        cell_write(place->exit_code, ticket.serial, &exit_code, sizeof exit_code);
    }
}

/* One that is still starting will. Once it has chosen an ending, a recorder looks at no more faults. */
static bool recorder_listens(const channel *c)
{
    channel_status status;
    channel_read_status(c, &status);
    uint32_t state = channel_state(c, &status, os_now_ns());
    return status.ending.kind == ENDING_NOT_YET && state != CRASHCAM_STATE_STALLED &&
           state != CRASHCAM_STATE_FAILED && !(status.recorder.pid && channel_recorder_is_older(c));
}

void channel_await_dump(channel *c, fault_ticket ticket)
{
    fault_place *place = place_of(c, ticket);
    if (!place) {
        return;
    }
    int64_t deadline_ns = os_now_ns() + FAULT_DUMP_PATIENCE_MS * NS_PER_MS;
    sealed_store(&place->dump_asked, ticket.serial);
    while (sealed_load(&place->dump_done, 0) != ticket.serial && place_of(c, ticket) && recorder_listens(c) &&
           os_now_ns() < deadline_ns) {
        os_sleep_ms(1);
    }
    /* After the dump, so that the other threads' stacks are as near to the fault as can be. */
    frames_await_in_flight(c, FAULT_DUMP_PATIENCE_MS);
}

void channel_date_told_fault(channel *c, uint32_t member)
{
    faults_section *section = c->sections[SECTION_FAULTS];
    int64_t now_ns = os_now_ns();
    if (section) {
        cell_write(section->told_ns[member], os_pid(), &now_ns, sizeof now_ns);
    }
}

int64_t channel_told_fault_ns(const channel *c, uint32_t member, uint32_t pid)
{
    const faults_section *section = c->sections[SECTION_FAULTS];
    int64_t time_ns;
    return section && cell_read(section->told_ns[member], pid, &time_ns, sizeof time_ns, NULL) ? time_ns : 0;
}

bool channel_read_fault(const channel *c, uint32_t place, channel_fault *out)
{
    fault_place *at = place_at(c, place);
    uint64_t word = at ? atomic_load(&at->state) : 0;
    uint32_t serial = serial_in(word);
    *out = (channel_fault){.ticket = {place, serial}, .state = state_in(word)};
    if (!at || out->state == FAULT_NONE || out->state == FAULT_WRITING ||
        !cell_read(at->note, serial, &out->note, sizeof out->note, NULL) || out->note.time_ns <= 0) {
        return false;
    }
    out->asked_for_dump = sealed_load(&at->dump_asked, 0) == serial;
    out->wants_dump = out->asked_for_dump && sealed_load(&at->dump_done, 0) != serial;
    out->has_exit_code = cell_read(at->exit_code, serial, &out->exit_code, sizeof out->exit_code, NULL);
    return true;
}

void channel_read_fault_copy(const channel *c, const channel_fault *fault, fault_copy *copy,
                             uint32_t *modules_size)
{
    const fault_place *place = place_of(c, fault->ticket);
    if (!place || !cell_read(place->copy, fault->ticket.serial, copy, sizeof *copy, NULL) ||
        copy->stack_size > FAULT_STACK_BYTES) {
        *copy = (fault_copy){0};
    }
    copy->thread_name[sizeof copy->thread_name - 1] = '\0';
    if (!place ||
        !cell_read(place->modules_size, salt_of(fault->note.process), modules_size, sizeof *modules_size, NULL) ||
        *modules_size > FAULT_MODULES_BYTES) {
        *modules_size = 0;
    }
}

void channel_answer_dump(channel *c, fault_ticket ticket)
{
    fault_place *place = place_at(c, ticket.place);
    if (place) {
        sealed_store(&place->dump_done, ticket.serial);
    }
}

void channel_forget_fault(channel *c, fault_ticket ticket)
{
    fault_place *place = place_of(c, ticket);
    uint64_t seen = word_of(ticket.serial, channel_fault_state(c, ticket));
    if (place) {
        atomic_compare_exchange_strong(&place->state, &seen, word_of(ticket.serial, FAULT_NONE));
    }
}
