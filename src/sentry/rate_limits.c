/* Reads X-Sentry-Rate-Limits and Retry-After, and keeps the deadlines in one small file for each DSN. */
#include "sentry/rate_limits.h"

#include "sentry/shared_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TOO_MANY_REQUESTS = 429, DEFAULT_WAIT_MS = 60000, EVERY_CATEGORY = (1 << RATE_CATEGORIES) - 1 };

/* The rest of the file is a deadline for each category, in their order. Every field has a fixed width, so a
 * rewrite in place needs no truncation. The first release reads and writes only the first line of them. */
#define FIRST_LINE "crashcam-limits 1\n"
#define FILE_FORMAT FIRST_LINE "%019" PRId64 " %019" PRId64 " %019" PRId64 "\n%019" PRId64 "\n"
enum {
    FIELD_BYTES = 20,
    FIRST_RELEASE_BYTES = sizeof FIRST_LINE - 1 + FIELD_BYTES * (size_t)RATE_FEEDBACK,
    FILE_BYTES = sizeof FIRST_LINE - 1 + FIELD_BYTES * (size_t)RATE_CATEGORIES
};

static const struct {
    const char *name;
    rate_category category;
} category_names[] = {
    {"error", RATE_ERROR},           {"replay", RATE_REPLAY},
    {"attachment", RATE_ATTACHMENT}, {"attachment_item", RATE_ATTACHMENT},
    {"feedback", RATE_FEEDBACK},
};

/* Seconds, perhaps with a fraction, as milliseconds. Returns what follows them, or null. */
static const char *read_seconds(const char *text, int64_t *ms)
{
    const char *start = text;
    for (*ms = 0; *text >= '0' && *text <= '9'; text++) {
        *ms = *ms < RATE_LIMIT_LONGEST_MS ? *ms * 10 + (int64_t)(*text - '0') * 1000 : *ms;
    }
    if (*text == '.') {
        text++;
        for (int64_t place_ms = 100; *text >= '0' && *text <= '9'; text++, place_ms /= 10) {
            *ms += (*text - '0') * place_ms;
        }
    }
    *ms = *ms < RATE_LIMIT_LONGEST_MS ? *ms : RATE_LIMIT_LONGEST_MS;
    return text > start ? text : NULL;
}

/* A bit for each category that we send. An empty list means all of them. */
static unsigned read_categories(const char *text)
{
    const char *end = text + strcspn(text, ":,");
    unsigned categories = text == end ? EVERY_CATEGORY : 0;
    while (text < end) {
        size_t length = strcspn(text, ";:,");
        for (size_t i = 0; i < COUNT_OF(category_names); i++) {
            if (strlen(category_names[i].name) == length && text_starts_with(text, category_names[i].name)) {
                categories |= 1U << category_names[i].category;
            }
        }
        text += length + (text[length] == ';');
    }
    return categories;
}

int64_t rate_limits_wait_ms(const rate_limits *limits, rate_category category, int64_t now_ms)
{
    int64_t until_ms = limits->until_ms[category];
    /* A deadline further off than any that we set was set by a clock that has since been put right. */
    return until_ms > now_ms && until_ms <= now_ms + RATE_LIMIT_LONGEST_MS ? until_ms - now_ms : 0;
}

static void extend(rate_limits *limits, unsigned categories, int64_t wait_ms, int64_t now_ms)
{
    for (rate_category c = RATE_ERROR; c < RATE_CATEGORIES; c++) {
        if ((categories >> c & 1) && wait_ms > rate_limits_wait_ms(limits, c, now_ms)) {
            limits->until_ms[c] = now_ms + wait_ms;
        }
    }
}

static void copy_without_spaces(char *out, const char *text)
{
    for (; *text; text++) {
        if (*text != ' ' && *text != '\t') {
            *out++ = *text;
        }
    }
    *out = '\0';
}

void rate_limits_learn(rate_limits *limits, const http_response *response, int64_t now_ms)
{
    char text[sizeof response->rate_limits];
    copy_without_spaces(text, response->rate_limits);
    bool understood = false;
    int64_t wait_ms;
    for (const char *entry = text; *entry; entry += *entry == ',') {
        const char *rest = read_seconds(entry, &wait_ms);
        if (rest && *rest == ':') {
            extend(limits, read_categories(rest + 1), wait_ms, now_ms);
            understood = true;
        }
        entry += strcspn(entry, ",");
    }
    if (!understood && response->status == TOO_MANY_REQUESTS) {
        copy_without_spaces(text, response->retry_after);
        const char *rest = read_seconds(text, &wait_ms);
        extend(limits, EVERY_CATEGORY, rest && !*rest ? wait_ms : DEFAULT_WAIT_MS, now_ms);
    }
}

static rate_limits read_file(os_file *file)
{
    rate_limits stored = {0};
    char text[FILE_BYTES + 1] = "";
    if ((os_file_read(file, 0, text, FILE_BYTES) || os_file_read(file, 0, text, FIRST_RELEASE_BYTES)) &&
        text_starts_with(text, FIRST_LINE)) {
        char *next = text + strlen(FIRST_LINE);
        for (size_t c = 0; c < RATE_CATEGORIES; c++) {
            stored.until_ms[c] = strtoll(next, &next, 10);
        }
    }
    return stored;
}

void rate_limits_share(rate_limits *limits, const char *directory, const char *dsn_text, int64_t now_ms)
{
    bool has_limit = false;
    for (rate_category c = RATE_ERROR; c < RATE_CATEGORIES; c++) {
        has_limit = has_limit || rate_limits_wait_ms(limits, c, now_ms) > 0;
    }
    char name[64];
    text_format(name, sizeof name, "sentry-limits-%016" PRIx64, shared_file_hash(dsn_text));
    os_file *file = shared_file_open(directory, name, has_limit ? OS_OPEN_LOCK_FILE : OS_OPEN_READ);
    if (!file) {
        return;
    }
    rate_limits stored = read_file(file);
    for (rate_category c = RATE_ERROR; c < RATE_CATEGORIES; c++) {
        extend(limits, 1U << c, rate_limits_wait_ms(&stored, c, now_ms), now_ms);
    }
    if (has_limit) {
        char text[FILE_BYTES + 1];
        text_format(text, sizeof text, FILE_FORMAT, limits->until_ms[0], limits->until_ms[1], limits->until_ms[2],
                    limits->until_ms[3]);
        os_file_write(file, 0, text, limits->until_ms[RATE_FEEDBACK] ? FILE_BYTES : FIRST_RELEASE_BYTES);
    }
    os_file_close(file);
}
