/* Faults, as the handlers in the game note them. Any process of a recording may note one, member or not, and holds
 * a place only for as long as the fault matters. All that the game's side calls here is async-signal-safe. */
#ifndef CRASHCAM_CHANNEL_FAULTS_H
#define CRASHCAM_CHANNEL_FAULTS_H

#include "channel/channel.h"
#include "stacks/fault.h"

enum {
    CHANNEL_FAULTS = 16,
    FAULT_STACK_BYTES = 65536,
    FAULT_MODULES_BYTES = 131072,
    FAULT_DUMP_PATIENCE_MS = 2000 /* the longest that a handler waits for the recorder */
};

/* In the order in which their places are given to new faults. */
typedef enum fault_state {
    FAULT_NONE,
    FAULT_MENDED, /* the game's handler has returned or was left. It counts only if the process dies of it after
                     all */
    FAULT_JUMPED, /* a long jump has left the handler, unless it stayed inside */
    FAULT_FATAL,  /* the process is about to end */
    FAULT_OPEN,   /* the game's handler has it, for all we know: a death now is this fault's */
    FAULT_WRITING
} fault_state;

/* Where the game's handler runs, so that one can tell whether it still does. Zeroed, it tells nothing. */
typedef struct fault_frame {
    uint64_t mark_address; /* above the handler's frames. Holds the note's `time_ns` while it runs */
    uint64_t stack_bottom; /* of an alternate stack; else 0 */
    uint32_t blocks_signal;
    uint32_t mends_faults; /* this process has got over an earlier one */
} fault_frame;

typedef struct fault_note {
    stack_fault fault;
    os_process process;
    int64_t time_ns;
    fault_frame frame;
} fault_note;

/* Names one fault. Once its place has gone to another, a call with it does nothing. */
typedef struct fault_ticket {
    uint32_t place; /* CHANNEL_FAULTS: none */
    uint32_t serial;
} fault_ticket;

/* What a handler copies by itself, for when the recorder comes too late or may not read the game. */
typedef struct fault_copy {
    uint64_t stack_address;
    uint32_t stack_size;
    uint32_t reserved;
    char thread_name[64];
} fault_copy;

/* ---- The game ---- */

/* Notes a fault as FAULT_OPEN. `earlier` is one that this thread is done with, whose place is tried first. */
fault_ticket channel_open_fault(channel *c, const fault_note *note, fault_ticket earlier);
/* False if the ticket is out of date. A fatal fault stays fatal. The recorder may call it too. */
bool channel_set_fault_state(channel *c, fault_ticket ticket, fault_state state);
fault_state channel_fault_state(const channel *c, fault_ticket ticket);

/* Room for FAULT_STACK_BYTES and FAULT_MODULES_BYTES, as stack_copy describes them. False if there is none. */
bool channel_fault_room(const channel *c, fault_ticket ticket, uint8_t **stack, char **modules);
/* After the room has been filled. */
void channel_keep_fault_copy(channel *c, fault_ticket ticket, const fault_copy *copy, os_process process,
                             uint32_t modules_size);
/* The status with which the process is about to end, as os_end_status would give it. */
void channel_note_fault_exit(channel *c, fault_ticket ticket, uint32_t exit_code);
/* Waits until the recorder has read the threads, if one is running, and then for the frames in flight. */
void channel_await_dump(channel *c, fault_ticket ticket);

/* The time of a member's crashcam_note_fault. */
void channel_date_told_fault(channel *c, uint32_t member);

/* ---- The recorder ---- */

/* That time, or 0. */
int64_t channel_told_fault_ns(const channel *c, uint32_t member, uint32_t pid);

typedef struct channel_fault {
    fault_ticket ticket;
    fault_state state;
    fault_note note;
    bool asked_for_dump, wants_dump; /* the second until it is answered */
    bool has_exit_code;
    uint32_t exit_code;
} channel_fault;

/* False if the place is empty, being written or broken. */
bool channel_read_fault(const channel *c, uint32_t place, channel_fault *out);
/* What is missing is zero. The sizes fit the room. */
void channel_read_fault_copy(const channel *c, const channel_fault *fault, fault_copy *copy,
                             uint32_t *modules_size);
void channel_answer_dump(channel *c, fault_ticket ticket);
/* Empties its place, whatever its state. */
void channel_forget_fault(channel *c, fault_ticket ticket);

#endif
