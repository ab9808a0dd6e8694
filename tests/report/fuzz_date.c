/* Any text as a date. A moment that is read must be one that we can write and read back. */
#include "store/date.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(1, size + 1);
    CHECK(text);
    memcpy(text, data, size);
    int64_t wall_ms, again_ms;
    if (date_parse(text, &wall_ms)) {
        char ours[DATE_SIZE];
        date_text(wall_ms, ours);
        CHECK(date_parse(ours, &again_ms) && again_ms == wall_ms);
    }
    free(text);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[] = {"2026-01-31T12:00:00.123Z", "20240229T235960,5-0830",
                                        "1969/12/31 23:00 UTC-01:00"};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        add(seeds[i], strlen(seeds[i]));
    }
}
