/* Names frames from folders of PDBs and PE images, which are known by their build ids alone. */
#include "stacks/symbols.h"

#include "stacks/windows/job.h"
#include "stacks/windows/pdb.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_FOLDER = 32 };

typedef struct symbol_file {
    struct symbol_file *next;
    char build_id[STACKS_BUILD_ID_SIZE];
    uint64_t worth; /* a PDB first; then the largest image, which is the one that was not stripped */
    char path[];
} symbol_file;

struct stack_symbols {
    symbol_file *files;
};

/* False for want of memory. A file that is neither kind, or has no build id, is passed over. */
static bool add_file(stack_symbols *symbols, const char *path)
{
    union {
        pdb_facts pdb;
        pe_image image;
    } read;
    stack_module found = {0};
    uint64_t worth = 0;
    os_file *file = os_file_open(path, OS_OPEN_READ);
    byte_source source = {byte_source_read_file, file};
    if (file && os_file_size(file, &worth) && pdb_read(source, &read.pdb)) {
        pe_build_id(&read.pdb.id, found.build_id);
        worth |= UINT64_C(1) << 63;
    } else if (file && pe_open(&read.image, source, false)) {
        pe_identify(&read.image, &found);
    }
    os_file_close(file);
    if (!found.build_id[0]) {
        return true;
    }
    symbol_file *added = malloc(sizeof *added + strlen(path) + 1);
    if (!added) {
        return os_fail(OS_FAIL_NO_MEMORY);
    }
    *added = (symbol_file){.next = symbols->files, .worth = worth};
    memcpy(added->build_id, found.build_id, sizeof found.build_id);
    memcpy(added->path, path, strlen(path) + 1);
    symbols->files = added;
    return true;
}

typedef struct listing {
    stack_symbols *symbols;
    const char *folder;
    int depth;
    bool failed;
} listing;

/* A link to a folder is not followed, since it can lead in a circle. */
static bool add_entry(void *user, const char *name)
{
    listing *l = user;
    char path[OS_PATH_SIZE];
    os_file_facts facts;
    if (!path_join(path, sizeof path, l->folder, name) || !os_path_facts(path, &facts)) {
        return true;
    }
    if (!facts.is_directory) {
        l->failed = !add_file(l->symbols, path);
    } else if (!facts.is_link && l->depth < DEEPEST_FOLDER) {
        listing below = {l->symbols, path, l->depth + 1, false};
        os_list_directory(path, add_entry, &below);
        l->failed = below.failed;
    }
    return !l->failed;
}

stack_symbols *stack_symbols_open(const char *const *folders, size_t count, problem *why)
{
    stack_symbols *symbols = calloc(1, sizeof *symbols);
    if (!symbols) {
        problem_set(why, "there is no memory for the list of symbols");
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        listing l = {symbols, folders[i], 0, false};
        if (!os_list_directory(folders[i], add_entry, &l) || l.failed) {
            problem_set_os(why, "cannot read the symbols in %s", folders[i]);
            stack_symbols_close(symbols);
            return NULL;
        }
    }
    return symbols;
}

void stack_symbols_close(stack_symbols *symbols)
{
    for (symbol_file *file = symbols ? symbols->files : NULL, *next; file; file = next) {
        next = file->next;
        free(file);
    }
    free(symbols);
}

static const symbol_file *best_file(const stack_symbols *symbols, const char *build_id)
{
    const symbol_file *best = NULL;
    for (const symbol_file *file = symbols->files; file; file = file->next) {
        best = strcmp(file->build_id, build_id) == 0 && (!best || file->worth > best->worth) ? file : best;
    }
    return best;
}

/* Returns how many modules of these frames were given their file. */
static size_t ask_for_thread(const stack_symbols *symbols, const stack_thread *thread, job *j, job_thread *asked)
{
    size_t with_files = 0;
    asked->unwinding = STEP_DONE;
    for (size_t i = 0; i < thread->frame_count; i++) {
        if (thread->frames[i].module == STACKS_NO_MODULE) {
            continue;
        }
        asked->frames[asked->frame_count++] = stacks_lookup_address(thread, i);
        job_module *module = &j->modules[thread->frames[i].module];
        if (module->naming == STEP_WAITING && !module->debug_file[0]) {
            const symbol_file *file = best_file(symbols, module->known.build_id);
            text_copy(module->debug_file, sizeof module->debug_file, file ? file->path : "");
            module->naming = file ? STEP_WAITING : STEP_DONE;
            with_files += file != NULL;
        }
    }
    return with_files;
}

size_t stack_symbols_apply(const stack_symbols *symbols, uint32_t limit_ms, stacks *s)
{
    worker w;
    job *j = job_create(&w, s, 0);
    size_t with_files = 0;
    for (size_t i = 0; j && i < s->thread_count; i++) {
        with_files += ask_for_thread(symbols, &s->threads[i], j, &j->threads[i]);
    }
    if (with_files > 0) {
        job_take_names(&w, job_run(&w, os_now_ns() + limit_ms * NS_PER_MS), s);
    }
    worker_close(&w);
    return with_files;
}
