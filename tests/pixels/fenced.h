/* Memory between two pages that fault when touched, which catches stray reads where no sanitizer runs. */
#ifndef CRASHCAM_TESTS_PIXELS_FENCED_H
#define CRASHCAM_TESTS_PIXELS_FENCED_H

#include "support/check.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

/* A multiple of every system's page size. */
#define FENCE_BYTES ((size_t)1 << 16)

/* `size` is a multiple of FENCE_BYTES. The memory lasts as long as the program. */
static inline uint8_t *fenced_memory(size_t size)
{
#ifdef _WIN32
    uint8_t *all = VirtualAlloc(NULL, size + 2 * FENCE_BYTES, MEM_RESERVE, PAGE_NOACCESS);
    CHECK(all && VirtualAlloc(all + FENCE_BYTES, size, MEM_COMMIT, PAGE_READWRITE));
#else
    uint8_t *all = mmap(NULL, size + 2 * FENCE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    CHECK(all != MAP_FAILED && mprotect(all + FENCE_BYTES, size, PROT_READ | PROT_WRITE) == 0);
#endif
    return all + FENCE_BYTES;
}

#endif
