/* A hung game's end is added to the report of its hang. */
#include "report/amend.h"
#include "report/scene.h"

/* Returns the request of the end that follows. */
static report_request start_hung(scene *s)
{
    scene_start(s, NULL, 30);
    report_request ending = s->request;
    text_copy(ending.signal, sizeof ending.signal, "SIGKILL");
    s->request = (report_request){.reason = REPORT_HANG, .cut_ns = ending.cut_ns};
    CHECK(id_make(s->request.id));
    for (int i = 0; i < 100; i++) {
        scene_mark(s, RING_MARKS, i, "level", "</script> \"recording_id\": \"0\"");
    }
    cJSON_Delete(scene_report(s));
    return ending;
}

static void only_the_ending_changes(void)
{
    scene s;
    report_request ending = start_hung(&s);
    ending.has_exit_code = true;
    ending.exit_code = 0xc000013a;
    cJSON *before = report_read(s.outcome.folder, NULL);
    for (int again = 0; again < 2; again++) {
        CHECK_THAT(report_add_ending(s.outcome.folder, &ending, &s.why), "%s", s.why.text);
    }
    cJSON *after = report_read(s.outcome.folder, NULL);
    CHECK(TEXT_IS(after, "signal", "SIGKILL") && json_number_of(after, "exit_code", 0) == 0xc000013a);
    const cJSON *field = after->child;
    for (const cJSON *old = before->child; old; old = old->next, field = field->next) {
        bool changes = strcmp(old->string, "signal") == 0 || strcmp(old->string, "exit_code") == 0;
        CHECK_THAT(strcmp(old->string, field->string) == 0 && cJSON_Compare(old, field, true) != changes, "%s",
                   old->string);
    }
    CHECK(TEXT_IS(after, "recording_id", ending.id) && !field->next && count_entries(s.outcome.folder) == 3);

    char *page = path_read_all(under(s.outcome.folder, REPORT_PAGE), 1 << 20, NULL);
    CHECK(page && text_ends_with(page, "</html>\n"));
    const char *end = NULL;
    cJSON *shown = cJSON_ParseWithOpts(strchr(strstr(page, "id=\"report\">"), '{'), &end, false);
    CHECK(cJSON_Compare(shown, after, true) && strstr(strstr(page, "id=\"report\">"), "</script>") == end);
    cJSON_Delete(shown);
    free(page);
    cJSON_Delete(after);
    cJSON_Delete(before);
    scene_end(&s);
}

static void the_recordings_id_finds_it_and_makes_no_second_report(void)
{
    scene s;
    report_request ending = start_hung(&s);
    report_outcome hang = s.outcome;
    char found[OS_PATH_SIZE];
    CHECK(!report_locate(s.directory, ending.id, found, NULL));
    CHECK(report_add_ending(hang.folder, &ending, NULL));
    CHECK(report_locate(s.directory, s.request.id, found, NULL) && strcmp(found, hang.folder) == 0);
    s.request = ending;
    ending.id[8] = '\0';
    CHECK(report_locate(s.directory, ending.id, found, NULL) && strcmp(found, hang.folder) == 0);

    cJSON_Delete(scene_report(&s));
    CHECK(strcmp(s.outcome.folder, hang.folder) == 0 && s.outcome.has_clip);
    scene_abandon(&s);
    CHECK(report_recover(s.directory, NULL, NULL) && !rig_exists(s.ring_path));
    CHECK(count_entries(under(s.directory, "reports")) == 1);
    scene_end(&s);
}

static void a_failure_leaves_the_report_as_it_was(void)
{
    scene s;
    report_request ending = start_hung(&s);
    CHECK(os_make_directory(under(s.outcome.folder, "." REPORT_PAGE)));
    CHECK(!report_add_ending(s.outcome.folder, &ending, &s.why) && strstr(s.why.text, REPORT_PAGE));
    cJSON *report = report_read(s.outcome.folder, NULL);
    CHECK(report && !json_field(report, "recording_id") && count_entries(s.outcome.folder) == 4);
    cJSON_Delete(report);
    CHECK(report_remove(s.outcome.folder) && !report_add_ending(s.outcome.folder, &ending, NULL));

    s.request = ending;
    cJSON_Delete(scene_report(&s));
    CHECK(!report_add_ending(s.outcome.folder, &ending, &s.why) && strstr(s.why.text, "not the report of a hang"));
    scene_end(&s);
}

int main(void)
{
    RUN(only_the_ending_changes);
    RUN(the_recordings_id_finds_it_and_makes_no_second_report);
    RUN(a_failure_leaves_the_report_as_it_was);
    return 0;
}
