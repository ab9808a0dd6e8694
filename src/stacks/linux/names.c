/* Gives frames their functions, files and lines. Each module has a worker of its own, so that a slow or damaged
 * file costs only that module's names. A worker tells the symbols first, which are quick, and then the DWARF. */
#include "stacks/linux/names.h"

#include "stacks/linux/build_id.h"
#include "stacks/linux/lookup.h"
#include "stacks/linux/worker.h"
#include "stacks/own_code.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORKERS = 8 };

/* The places at one offset come together, innermost first. A later group replaces an earlier one. */
typedef struct answer {
    enum { ANSWER_PLACE, ANSWER_HAS_FILES, ANSWER_DAMAGED } kind;
    uint32_t depth, count;
    uint64_t offset;
    stack_place place;
} answer;

typedef struct module_job {
    const name_source *source;
    const stacks *stacks;
    size_t module;
    uint64_t *offsets; /* rising, each once */
    size_t count;
    size_t *groups; /* for each offset, where its best group ends among the answers; 0 if it has none */
    worker worker;
} module_job;

/* ---- In a worker ---- */

static void tell_places(const worker *self, uint64_t offset, const stack_place *places, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        worker_add(self, &(answer){.depth = i, .count = (uint32_t)count, .offset = offset, .place = places[i]});
    }
}

static Dwarf *open_dwarf(const module_job *job, Elf *elf)
{
    const elfutils *dw = job->source->dw;
    Dwarf *dwarf = dw->dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    const char *link;
    const void *id_bytes;
    ssize_t id_size = dwarf ? dw->dwelf_dwarf_gnu_debugaltlink(dwarf, &link, &id_bytes) : 0;
    if (id_size <= 0) {
        return dwarf;
    }
    /* Left to itself, libdw would take whatever is at the link's path. */
    char build_id[STACKS_BUILD_ID_SIZE];
    build_id_text(id_bytes, (size_t)id_size, build_id);
    Elf *shared_elf = job->source->open_shared(job->source, job->module, build_id, link);
    Dwarf *shared = shared_elf ? dw->dwarf_begin_elf(shared_elf, DWARF_C_READ, NULL) : NULL;
    if (shared) {
        dw->dwarf_setalt(dwarf, shared);
    }
    return shared ? dwarf : NULL;
}

/* False if the DWARF cannot be read at all. */
static bool tell_dwarf(const worker *self, const module_job *job, Elf *elf, uint64_t base, const char **symbols)
{
    const elfutils *dw = job->source->dw;
    Dwarf *dwarf = open_dwarf(job, elf);
    Dwarf_CU *first;
    Dwarf_Die unit;
    if (!dwarf || dw->dwarf_get_units(dwarf, NULL, &first, NULL, NULL, &unit, NULL) != 0 ||
        dw->dwarf_tag(&unit) <= 0) {
        return false;
    }
    for (size_t i = 0; i < job->count; i++) {
        stack_place places[MOST_INLINED];
        size_t count = lookup_places(dw, dwarf, base + job->offsets[i], places);
        /* A mangled symbol says more, and makes the name the same with the DWARF as without. */
        char *outermost = count ? places[count - 1].function : NULL;
        if (outermost && symbols[i] &&
            (!outermost[0] || (dw->demangle && text_starts_with(symbols[i], "_Z") && !strchr(outermost, '(')))) {
            lookup_readable_name(dw, symbols[i], outermost);
        }
        tell_places(self, job->offsets[i], places, count);
    }
    return true;
}

static void name_module(const worker *self, const void *argument)
{
    const module_job *job = argument;
    const elfutils *dw = job->source->dw;
    Elf *files[MOST_FILES_OF_A_MODULE];
    size_t file_count = job->source->open(job->source, job->stacks, job->module, files);
    if (file_count == 0) {
        return;
    }
    worker_add(self, &(answer){.kind = ANSWER_HAS_FILES});
    uint64_t *addresses = calloc(job->count, sizeof *addresses);
    const char **symbols = calloc(job->count, sizeof *symbols);
    if (!addresses || !symbols) {
        abort();
    }
    uint64_t base = lookup_base(dw, files[0]);
    for (size_t i = 0; i < job->count; i++) {
        addresses[i] = base + job->offsets[i];
    }
    for (size_t i = 0; i < file_count; i++) {
        lookup_symbols(dw, files[i], addresses, job->count, symbols);
    }
    for (size_t i = 0; i < job->count; i++) {
        stack_place place = {0};
        lookup_readable_name(dw, symbols[i] ? symbols[i] : "", place.function);
        tell_places(self, job->offsets[i], &place, symbols[i] != NULL);
    }
    bool damaged = false;
    bool done = job->source->hurries && !is_own_code(job->stacks->modules[job->module].name, "");
    for (size_t i = 0; i < file_count && !done; i++) {
        if (lookup_has_dwarf(dw, files[i])) {
            done = tell_dwarf(self, job, files[i], base, symbols);
            damaged = !done;
        }
    }
    if (damaged) {
        worker_add(self, &(answer){.kind = ANSWER_DAMAGED});
    }
    free(symbols);
    free(addresses);
}

/* ---- Asking ---- */

static int compare_offsets(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void gather_offsets(module_job *job, size_t frame_count)
{
    const stacks *s = job->stacks;
    job->offsets = calloc(frame_count, sizeof *job->offsets);
    job->groups = calloc(frame_count, sizeof *job->groups);
    if (!job->offsets || !job->groups) {
        return;
    }
    size_t all = 0;
    for (const stack_thread *thread = s->threads; thread < s->threads + s->thread_count; thread++) {
        for (size_t i = 0; i < thread->frame_count; i++) {
            if (thread->frames[i].module == (int32_t)job->module) {
                job->offsets[all++] = stacks_lookup_address(thread, i) - s->modules[job->module].base;
            }
        }
    }
    qsort(job->offsets, all, sizeof *job->offsets, compare_offsets);
    for (size_t i = 0; i < all; i++) {
        if (i == 0 || job->offsets[i] != job->offsets[job->count - 1]) {
            job->offsets[job->count++] = job->offsets[i];
        }
    }
}

/* Lists the modules that have frames, those of the first thread first. */
static size_t plan_jobs(const name_source *source, const stacks *s, module_job *jobs, size_t *order)
{
    size_t frame_counts[STACKS_MAX_MODULES] = {0};
    size_t count = 0;
    for (const stack_thread *thread = s->threads; thread < s->threads + s->thread_count; thread++) {
        for (size_t i = 0; i < thread->frame_count; i++) {
            int32_t module = thread->frames[i].module;
            if (module != STACKS_NO_MODULE && frame_counts[module]++ == 0) {
                order[count++] = (size_t)module;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        jobs[order[i]] = (module_job){.source = source, .stacks = s, .module = order[i]};
        gather_offsets(&jobs[order[i]], frame_counts[order[i]]);
    }
    return count;
}

static void start_job(module_job *job, int64_t deadline_ns)
{
    if (os_now_ns() >= deadline_ns) {
        job->worker.end = WORKER_LATE;
    } else if (job->count > 0) {
        worker_start(&job->worker, &(worker_task){.run = name_module,
                                                  .argument = job,
                                                  .record_size = sizeof(answer),
                                                  .capacity = job->count * (MOST_INLINED + 1) + 2,
                                                  .kept = {job->source->kept[0], job->source->kept[1]}});
    }
}

static void run_jobs(module_job *jobs, const size_t *order, size_t count, int64_t deadline_ns)
{
    for (size_t started = 0;;) {
        size_t running = 0;
        for (size_t i = 0; i < started; i++) {
            running += !worker_has_ended(&jobs[order[i]].worker, deadline_ns);
        }
        if (started < count && running < MOST_WORKERS) {
            start_job(&jobs[order[started++]], deadline_ns);
        } else if (running > 0) {
            os_sleep_ms(1);
        } else {
            return;
        }
    }
}

/* ---- Taking the answers ---- */

static size_t *group_at(const module_job *job, uint64_t offset)
{
    const uint64_t *found =
        job->count ? bsearch(&offset, job->offsets, job->count, sizeof offset, compare_offsets) : NULL;
    return found ? &job->groups[found - job->offsets] : NULL;
}

/* True if the module had files. */
static bool read_answers(module_job *job, stacks *s)
{
    bool has_files = false;
    bool damaged = job->worker.end == WORKER_DIED;
    for (size_t i = 0; i < worker_count(&job->worker); i++) {
        const answer *a = worker_record(&job->worker, i);
        has_files = has_files || a->kind == ANSWER_HAS_FILES;
        damaged = damaged || a->kind == ANSWER_DAMAGED;
        size_t *group = a->kind == ANSWER_PLACE ? group_at(job, a->offset) : NULL;
        if (group && a->depth <= i && a->depth + 1 == a->count) {
            *group = i + 1;
        }
    }
    if (damaged || job->worker.end != WORKER_DONE) {
        stacks_note(s, STACKS_NAMES_MISSING "%s", s->modules[job->module].name,
                    damaged ? "its debug information is damaged or incomplete"
                    : job->worker.end == WORKER_LATE
                        ? "its files took too long to read; `crashcam symbolize` can add them"
                        : "no process could be started to find them");
    }
    return has_files;
}

static size_t find_places(const void *user, int32_t module, uint64_t address, stack_place *out, size_t most)
{
    const module_job *job = (const module_job *)user + module;
    const size_t *end = group_at(job, address - job->stacks->modules[module].base);
    const answer *outermost = end && *end ? worker_record(&job->worker, *end - 1) : NULL;
    size_t count = outermost && outermost->count <= most ? outermost->count : 0;
    for (size_t i = 0; i < count; i++) {
        out[i] = (outermost - outermost->depth)[i].place;
    }
    return count;
}

size_t name_frames(const name_source *source, int64_t deadline_ns, stacks *s)
{
    module_job *jobs = calloc(s->module_count + 1, sizeof *jobs);
    if (!jobs) {
        stacks_note(s, "there was no memory for the names of the frames");
        return 0;
    }
    size_t order[STACKS_MAX_MODULES];
    size_t count = plan_jobs(source, s, jobs, order);
    run_jobs(jobs, order, count, deadline_ns);
    size_t with_files = 0;
    for (size_t i = 0; i < count; i++) {
        with_files += read_answers(&jobs[order[i]], s);
    }
    stacks_rename(s, find_places, jobs);
    for (size_t i = 0; i < count; i++) {
        worker_free(&jobs[order[i]].worker);
        free(jobs[order[i]].offsets);
        free(jobs[order[i]].groups);
    }
    free(jobs);
    return with_files;
}
