/* The flag that stops the hooks, on Linux. Each copy of the library has its own, and an ELF note that tells the
 * other copies where it is. Copies of different releases meet, so the note's name, type and meaning are fixed. */
#include "os/hook_stop.h"

#include "os/os.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

__attribute__((used, visibility("hidden"))) _Atomic uint32_t crashcam_hook_stop;

/* The value is the distance from itself to the flag, which needs no relocation at load time. */
__asm__(".pushsection .note.crashcam, \"a\", %note\n"
        ".balign 4\n"
        ".long 9, 4, 1\n"
        ".asciz \"crashcam\"\n"
        ".balign 4\n"
        ".long crashcam_hook_stop - .\n"
        ".popsection");

typedef struct flag_note {
    ElfW(Nhdr) header;
    char name[12];
    int32_t distance;
} flag_note;

static const flag_note wanted = {{.n_namesz = 9, .n_descsz = 4, .n_type = 1}, "crashcam", 0};

static size_t padded(size_t size)
{
    return (size + 3) & ~(size_t)3;
}

static void share_with_notes(char *notes, size_t size)
{
    for (size_t at = 0; at + sizeof(flag_note) <= size;) {
        flag_note *note = (flag_note *)(notes + at);
        if (memcmp(note, &wanted, offsetof(flag_note, distance)) == 0) {
            _Atomic uint32_t *theirs = (_Atomic uint32_t *)((char *)&note->distance + note->distance);
            if (*theirs || crashcam_hook_stop) {
                *theirs = crashcam_hook_stop = 1;
            }
        }
        at += sizeof note->header + padded(note->header.n_namesz) + padded(note->header.n_descsz);
    }
}

/* If either this copy's flag or the module's is raised, both are. */
static int share_with_module(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum;
         segment++) {
        if (segment->p_type == PT_NOTE && segment->p_align <= 4) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers. */
            share_with_notes((char *)(module->dlpi_addr + segment->p_vaddr), segment->p_memsz);
        }
    }
    return 0;
}

/* A game may unload the library whose start failed, and load a hook after that. */
static void stay_loaded(void)
{
    Dl_info module;
    if (dladdr(&wanted, &module) && !dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)) {
        dlerror(); /* we are part of the program itself */
    }
}

void os_hook_stop_raise(void)
{
    crashcam_hook_stop = 1;
    dl_iterate_phdr(share_with_module, NULL);
    stay_loaded();
}

void os_hook_stop_watch(void)
{
    dl_iterate_phdr(share_with_module, NULL);
}

bool os_hook_stop_is_raised(void)
{
    return crashcam_hook_stop;
}
