/* What the end of a process, or of a whole `crashcam run`, means. Pure functions, for the recorder and for `run`.
 */
#ifndef CRASHCAM_CHANNEL_ENDING_H
#define CRASHCAM_CHANNEL_ENDING_H

#include "channel/faults.h"
#include "channel/members.h"
#include "os/watch.h"

typedef enum ending_kind {
    ENDING_NOT_YET,
    ENDING_CLEAN,
    ENDING_CRASH,
    ENDING_EXIT,
    /* The game still lives, and `crashcam run` ends it once the report is made. */
    ENDING_TIMEOUT,
    ENDING_HANG
} ending_kind;

/* How the recording ends. It is published first, so that a recorder which dies during the cut can be followed. */
typedef struct channel_ending {
    int64_t time_ns; /* of the fault, if a handler saw the one that caused it */
    os_end end;
    uint32_t kind; /* ending_kind */
    uint32_t pid;
} channel_ending;

/* For one of the game's processes. `state` is what it last said of itself. */
ending_kind ending_of_process(os_end end, member_state state, bool launched);

/* One fault of a process, as it stood when that process ended. */
typedef struct fault_facts {
    fault_state state;
    uint32_t code;
    bool seems_left;   /* its thread was seen to be out of the handler */
    bool is_slow;      /* or to be in it for longer than mending takes */
    bool mends_faults; /* the process has got over an earlier one */
    bool is_fresh;     /* its handler had it until a moment ago */
    bool is_wines;
} fault_facts;

/* The fault with the highest blame is the cause; of equals the earliest, unless the name says otherwise. */
typedef enum fault_blame { BLAME_NONE, BLAME_IF_LATEST, BLAME_LIKELY, BLAME_SURE } fault_blame;

/* Any blame makes the end a crash, whatever ending_of_process says. */
fault_blame ending_blames(const fault_facts *fault, os_end end);

/* Each end is OS_END_UNKNOWN if there was none. */
typedef struct run_facts {
    os_end child;     /* of the process that `run` started */
    os_end straggler; /* the fault of a descendant that outlived the child, while a game could still be starting */
    os_end game;      /* of the presenting process that ended last */
    os_end earlier_game; /* the same, in the recording before this one */
    bool renewed;        /* there was such a recording: a launcher has started its game again */
    bool crashed;        /* a recording of this run has ended in a crash */
    bool save_on_exit;
} run_facts;

typedef enum run_witness { WITNESS_CHILD, WITNESS_GAME, WITNESS_STRAGGLER } run_witness;

typedef struct run_verdict {
    run_witness witness; /* whose end counts */
    os_end end;          /* for the recording in progress */
    ending_kind kind;    /* likewise */
    int status;          /* for `run` to exit with */
} run_verdict;

run_verdict ending_of_run(const run_facts *facts);

#endif
