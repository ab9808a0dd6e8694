/* The arguments, environment and signals of a process that we start. */
#include "os/posix/posix.h"

#include "os/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

char **posix_environment(void)
{
    static char *empty[] = {NULL};
    return environ ? environ : empty;
}

static size_t count_strings(const char *const *strings)
{
    size_t count = 0;
    while (strings[count]) {
        count++;
    }
    return count;
}

static bool is_named(const char *variable, const char *const *changes)
{
    for (; *changes; changes++) {
        size_t length = strcspn(*changes, "=");
        if (strncmp(variable, *changes, length) == 0 && variable[length] == '=') {
            return true;
        }
    }
    return false;
}

typedef struct string_block {
    char **strings; /* then their text */
    size_t count, bytes;
    size_t most_count, most_bytes;
} string_block;

static void each_variable(const char *const *changes, void (*visit)(string_block *block, const char *variable),
                          string_block *block)
{
    for (char **variable = posix_environment(); *variable; variable++) {
        if (!is_named(*variable, changes)) {
            visit(block, *variable);
        }
    }
    for (; *changes; changes++) {
        if (strchr(*changes, '=')) {
            visit(block, *changes);
        }
    }
}

static void measure(string_block *block, const char *variable)
{
    block->most_count++;
    block->most_bytes += strlen(variable) + 1;
}

/* Another thread's setenv may have added to what was measured. */
static void copy(string_block *block, const char *variable)
{
    char *text = (char *)(block->strings + block->most_count + 1);
    size_t size = strlen(variable) + 1;
    if (block->count < block->most_count && block->bytes + size <= block->most_bytes) {
        block->strings[block->count++] = memcpy(text + block->bytes, variable, size);
        block->bytes += size;
    }
}

char **posix_changed_environment(const char *const *changes)
{
    string_block block = {0};
    each_variable(changes, measure, &block);
    block.strings = calloc(1, (block.most_count + 1) * sizeof *block.strings + block.most_bytes);
    if (block.strings) {
        each_variable(changes, copy, &block);
    }
    return block.strings;
}

char **posix_clean_environment(const char *addition)
{
    const char *changes[] = {"LD_PRELOAD",
                             "LD_LIBRARY_PATH",
                             "LD_AUDIT",
                             "DYLD_INSERT_LIBRARIES",
                             "DYLD_LIBRARY_PATH",
                             "CRASHCAM_VULKAN_LAYER",
                             OS_CHANNEL_VARIABLE,
                             addition,
                             NULL};
    return posix_changed_environment(changes);
}

bool posix_append_argument(const char *const *arguments, const char *last, char *out[POSIX_MOST_ARGUMENTS + 2])
{
    size_t count = count_strings(arguments);
    if (count > POSIX_MOST_ARGUMENTS) {
        errno = E2BIG;
        return false;
    }
    memcpy(out, arguments, count * sizeof *out);
    out[count] = (char *)last;
    out[count + 1] = NULL;
    return true;
}

void posix_plain_attributes(posix_spawnattr_t *attributes, int more_flags)
{
    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(attributes);
    posix_spawnattr_setsigdefault(attributes, &all);
    posix_spawnattr_setsigmask(attributes, &none);
    posix_spawnattr_setflags(attributes, (short)(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | more_flags));
}
