/* Names frames from folders of ELF files, which are known by their build ids alone. */
#include "stacks/symbols.h"

#include "os/files.h"
#include "stacks/linux/module_files.h"
#include "stacks/linux/names.h"

#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct symbol_file {
    struct symbol_file *next;
    char build_id[STACKS_BUILD_ID_SIZE];
    char path[];
} symbol_file;

struct stack_symbols {
    elfutils dw;
    symbol_file *files;
};

/* False for want of memory. A file that is not ELF, or has no build id, is passed over. */
static bool add_file(stack_symbols *symbols, const char *path)
{
    symbol_file *file = calloc(1, sizeof *file + strlen(path) + 1);
    if (!file) {
        return os_fail(OS_FAIL_NO_MEMORY);
    }
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0) {
        /* Read and not mapped, so that a file which shrinks cannot fault us. */
        Elf *elf = symbols->dw.elf_begin(descriptor, ELF_C_READ, NULL);
        elf_build_id(&symbols->dw, elf, file->build_id);
        symbols->dw.elf_end(elf);
        close(descriptor);
    }
    if (!file->build_id[0]) {
        free(file);
        return true;
    }
    memcpy(file->path, path, strlen(path) + 1);
    file->next = symbols->files;
    symbols->files = file;
    return true;
}

/* Links are followed, as a .build-id folder is made of them; fts notices a circle. */
static bool add_folder(stack_symbols *symbols, const char *folder, problem *why)
{
    FTS *walk = access(folder, R_OK) == 0 ? fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, NULL) : NULL;
    bool added = walk != NULL;
    for (FTSENT *entry; added && (entry = fts_read(walk)) != NULL;) {
        added = entry->fts_info != FTS_F || add_file(symbols, entry->fts_path);
    }
    if (!added) {
        problem_set_os(why, "cannot read the symbols in %s", folder);
    }
    if (walk) {
        fts_close(walk);
    }
    return added;
}

stack_symbols *stack_symbols_open(const char *const *folders, size_t count, problem *why)
{
    stack_symbols *symbols = calloc(1, sizeof *symbols);
    bool opened = (symbols || problem_set(why, "there is no memory for the list of symbols")) && symbols &&
                  (elfutils_open(&symbols->dw) || problem_set(why, ELFUTILS_MISSING));
    for (size_t i = 0; opened && i < count; i++) {
        opened = add_folder(symbols, folders[i], why);
    }
    if (!opened) {
        stack_symbols_close(symbols);
    }
    return opened ? symbols : NULL;
}

void stack_symbols_close(stack_symbols *symbols)
{
    if (!symbols) {
        return;
    }
    for (symbol_file *file = symbols->files, *next; file; file = next) {
        next = file->next;
        free(file);
    }
    elfutils_close(&symbols->dw);
    free(symbols);
}

static size_t open_with_id(const name_source *source, const char *build_id, Elf **out, size_t most)
{
    const stack_symbols *symbols = source->user;
    size_t count = 0;
    for (const symbol_file *file = symbols->files; file && count < most; file = file->next) {
        if (strcmp(file->build_id, build_id) == 0) {
            out[count] = elf_with_build_id(source->dw, file->path, build_id);
            count += out[count] != NULL;
        }
    }
    return count;
}

static size_t open_files(const name_source *source, const stacks *s, size_t module,
                         Elf *out[MOST_FILES_OF_A_MODULE])
{
    return open_with_id(source, s->modules[module].build_id, out, MOST_FILES_OF_A_MODULE);
}

static Elf *open_shared(const name_source *source, size_t module, const char *build_id, const char *link)
{
    (void)module, (void)link;
    Elf *elf = NULL;
    open_with_id(source, build_id, &elf, 1);
    return elf;
}

size_t stack_symbols_apply(const stack_symbols *symbols, uint32_t limit_ms, stacks *s)
{
    name_source source = {&symbols->dw, open_files, open_shared, symbols, {-1, -1}, .hurries = false};
    return name_frames(&source, os_now_ns() + limit_ms * NS_PER_MS, s);
}
