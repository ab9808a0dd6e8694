/* The name of a `crashcam run`, and finding it in the environment. */
#include "os/outer_run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "crashcam-run"

void os_run_name(const os_outer_run *run, char name[OS_RUN_NAME_SIZE])
{
    text_format(name, OS_RUN_NAME_SIZE, PREFIX "-%" PRIu32 "-%" PRIu64 "-%" PRIu32 "%s", run->process.pid,
                run->process.birth, run->process.realm, run->masked ? "-masked" : "");
}

bool os_run_from_name(const char *name, os_outer_run *run)
{
    if (!text_starts_with(name, PREFIX)) {
        return false;
    }
    uint64_t numbers[3] = {0};
    const char *rest = name + strlen(PREFIX);
    for (size_t i = 0; i < COUNT_OF(numbers) && *rest == '-'; i++) {
        char *end;
        numbers[i] = strtoull(rest + 1, &end, 10);
        rest = end;
    }
    *run = (os_outer_run){{.pid = (uint32_t)numbers[0], .birth = numbers[1], .realm = (uint32_t)numbers[2]},
                          .masked = *rest != '\0'};
    char spelled[OS_RUN_NAME_SIZE];
    os_run_name(run, spelled);
    return strcmp(spelled, name) == 0;
}

bool os_find_run(os_outer_run *run)
{
    char name[OS_RUN_NAME_SIZE];
    bool is_named = os_get_environment(OS_RUN_VARIABLE, name, sizeof name) && os_run_from_name(name, run);
    /* A launcher may hand on an environment that it saved under another run, which must not lift our masks. */
    bool lives = is_named && os_run_may_live(run);
    os_outer_run inherited;
    if (!(lives && run->masked) && os_find_inherited_run(&inherited) && (!lives || inherited.masked)) {
        *run = inherited;
        return true;
    }
    return is_named;
}
