/* Without libFuzzer: feeds a target the files named on the command line, or else seeded mutations of its seeds. */
#include "support/fuzz.h"

enum { MUTATIONS_OF_EACH_SEED = 300, LARGEST_INPUT = 64 << 20 };

static void try_seed(const void *seed, size_t seed_size)
{
    static uint64_t chance = 1;
    for (int round = 0; round <= MUTATIONS_OF_EACH_SEED; round++) {
        size_t size = round % 4 == 3 ? chance_between(&chance, 0, (uint32_t)seed_size) : seed_size;
        /* Exactly sized, so that AddressSanitizer sees a read past the end. */
        uint8_t *input = malloc(size ? size : 1);
        CHECK(input);
        memcpy(input, seed, size);
        for (uint32_t edits = round && size ? chance_between(&chance, 1, 8) : 0; edits > 0; edits--) {
            uint8_t values[] = {0, 1, 0xff, (uint8_t)chance_next(&chance), input[chance_next(&chance) % size]};
            uint8_t value = values[chance_next(&chance) % COUNT_OF(values)];
            input[chance_next(&chance) % size] = value;
        }
        LLVMFuzzerTestOneInput(input, size);
        free(input);
    }
}

int main(int count, char **arguments)
{
    if (count == 1) {
        fuzz_seeds(try_seed);
    }
    for (int i = 1; i < count; i++) {
        size_t size;
        char *input = path_read_all(arguments[i], LARGEST_INPUT, &size);
        CHECK_THAT(input, "cannot read %s", arguments[i]);
        LLVMFuzzerTestOneInput((const uint8_t *)input, size);
        free(input);
    }
    return 0;
}
