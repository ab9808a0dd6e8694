/* The parser of sentry-clips. */
#include "os/text.h"
#include "sentry/clip_limit.h"
#include "sentry/fuzz_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static clip_upload uploads[CLIP_LIMIT_MOST_UPLOADS];
    const int64_t now_ms = INT64_C(1769860900000);
    char *text = fuzz_text(data, size);
    for (size_t i = clip_limit_parse(text, now_ms, uploads); i-- > 0;) {
        CHECK(llabs(uploads[i].time_ms - now_ms) < CLIP_LIMIT_SPAN_MS);
    }
    free(text);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[] = {
        "crashcam-clips 1\n001769860800123 0123456789abcdef\n001769860860000 00000000000000ff\n"};
    fuzz_add_texts(add, seeds, COUNT_OF(seeds));
}
