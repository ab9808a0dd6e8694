/* The two parsers that run inside the game: of sentry.state, and of the start of report.json. */
#include "sentry/fuzz_text.h"
#include "store/delivery.h"
#include "store/report_facts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    delivery d;
    if (delivery_parse(text, &d)) {
        char error[100];
        delivery_last_error(&d, error, sizeof error);
        CHECK(delivery_state_of(&d) != DELIVERY_UNKNOWN && dsn_check(d.dsn, NULL) && !strpbrk(error, "\r\n\x1b"));
    }
    report_facts s;
    if (report_facts_parse(text, &s)) {
        CHECK(s.time_ms >= 0 && memchr(s.reason, '\0', sizeof s.reason));
    }
    free(text);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[] = {
        "crashcam-outbox 1\ndsn http://k@host.invalid/1\ngate held\nevent sent\nreplay waiting\nattempts 2\n"
        "event-note one\nreplay-note two\nclip-limit 5\nclip withheld\nreleased 3\nsend replay\nsample 250000\n",
        "{\"time\": \"2026-01-31T12:00:00.123Z\", \"program\": \"a\\\"\", \"x\": [{}], \"reason\": \"crash\"}"};
    fuzz_add_texts(add, seeds, COUNT_OF(seeds));
}
