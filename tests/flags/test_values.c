/* The values of flags, as people type them. */
#include "cli/run_flags.h"
#include "support/check.h"

static void values_are_read_as_people_type_them(void)
{
    enum { REFUSED = 0 };
    static const struct {
        bool (*read)(const flag *self, const char *text, problem *why);
        const char *text;
        uint32_t value;
    } cases[] = {
        {flag_duration, "10", 10000},
        {flag_duration, "10s", 10000},
        {flag_duration, " 1.5 M ", 90000},
        {flag_duration, "200ms", 200},
        {flag_duration, ".5", 500},
        {flag_duration, "2min", 120000},
        {flag_duration, "-1", REFUSED},
        {flag_duration, "1e3", REFUSED},
        {flag_duration, "1,5s", REFUSED},
        {flag_duration, "", REFUSED},
        {flag_duration, "nan", REFUSED},
        {flag_bitrate, "2M", 2000},
        {flag_bitrate, "2000k", 2000},
        {flag_bitrate, "2.5Mbps", 2500},
        {flag_bitrate, "800", 800},
        {flag_count, "60", 60},
        {flag_count, "29.97", REFUSED},
        {flag_count, "99999999999999999999", REFUSED},
        {flag_size, "1920X1080", 1920},
        {flag_size, "640 \xc3\x97 360", 640},
        {flag_duration, "0.250", 250},
        {flag_duration, "1.25s", 1250},
        {flag_duration, "1.500s", 1500},
        {flag_duration, "120.000", 120000},
        {flag_bitrate, "2.500M", 2500},
        {flag_count, "1000.000", 1000},
        {flag_count, "5.0", 5},
        {flag_size, "1920", REFUSED},
        {flag_size, "640x360x2", REFUSED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t values[2] = {REFUSED, 0};
        problem why = {""};
        bool read = cases[i].read(&(flag){.target = values, .least = 1, .most = 1000000}, cases[i].text, &why);
        CHECK_THAT(read ? values[0] == cases[i].value : cases[i].value == REFUSED && why.text[0], "%s",
                   cases[i].text);
    }
    uint64_t bytes;
    CHECK(flag_bytes(&(flag){.target = &bytes, .most = UINT32_MAX}, "9M", NULL) && bytes == 9 << 20);
}

static void a_mark_that_may_group_thousands_is_refused_as_ambiguous(void)
{
    static const struct {
        bool (*read)(const flag *self, const char *text, problem *why);
        const char *text;
    } cases[] = {
        {flag_count, "1.000"},     {flag_count, " 10,000"},  {flag_duration, "1.500ms"},
        {flag_duration, "1,500s"}, {flag_bitrate, "2.500k"}, {flag_bytes, "1.024B"},
        {flag_bytes, "9.000.000"}, {flag_size, "1.280x720"}, {flag_size, "1920 x 1.080"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t value;
        problem why = {""};
        CHECK_THAT(!cases[i].read(&(flag){.target = &value, .most = UINT32_MAX}, cases[i].text, &why) &&
                       strstr(why.text, "ambiguous"),
                   "%s", cases[i].text);
    }
}

/* The limit that the recorder would apply, where 0 is none; -1 if the word is refused. */
static int64_t clip_limit_after(char *word)
{
    static run_flags flags;
    char *words[] = {word, "game", NULL};
    return run_flags_read(&flags, 2, words) == FLAGS_READ ? (int64_t)settings_clip_limit(&flags.settings) : -1;
}

static void a_clip_limit_of_0_is_none(void)
{
    CHECK(clip_limit_after("--") == 5 && clip_limit_after("--clip-limit=0") == 0);
    CHECK(clip_limit_after("--clip-limit=1000") == 1000 && clip_limit_after("--clip-limit=1001") == -1);
}

int main(void)
{
    RUN(values_are_read_as_people_type_them);
    RUN(a_mark_that_may_group_thousands_is_refused_as_ambiguous);
    RUN(a_clip_limit_of_0_is_none);
    return 0;
}
