/* Retention deletes only our own reports, oldest first. */
#include "report/scene.h"

#define AN_ID "6f1c0c1e9a7b4d52b0f3a8e4c2d19b77"

static report_outcome report_at(scene *s, int64_t day)
{
    s->rec->wall_minus_monotonic_ms = SCENE_EPOCH_MS + day * 86400000;
    CHECK(id_make(s->request.id));
    cJSON_Delete(scene_report(s));
    return s->outcome;
}

static void only_our_oldest_reports_go(void)
{
    static const char *const others[] = {
        "reports/notes.txt",
        "reports/1999/report.json",
        "reports/.hidden/report.json",
        ("reports/19990101T000000.000Z-" AN_ID " (the cave bug)/report.json"),
        ("reports/19990101T000000.000Z-" AN_ID "/holiday.mp4"),
        ("reports/19990102T000000.000Z-" AN_ID),
    };
    scene s;
    scene_start(&s, NULL, 10);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        write_text_file(under(s.directory, others[i]), "{\"format\": 1}");
    }
    report_outcome made[] = {report_at(&s, 2), report_at(&s, 0), report_at(&s, 1), report_at(&s, 3)};
    report_prune(s.directory, 2);
    CHECK(rig_exists(made[0].folder) && rig_exists(made[3].folder));
    CHECK(count_entries(under(s.directory, "reports")) == 2 + COUNT_OF(others));
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        CHECK_THAT(rig_exists(under(s.directory, others[i])), "%s", others[i]);
    }
    scene_end(&s);
}

static void the_report_just_made_stays_whatever_its_date(void)
{
    scene s;
    scene_start(&s, NULL, 10);
    report_at(&s, 5);
    report_outcome latest = report_at(&s, 6);
    os_sleep_ms(40); /* a file's time moves in ticks */
    report_outcome fresh = report_at(&s, -1000);
    report_prune(s.directory, 2);
    CHECK(rig_exists(fresh.folder) && rig_exists(latest.folder) &&
          count_entries(under(s.directory, "reports")) == 2);
    scene_end(&s);
}

static void unsent_reports_are_spared_up_to_a_bound(void)
{
    scene s;
    scene_start(&s, NULL, 10);
    text_copy(s.rec->settings.sentry_dsn, sizeof s.rec->settings.sentry_dsn, SCENE_DSN);
    report_outcome oldest = report_at(&s, 0);
    char *state = path_read_all(under(oldest.folder, "sentry.state"), 1 << 20, NULL);
    CHECK(state);
    for (int day = 1; day <= REPORT_MAX_SPARED; day++) {
        char name[REPORT_NAME_SIZE];
        report_name(name, SCENE_EPOCH_MS + day * INT64_C(86400000), AN_ID);
        const char *folder = under(under(s.directory, "reports"), name);
        write_text_file(under(folder, "sentry.state"), state);
        write_text_file(under(folder, "report.json"), "{\"format\": 1}");
    }
    free(state);
    s.rec->settings.sentry_dsn[0] = '\0';
    report_outcome local = report_at(&s, 1000);
    report_outcome newest = report_at(&s, 1001);
    report_prune(s.directory, 1);
    CHECK(rig_exists(newest.folder) && !rig_exists(local.folder) && !rig_exists(oldest.folder));
    CHECK(count_entries(under(s.directory, "reports")) == 1 + REPORT_MAX_SPARED);
    scene_end(&s);
}

static void a_locked_report_stays_until_it_is_unlocked(void)
{
    scene s;
    scene_start(&s, NULL, 10);
    s.request.lock = true;
    report_outcome born_locked = report_at(&s, 0);
    CHECK(born_locked.lock && !report_folder_lock(born_locked.folder));
    CHECK(os_error_kind_of(os_last_error()) == OS_ERROR_BUSY && count_entries(born_locked.folder) == 3);
    s.request.lock = false;
    report_outcome locked_later = report_at(&s, 1);
    CHECK(!locked_later.lock);
    s.request.lock = true;
    cJSON_Delete(scene_report(&s));
    locked_later.lock = s.outcome.lock;
    s.request.lock = false;
    report_outcome unlocked = report_at(&s, 2);
    report_outcome newest = report_at(&s, 3);

    report_prune(s.directory, 1);
    CHECK(rig_exists(born_locked.folder) && rig_exists(locked_later.folder) && !rig_exists(unlocked.folder));
    os_file_close(born_locked.lock);
    os_file_close(locked_later.lock);
    report_prune(s.directory, 1);
    CHECK(rig_exists(newest.folder) && count_entries(under(s.directory, "reports")) == 1);
    CHECK(count_entries(under(s.directory, REPORT_LOCKS)) == 0 && !report_folder_lock(unlocked.folder));
    scene_end(&s);
}

static void a_draft_stays_while_its_recording_has_a_ring(void)
{
    scene s;
    scene_start(&s, NULL, 10);
    char draft[OS_PATH_SIZE];
    CHECK(report_draft_path(draft, under(s.directory, "reports"), s.rec->settings.id, AN_ID));
    write_text_file(under(draft, "clip.mp4"), "half");
    write_text_file(under(s.directory, "reports/.trash-" AN_ID "/clip.mp4"), "half deleted");
    report_prune(s.directory, 1);
    CHECK(rig_exists(draft) && count_entries(under(s.directory, "reports")) == 1);
    CHECK(ring_delete(s.r, NULL));
    s.r = NULL;
    report_prune(s.directory, 1);
    CHECK(count_entries(under(s.directory, "reports")) == 0);
    scene_end(&s);
}

int main(void)
{
    RUN(only_our_oldest_reports_go);
    RUN(the_report_just_made_stays_whatever_its_date);
    RUN(unsent_reports_are_spared_up_to_a_bound);
    RUN(a_locked_report_stays_until_it_is_unlocked);
    RUN(a_draft_stays_while_its_recording_has_a_ring);
    return 0;
}
