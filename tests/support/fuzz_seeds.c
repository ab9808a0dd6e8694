/* Under libFuzzer: writes a target's seeds into the folder named by FUZZ_CORPUS before fuzzing starts. */
#include "support/fuzz.h"

static void write_seed(const void *data, size_t size)
{
    static int written;
    char path[OS_PATH_SIZE];
    CHECK(text_format(path, sizeof path, "%s/seed-%d", getenv("FUZZ_CORPUS"), written++));
    CHECK(path_write_all(path, data, size, false));
}

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    if (getenv("FUZZ_CORPUS")) {
        fuzz_seeds(write_seed);
    }
    return 0;
}
