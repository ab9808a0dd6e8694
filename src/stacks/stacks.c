/* Builds and frees a `stacks`, within its limits. */
#include "stacks/stacks.h"

#include <stdlib.h>
#include <string.h>

void stacks_drop_frames(stack_thread *thread, size_t count)
{
    while (thread->frame_count > count) {
        const stack_frame *frame = &thread->frames[--thread->frame_count];
        free((char *)frame->function);
        free((char *)frame->file);
        thread->truncated = true;
    }
}

void stacks_clear(stacks *s)
{
    for (size_t i = 0; i < s->thread_count; i++) {
        stacks_drop_frames(&s->threads[i], 0);
        free(s->threads[i].frames);
    }
    free(s->threads);
    free(s->modules);
    memset(s, 0, sizeof *s);
}

/* The array with a zeroed entry after its `count`, or null. It doubles whenever `count` is a power of two. */
static void *with_one_more(void *array, size_t count, size_t entry_size)
{
    char *grown = count & (count - 1) ? array : realloc(array, (count ? 2 * count : 1) * entry_size);
    if (grown) {
        memset(grown + count * entry_size, 0, entry_size);
    }
    return grown;
}

stack_thread *stacks_add_thread(stacks *s)
{
    stack_thread *threads =
        s->thread_count < STACKS_MAX_THREADS ? with_one_more(s->threads, s->thread_count, sizeof *threads) : NULL;
    if (!threads) {
        stacks_note(s, "only %zu of the game's threads are listed", s->thread_count);
        return NULL;
    }
    s->threads = threads;
    return &threads[s->thread_count++];
}

stack_module *stacks_add_module(stacks *s)
{
    stack_module *modules =
        s->module_count < STACKS_MAX_MODULES ? with_one_more(s->modules, s->module_count, sizeof *modules) : NULL;
    if (!modules) {
        stacks_note(s, "only %zu of the game's modules are listed", s->module_count);
        return NULL;
    }
    s->modules = modules;
    return &modules[s->module_count++];
}

/* An empty text is an unknown one, and so is one that there is no memory for. */
static char *copy_name(const char *text, size_t most_size)
{
    char clean[STACKS_FUNCTION_SIZE];
    text_copy_printable(clean, most_size, text ? text : "");
    size_t size = strlen(clean) + 1;
    char *copy = size > 1 ? malloc(size) : NULL;
    return copy ? memcpy(copy, clean, size) : NULL;
}

bool stacks_add_frame(stack_thread *thread, const stack_frame *frame)
{
    size_t limit = thread->crashed || thread->presents ? STACKS_MAX_FRAMES : STACKS_MAX_OTHER_FRAMES;
    stack_frame *frames =
        thread->frame_count < limit ? with_one_more(thread->frames, thread->frame_count, sizeof *frames) : NULL;
    if (!frames) {
        thread->truncated = true;
        return false;
    }
    thread->frames = frames;
    stack_frame *added = &frames[thread->frame_count++];
    *added = *frame;
    added->function = copy_name(frame->function, STACKS_FUNCTION_SIZE);
    added->file = copy_name(frame->file ? stacks_base_name(frame->file) : NULL, STACKS_NAME_SIZE);
    return true;
}

void stacks_note(stacks *s, const char *format, ...)
{
    char note[sizeof s->notes[0]];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(note, sizeof note, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < s->note_count; i++) {
        if (strcmp(s->notes[i], note) == 0) {
            return;
        }
    }
    if (s->note_count < STACKS_MAX_NOTES) {
        text_copy(s->notes[s->note_count++], sizeof note, note);
    }
}

int32_t stacks_module_at(const stacks *s, uint64_t address)
{
    for (size_t i = 0; i < s->module_count; i++) {
        if (address - s->modules[i].base < s->modules[i].size) {
            return (int32_t)i;
        }
    }
    return STACKS_NO_MODULE;
}

const char *stacks_base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++) {
        name = *path == '/' || *path == '\\' ? path + 1 : name;
    }
    return name;
}
