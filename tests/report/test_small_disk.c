/* A small disk gives a shorter clip, and never no report. The disk is a tmpfs in a namespace of this process. */
#include "report/scene.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

enum { FRAMES = 1200, FRAME_BYTES = 8000, LINES = 3000 };
/* The smallest ring, and its reserve. */
#define SMALLEST_DISK_WITH_FOOTAGE (1650 * KIB)

static char disk[OS_PATH_SIZE];

static void write_setting(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    CHECK_THAT(file >= 0 && write(file, text, strlen(text)) > 0, "%s", path);
    close(file);
}

static void enter_namespace(void)
{
    char user[32], group[32];
    text_format(user, sizeof user, "0 %u 1", (unsigned)geteuid());
    text_format(group, sizeof group, "0 %u 1", (unsigned)getegid());
    CHECK_THAT(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0, "this test needs user namespaces");
    write_setting("/proc/self/setgroups", "deny");
    write_setting("/proc/self/uid_map", user);
    write_setting("/proc/self/gid_map", group);
}

/* A recording with the default sizes and every lane full, if there is room for a ring at all. */
static void record_on_disk_of(scene *s, uint64_t bytes)
{
    char options[32];
    text_format(options, sizeof options, "size=%llu", (unsigned long long)bytes);
    scene_start(s, disk, 0);
    CHECK(ring_delete(s->r, NULL));
    CHECK(mount("tmpfs", disk, "tmpfs", 0, options) == 0 && os_make_directory(under(disk, RECORDING_RINGS)));
    settings *set = &s->rec->settings;
    set->window_ms = 30000;
    uint64_t lane_bytes[RING_LANES];
    clip_lane_bytes(set->window_ms, set->keyframe_ms, set->bitrate_kbps, set->fps, lane_bytes);
    s->r = ring_create(s->ring_path, lane_bytes, "{}", 2, &s->why);
    CHECK_THAT(s->r || bytes < SMALLEST_DISK_WITH_FOOTAGE, "%s", s->why.text);
    s->request.cut_ns = rig_steady_ns(FRAMES);
    if (s->r) {
        rig_add_steady(s->r, 0, FRAMES, FRAME_BYTES, true);
    }
    for (int line = 0; s->r && line < LINES; line++) {
        scene_mark(s, RING_MARKS, line, "level", "<\1\2\3\4\5\6>");
        scene_mark(s, RING_LOG, line, "stdout", line + 1 < LINES ? "a line" : "last words");
    }
}

/* Returns the number of frames in it. */
static uint32_t check_report(scene *s)
{
    cJSON *report = scene_report(s);
    uint32_t frames = 0;
    if (s->r) {
        demuxed d = demux(under(s->outcome.folder, REPORT_CLIP));
        frames = FRAMES - rig_check_unbroken(&d, FRAMES - 1);
        demux_free(&d);
        const cJSON *marks = json_field(report, "marks");
        int count = cJSON_GetArraySize(marks);
        CHECK(TEXT_IS(cJSON_GetArrayItem(marks, count - 1), "text", "last words"));
        CHECK(count + json_number_of(report, "dropped_marks", 0) == 2 * LINES);
        CHECK_THAT(frames >= 900 || json_field(report, "notes")->child, "a short clip must say why");
    }
    cJSON_Delete(report);
    ring_close(s->r);
    free(s->rec);
    CHECK(umount(disk) == 0);
    return frames;
}

static void every_size_of_disk_gives_a_report(void)
{
    uint32_t frames = 0;
    for (uint64_t bytes = 256 * KIB; bytes < 64 * KIB * KIB; bytes += bytes / 12) {
        scene s;
        record_on_disk_of(&s, bytes);
        frames = check_report(&s);
        printf("%llu KiB: %u frames\n", (unsigned long long)(bytes / KIB), (unsigned)frames);
    }
    CHECK(frames >= 900);
}

static void a_long_stack_gives_way_and_says_so(void)
{
    char function[STACKS_FUNCTION_SIZE] = "";
    memset(function, '<', sizeof function - 1);
    stack_dump *dump = scene_exception(function, STACKS_MAX_FRAMES);
    for (uint64_t bytes = 256 * KIB; bytes < 8 * KIB * KIB; bytes += bytes / 2) {
        scene s;
        record_on_disk_of(&s, bytes);
        s.request.dump = dump;
        cJSON *report = scene_report(&s);
        int frames = cJSON_GetArraySize(json_field(json_field(report, "threads")->child, "frames"));
        const cJSON *notes = json_field(report, "notes");
        const char *note = cJSON_GetStringValue(cJSON_GetArrayItem(notes, cJSON_GetArraySize(notes) - 1));
        CHECK(frames > 0 &&
              (frames < STACKS_MAX_FRAMES) == (note && strstr(note, "frames and modules were left out")));
        cJSON_Delete(report);
        check_report(&s);
    }
    stack_dump_free(dump);
}

static void a_disk_that_fills_up_later_still_takes_the_last_report(void)
{
    scene s;
    record_on_disk_of(&s, 12 * KIB * KIB);
    static const char block[4096];
    os_file *filler = os_file_open(under(disk, "download"), OS_OPEN_REPLACE);
    for (uint64_t at = 0; os_file_write(filler, at, block, sizeof block);) {
        at += sizeof block;
    }
    os_file_close(filler);
    report_request save = {.reason = REPORT_MANUAL, .cut_ns = s.request.cut_ns};
    CHECK(id_make(save.id) && !report_make(s.r, s.rec, &save, &s.outcome, &s.why));
    CHECK(check_report(&s) >= 10);
}

int main(void)
{
    scratch_directory(disk);
    enter_namespace();
    RUN(every_size_of_disk_gives_a_report);
    RUN(a_long_stack_gives_way_and_says_so);
    RUN(a_disk_that_fills_up_later_still_takes_the_last_report);
    CHECK(path_remove_tree(disk));
    return 0;
}
