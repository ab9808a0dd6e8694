/* Each allocation and file operation of a report, a recovery and a snapshot fails in turn. */
#include "report/scene.h"
#include "support/faults.h"

#include <errno.h>
#include <unistd.h>

static void start_busy_scene(scene *s)
{
    scene_start(s, NULL, 3);
    text_copy(s->rec->settings.sentry_dsn, sizeof s->rec->settings.sentry_dsn, SCENE_DSN);
    text_copy(s->rec->attachments[s->rec->attachment_count++], OS_PATH_SIZE, under(s->directory, "game.log"));
    write_text_file(s->rec->attachments[0], "a line");
    s->rec->tags[s->rec->tag_count++] = (recording_tag){"level", "caves"};
    scene_mark(s, RING_MARKS, 20, "level", "entered");
}

static void check_whole(const char *folder)
{
    cJSON *report = report_read(folder, NULL);
    const cJSON *attached = cJSON_GetArrayItem(json_field(report, "attachments"), 0);
    CHECK(json_number_of(json_field(report, "clip"), "frames", 0) == 3 && json_field(report, "marks")->child);
    CHECK(TEXT_IS(json_field(report, "tags"), "level", "caves"));
    CHECK(rig_exists(under(folder, "clip.mp4")) && rig_exists(under(folder, "sentry.state")));
    CHECK(json_text_of(attached, "problem", NULL) || rig_exists(under(folder, "files/game.log")));
    cJSON_Delete(report);
    char *page = path_read_all(under(folder, "report.html"), 1 << 20, NULL);
    CHECK(page && text_ends_with(page, "</html>\n"));
    free(page);
}

static void check_names_the_cause(const problem *why, fault f)
{
    CHECK(f.call && why->text[0]);
    CHECK_THAT(f.error != ENOSPC || strstr(why->text, strerror(ENOSPC)), "%s", why->text);
}

static void making(void *user)
{
    scene *s = user;
    faults_begin();
    bool made = report_make(s->r, s->rec, &s->request, &s->outcome, &s->why);
    fault f = faults_end();
    if (!made) {
        check_names_the_cause(&s->why, f);
        /* Where even deleting fails something must stay, and the next try has to cope with it. */
        bool cannot_tidy = f.lasting && f.error != ENOSPC;
        CHECK(cannot_tidy || count_entries(under(s->directory, "reports")) == 0);
        cJSON_Delete(scene_report(s));
    }
    check_whole(s->outcome.folder);
    report_sweep(s->directory);
    CHECK(count_entries(under(s->directory, "reports")) == 1 && path_remove_tree(under(s->directory, "reports")));
}

static void a_failed_report_names_its_cause_leaves_nothing_and_the_next_works(void)
{
    scene s;
    start_busy_scene(&s);
    printf("%u runs\n", faults_try_each(FAULT_ALL, making, &s));
    scene_end(&s);
}

static void keep_outcome(void *user, const report_outcome *outcome, const problem *why)
{
    scene *s = user;
    if (outcome) {
        s->outcome = *outcome;
    } else {
        s->why = *why;
    }
}

static void recovering(void *user)
{
    (void)user;
    scene s;
    start_busy_scene(&s);
    scene_abandon(&s);
    faults_begin();
    bool recovered = report_recover(s.directory, keep_outcome, &s);
    fault f = faults_end();
    if (!recovered) {
        check_names_the_cause(&s.why, f);
    }
    CHECK(report_recover(s.directory, keep_outcome, &s) && !rig_exists(s.ring_path));
    CHECK(count_entries(under(s.directory, "reports")) == 1);
    check_whole(s.outcome.folder);
    scene_end(&s);
}

static void a_failed_recovery_loses_no_footage(void)
{
    printf("%u runs\n", faults_try_each(FAULT_ALL, recovering, NULL));
}

static void snapshotting(void *user)
{
    scene *s = user;
    faults_begin();
    bool written = report_snapshot(s->r, s->rec, s->request.cut_ns, &s->why);
    fault f = faults_end();
    if (!written) {
        check_names_the_cause(&s->why, f);
    }
    demuxed d = demux(s->rec->settings.snapshot_path);
    rig_check_unbroken(&d, 2);
    demux_free(&d);
}

static void a_failed_snapshot_leaves_the_one_before(void)
{
    scene s;
    start_busy_scene(&s);
    text_copy(s.rec->settings.snapshot_path, OS_PATH_SIZE, under(s.directory, "last.mp4"));
    CHECK(report_snapshot(s.r, s.rec, s.request.cut_ns, NULL));
    printf("%u runs\n", faults_try_each(FAULT_ALL, snapshotting, &s));
    scene_end(&s);
}

int main(void)
{
    /* In memory, because on a disk the thousands of syncs would take minutes. */
    CHECK(chdir("/dev/shm") == 0);
    /* cJSON is a shared library, whose own calls the injector does not see. */
    cJSON_InitHooks(&(cJSON_Hooks){malloc, free});
    RUN(a_failed_report_names_its_cause_leaves_nothing_and_the_next_works);
    RUN(a_failed_recovery_loses_no_footage);
    RUN(a_failed_snapshot_leaves_the_one_before);
    return 0;
}
