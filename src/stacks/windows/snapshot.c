/* Makes a snapshot of what a handler copied by itself, and frees any snapshot. */
#include "stacks/windows/snapshot.h"

#include "os/windows/win32.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

stack_snapshot *snapshot_create(problem *why)
{
    stack_snapshot *s = calloc(1, sizeof *s);
    if (!s) {
        problem_set(why, "there was no memory for the stacks");
    }
    return s;
}

void stack_snapshot_free(stack_snapshot *s)
{
    if (!s) {
        return;
    }
    for (size_t i = 0; i < s->thread_count; i++) {
        free(s->threads[i].stack);
    }
    for (size_t i = 0; i < s->known.module_count; i++) {
        free(s->files[i].path);
    }
    stacks_clear(&s->known);
    free(s);
}

stack_module *snapshot_add_module(stack_snapshot *s, const copied_module *from, const void *path)
{
    stack_module *module = stacks_add_module(&s->known);
    if (!module) {
        return NULL;
    }
    win_path wide = {0};
    char narrow[OS_PATH_SIZE];
    memcpy(wide.text, path, from->path_length < OS_PATH_SIZE ? from->path_length * sizeof(wchar_t) : 0);
    if (!win_path_to(wide.text, narrow, sizeof narrow)) {
        narrow[0] = '\0';
    }
    s->files[s->known.module_count - 1] = (module_file){_strdup(narrow), from->stamp, from->checksum};
    *module = (stack_module){.base = from->base, .size = from->size};
    text_copy_printable(module->name, sizeof module->name, stacks_base_name(narrow));
    text_format(module->code_id, sizeof module->code_id, "%08" PRIx32 "%" PRIx32, from->stamp, from->size);
    return module;
}

static void add_copied_modules(stack_snapshot *s, const char *bytes, size_t size)
{
    copied_module module;
    for (size_t at = 0; size - at >= sizeof module; at += module.path_length * sizeof(wchar_t)) {
        memcpy(&module, bytes + at, sizeof module);
        at += sizeof module;
        if (module.path_length > (size - at) / sizeof(wchar_t) || !snapshot_add_module(s, &module, bytes + at)) {
            return;
        }
    }
}

stack_snapshot *stack_snapshot_from_copy(const stack_copy *copy, problem *why)
{
    stack_snapshot *s = snapshot_create(why);
    if (!s) {
        return NULL;
    }
    s->fault_code = copy->fault.code;
    thread_copy *thread = &s->threads[s->thread_count++];
    *thread = (thread_copy){.id = copy->fault.thread,
                            .crashed = true,
                            .registers = copy->fault.registers,
                            .stack_address = copy->stack_address,
                            .stack = copy->stack_size ? malloc(copy->stack_size) : NULL};
    text_copy(thread->name, sizeof thread->name, copy->thread_name);
    if (thread->stack) {
        memcpy(thread->stack, copy->stack, thread->stack_size = copy->stack_size);
    }
    add_copied_modules(s, copy->modules, copy->modules_size);
    return s;
}
