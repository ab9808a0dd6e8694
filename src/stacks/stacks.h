/* Where a game was: its threads, their frames and its modules. Every source of frames ends as one of these. */
#ifndef CRASHCAM_STACKS_STACKS_H
#define CRASHCAM_STACKS_STACKS_H

#include "os/text.h"

#include <stdint.h>

enum {
    STACKS_MAX_THREADS = 256,
    STACKS_MAX_FRAMES = 256,      /* of the crashed thread and the presenting one, inlined frames included */
    STACKS_MAX_OTHER_FRAMES = 64, /* of any other */
    STACKS_MAX_MODULES = 1024,
    STACKS_MAX_NOTES = 8,
    STACKS_FUNCTION_SIZE = 512,
    STACKS_NAME_SIZE = 256, /* of a module, a source file or an exception's type */
    STACKS_MESSAGE_SIZE = 2048,
    STACKS_BUILD_ID_SIZE = 129,
    STACKS_NO_MODULE = -1
};

/* How a note starts when it is about the names of one module, which may be found later. */
#define STACKS_NAMES_MISSING "names are missing in %s: "

typedef struct stack_frame {
    uint64_t address; /* a return address, except in a thread's first frame and where `at_signal` is set */
    int32_t module;   /* an index, or STACKS_NO_MODULE */
    uint32_t line;    /* 0: unknown */
    const char *function, *file; /* null: unknown */
    bool has_address;            /* a script's frame has none */
    bool inlined;                /* into the next frame, which has the same address */
    bool at_signal;              /* a signal interrupted this frame, or its handler returns to it */
} stack_frame;

typedef struct stack_thread {
    uint64_t id;
    char name[64];
    bool crashed, presents;
    stack_frame *frames; /* innermost first */
    size_t frame_count;
    bool truncated; /* it had more frames than its limit */
} stack_thread;

typedef struct stack_module {
    char name[STACKS_NAME_SIZE]; /* with no directory */
    uint64_t base, size;
    /* Empty if it has none. ELF: the build id in lower-case hex. PE: the CodeView GUID, a dash and the age. */
    char build_id[STACKS_BUILD_ID_SIZE];
    char code_id[24], debug_file[STACKS_NAME_SIZE]; /* PE only; the PDB's name has no directory */
} stack_module;

/* Zeroed, it is empty. */
typedef struct stacks {
    struct {
        bool happened, has_address, is_stack_overflow;
        uint64_t address, thread;
    } fault;
    char exception_type[STACKS_NAME_SIZE], exception_message[STACKS_MESSAGE_SIZE]; /* no type: no exception */
    stack_thread *threads; /* the crashed or the presenting one first */
    stack_module *modules;
    size_t thread_count, module_count, note_count;
    char notes[STACKS_MAX_NOTES][256]; /* why something is missing; never with a path */
} stacks;

/* Frees what it holds, and leaves it empty. */
void stacks_clear(stacks *s);

/* These give a zeroed entry, good until the next call; null past the limit or for want of memory, with a note. */
stack_thread *stacks_add_thread(stacks *s);
stack_module *stacks_add_module(stacks *s);
/* Copies the frame and its texts, and drops the directory of `file`. Set `crashed` and `presents` first, for
 * they choose the limit. False, with `truncated` set, past the limit or for want of memory. */
bool stacks_add_frame(stack_thread *thread, const stack_frame *frame);
/* Keeps only the innermost `count`. */
void stacks_drop_frames(stack_thread *thread, size_t count);
/* A note that is there already, or one too many, is dropped. */
void stacks_note(stacks *s, const char *format, ...) PRINTF_LIKE(2, 3);

/* An index, or STACKS_NO_MODULE. */
int32_t stacks_module_at(const stacks *s, uint64_t address);
/* What follows the last slash or backslash: a report is read on other systems than the one that made it. */
const char *stacks_base_name(const char *path);

#endif
