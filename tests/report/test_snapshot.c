/* The snapshot, which replaces no file that is not ours. */
#include "report/scene.h"
#include "store/snapshot.h"

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

static const char *start_with_snapshot(scene *s, uint32_t frames)
{
    scene_start(s, NULL, frames);
    text_copy(s->rec->settings.snapshot_path, OS_PATH_SIZE, under(s->directory, "live/last.mp4"));
    return s->rec->settings.snapshot_path;
}

static void a_snapshot_exists_only_while_there_is_footage(void)
{
    scene s;
    const char *path = start_with_snapshot(&s, 0);
    write_text_file(path, "");
    CHECK(report_snapshot(s.r, s.rec, 0, &s.why) && !rig_exists(path));

    CHECK(path_remove_tree(under(s.directory, "live")));
    for (uint32_t end = 20; end <= 60; end += 20) {
        rig_add_steady(s.r, end - 20, end, 100, true);
        s.rec->settings.fragmented = end == 40;
        CHECK_THAT(report_snapshot(s.r, s.rec, rig_steady_ns(end), &s.why), "%s", s.why.text);
        demuxed d = demux(path);
        rig_check_unbroken(&d, end - 1);
        demux_free(&d);
    }
    CHECK(report_snapshot(NULL, s.rec, 0, &s.why) && !rig_exists(path));
    scene_end(&s);
}

static void check_stays(scene *s, const char *path, const char *data, size_t size)
{
    CHECK(path_write_all(path, data, size, false));
    CHECK(!snapshot_remove(path, &s->why) && strstr(s->why.text, "not a clip that crashcam wrote"));
    CHECK(!report_snapshot(s->r, s->rec, s->request.cut_ns, &s->why) && strstr(s->why.text, "last.mp4"));
    CHECK(!report_snapshot(NULL, s->rec, 0, &s->why));
    size_t kept_size;
    char *kept = path_read_all(path, size, &kept_size);
    CHECK(kept && kept_size == size && memcmp(kept, data, size) == 0);
    CHECK(count_entries(under(s->directory, "live")) == 1);
    free(kept);
}

static void a_file_that_is_not_ours_stays(void)
{
    enum { TIME_SCALE = 56, FIRST_TRACK_TYPE = 148 };
    scene s;
    const char *path = start_with_snapshot(&s, 30);
    CHECK(report_snapshot(s.r, s.rec, s.request.cut_ns, &s.why));
    size_t size;
    char *ours = path_read_all(path, 1 << 20, &size);
    CHECK(ours && memcmp(ours + FIRST_TRACK_TYPE, "trak", 4) == 0);

    check_stays(&s, path, "forty hours", 11);
    ours[TIME_SCALE + 1] ^= 1;
    check_stays(&s, path, ours, size);
    ours[TIME_SCALE + 1] ^= 1;
    CHECK(path_write_all(path, ours, 200, false) && snapshot_is_replaceable(path, NULL));
    memcpy(ours + FIRST_TRACK_TYPE, "udta", 4);
    check_stays(&s, path, ours, size);
    free(ours);

    CHECK(os_remove_file(path) && snapshot_remove(path, NULL) && os_make_directory(path));
    CHECK(!report_snapshot(s.r, s.rec, s.request.cut_ns, &s.why) && strstr(s.why.text, "a folder"));
    CHECK(!snapshot_remove(path, NULL) && count_entries(under(s.directory, "live")) == 1);
    scene_end(&s);
}

static void a_clip_of_the_first_release_is_ours(void)
{
    char folder[OS_PATH_SIZE];
    CHECK(report_locate(SAMPLES "/format-1", NULL, folder, NULL) && rig_exists(under(folder, REPORT_CLIP)));
    CHECK(snapshot_is_replaceable(under(folder, REPORT_CLIP), NULL));
}

#ifndef _WIN32
static void a_link_and_a_pipe_stay(void)
{
    scene s;
    const char *path = start_with_snapshot(&s, 30);
    CHECK(report_snapshot(s.r, s.rec, s.request.cut_ns, &s.why));
    const char *link_path = under(s.directory, "live/link.mp4"), *pipe_path = under(s.directory, "live/pipe.mp4");
    CHECK(symlink(path, link_path) == 0 && mkfifo(pipe_path, 0600) == 0);
    CHECK(!snapshot_remove(link_path, &s.why) && strstr(s.why.text, "a link") &&
          !snapshot_remove(pipe_path, NULL));
    CHECK(count_entries(under(s.directory, "live")) == 3);
    scene_end(&s);
}
#endif

int main(void)
{
    RUN(a_snapshot_exists_only_while_there_is_footage);
    RUN(a_file_that_is_not_ours_stays);
    RUN(a_clip_of_the_first_release_is_ours);
#ifndef _WIN32
    RUN(a_link_and_a_pipe_stay);
#endif
    return 0;
}
