/* Any pattern against any name, with a NUL between them. For ASCII the C library's matcher must agree. */
#include "report/patterns.h"
#include "support/fuzz.h"

#ifndef _WIN32
#include <fnmatch.h>
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *pattern = calloc(1, size + 2);
    CHECK(pattern);
    memcpy(pattern, data, size);
    const char *name = pattern + strlen(pattern) + 1;
    bool matches = pattern_matches(pattern, name, false);
    CHECK(!matches || pattern_matches(pattern, name, true));
#ifndef _WIN32
    bool is_comparable = size < 64 && !strpbrk(pattern, "[\\") && !strchr(name, '/');
    for (size_t i = 0; i < size; i++) {
        is_comparable = is_comparable && data[i] < 0x80;
    }
    CHECK(!is_comparable || (name[0] == '.' && pattern[0] != '.') || matches == (fnmatch(pattern, name, 0) == 0));
#endif
    free(pattern);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[][2] = {{"*.log", "game.log"},   {"*.log", "game.log1"},  {"a*b?c*", "abbbxc"},
                                           {"*a*a*b", "aaaaaaaaa"}, {"caf?", "caf\xc3\xa9"}, {"*", ".hidden"}};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        char both[64];
        text_format(both, sizeof both, "%s|%s", seeds[i][0], seeds[i][1]);
        size_t size = strlen(both);
        both[strlen(seeds[i][0])] = '\0';
        add(both, size);
    }
}
