/* Each allocation and file operation of the ring, the cut and the report fails in turn. Each time the error is
 * named, nothing leaks, nothing is left torn, and the next try works. */
#include "report/amend.h"
#include "report/read.h"
#include "report/report.h"
#include "storage/rig.h"
#include "support/faults.h"

#include <errno.h>
#include <unistd.h>

enum { FRAMES = 25, FRAME_BYTES = 300 };

static void check_explained(fault f, const problem *why)
{
    CHECK_THAT(f.call, "it failed with no fault: %s", why->text);
    bool named = f.error == ENOMEM ? strstr(why->text, "memory") : strstr(why->text, strerror(f.error));
    CHECK_THAT(named || (f.lasting && why->text[0]), "\"%s\" does not say \"%s\"", why->text, strerror(f.error));
}

static bool count_name(void *count, const char *name)
{
    (void)name;
    ++*(int *)count;
    return true;
}

static int entries_in(const char *directory)
{
    int count = 0;
    CHECK(os_list_directory(directory, count_name, &count) || errno == ENOENT);
    return count;
}

static void check_clip(const char *path)
{
    demuxed d = demux(path);
    rig_check_unbroken(&d, FRAMES - 1);
    demux_free(&d);
}

/* ---- The ring ---- */

static void creating_a_ring(void *user)
{
    (void)user;
    rig g;
    rig_prepare(&g);
    faults_begin();
    g.r = ring_create(g.ring_path, (uint64_t[RING_LANES]){1024 * KIB}, RIG_HEADER, strlen(RIG_HEADER), &g.why);
    fault f = faults_end();
    if (g.r) {
        rig_add_steady(g.r, 0, FRAMES, FRAME_BYTES, true);
        rig_reopen(&g);
        CHECK(ring_newest_ns(g.r) >= rig_steady_ns(FRAMES - 1));
    } else {
        check_explained(f, &g.why);
    }
    CHECK(entries_in(g.directory) == (g.r != NULL) || f.lasting);
    rig_end(&g);
}

static bool check_record(void *count, const ring_record *record)
{
    rig_frame_number(record->data, record->size, record->flags & RING_KEYFRAME);
    ++*(int *)count;
    return true;
}

static void opening_and_reading_a_ring(void *user)
{
    rig *g = user;
    ring *r;
    int records = 0;
    char *header = NULL;
    faults_begin();
    ring_open_result result = ring_open(g->ring_path, &r, &g->why);
    bool read = r && ring_each(r, RING_VIDEO, check_record, &records, &g->why) &&
                (header = ring_peek_header(g->ring_path, NULL, &g->why)) != NULL;
    fault f = faults_end();
    CHECK_THAT(result == RING_OPENED || result == RING_FAILED, "a fault must not pass for damage");
    if (read) {
        CHECK(records == FRAMES && strcmp(header, RIG_HEADER) == 0);
    } else {
        check_explained(f, &g->why);
    }
    free(header);
    ring_close(r);
}

static void writing_a_ring(void *user)
{
    (void)user;
    static uint8_t data[20000];
    rig g;
    rig_start(&g, 48 * KIB);
    rig_add_steady(g.r, 0, 10, 2000, false);
    rig_make_frame(data, 10, true, sizeof data);
    ring_record record = {rig_steady_ns(10), RING_KEYFRAME, sizeof data, data};
    faults_begin();
    bool appended = ring_append(g.r, RING_VIDEO, &record, &g.why);
    bool headed = ring_write_header(g.r, "newer", 5, &g.why);
    bool synced = ring_sync(g.r, &g.why);
    fault f = faults_end();
    CHECK((appended && headed && synced) == !f.call);
    if (f.call) {
        check_explained(f, &g.why);
    }
    rig_add_frame(g.r, 11, rig_steady_ns(11), false, FRAME_BYTES);
    rig_reopen(&g);
    char *header = ring_read_header(g.r, NULL, NULL);
    CHECK(header && strcmp(header, headed ? "newer" : RIG_HEADER) == 0);
    free(header);
    /* Without its keyframe, the frame after it must stay out. */
    demuxed d;
    clip_request request = rig_request(rig_steady_ns(12), 1000, false);
    clip_free(rig_cut(&g, &request, &d));
    CHECK(rig_check_unbroken(&d, appended ? 11 : 9) == 0);
    demux_free(&d);
    rig_end(&g);
}

static void wiping_and_deleting_a_ring(void *user)
{
    (void)user;
    rig g;
    rig_start(&g, 16 * KIB);
    rig_add_steady(g.r, 0, FRAMES, FRAME_BYTES, true);
    int records = 0;
    faults_begin();
    bool wiped = ring_wipe(g.r, &g.why);
    faults_end();
    CHECK(ring_each(g.r, RING_VIDEO, check_record, &records, NULL) && records == 0);
    CHECK(wiped || ring_wipe(g.r, NULL));
    rig_reopen(&g);
    CHECK(ring_newest_ns(g.r) == 0);
    faults_begin();
    bool deleted = ring_delete(g.r, &g.why);
    fault f = faults_end();
    g.r = NULL;
    CHECK(deleted == !rig_exists(g.ring_path) && (wiped && deleted) == !f.call);
    if (f.call) {
        check_explained(f, &g.why);
    }
    rig_end(&g);
}

/* ---- The cut ---- */

typedef struct cutting {
    rig *g;
    clip_request request;
} cutting;

static void cutting_a_clip(void *user)
{
    cutting *job = user;
    rig *g = job->g;
    clip *c;
    faults_begin();
    clip_result result = clip_write(g->r, &job->request, g->clip_path, &c, &g->why);
    fault f = faults_end();
    if (result == CLIP_WRITTEN) {
        CHECK(!f.call || (f.error == ENOSPC && clip_facts_of(c)->shortened));
        check_clip(g->clip_path);
    } else {
        CHECK_THAT(result == CLIP_FAILED && !c, "a fault must not pass for a lack of footage");
        CHECK(!rig_exists(g->clip_path) || f.lasting);
        check_explained(f, &g->why);
    }
    clip_free(c);
    CHECK(path_remove_tree(g->clip_path));
}

/* ---- The report ---- */

typedef struct reporting {
    rig g;
    recording rec;
    char rings[OS_PATH_SIZE], reports[OS_PATH_SIZE], snapshots[OS_PATH_SIZE];
} reporting;

static void make_ring(reporting *job)
{
    size_t size;
    char *header = recording_to_header(&job->rec, &size);
    job->g.r = ring_create(job->g.ring_path, (uint64_t[RING_LANES]){16 * KIB}, header, size, NULL);
    free(header);
    CHECK(job->g.r);
    rig_add_steady(job->g.r, FRAMES - 7, FRAMES, FRAME_BYTES, false);
    rig_add_sound(job->g.r, rig_steady_ns(FRAMES - 2));
    CHECK(ring_append(job->g.r, RING_MARKS, &(ring_record){rig_steady_ns(FRAMES - 2), 0, 9, "level\0one"}, NULL));
}

static reporting *start_reporting(void)
{
    static reporting job;
    rig_prepare(&job.g);
    recording *rec = &job.rec;
    *rec = (recording){.wall_minus_monotonic_ms = os_wall_ms(), .attachment_count = 1};
    const char *directory = job.g.directory;
    CHECK(!settings_from_options(
        &(crashcam_options){.struct_size = sizeof(crashcam_options), .directory = directory}, &rec->settings));
    CHECK(id_make(rec->settings.id) && path_join(job.rings, OS_PATH_SIZE, directory, RECORDING_RINGS) &&
          path_join(job.reports, OS_PATH_SIZE, directory, REPORT_FOLDERS) &&
          path_join(job.snapshots, OS_PATH_SIZE, directory, "snapshots") &&
          path_join(rec->settings.snapshot_path, OS_PATH_SIZE, job.snapshots, "last.mp4") &&
          path_join(rec->attachments[0], OS_PATH_SIZE, directory, "game.log") &&
          recording_ring_path(job.g.ring_path, OS_PATH_SIZE, directory, rec->settings.id));
    CHECK(os_make_directory(job.rings) && path_write_all(rec->attachments[0], "a log", 5, false));
    make_ring(&job);
    return &job;
}

/* Returns how many finished reports there are, each checked to be whole. */
static size_t check_reports(const reporting *job)
{
    report_list list;
    CHECK(report_list_read(job->g.directory, &list, NULL));
    size_t count = list.count;
    for (size_t i = 0; i < count; i++) {
        char folder[OS_PATH_SIZE], path[OS_PATH_SIZE];
        CHECK(report_list_path(&list, &list.entries[i], folder));
        cJSON *report = report_read(folder, NULL);
        CHECK(report && cJSON_GetArraySize(json_field(report, "marks")) == 1);
        CHECK(cJSON_IsObject(json_field(report, "clip")) && path_join(path, sizeof path, folder, REPORT_CLIP));
        check_clip(path);
        cJSON_Delete(report);
        char *page = path_join(path, sizeof path, folder, REPORT_PAGE) ? path_read_all(path, 1 << 20, NULL) : NULL;
        CHECK(page && strstr(page, "</html>"));
        free(page);
    }
    report_list_free(&list);
    return count;
}

static void making_a_report(void *user)
{
    reporting *job = user;
    report_request request = {.reason = REPORT_CRASH, .signal = "SIGSEGV", .cut_ns = rig_steady_ns(FRAMES)};
    text_copy(request.id, sizeof request.id, job->rec.settings.id);
    report_outcome outcome;
    faults_begin();
    bool made = report_make(job->g.r, &job->rec, &request, &outcome, &job->g.why);
    fault f = faults_end();
    size_t reports = check_reports(job);
    CHECK(reports >= made && (entries_in(job->reports) == made || f.lasting));
    if (!made) {
        check_explained(f, &job->g.why);
    }
    if (!made && entries_in(job->reports) > 0) {
        CHECK(report_make(job->g.r, &job->rec, &request, &outcome, NULL) && check_reports(job) == 1);
    }
    CHECK(path_remove_tree(job->reports));
}

static void adding_an_ending(void *user)
{
    reporting *job = user;
    report_request hang = {.reason = REPORT_HANG, .cut_ns = rig_steady_ns(FRAMES)};
    report_request ending = {.signal = "SIGKILL"};
    report_outcome outcome;
    CHECK(id_make(hang.id) && id_make(ending.id) && report_make(job->g.r, &job->rec, &hang, &outcome, NULL));
    faults_begin();
    bool added = report_add_ending(outcome.folder, &ending, &job->g.why);
    fault f = faults_end();
    cJSON *report = report_read(outcome.folder, NULL);
    bool has_signal = strcmp(json_text_of(report, "signal", ""), "SIGKILL") == 0;
    CHECK(check_reports(job) == 1 && has_signal >= added && json_field(report, "exit_code"));
    CHECK(has_signal == (json_field(report, "recording_id") != NULL));
    cJSON_Delete(report);
    if (!added) {
        check_explained(f, &job->g.why);
    }
    CHECK(path_remove_tree(job->reports));
}

static void replacing_a_snapshot(void *user)
{
    reporting *job = user;
    const char *path = job->rec.settings.snapshot_path;
    CHECK(report_snapshot(job->g.r, &job->rec, rig_steady_ns(FRAMES - 3), NULL));
    faults_begin();
    bool made = report_snapshot(job->g.r, &job->rec, rig_steady_ns(FRAMES), &job->g.why);
    fault f = faults_end();
    demuxed d = demux(path);
    rig_check_unbroken(&d, made ? FRAMES - 1 : FRAMES - 3);
    demux_free(&d);
    CHECK(entries_in(job->snapshots) == 1 || f.lasting);
    if (!made) {
        check_explained(f, &job->g.why);
    }
    CHECK(path_remove_tree(job->snapshots));
}

static void note_problem(void *user, const report_outcome *outcome, const problem *why)
{
    (void)outcome;
    if (why) {
        *(problem *)user = *why;
    }
}

static void recovering_a_ring(void *user)
{
    reporting *job = user;
    if (!rig_exists(job->g.ring_path)) {
        make_ring(job);
        ring_close(job->g.r);
        job->g.r = NULL;
    }
    problem why = {""};
    faults_begin();
    bool recovered = report_recover(job->g.directory, note_problem, &why);
    fault f = faults_end();
    size_t reports = check_reports(job);
    CHECK_THAT(reports == 1 || rig_exists(job->g.ring_path), "the footage is lost");
    if (recovered) {
        CHECK(reports == 1 && !rig_exists(job->g.ring_path));
    } else {
        check_explained(f, &why);
    }
    if (!recovered && entries_in(job->reports) > 0) {
        CHECK(report_recover(job->g.directory, NULL, NULL) && check_reports(job) == 1);
        CHECK(entries_in(job->rings) == 0 && entries_in(job->reports) == 1);
    }
    CHECK(path_remove_tree(job->reports));
}

#define TRY(scenario, user) \
    (printf("%s: ", #scenario), fflush(stdout), printf("%u runs\n", faults_try_each(FAULT_ALL, scenario, user)))

int main(void)
{
    /* On a real disk, thousands of syncs would take a minute. */
    CHECK(chdir("/dev/shm") == 0);
    /* So that the injector sees the allocations of cJSON too. */
    cJSON_InitHooks(&(cJSON_Hooks){malloc, free});
    TRY(creating_a_ring, NULL);
    TRY(writing_a_ring, NULL);
    TRY(wiping_and_deleting_a_ring, NULL);

    rig g;
    rig_start(&g, 128 * KIB);
    rig_add_steady(g.r, 0, 1, 70000, true); /* larger than what a search reads at once */
    rig_add_steady(g.r, 1, FRAMES, FRAME_BYTES, true);
    cutting whole = {&g, rig_request(rig_steady_ns(FRAMES), 1000, false)}, capped = whole;
    capped.request.fragmented = true;
    capped.request.max_bytes = 5000;
    TRY(cutting_a_clip, &whole);
    TRY(cutting_a_clip, &capped);
    ring_close(g.r);
    g.r = NULL;
    TRY(opening_and_reading_a_ring, &g);
    rig_end(&g);

    reporting *job = start_reporting();
    TRY(making_a_report, job);
    TRY(adding_an_ending, job);
    TRY(replacing_a_snapshot, job);
    CHECK(ring_delete(job->g.r, NULL));
    TRY(recovering_a_ring, job);
    rig_end(&job->g);
    return 0;
}
