/* Preloaded, it says "allocation" whenever the OpenGL hook, with the library inside it, asks for memory. */
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static uintptr_t hook_start, hook_end;

static int note_hook(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (int i = 0; strstr(library->dlpi_name, "crashcam_gl_hook") && i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type == PT_LOAD && (library->dlpi_phdr[i].p_flags & PF_X)) {
            hook_start = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
            hook_end = hook_start + library->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

__attribute__((constructor)) static void find_hook(void)
{
    dl_iterate_phdr(note_hook, NULL);
}

static void note_caller(const void *caller)
{
    static const char line[] = "allocation\n";
    if ((uintptr_t)caller >= hook_start && (uintptr_t)caller < hook_end && write(1, line, sizeof line - 1) < 0) {
        abort();
    }
}

EXPORTED void *malloc(size_t size)
{
    note_caller(__builtin_return_address(0));
    return __libc_malloc(size);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    note_caller(__builtin_return_address(0));
    return __libc_calloc(count, size);
}

EXPORTED void *realloc(void *memory, size_t size)
{
    note_caller(__builtin_return_address(0));
    return __libc_realloc(memory, size);
}
