/* The stacks of a report that is being made. */
#include "report/resolving.h"

#include "report/stacks_json.h"

#include <stdlib.h>

static void resolve(void *argument)
{
    resolving *r = argument;
    stack_dump_resolve(r->dump, STACKS_TIME_LIMIT_MS, &r->result);
}

void resolving_start(resolving *r, const stack_dump *dump)
{
    r->dump = dump;
    r->thread = dump ? os_thread_start("resolve", resolve, r) : NULL;
    if (!r->thread) {
        resolve(r);
    }
}

void resolving_finish(resolving *r)
{
    if (r->thread) {
        os_thread_join(r->thread);
        r->thread = NULL;
    }
}

void resolving_end(resolving *r)
{
    resolving_finish(r);
    stacks_clear(&r->result);
}

uint64_t resolving_likely_bytes(const resolving *r)
{
    enum { ONE_THREAD_BYTES = 16 * 1024 };
    return r->thread ? ONE_THREAD_BYTES : stacks_json_likely_bytes(&r->result);
}

static bool noted(stacks *s, bool dropped)
{
    if (dropped) {
        /* This one must be seen, even in place of another. */
        s->note_count -= s->note_count == STACKS_MAX_NOTES;
        stacks_note(s, "some threads, frames and modules were left out, to fit the disk");
    }
    return dropped;
}

bool resolving_drop_others(resolving *r)
{
    stacks *s = &r->result;
    size_t before = s->thread_count + s->module_count;
    for (; s->thread_count > 1; s->thread_count--) {
        stacks_drop_frames(&s->threads[s->thread_count - 1], 0);
        free(s->threads[s->thread_count - 1].frames);
    }
    int32_t kept = 0;
    for (int32_t module = 0; s->thread_count > 0 && (size_t)module < s->module_count; module++) {
        bool used = false;
        for (size_t i = 0; i < s->threads[0].frame_count; i++) {
            stack_frame *frame = &s->threads[0].frames[i];
            used = used || frame->module == module;
            frame->module = frame->module == module ? kept : frame->module;
        }
        s->modules[kept] = s->modules[module];
        kept += used;
    }
    s->module_count = (size_t)kept;
    return noted(s, s->thread_count + s->module_count < before);
}

bool resolving_halve_first(resolving *r)
{
    stacks *s = &r->result;
    size_t count = s->thread_count > 0 ? s->threads[0].frame_count : 0;
    if (count > 1) {
        stacks_drop_frames(&s->threads[0], count / 2);
    }
    return noted(s, count > 1);
}
