/* What a report says. */
#include "report/scene.h"
#include "report/timeline.h"

static bool mark_is(const cJSON *report, int index, double at_ms, double before_ms, const char *text)
{
    const cJSON *mark = cJSON_GetArrayItem(json_field(report, "marks"), index);
    return json_number_of(mark, "at_ms", 0.5) == at_ms && json_number_of(mark, "before_ms", 0.5) == before_ms &&
           TEXT_IS(mark, "text", text);
}

static int count_marks(const cJSON *report)
{
    return cJSON_GetArraySize(json_field(report, "marks"));
}

static void a_report_states_the_facts(void)
{
    scene s;
    scene_start(&s, NULL, 91);
    s.request.has_exit_code = true;
    s.request.exit_code = 0xc0000005;
    s.rec->tags[s.rec->tag_count++] = (recording_tag){"build", "1.4.2"};
    cJSON *report = scene_report(&s);
    CHECK(text_starts_with(path_base_name(s.outcome.folder), "20260131T120003.010Z-") && s.outcome.has_clip);
    CHECK(count_entries(under(s.directory, "reports")) == 1 && count_entries(s.outcome.folder) == 3);
    CHECK(TEXT_IS(report, "id", s.request.id) && TEXT_IS(report, "time", "2026-01-31T12:00:03.010Z"));
    CHECK(TEXT_IS(report, "program", "launcher") && TEXT_IS(report, "signal", "SIGSEGV"));
    CHECK(json_number_of(report, "exit_code", 0) == 0xc0000005 && cJSON_IsNull(json_field(report, "release")));
    CHECK(TEXT_IS(json_field(report, "tags"), "build", "1.4.2") && !json_field(report, "problem"));
    const cJSON *footage = json_field(report, "clip");
    os_file_facts facts;
    CHECK(os_path_facts(under(s.outcome.folder, json_text_of(footage, "file", "")), &facts));
    CHECK(json_number_of(footage, "bytes", 0) == (double)facts.size && json_number_of(footage, "frames", 0) == 31);
    CHECK(json_number_of(footage, "frozen_ms", 0) == 10 && json_number_of(footage, "duration_ms", 0) == 1010);
    cJSON_Delete(report);
    scene_end(&s);
}

static void without_footage_or_a_ring_the_report_says_why(void)
{
    scene s;
    scene_start(&s, NULL, 0);
    scene_mark(&s, RING_MARKS, 4, "boot", "loading");
    cJSON *report = scene_report(&s);
    const cJSON *mark = cJSON_GetArrayItem(json_field(report, "marks"), 0);
    CHECK(cJSON_IsNull(json_field(report, "clip")) && strstr(json_text_of(report, "problem", ""), "no footage"));
    CHECK(cJSON_IsNull(json_field(mark, "at_ms")) && json_number_of(mark, "before_ms", 0) == 6);
    CHECK(!s.outcome.has_clip && count_entries(s.outcome.folder) == 2);
    cJSON_Delete(report);

    ring_close(s.r);
    s.r = NULL;
    CHECK(id_make(s.request.id));
    text_copy(s.rec->no_video, sizeof s.rec->no_video, "no encoder opened");
    text_copy(s.rec->program, sizeof s.rec->program, "game");
    report = scene_report(&s);
    CHECK(TEXT_IS(report, "problem", "no encoder opened") && TEXT_IS(report, "program", "game"));
    CHECK(strcmp(s.outcome.no_clip.text, "no encoder opened") == 0);
    cJSON_Delete(report);
    scene_end(&s);
}

static void the_same_id_gives_the_same_report(void)
{
    scene s;
    scene_start(&s, NULL, 30);
    cJSON_Delete(scene_report(&s));
    report_outcome first = s.outcome;
    s.request.cut_ns += NS_PER_SECOND;
    cJSON_Delete(scene_report(&s));
    CHECK(strcmp(first.folder, s.outcome.folder) == 0 && s.outcome.has_clip);
    CHECK(count_entries(under(s.directory, "reports")) == 1);
    scene_end(&s);
}

static void marks_and_log_lines_are_merged_by_time(void)
{
    scene s;
    scene_start(&s, NULL, 91);
    s.rec->discarded_ns = 100 * NS_PER_MS;
    scene_mark(&s, RING_MARKS, 50, "secret", "discarded");
    scene_mark(&s, RING_MARKS, 500, "level", "before the clip");
    scene_mark(&s, RING_MARKS, 2700, "level", "from a fast thread");
    scene_mark(&s, RING_MARKS, 2400, "level", "from a slow thread");
    scene_mark(&s, RING_LOG, 2500, "stdout", "first \xff\xc3");
    scene_mark(&s, RING_LOG, 2500, "stdout", "");
    scene_mark(&s, RING_LOG, 3050, "stderr", "last words");
    CHECK(ring_append(s.r, RING_MARKS, &(ring_record){2800 * NS_PER_MS, 0, 3, "bad"}, NULL));
    cJSON *report = scene_report(&s);
    CHECK(count_marks(report) == 6 && mark_is(report, 0, -1500, 2510, "before the clip"));
    CHECK(mark_is(report, 1, 400, 610, "from a slow thread") &&
          mark_is(report, 4, 700, 310, "from a fast thread"));
    CHECK(mark_is(report, 2, 500, 510, "first \xef\xbf\xbd\xef\xbf\xbd") && mark_is(report, 3, 500, 510, ""));
    CHECK(mark_is(report, 5, 1010, 0, "last words"));
    cJSON_Delete(report);

    /* After a save the game goes on, and what it says then belongs to the next report. */
    s.request.reason = REPORT_MANUAL;
    CHECK(id_make(s.request.id));
    report = scene_report(&s);
    CHECK(count_marks(report) == 5);
    cJSON_Delete(report);
    scene_end(&s);
}

static void past_the_limit_the_newest_stay_and_the_rest_are_counted(void)
{
    scene s;
    scene_start(&s, NULL, 91);
    s.rec->dropped_marks = 7;
    scene_mark(&s, RING_MARKS, 1, "level", "older than the flood");
    for (int line = 0; line < 20000; line++) {
        char text[16];
        text_format(text, sizeof text, "%d", line);
        scene_mark(&s, RING_LOG, 2000 + line / 100, "stdout", text);
    }
    cJSON *report = scene_report(&s);
    /* The lane itself holds about 6,000, so some were overwritten and some left out. */
    CHECK(count_marks(report) == 1 + TIMELINE_MAX_MARKS);
    CHECK(json_number_of(report, "dropped_marks", 0) == 7 + 20000 - TIMELINE_MAX_MARKS);
    const cJSON *mark = json_field(report, "marks")->child;
    CHECK(TEXT_IS(mark, "text", "older than the flood"));
    for (int line = 20000 - TIMELINE_MAX_MARKS; (mark = mark->next); line++) {
        CHECK(atoi(json_text_of(mark, "text", "")) == line);
    }
    cJSON_Delete(report);
    scene_end(&s);
}

int main(void)
{
    RUN(a_report_states_the_facts);
    RUN(without_footage_or_a_ring_the_report_says_why);
    RUN(the_same_id_gives_the_same_report);
    RUN(marks_and_log_lines_are_merged_by_time);
    RUN(past_the_limit_the_newest_stay_and_the_rest_are_counted);
    return 0;
}
