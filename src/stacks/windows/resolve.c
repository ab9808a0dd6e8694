/* Resolves a snapshot. What the copy itself says is kept whatever becomes of the worker, and so are the addresses
 * of the frames whatever becomes of their names. */
#include "stacks/windows/job.h"
#include "stacks/windows/snapshot.h"

#include <string.h>

static void add_frame(stacks *out, stack_thread *thread, uint64_t address)
{
    stacks_add_frame(
        thread, &(stack_frame){.address = address, .has_address = true, .module = stacks_module_at(out, address)});
}

static void add_known(const stack_snapshot *s, stacks *out)
{
    for (size_t i = 0; i < s->known.note_count; i++) {
        stacks_note(out, "%s", s->known.notes[i]);
    }
    stack_module *module;
    for (size_t i = 0; i < s->known.module_count && (module = stacks_add_module(out)) != NULL; i++) {
        *module = s->known.modules[i];
    }
    stack_thread *thread;
    for (size_t i = 0; i < s->thread_count && (thread = stacks_add_thread(out)) != NULL; i++) {
        const thread_copy *copy = &s->threads[i];
        *thread = (stack_thread){.id = copy->id, .crashed = copy->crashed, .presents = copy->presents};
        text_copy_printable(thread->name, sizeof thread->name, copy->name);
        if (copy->registers.machine == STACK_MACHINE_X86_64) {
            add_frame(out, thread, copy->registers.pc);
        }
    }
    out->fault.is_stack_overflow = s->fault_code == (uint32_t)STATUS_STACK_OVERFLOW;
}

static void describe(const stack_snapshot *s, const stacks *out, job *j)
{
    for (size_t i = 0; i < out->module_count; i++) {
        j->modules[i].stamp = s->files[i].stamp;
        j->modules[i].checksum = s->files[i].checksum;
        text_copy(j->modules[i].image, sizeof j->modules[i].image, s->files[i].path);
    }
    char *room = (char *)&j->modules[out->module_count];
    for (size_t i = 0; i < out->thread_count; i++) {
        const thread_copy *copy = &s->threads[i];
        j->threads[i] = (job_thread){.registers = copy->registers,
                                     .stack_address = copy->stack_address,
                                     .stack_size = copy->stack_size,
                                     .stack_at = (uint64_t)(room - (char *)j),
                                     .most_frames = copy->crashed || copy->presents ? STACKS_MAX_FRAMES
                                                                                    : STACKS_MAX_OTHER_FRAMES,
                                     .unwinding = out->threads[i].frame_count ? STEP_WAITING : STEP_DONE};
        if (copy->stack_size) {
            memcpy(room, copy->stack, copy->stack_size);
        }
        room += copy->stack_size;
    }
}

static void take_frames(const job_thread *found, worker_end end, stack_thread *thread, stacks *out)
{
    for (size_t i = 1; i < found->frame_count && i < COUNT_OF(found->frames); i++) {
        add_frame(out, thread, found->frames[i] + 1);
    }
    if (found->unwinding == STEP_FAILED) {
        stacks_note(out, "%s ends early: it is damaged, deeper than the copy, or in code with no unwind tables",
                    thread->crashed    ? "the crashed thread's stack"
                    : thread->presents ? "the presenting thread's stack"
                                       : "a thread's stack");
    } else if (found->unwinding != STEP_DONE) {
        stacks_note(out, "frames are missing: %s",
                    end == WORKER_LATE        ? "the game's files took too long to read"
                    : end == WORKER_UNSTARTED ? "no process with DbgHelp could be started to find them"
                                              : "a stack or one of the game's files is damaged");
    }
}

static void take_id(stack_module found, stack_module *module)
{
    found.build_id[sizeof found.build_id - 1] = found.debug_file[sizeof found.debug_file - 1] = '\0';
    if (!module->build_id[0]) {
        text_copy_printable(module->build_id, sizeof module->build_id, found.build_id);
        text_copy_printable(module->debug_file, sizeof module->debug_file, found.debug_file);
    }
}

void stack_snapshot_resolve(const stack_snapshot *s, int64_t deadline_ns, stacks *out)
{
    add_known(s, out);
    size_t stack_bytes = 0;
    for (size_t i = 0; i < out->thread_count; i++) {
        stack_bytes += s->threads[i].stack_size;
    }
    worker w;
    job *j = job_create(&w, out, stack_bytes);
    if (!j) {
        return;
    }
    describe(s, out, j);
    worker_end end = job_run(&w, deadline_ns);
    for (size_t i = 0; i < out->thread_count; i++) {
        take_frames(&j->threads[i], end, &out->threads[i], out);
    }
    for (size_t i = 0; i < out->module_count; i++) {
        take_id(j->modules[i].known, &out->modules[i]);
    }
    job_take_names(&w, end, out);
    worker_close(&w);
}
