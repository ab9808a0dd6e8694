/* What a report says of why and where the game ended. */
#include "report/document.h"
#include "report/scene.h"

static void check_readers_derive_the_same(cJSON *report)
{
    char text[TITLE_SIZE];
    cJSON *title = cJSON_DetachItemFromObject(report, "title");
    cJSON *fingerprint = cJSON_DetachItemFromObject(report, "fingerprint");
    title_of(report, text);
    CHECK(cJSON_IsString(title) && strcmp(text, title->valuestring) == 0);
    fingerprint_of(report, text);
    CHECK(cJSON_IsString(fingerprint) && strcmp(text, fingerprint->valuestring) == 0);
    cJSON_Delete(fingerprint);
    cJSON_Delete(title);
}

static void with_no_dump_the_title_is_the_cause(void)
{
    static const struct {
        report_request request;
        const char *title;
    } cases[] = {{{.reason = REPORT_CRASH, .signal = "SIGSEGV"}, "SIGSEGV"},
                 {{.reason = REPORT_EXIT, .has_exit_code = true, .exit_code = 3}, "Exit with status 3"},
                 {{.reason = REPORT_CRASH, .end_unseen = true}, "Ended, cause unknown"},
                 {{.reason = REPORT_MANUAL}, "Saved clip"}};
    scene s;
    scene_start(&s, NULL, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        s.request = cases[i].request;
        CHECK(id_make(s.request.id));
        cJSON *report = scene_report(&s);
        CHECK_THAT(TEXT_IS(report, "title", cases[i].title), "%s", json_text_of(report, "title", ""));
        CHECK(strcmp(s.outcome.gist.title, cases[i].title) == 0 && s.outcome.gist.frame_count == 0);
        CHECK(cJSON_IsTrue(json_field(report, "end_seen")) == !s.request.end_unseen);
        CHECK(cJSON_IsNull(json_field(report, "fault")) && cJSON_IsNull(json_field(report, "user")));
        CHECK(cJSON_IsArray(json_field(report, "threads")) && !json_field(report, "threads")->child);
        check_readers_derive_the_same(report);
        cJSON_Delete(report);
    }
    scene_end(&s);
}

static void a_dump_gives_frames_notes_and_a_gist(void)
{
    scene s;
    scene_start(&s, NULL, 30);
    text_copy(s.rec->settings.user, sizeof s.rec->settings.user, "tester 7");
    stack_dump *dump = scene_exception("open_door", 9);
    stack_dump_note(dump, "a note of the stacks");
    s.request.dump = dump;
    for (int adopted = 0; adopted < 2; adopted++) {
        cJSON *report = scene_report(&s);
        CHECK(TEXT_IS(report, "title", "KeyError in open_door") && TEXT_IS(report, "user", "tester 7"));
        CHECK(strcmp(json_field(report, "marks")->next->string, "title") == 0);
        CHECK(json_number_of(report, "title_frame", -1) == 0 && cJSON_IsNull(json_field(report, "description")));
        const cJSON *notes = json_field(report, "notes");
        CHECK(strcmp(cJSON_GetArrayItem(notes, cJSON_GetArraySize(notes) - 1)->valuestring,
                     "a note of the stacks") == 0);
        CHECK(s.outcome.has_clip && s.outcome.gist.frame_count == GIST_MAX_FRAMES);
        CHECK(strcmp(s.outcome.gist.frames[1], "at open_door (level.lua:2)") == 0);
        check_readers_derive_the_same(report);
        cJSON_Delete(report);
    }
    s.request = (report_request){.reason = REPORT_MANUAL, .dump = dump};
    CHECK(id_make(s.request.id));
    cJSON_Delete(scene_report(&s));
    CHECK(strcmp(s.outcome.gist.title, "KeyError in open_door") == 0);
    stack_dump_free(dump);
    scene_end(&s);
}

static void a_recovered_report_has_a_title_and_its_user(void)
{
    scene s;
    scene_start(&s, NULL, 30);
    text_copy(s.rec->settings.user, sizeof s.rec->settings.user, "tester 7");
    scene_abandon(&s);
    CHECK(report_recover(s.directory, NULL, NULL) && report_locate(s.directory, NULL, s.outcome.folder, NULL));
    cJSON *report = report_read(s.outcome.folder, NULL);
    CHECK(TEXT_IS(report, "title", "Ended with its recorder") && TEXT_IS(report, "user", "tester 7"));
    CHECK(cJSON_IsFalse(json_field(report, "end_seen")));
    check_readers_derive_the_same(report);
    cJSON_Delete(report);
    scene_end(&s);
}

static void fill_stacks(stacks *s)
{
    char quotes[STACKS_FUNCTION_SIZE] = "";
    memset(quotes, '"', sizeof quotes - 1);
    for (stack_module *module; (module = stacks_add_module(s));) {
        text_copy(module->name, sizeof module->name, quotes);
        text_copy(module->build_id, sizeof module->build_id, quotes);
        text_copy(module->code_id, sizeof module->code_id, quotes);
        text_copy(module->debug_file, sizeof module->debug_file, quotes);
    }
    const stack_frame frame = {UINT64_MAX, 0, UINT32_MAX, quotes, quotes, true, true, true};
    for (stack_thread *thread; (thread = stacks_add_thread(s));) {
        *thread = (stack_thread){.crashed = s->thread_count == 1, .presents = s->thread_count == 2};
        while (stacks_add_frame(thread, &frame)) {
        }
    }
}

static void the_largest_report_is_within_the_readers_limit(void)
{
    scene s;
    scene_start(&s, NULL, 0);
    report_contents *c = calloc(1, sizeof *c);
    timeline_mark *marks = calloc((size_t)2 * TIMELINE_MAX_MARKS, sizeof *marks);
    CHECK(c && marks);
    c->rec = s.rec;
    c->request = &s.request;
    c->events = (timeline){.marks = marks, .mark_count = (size_t)2 * TIMELINE_MAX_MARKS};
    for (size_t i = 0; i < c->events.mark_count; i++) {
        memset(marks[i].category, 1, sizeof marks[i].category - 1);
        memset(marks[i].text, 1, sizeof marks[i].text - 1);
    }
    fill_stacks(&c->stacks.result);
    char *json = document_json(c, &c->gist);
    CHECK(json);
    printf("%zu bytes\n", strlen(json));
    /* The tags and the other facts come to far less than this. */
    CHECK(strlen(json) + KIB * KIB < REPORT_LARGEST_JSON);

    CHECK(resolving_drop_others(&c->stacks) && !resolving_drop_others(&c->stacks));
    const stacks *left = &c->stacks.result;
    CHECK(left->thread_count == 1 && left->module_count == 1 && left->threads[0].frame_count == STACKS_MAX_FRAMES);
    free(json);
    resolving_end(&c->stacks);
    free(marks);
    free(c);
    scene_end(&s);
}

int main(void)
{
    RUN(with_no_dump_the_title_is_the_cause);
    RUN(a_dump_gives_frames_notes_and_a_gist);
    RUN(a_recovered_report_has_a_title_and_its_user);
    RUN(the_largest_report_is_within_the_readers_limit);
    return 0;
}
