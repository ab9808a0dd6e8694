/* What takes the paths out of a report's messages. */
#include "sentry/fuzz_text.h"
#include "sentry/redact.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    problem safe = redact_message(text);
    /* Only the system's own words, as in "Input/output error", may hold a separator. */
    const char *cause = strstr(safe.text, "]: ");
    CHECK(strcspn(safe.text, "/\\") >= (cause ? (size_t)(cause - safe.text) : strlen(safe.text)));
    CHECK(!strpbrk(redact_path(text), "/\\"));
    free(text);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[] = {"cannot write to /home/a b/x.ring: Input/output error",
                                        "no frames seen: C:\\Users\\a: b", "sound is lost: no memory"};
    fuzz_add_texts(add, seeds, COUNT_OF(seeds));
}
