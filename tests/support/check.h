/* The whole harness of the unit tests: a check that ends the program, a named test, and seeded chance. */
#ifndef CRASHCAM_TESTS_CHECK_H
#define CRASHCAM_TESTS_CHECK_H

#include "os/files.h"
#include "os/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

PRINTF_LIKE(4, 5)
static inline _Noreturn void check_failed(const char *file, int line, const char *condition, const char *format,
                                          ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

#define CHECK_THAT(condition, ...) \
    ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition, __VA_ARGS__))
#define CHECK(condition) CHECK_THAT(condition, " ")

#define RUN(test) (printf("%s\n", #test), fflush(stdout), test())

/* SplitMix64. */
static inline uint64_t chance_next(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* From `least` to `most`, both included. */
static inline uint32_t chance_between(uint64_t *state, uint32_t least, uint32_t most)
{
    return least + (uint32_t)(chance_next(state) % ((uint64_t)most - least + 1));
}

/* Makes an empty folder under the working directory; path_remove_tree removes it. */
static inline void scratch_directory(char path[OS_PATH_SIZE])
{
    uint32_t unique;
    char name[32];
    CHECK(os_random(&unique, sizeof unique));
    text_format(name, sizeof name, "scratch-%08x", (unsigned)unique);
    CHECK(os_absolute_path(name, path, OS_PATH_SIZE) && os_make_directory(path));
}

#endif
