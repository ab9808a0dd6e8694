/* Finds the files of a module on this machine, and only those of the build that the game had loaded. */
#include "stacks/linux/module_files.h"

#include "os/files.h"
#include "stacks/linux/build_id.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEBUG_FOLDER "/usr/lib/debug"

void elf_build_id(const elfutils *dw, Elf *elf, char out[STACKS_BUILD_ID_SIZE])
{
    const void *bytes = NULL;
    ssize_t size = elf ? dw->dwelf_elf_gnu_build_id(elf, &bytes) : 0;
    build_id_text(bytes, size > 0 ? (size_t)size : 0, out);
}

/* The build id decides. A file without one must be the very inode that was mapped. */
static Elf *open_if_wanted(const elfutils *dw, int folder, const char *path, const char *build_id, uint64_t inode)
{
    struct stat facts;
    if (fstatat(folder, path, &facts, 0) != 0 || !S_ISREG(facts.st_mode) ||
        (!build_id[0] && facts.st_ino != inode)) {
        return NULL;
    }
    int descriptor = openat(folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    Elf *elf = dw->elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
    char found[STACKS_BUILD_ID_SIZE];
    elf_build_id(dw, elf, found);
    if (elf && dw->elf_kind(elf) == ELF_K_ELF && (!build_id[0] || strcmp(found, build_id) == 0)) {
        return elf;
    }
    dw->elf_end(elf);
    close(descriptor);
    return NULL;
}

Elf *elf_with_build_id(const elfutils *dw, const char *path, const char *build_id)
{
    return open_if_wanted(dw, AT_FDCWD, path, build_id, 0);
}

/* As the game sees the absolute path, and then as we do. */
static Elf *open_in_either(const elfutils *dw, const stack_snapshot *s, const char *path, const char *build_id,
                           uint64_t inode)
{
    Elf *elf = s->root >= 0 ? open_if_wanted(dw, s->root, path + strspn(path, "/"), build_id, inode) : NULL;
    return elf ? elf : open_if_wanted(dw, AT_FDCWD, path, build_id, inode);
}

static Elf *open_vdso(const elfutils *dw, const stack_snapshot *s, const mapped_file *file)
{
    if (s->vdso.size > 0) {
        return dw->elf_memory((char *)s->vdso.bytes, s->vdso.size);
    }
    /* A handler's own copy has none, but the kernel gives every 64-bit process the same. */
    const Elf64_Ehdr *ours = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (!ours || ours->e_ident[EI_CLASS] != ELFCLASS64 || file->base <= UINT32_MAX) {
        return NULL;
    }
    size_t size = (size_t)ours->e_shoff + (size_t)ours->e_shnum * ours->e_shentsize;
    char *copy = malloc(size);
    return copy ? dw->elf_memory(memcpy(copy, ours, size), size) : NULL;
}

Elf *module_loaded_file(const elfutils *dw, const stack_snapshot *s, const mapped_file *file)
{
    if (strcmp(file->path, VDSO_NAME) == 0) {
        return open_vdso(dw, s, file);
    }
    /* The inode of a deleted file may have gone to its successor. */
    Elf *elf = open_in_either(dw, s, file->path, file->build_id, file->deleted ? 0 : file->inode);
    if (!elf && s->program >= 0) {
        char path[48];
        text_format(path, sizeof path, "/proc/self/fd/%d", s->program);
        elf = open_if_wanted(dw, AT_FDCWD, path, file->build_id, file->inode);
    }
    return elf;
}

Elf *module_debug_file(const elfutils *dw, const stack_snapshot *s, const mapped_file *file, const char *build_id,
                       const char *link)
{
    static const struct {
        const char *before, *after; /* the loaded file's folder */
    } places[] = {{"", ""}, {"", "/.debug"}, {DEBUG_FOLDER, ""}};
    if (strlen(build_id) <= 2) {
        return NULL;
    }
    char path[OS_PATH_SIZE];
    char folder[OS_PATH_SIZE];
    text_format(path, sizeof path, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", build_id, build_id + 2);
    Elf *elf = open_in_either(dw, s, path, build_id, 0);
    if (!elf && link && link[0] == '/') {
        return open_in_either(dw, s, link, build_id, 0);
    }
    text_copy(folder, sizeof folder, file->path);
    path_to_parent(folder);
    for (size_t i = 0; !elf && link && i < COUNT_OF(places); i++) {
        text_format(path, sizeof path, "%s%s%s/%s", places[i].before, folder, places[i].after, link);
        bool is_itself = strcmp(path, file->path) == 0;
        elf = is_itself ? NULL : open_in_either(dw, s, path, build_id, 0);
    }
    return elf;
}
