/* Recovery: which rings become reports, and which are left alone. */
#include "report/scene.h"

typedef struct told {
    const char *directory;
    size_t reports, problems;
    report_outcome outcome;
    problem why;
    bool succeeded;
} told;

static void hear(void *user, const report_outcome *outcome, const problem *why)
{
    told *t = user;
    CHECK(!outcome != !why);
    if (outcome) {
        t->reports++;
        t->outcome = *outcome;
    } else {
        t->problems++;
        t->why = *why;
    }
}

static void recover_into(void *user)
{
    told *t = user;
    t->succeeded = report_recover(t->directory, hear, t);
    CHECK(t->succeeded == (t->problems == 0));
}

static told recover(const char *directory)
{
    told t = {.directory = directory};
    recover_into(&t);
    return t;
}

static void an_abandoned_ring_becomes_a_report_where_it_now_is(void)
{
    scene s;
    scene_start(&s, NULL, 61);
    s.rec->tags[s.rec->tag_count++] = (recording_tag){"level", "caves"};
    text_copy(s.rec->settings.directory, OS_PATH_SIZE, under(s.directory, "where it was"));
    scene_mark(&s, RING_MARKS, 2100, "level", "after the last frame");
    scene_abandon(&s);
    char draft[OS_PATH_SIZE];
    CHECK(report_draft_path(draft, under(s.directory, "reports"), s.request.id, s.request.id));
    write_text_file(under(draft, "files/old.log"), "from a cut that was killed");

    told t = recover(s.directory);
    CHECK(t.succeeded && t.reports == 1 && t.outcome.has_clip && !rig_exists(s.ring_path));
    CHECK(count_entries(s.directory) == 2 && count_entries(under(s.directory, "reports")) == 1);
    CHECK(count_entries(t.outcome.folder) == 3);
    cJSON *report = report_read(t.outcome.folder, NULL);
    CHECK(TEXT_IS(report, "id", s.request.id) && TEXT_IS(report, "reason", "recovered"));
    CHECK(TEXT_IS(report, "time", "2026-01-31T12:00:02.133Z") && cJSON_IsNull(json_field(report, "signal")));
    CHECK(TEXT_IS(json_field(report, "tags"), "level", "caves") && json_field(report, "marks")->child);
    cJSON_Delete(report);
    demuxed d = demux(under(t.outcome.folder, "clip.mp4"));
    rig_check_unbroken(&d, 60);
    demux_free(&d);

    t = recover(s.directory);
    CHECK(t.succeeded && t.reports == 0);
    scene_end(&s);
}

static void marks_and_tags_outlive_many_wraps_of_the_video(void)
{
    scene s;
    scene_start(&s, NULL, 0);
    s.rec->tags[s.rec->tag_count++] = (recording_tag){"level", "caves"};
    scene_mark(&s, RING_MARKS, 1, "level", "at the start");
    rig_add_steady(s.r, 0, 900, 2000, false);
    scene_abandon(&s);
    cJSON *report = report_read(recover(s.directory).outcome.folder, NULL);
    const cJSON *mark = cJSON_GetArrayItem(json_field(report, "marks"), 0);
    CHECK(TEXT_IS(mark, "text", "at the start") && json_number_of(mark, "at_ms", 0) < -28000);
    CHECK(TEXT_IS(json_field(report, "tags"), "level", "caves"));
    cJSON_Delete(report);
    scene_end(&s);
}

static void a_death_after_the_report_makes_no_second_one(void)
{
    scene s;
    scene_start(&s, NULL, 30);
    cJSON_Delete(scene_report(&s));
    scene_abandon(&s);
    told t = recover(s.directory);
    CHECK(t.succeeded && strcmp(t.outcome.folder, s.outcome.folder) == 0 && !rig_exists(s.ring_path));
    CHECK(count_entries(under(s.directory, "reports")) == 1);
    scene_end(&s);
}

static void an_empty_ring_gives_a_report_of_its_own_date(void)
{
    scene s;
    scene_start(&s, NULL, 0);
    s.rec->wall_minus_monotonic_ms = 0;
    scene_abandon(&s);
    told t = recover(s.directory);
    CHECK(t.reports == 1 && !t.outcome.has_clip && t.outcome.no_clip.text[0]);
    CHECK(text_starts_with(path_base_name(t.outcome.folder), "2"));
    scene_end(&s);
}

static void a_ring_in_use_or_with_a_living_owner_is_left_alone(void)
{
    scene locked, owned;
    scene_start(&locked, NULL, 30);
    scene_abandon(&locked);
    CHECK(ring_open(locked.ring_path, &locked.r, NULL) == RING_OPENED);
    scene_start(&owned, locked.directory, 30);
    owned.rec->owner = os_this_process();
    scene_abandon(&owned);
    told t = recover(locked.directory);
    CHECK(t.succeeded && t.reports == 0 && rig_exists(locked.ring_path) && rig_exists(owned.ring_path));
    scene_end(&locked);
    scene_end(&owned);
}

static void a_ring_that_gave_no_report_is_kept_and_hinders_no_other(void)
{
    scene good, foreign;
    scene_start(&good, NULL, 30);
    scene_abandon(&good);
    scene_start(&foreign, good.directory, 30);
    ring_close(foreign.r);
    foreign.r = NULL;
    write_text_file(under(good.directory, "rings/damaged.ring"), "not a ring");
    write_text_file(under(good.directory, "rings/notes.txt"), "not ours");

    write_text_file(under(good.directory, "reports"), "a file in the way");
    told t = recover(good.directory);
    CHECK(t.problems == 3 && strstr(t.why.text, ".ring") && count_entries(under(good.directory, "rings")) == 4);

    CHECK(os_remove_file(under(good.directory, "reports")));
    t = recover(good.directory);
    CHECK(t.problems == 2 && t.reports == 1 && count_entries(under(good.directory, "rings")) == 3);
    scene_end(&good);
    scene_end(&foreign);
}

static void recoverers_side_by_side_make_one_report_of_each_ring(void)
{
    enum { RINGS = 16, RECOVERERS = 4 };
    char directory[OS_PATH_SIZE];
    scratch_directory(directory);
    for (int i = 0; i < RINGS; i++) {
        scene s;
        scene_start(&s, directory, 30);
        scene_abandon(&s);
        free(s.rec);
    }
    told each[RECOVERERS];
    os_thread *threads[RECOVERERS];
    for (int i = 0; i < RECOVERERS; i++) {
        each[i] = (told){.directory = directory};
        threads[i] = os_thread_start("recoverer", recover_into, &each[i]);
        CHECK(threads[i]);
    }
    size_t reports = 0;
    for (int i = 0; i < RECOVERERS; i++) {
        os_thread_join(threads[i]);
        CHECK_THAT(each[i].succeeded, "%s", each[i].why.text);
        reports += each[i].reports;
    }
    CHECK(reports == RINGS && count_entries(under(directory, "reports")) == RINGS);
    CHECK(count_entries(under(directory, "rings")) == 0 && path_remove_tree(directory));
}

int main(void)
{
    RUN(an_abandoned_ring_becomes_a_report_where_it_now_is);
    RUN(marks_and_tags_outlive_many_wraps_of_the_video);
    RUN(a_death_after_the_report_makes_no_second_one);
    RUN(an_empty_ring_gives_a_report_of_its_own_date);
    RUN(a_ring_in_use_or_with_a_living_owner_is_left_alone);
    RUN(a_ring_that_gave_no_report_is_kept_and_hinders_no_other);
    RUN(recoverers_side_by_side_make_one_report_of_each_ring);
    return 0;
}
