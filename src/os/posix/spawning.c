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

/* With a null `out`, only measures. */
static size_t gather(const char *const *changes, char **out, size_t *count, char *text, size_t room)
{
    const char *const *lists[] = {(const char *const *)posix_environment(), changes};
    size_t most = *count;
    size_t bytes = 0;
    *count = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (const char *const *variable = lists[list]; *variable; variable++) {
            size_t size = strlen(*variable) + 1;
            bool wanted = lists[list] == changes ? strchr(*variable, '=') != NULL : !is_named(*variable, changes);
            if (wanted && out && *count < most && bytes + size <= room) {
                out[(*count)++] = memcpy(text + bytes, *variable, size);
            }
            *count += wanted && !out;
            bytes += wanted ? size : 0;
        }
    }
    return bytes;
}

char **posix_changed_environment(const char *const *changes)
{
    size_t count = 0;
    size_t bytes = gather(changes, NULL, &count, NULL, 0);
    char **changed = calloc(1, (count + 1) * sizeof *changed + bytes);
    if (changed) {
        gather(changes, changed, &count, (char *)(changed + count + 1), bytes);
    }
    return changed;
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
