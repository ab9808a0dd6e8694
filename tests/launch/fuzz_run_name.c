/* Any text as the name of a run. One that is read must be exactly what that run would have written. */
#include "os/outer_run.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char name[2 * OS_RUN_NAME_SIZE];
    char spelled[OS_RUN_NAME_SIZE];
    os_outer_run run;
    text_copy_utf8(name, sizeof name, (const char *)data, size);
    if (os_run_from_name(name, &run)) {
        os_run_name(&run, spelled);
        CHECK(strcmp(spelled, name) == 0 && run.masked == text_ends_with(name, "-masked"));
    }
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char longest[] = "crashcam-run-4294967295-18446744073709551615-4294967295-masked";
    os_outer_run run;
    CHECK(os_run_from_name(longest, &run) && run.process.birth == UINT64_MAX);
    add(longest, strlen(longest));
    add(longest, strlen(longest) - strlen("-masked"));
}
