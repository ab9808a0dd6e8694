/* A dump is what is copied quickly while the game is there to copy from. It is resolved into stacks afterwards. */
#ifndef CRASHCAM_STACKS_DUMP_H
#define CRASHCAM_STACKS_DUMP_H

#include "os/os.h"
#include "stacks/fault.h"
#include "stacks/stacks.h"

typedef struct stack_dump stack_dump;

/* ---- The sources. Each copies what it is given and trusts none of it. Any thread. ---- */

typedef struct stack_target {
    os_process process;
    const stack_fault *fault;   /* or null. Its registers stand for its thread, which should be in its handler */
    uint64_t presenting_thread; /* as the game knows it; 0 if unknown */
} stack_target;

/* Stops the threads of a live process, copies them, and lets them go on with their signals. Null if the process
 * is gone or may not be read; `why` then has a sentence that is fit for stack_dump_note. */
stack_dump *stack_dump_take(const stack_target *target, problem *why);

/* What a handler copied by itself. All but the fault may be missing or cut short. */
typedef struct stack_copy {
    stack_fault fault;
    const char *thread_name;
    /* Copy from the stack pointer up. After an overflow that page is unreadable: start at the first that is. */
    uint64_t stack_address;
    const void *stack;
    size_t stack_size;
    const char *modules; /* Linux: the text of /proc/self/maps. It needs no terminator */
    size_t modules_size;
} stack_copy;

/* Null only for want of memory, as are the next two. */
stack_dump *stack_dump_from_copy(const stack_copy *copy);

typedef struct stack_script_frame {
    const char *function, *file; /* null: unknown */
    uint32_t line;               /* 0: unknown */
} stack_script_frame;

/* An exception of a script or a managed language, with its own frames. */
typedef struct stack_exception {
    const char *type, *message, *thread_name; /* each may be null */
    uint64_t thread;
    const stack_script_frame *frames; /* innermost first */
    size_t frame_count;
} stack_exception;

stack_dump *stack_dump_from_exception(const stack_exception *exception);

/* Holds nothing, and can carry a note that says why. */
stack_dump *stack_dump_empty(void);

/* ---- Afterwards. These accept a null dump. ---- */

/* Adds a sentence to the notes of the result. */
void stack_dump_note(stack_dump *dump, const char *note);
/* Once, while the target is still in its fault. It can take seconds: see minidump.h. A failure becomes a note. */
void stack_dump_add_minidump(stack_dump *dump, const stack_target *target, void (*show_life)(void *user),
                             void *user);
/* Null if it has none. */
const void *stack_dump_minidump(const stack_dump *dump, size_t *size);
void stack_dump_free(stack_dump *dump);

#define STACKS_TIME_LIMIT_MS 2000

/* Finds the frames, then their names, and returns within the limit whatever the files and stacks hold. It cannot
 * fail: what is missing has a note. `out` is overwritten, and is to stacks_clear. The game may be gone. */
void stack_dump_resolve(const stack_dump *dump, uint32_t limit_ms, stacks *out);

#endif
