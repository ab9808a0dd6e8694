/* libdw, libelf and a C++ demangler, opened only while there are stacks to resolve. */
#include "stacks/linux/elfutils.h"

#include "os/os.h"
#include "os/text.h"

/* A folder that ships with a game has its own copies, under names of their own. */
static const char *const libdw_names[] = {"libdw-crashcam.so.1", "libdw.so.1"};
static const char *const demangler_names[] = {"libdemangle-crashcam.so.1", "libstdc++.so.6", "libc++abi.so.1"};

static void *open_first(const char *const *names, size_t count)
{
    void *library = NULL;
    for (size_t i = 0; i < count && !library; i++) {
        library = os_library_open(names[i]);
    }
    return library;
}

bool elfutils_open(elfutils *dw)
{
    *dw = (elfutils){.library = open_first(libdw_names, COUNT_OF(libdw_names))};
#define AND_FOUND(name) &&(dw->name = (__typeof__(dw->name))os_library_function(dw->library, #name)) != NULL
    if (!(dw->library ELFUTILS_FUNCTIONS(AND_FOUND)) || dw->elf_version(EV_CURRENT) == EV_NONE) {
        elfutils_close(dw);
        return false;
    }
    dw->demangler = open_first(demangler_names, COUNT_OF(demangler_names));
    if (dw->demangler) {
        dw->demangle = (__typeof__(dw->demangle))os_library_function(dw->demangler, "__cxa_demangle");
    }
    return true;
}

void elfutils_close(elfutils *dw)
{
    os_library_close(dw->demangler);
    os_library_close(dw->library);
    *dw = (elfutils){0};
}
