/* What a fuzz target defines. The same target runs under libFuzzer, and briefly as a unit test. */
#ifndef CRASHCAM_TESTS_FUZZ_H
#define CRASHCAM_TESTS_FUZZ_H

#include "support/check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Gives `add` each valid input that mutation starts from. */
void fuzz_seeds(void (*add)(const void *data, size_t size));

#endif
