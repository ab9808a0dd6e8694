/* The part of a dump that is the same on every system: the fault, the notes, and a script's own frames. */
#include "stacks/dump.h"

#include "stacks/backend.h"
#include "stacks/minidump.h"

#include <stdlib.h>
#include <string.h>

struct stack_dump {
    stacks known;             /* what needs no resolving; it has no modules */
    stack_snapshot *snapshot; /* or null */
    void *minidump;           /* or null */
    size_t minidump_size;
};

stack_dump *stack_dump_empty(void)
{
    return calloc(1, sizeof(stack_dump));
}

static stack_dump *dump_of_fault(const stack_fault *fault)
{
    stack_dump *dump = stack_dump_empty();
    if (dump && fault) {
        dump->known.fault.happened = true;
        dump->known.fault.has_address = fault->has_address != 0;
        dump->known.fault.address = fault->address;
        dump->known.fault.thread = fault->thread;
    }
    return dump;
}

stack_dump *stack_dump_take(const stack_target *target, problem *why)
{
    stack_dump *dump = dump_of_fault(target->fault);
    if (!dump) {
        problem_set(why, "there was no memory for the stacks");
        return NULL;
    }
    dump->snapshot = stack_snapshot_take(target, why);
    if (!dump->snapshot) {
        stack_dump_free(dump);
        return NULL;
    }
    return dump;
}

stack_dump *stack_dump_from_copy(const stack_copy *copy)
{
    stack_dump *dump = dump_of_fault(&copy->fault);
    problem why;
    if (dump) {
        dump->snapshot = stack_snapshot_from_copy(copy, &why);
        stack_dump_note(dump, dump->snapshot ? NULL : why.text);
    }
    return dump;
}

static void copy_text(char *out, size_t size, const char *text)
{
    text_copy_utf8(out, size, text ? text : "", text ? strlen(text) : 0);
}

stack_dump *stack_dump_from_exception(const stack_exception *exception)
{
    stack_dump *dump = dump_of_fault(&(stack_fault){.thread = exception->thread});
    stack_thread *thread = dump ? stacks_add_thread(&dump->known) : NULL;
    if (!thread) {
        stack_dump_free(dump);
        return NULL;
    }
    stacks *s = &dump->known;
    bool has_type = exception->type && exception->type[0];
    copy_text(s->exception_type, sizeof s->exception_type, has_type ? exception->type : "exception");
    copy_text(s->exception_message, sizeof s->exception_message, exception->message);
    copy_text(thread->name, sizeof thread->name, exception->thread_name);
    thread->id = exception->thread;
    thread->crashed = true;
    for (size_t i = 0; i < exception->frame_count && !thread->truncated; i++) {
        const stack_script_frame *given = &exception->frames[i];
        stack_frame frame = {
            .module = STACKS_NO_MODULE, .function = given->function, .file = given->file, .line = given->line};
        stacks_add_frame(thread, &frame);
    }
    return dump;
}

void stack_dump_note(stack_dump *dump, const char *note)
{
    if (dump && note && note[0]) {
        stacks_note(&dump->known, "%s", note);
    }
}

void stack_dump_add_minidump(stack_dump *dump, const stack_target *target, void (*show_life)(void *user),
                             void *user)
{
    problem why;
    if (dump) {
        dump->minidump = minidump_take(target, show_life, user, &dump->minidump_size, &why);
        stack_dump_note(dump, dump->minidump ? NULL : why.text);
    }
}

const void *stack_dump_minidump(const stack_dump *dump, size_t *size)
{
    *size = dump && dump->minidump ? dump->minidump_size : 0;
    return dump ? dump->minidump : NULL;
}

void stack_dump_free(stack_dump *dump)
{
    if (dump) {
        stack_snapshot_free(dump->snapshot);
        free(dump->minidump);
        stacks_clear(&dump->known);
        free(dump);
    }
}

static void copy_thread(const stack_thread *from, stacks *out)
{
    stack_thread *thread = stacks_add_thread(out);
    if (!thread) {
        return;
    }
    *thread = *from;
    thread->frames = NULL;
    thread->frame_count = 0;
    for (size_t i = 0; i < from->frame_count; i++) {
        stacks_add_frame(thread, &from->frames[i]);
    }
}

void stack_dump_resolve(const stack_dump *dump, uint32_t limit_ms, stacks *out)
{
    memset(out, 0, sizeof *out);
    if (!dump) {
        return;
    }
    *out = dump->known;
    out->threads = NULL;
    out->thread_count = 0;
    for (size_t i = 0; i < dump->known.thread_count; i++) {
        copy_thread(&dump->known.threads[i], out);
    }
    if (dump->snapshot) {
        stack_snapshot_resolve(dump->snapshot, os_now_ns() + limit_ms * NS_PER_MS, out);
    }
}
