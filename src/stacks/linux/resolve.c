/* Resolves a snapshot in three steps, each of which is worth having without the next: what the copy itself says,
 * the addresses of the frames, and their names. */
#include "stacks/linux/lookup.h"
#include "stacks/linux/module_files.h"
#include "stacks/linux/names.h"
#include "stacks/linux/unwind.h"

static void add_modules(const stack_snapshot *s, stacks *out)
{
    for (size_t i = 0; i < s->space.file_count; i++) {
        const mapped_file *file = &s->space.files[i];
        stack_module *module = stacks_add_module(out);
        if (!module) {
            return;
        }
        *module = (stack_module){.base = file->base, .size = file->size};
        text_copy_printable(module->name, sizeof module->name, stacks_base_name(file->path));
        text_copy(module->build_id, sizeof module->build_id, file->build_id);
    }
    if (s->space.has_more_files) {
        stacks_note(out, "only %zu of the game's modules are listed", out->module_count);
    }
}

static void add_thread(const thread_copy *copy, const thread_copy **copies, stacks *out)
{
    stack_thread *thread = stacks_add_thread(out);
    if (!thread) {
        return;
    }
    copies[out->thread_count - 1] = copy;
    *thread = (stack_thread){.id = copy->id, .crashed = copy->crashed, .presents = copy->presents};
    text_copy_printable(thread->name, sizeof thread->name, copy->name);
    uint64_t pc = copy->registers.pc;
    if (stack_word_bytes(&copy->registers)) {
        stacks_add_frame(thread,
                         &(stack_frame){.address = pc, .has_address = true, .module = stacks_module_at(out, pc)});
    }
}

static void add_threads(const stack_snapshot *s, const thread_copy **copies, stacks *out)
{
    for (int rank = 0; rank < 3; rank++) {
        for (const thread_copy *copy = s->threads; copy < s->threads + s->thread_count; copy++) {
            if (rank == (copy->crashed ? 0 : copy->presents ? 1 : 2)) {
                add_thread(copy, copies, out);
            }
        }
    }
}

/* The fault is near the stack pointer, and below all of the stack that could be read. */
static bool is_overflow(const thread_copy *thread, uint64_t address)
{
    enum { FURTHEST_BELOW_SP = 64 << 10 };
    return thread->crashed && thread->stack.size > 0 && address < thread->stack.address &&
           address + FURTHEST_BELOW_SP >= thread->registers.sp && address != thread->registers.pc;
}

static size_t open_files(const name_source *source, const stacks *known, size_t module,
                         Elf *out[MOST_FILES_OF_A_MODULE])
{
    const elfutils *dw = source->dw;
    const stack_snapshot *s = source->user;
    const mapped_file *file = &s->space.files[module];
    Elf *loaded = module_loaded_file(dw, s, file);
    size_t count = 0;
    if (loaded) {
        out[count++] = loaded;
    }
    if (!loaded || !lookup_has_dwarf(dw, loaded)) {
        GElf_Word checksum;
        const char *link = loaded ? dw->dwelf_elf_gnu_debuglink(loaded, &checksum) : NULL;
        out[count] = module_debug_file(dw, s, file, known->modules[module].build_id, link);
        count += out[count] != NULL;
    }
    return count;
}

static Elf *open_shared(const name_source *source, size_t module, const char *build_id, const char *link)
{
    const stack_snapshot *s = source->user;
    return module_debug_file(source->dw, s, &s->space.files[module], build_id, link);
}

void stack_snapshot_resolve(const stack_snapshot *s, int64_t deadline_ns, stacks *out)
{
    for (size_t i = 0; i < s->remarks.note_count; i++) {
        stacks_note(out, "%s", s->remarks.notes[i]);
    }
    const thread_copy *copies[STACKS_MAX_THREADS] = {0};
    add_modules(s, out);
    add_threads(s, copies, out);
    out->fault.is_stack_overflow =
        copies[0] && out->fault.has_address && is_overflow(copies[0], out->fault.address);
    elfutils dw;
    if (!elfutils_open(&dw)) {
        stacks_note(out, "each thread has only its innermost frame, since " ELFUTILS_MISSING);
        return;
    }
    unwind_threads(&dw, s, copies, deadline_ns, out);
    name_source source = {&dw, open_files, open_shared, s, {s->root, s->program}, .hurries = true};
    name_frames(&source, deadline_ns, out);
    elfutils_close(&dw);
}
