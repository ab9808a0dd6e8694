/* In the recorder: sets a job up, runs its workers and takes the names that they found. */
#include "stacks/windows/job.h"

job *job_create(worker *w, stacks *s, size_t stack_bytes)
{
    if (!worker_open(w, WORKER_READS_FRAMES, sizeof(job) + s->module_count * sizeof(job_module) + stack_bytes)) {
        stacks_note(s, "there was no memory for the frames and their names");
        return NULL;
    }
    job *j = w->memory;
    j->thread_count = (uint32_t)s->thread_count;
    j->module_count = (uint32_t)s->module_count;
    for (size_t i = 0; i < s->module_count; i++) {
        j->modules[i].known = s->modules[i];
    }
    return j;
}

worker_end job_run(worker *w, int64_t deadline_ns)
{
    enum { MOST_WORKERS = 3 };
    worker_end end = WORKER_DIED;
    for (int i = 0; i < MOST_WORKERS && end == WORKER_DIED; i++) {
        end = worker_run(w, &deadline_ns);
    }
    return end;
}

static size_t find_places(const void *user, int32_t module, uint64_t address, stack_place *out, size_t most)
{
    (void)module;
    const job *j = user;
    size_t all = j->place_count;
    all = all < JOB_MOST_PLACES ? all : JOB_MOST_PLACES;
    for (size_t first = 0; first < all; first++) {
        size_t count = j->places[first].count;
        if (j->places[first].address == address && count <= most && count <= all - first) {
            for (size_t i = 0; i < count; i++) {
                out[i] = j->places[first + i].place;
            }
            return count;
        }
    }
    return 0;
}

static void note_missing_names(const job_module *module, const char *name, worker_end end, stacks *s)
{
    uint32_t step = module->naming;
    if (module->is_missing) {
        stacks_note(s, "the file of %s is gone or of another build, so frames may be missing", name);
    } else if (step != STEP_DONE && end == WORKER_UNSTARTED) {
        stacks_note(s, "names are missing: no process with DbgHelp could be started to find them");
    } else if (step != STEP_DONE) {
        stacks_note(s, "names are missing in %s: %s", name,
                    step != STEP_FAILED && end == WORKER_LATE
                        ? "the files took too long to read; `crashcam symbolize` can add them"
                    : step == STEP_WAITING ? "other modules' debug information is damaged"
                                           : "its debug information is damaged or incomplete");
    }
}

void job_take_names(const worker *w, worker_end end, stacks *s)
{
    const job *j = w->memory;
    for (const stack_thread *thread = s->threads; thread < s->threads + s->thread_count; thread++) {
        for (const stack_frame *frame = thread->frames; frame < thread->frames + thread->frame_count; frame++) {
            if (frame->module != STACKS_NO_MODULE) {
                note_missing_names(&j->modules[frame->module], s->modules[frame->module].name, end, s);
            }
        }
    }
    stacks_rename(s, find_places, j);
}
