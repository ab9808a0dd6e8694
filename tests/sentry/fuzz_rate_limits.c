/* No answer shortens a limit or sets one beyond a day. The input is Retry-After, a line break, and the list. */
#include "sentry/fuzz_text.h"
#include "sentry/rate_limits.h"

#define NOW_MS INT64_C(1769860800000)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    size_t first_line = strcspn(text, "\n");
    http_response response = {.status = size % 2 ? 429 : 200};
    text_format(response.retry_after, sizeof response.retry_after, "%.*s", (int)first_line, text);
    text_copy(response.rate_limits, sizeof response.rate_limits, text + first_line + (text[first_line] != '\0'));
    free(text);

    const rate_limits before = {{NOW_MS, NOW_MS + 5000, NOW_MS + RATE_LIMIT_LONGEST_MS}};
    rate_limits after = before;
    rate_limits_learn(&after, &response, NOW_MS);
    for (size_t c = 0; c < RATE_CATEGORIES; c++) {
        CHECK(after.until_ms[c] >= before.until_ms[c] && after.until_ms[c] <= NOW_MS + RATE_LIMIT_LONGEST_MS);
    }
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[] = {"60\n", "1\n2700::organization",
                                        "\n60.5:error;replay:key:quota, 99999999999:attachment_item;x:project"};
    fuzz_add_texts(add, seeds, COUNT_OF(seeds));
}
