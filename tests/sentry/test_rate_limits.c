/* What each answer limits, and for how long, here and for the next process. */
#include "sentry/rate_limits.h"
#include "support/check.h"

#define NOW_MS INT64_C(1769860800000)
#define DSN "https://abc@sentry.invalid/42"

static void learn(rate_limits *limits, uint32_t status, const char *header, const char *retry_after)
{
    http_response response = {.status = status};
    text_copy(response.rate_limits, sizeof response.rate_limits, header);
    text_copy(response.retry_after, sizeof response.retry_after, retry_after);
    rate_limits_learn(limits, &response, NOW_MS);
}

static bool waits(const rate_limits *limits, int64_t now_ms, int64_t error, int64_t replay, int64_t attachment)
{
    return rate_limits_wait_ms(limits, RATE_ERROR, now_ms) == error &&
           rate_limits_wait_ms(limits, RATE_REPLAY, now_ms) == replay &&
           rate_limits_wait_ms(limits, RATE_ATTACHMENT, now_ms) == attachment;
}

static void answer_limits_the_categories_that_it_names(void)
{
    static const struct {
        uint32_t status;
        const char *header, *retry_after;
        int64_t error_ms, replay_ms, attachment_ms;
    } cases[] = {
        {200, "", "", 0, 0, 0},
        {503, "", "30", 0, 0, 0},
        {429, "", "", 60000, 60000, 60000},
        {429, "", " 7 ", 7000, 7000, 7000},
        {429, "", "Wed, 21 Oct 2026 07:28:00 GMT", 60000, 60000, 60000},
        {429, "nonsense", "7", 7000, 7000, 7000},
        {429, "2::organization", "7", 2000, 2000, 2000},
        {429, "2:transaction;errors:key", "7", 0, 0, 0},
        {200, "1.25:replay:key:quota:error", "", 0, 1250, 0},
        {200, " 9 : error ; attachment_item : key , 3::key,,x", "", 9000, 3000, 9000},
        {200, "-5:error:key,99999999999999999999999:attachment", "", 0, 0, RATE_LIMIT_LONGEST_MS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rate_limits limits = {0};
        learn(&limits, cases[i].status, cases[i].header, cases[i].retry_after);
        CHECK_THAT(waits(&limits, NOW_MS, cases[i].error_ms, cases[i].replay_ms, cases[i].attachment_ms),
                   "case %zu", i);
    }
}

static void limit_ends_and_a_clock_set_back_cannot_prolong_it(void)
{
    rate_limits limits = {0};
    learn(&limits, 429, "", "10");
    CHECK(waits(&limits, NOW_MS + 9999, 1, 1, 1));
    CHECK(waits(&limits, NOW_MS + 10000, 0, 0, 0));
    CHECK(waits(&limits, NOW_MS - 365 * RATE_LIMIT_LONGEST_MS, 0, 0, 0));
}

static void senders_pool_their_limits_for_one_dsn(void)
{
    char directory[OS_PATH_SIZE];
    scratch_directory(directory);
    rate_limits first = {0};
    rate_limits second = {0};
    rate_limits third = {0};
    learn(&first, 200, "5:error;replay:key", "");
    learn(&second, 200, "2:error:key,8:replay:key", "");
    rate_limits_share(&first, directory, DSN, NOW_MS);
    rate_limits_share(&second, directory, DSN, NOW_MS);
    rate_limits_share(&third, directory, DSN "0", NOW_MS);
    CHECK(waits(&third, NOW_MS, 0, 0, 0));
    rate_limits_share(&third, directory, DSN, NOW_MS);
    CHECK(waits(&third, NOW_MS, 5000, 8000, 0));
    CHECK(path_remove_tree(directory));
}

static void file_of_version_1_is_read(void)
{
    char directory[OS_PATH_SIZE];
    char path[OS_PATH_SIZE];
    scratch_directory(directory);
    size_t size;
    char *sample = path_read_all(SAMPLES "/limits-1.txt", 1000, &size);
    CHECK(sample && path_join(path, sizeof path, directory, "sentry-limits-fe0a29c75e3bf473"));
    CHECK(path_write_all(path, sample, size, false));
    rate_limits limits = {0};
    rate_limits_share(&limits, directory, DSN, NOW_MS);
    CHECK(waits(&limits, NOW_MS, 60000, 0, 3600000));
    free(sample);
    CHECK(path_remove_tree(directory));
}

int main(void)
{
    RUN(answer_limits_the_categories_that_it_names);
    RUN(limit_ends_and_a_clock_set_back_cannot_prolong_it);
    RUN(senders_pool_their_limits_for_one_dsn);
    RUN(file_of_version_1_is_read);
    return 0;
}
