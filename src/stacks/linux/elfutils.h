/* libdw, libelf and a C++ demangler, opened only while there are stacks to resolve. */
#ifndef CRASHCAM_STACKS_LINUX_ELFUTILS_H
#define CRASHCAM_STACKS_LINUX_ELFUTILS_H

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <gelf.h>
#include <stdbool.h>

/* None of libdwfl's own ways to find files is here, for those ask the servers in DEBUGINFOD_URLS. */
/* clang-format off */
#define ELFUTILS_FUNCTIONS(X) \
    X(elf_version) X(elf_begin) X(elf_memory) X(elf_end) X(elf_kind) X(elf_nextscn) X(elf_getdata) X(elf_strptr) \
    X(elf_getphdrnum) X(elf_getshdrstrndx) X(gelf_getphdr) X(gelf_getshdr) X(gelf_getsym) \
    X(dwelf_elf_gnu_build_id) X(dwelf_elf_gnu_debuglink) X(dwelf_dwarf_gnu_debugaltlink) \
    X(dwfl_begin) X(dwfl_report_module) X(dwfl_report_end) X(dwfl_attach_state) X(dwfl_getthread_frames) \
    X(dwfl_thread_state_registers) X(dwfl_thread_state_register_pc) X(dwfl_frame_pc) X(dwfl_module_info) \
    X(dwarf_begin_elf) X(dwarf_setalt) X(dwarf_addrdie) X(dwarf_get_units) X(dwarf_cu_info) X(dwarf_haspc) \
    X(dwarf_child) X(dwarf_siblingof) X(dwarf_tag) X(dwarf_hasattr) X(dwarf_attr) X(dwarf_attr_integrate) \
    X(dwarf_formstring) X(dwarf_formudata) X(dwarf_formref_die) X(dwarf_diecu) X(dwarf_dieoffset) \
    X(dwarf_srclang) X(dwarf_getsrc_die) X(dwarf_lineno) X(dwarf_linesrc) X(dwarf_getsrcfiles) X(dwarf_filesrc)
/* clang-format on */

typedef struct elfutils {
#define DECLARE(name) __typeof__(name) *(name);
    ELFUTILS_FUNCTIONS(DECLARE)
#undef DECLARE
    char *(*demangle)(const char *mangled, char *buffer, size_t *size, int *status); /* or null */
    void *library, *demangler;
} elfutils;

#define ELFUTILS_MISSING "libdw.so.1 cannot be opened: install elfutils (libdw1)"

/* Open it before a fork: the loader is not safe to call in the child. */
bool elfutils_open(elfutils *dw);
void elfutils_close(elfutils *dw);

#endif
