/* Replaces each address's frames by one for every function that is inlined there, and the one that holds them. */
#include "stacks/places.h"

#include <stdlib.h>

uint64_t stacks_lookup_address(const stack_thread *thread, size_t index)
{
    size_t first_real = 0;
    while (first_real < index && thread->frames[first_real].inlined) {
        first_real++;
    }
    return thread->frames[index].address - (index > first_real && !thread->frames[index].at_signal);
}

/* Adds the frames of one address, which were old->frames[first..last]. */
static void add_named(const stack_thread *old, size_t first, size_t last, stack_place_finder find,
                      const void *user, stack_thread *out)
{
    stack_frame frame = old->frames[last];
    stack_place places[STACKS_MOST_PLACES];
    size_t count = frame.module == STACKS_NO_MODULE
                       ? 0
                       : find(user, frame.module, stacks_lookup_address(old, last), places, COUNT_OF(places));
    if (count == 0 || (frame.line && !places[count - 1].line) ||
        (frame.function && !places[count - 1].function[0])) {
        for (size_t i = first; i <= last; i++) {
            stacks_add_frame(out, &old->frames[i]);
        }
        return;
    }
    for (stack_place *place = places; place < places + count; place++) {
        place->function[sizeof place->function - 1] = place->file[sizeof place->file - 1] = '\0';
        frame.function = place->function;
        frame.file = place->file;
        frame.line = place->line;
        frame.inlined = place != &places[count - 1];
        stacks_add_frame(out, &frame);
    }
}

void stacks_rename(stacks *s, stack_place_finder find, const void *user)
{
    for (stack_thread *thread = s->threads; thread < s->threads + s->thread_count; thread++) {
        stack_thread old = *thread;
        thread->frames = NULL;
        thread->frame_count = 0;
        for (size_t first = 0, last = 0; last < old.frame_count; last++) {
            if (!old.frames[last].inlined || last + 1 == old.frame_count) {
                add_named(&old, first, last, find, user, thread);
                first = last + 1;
            }
        }
        stacks_drop_frames(&old, 0);
        free(old.frames);
    }
}
