/* A report's time, as we write it and as other programs rewrite it. */
#include "report/scene.h"
#include "store/date.h"

static void the_usual_spellings_give_the_same_moment(void)
{
    static const struct {
        const char *text;
        int ms;
    } cases[] = {
        {"2026-01-31T12:00:00.123Z", 123},   {"2026-01-31T12:00:00.123+00:00", 123},
        {"2026-01-31t12:00:07z", 7000},      {"2026-01-31 13:00:00.1239999+01:00", 123},
        {"2026-02-01T01:45:00,5+1345", 500}, {"2026-01-31T04:00-08", 0},
        {"20260131T120000.123Z", 123},       {"2026-01-31 08:30:00 -0330", 0},
        {"2026-01-31 12:00:00 UTC", 0},      {"2026/01/31 14:00:00 GMT+02:00", 0},
        {" 2026-01-31T12:00:00 ", 0},        {"2026-01-31T11:59:60Z", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t wall_ms;
        CHECK_THAT(date_parse(cases[i].text, &wall_ms) && wall_ms == SCENE_EPOCH_MS + cases[i].ms, "%s",
                   cases[i].text);
    }
}

static void what_is_no_moment_or_is_ambiguous_is_refused(void)
{
    static const char *const texts[] = {
        "",
        "2026-01-31",
        "01/02/2026 12:00:00",
        "2026-01/31T12:00Z",
        "2100-02-29T12:00:00Z",
        "2026-13-01T12:00Z",
        "2026-01-31T24:00:00Z",
        "2026-01-31T12:00:Z",
        "2026-01-31T12:00:00.Z",
        "2026-01-31T12:00.5Z",
        "2026-01-31T12:00:00+",
        "2026-01-31T12:00:00+24:00",
        "2026-01-31 12:00:00 CST",
        "2026-01-31 01:00:00 PM",
        "2026-01-31T12:00:00Z+01",
        "1970-01-01T00:00:00+00:01",
        "9999-12-31T23:59:59-00:01",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        int64_t wall_ms;
        CHECK_THAT(!date_parse(texts[i], &wall_ms), "%s", texts[i]);
    }
}

static void the_game_reads_a_report_that_was_saved_with_sorted_keys_and_escapes(void)
{
    char folder[OS_PATH_SIZE];
    char json[6000];
    scratch_directory(folder);
    text_format(json, sizeof json,
                "\xef\xbb\xbf{\r\n  \"marks\" : [\"%5000s\"],\r\n  \"reason\" : \"hang\",\r\n"
                "  \"time\" : \"2026\\/01\\/31 13:00:00.1230000\\u002B01:00\"\r\n}\r\n",
                "");
    write_text_file(under(folder, REPORT_JSON), json);
    report_facts s;
    CHECK(report_facts_read(folder, &s) && strcmp(s.reason, "hang") == 0 && s.time_ms == SCENE_EPOCH_MS + 123);
    CHECK(path_remove_tree(folder));
}

int main(void)
{
    RUN(the_usual_spellings_give_the_same_moment);
    RUN(what_is_no_moment_or_is_ambiguous_is_refused);
    RUN(the_game_reads_a_report_that_was_saved_with_sorted_keys_and_escapes);
    return 0;
}
