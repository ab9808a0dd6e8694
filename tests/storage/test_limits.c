/* Memory and disk stay flat, and a disk that is too small costs the oldest footage. The system's own limit on the
 * size of a file stands in for the full disk. */
#include "ring/format.h"
#include "storage/rig.h"
#include "support/faults.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static void limit_files(rlim_t bytes)
{
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_FSIZE, &limit) == 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

static struct stat facts_of(const char *path)
{
    struct stat facts;
    CHECK(stat(path, &facts) == 0);
    return facts;
}

static void full_disk_drops_the_oldest_footage_or_names_the_true_error(void)
{
    rig g;
    rig_start(&g, 1024 * KIB);
    rig_add_steady(g.r, 0, 300, 2000, true);
    for (rlim_t room = 700000; room > 1000; room = room * 2 / 3) {
        clip_request request = rig_request(rig_steady_ns(300), 10000, room % 2);
        clip *c;
        limit_files(room);
        clip_result result = clip_write(g.r, &request, g.clip_path, &c, &g.why);
        limit_files(RLIM_INFINITY);
        if (room < 21000) {
            CHECK_THAT(os_last_error() == EFBIG && strstr(g.why.text, strerror(EFBIG)), "%s", g.why.text);
            CHECK(result == CLIP_FAILED && !c && !rig_exists(g.clip_path));
            continue;
        }
        CHECK_THAT(result == CLIP_WRITTEN, "%s", g.why.text);
        demuxed d = demux(g.clip_path);
        uint32_t first = rig_check_unbroken(&d, 299);
        CHECK(clip_facts_of(c)->shortened == (first > 0) && clip_facts_of(c)->bytes == d.size);
        CHECK_THAT(first == 0 || d.size + 22000 > room, "another keyframe interval would have fitted");
        demux_free(&d);
        clip_free(c);
        CHECK(os_remove_file(g.clip_path));
    }
    rig_end(&g);
}

static void ring_shrinks_to_the_disk_down_to_a_floor(void)
{
    uint64_t lane_bytes[RING_LANES];
    clip_lane_bytes(60000, 1000, 8000, 30, lane_bytes);
    rig g;
    rig_prepare(&g);
    limit_files(RING_FIRST_LANE + 100 * KIB);
    g.r = ring_create(g.ring_path, lane_bytes, "", 0, &g.why);
    limit_files(RLIM_INFINITY);
    CHECK(!g.r && strstr(g.why.text, strerror(EFBIG)) && !rig_exists(g.ring_path));

    limit_files(8192 * KIB);
    g.r = ring_create(g.ring_path, lane_bytes, "", 0, &g.why);
    CHECK_THAT(g.r, "%s", g.why.text);
    rig_add_steady(g.r, 0, 600, 9000, true);
    limit_files(RLIM_INFINITY);
    struct stat facts = facts_of(g.ring_path);
    CHECK(facts.st_size > (off_t)(4096 * KIB) && (facts.st_mode & 0777) == 0600);
    rig_reopen(&g);
    demuxed d;
    clip_request request = rig_request(rig_steady_ns(600), 60000, false);
    clip_free(rig_cut(&g, &request, &d));
    CHECK(rig_check_unbroken(&d, 599) < 450);
    demux_free(&d);
    rig_end(&g);
}

/* The most heap that the cut took. */
static size_t cut_and_measure(rig *g, int64_t cut_ns, uint32_t window_ms, clip_facts *facts)
{
    clip_request request = rig_request(cut_ns, window_ms, false);
    clip *c;
    faults_take_peak_bytes();
    CHECK(clip_write(g->r, &request, g->clip_path, &c, NULL) == CLIP_WRITTEN);
    *facts = *clip_facts_of(c);
    clip_free(c);
    CHECK(os_remove_file(g->clip_path));
    return faults_take_peak_bytes() - faults_heap_bytes();
}

static void eight_hours_keep_memory_and_disk_flat(void)
{
    enum { FPS = 10, FRAMES_AN_HOUR = 3600 * FPS };
    uint64_t lane_bytes[RING_LANES];
    clip_lane_bytes(10000, 1000, 100, FPS, lane_bytes);
    rig g;
    rig_prepare(&g);
    g.r = ring_create(g.ring_path, lane_bytes, "", 0, NULL);
    size_t heap_bytes = faults_heap_bytes(), first_peak = 0;
    off_t file_bytes = facts_of(g.ring_path).st_size;
    for (uint32_t number = 0; number < 8 * FRAMES_AN_HOUR; number++) {
        int64_t time_ns = number * NS_PER_SECOND / FPS;
        rig_add_frame(g.r, number, time_ns, number % FPS == 0, 200);
        for (int lane = RING_SOUND; number % FPS == 0 && lane < RING_LANES; lane++) {
            static const uint8_t data[400];
            CHECK(ring_append(g.r, (ring_lane)lane, &(ring_record){time_ns, 0, sizeof data, data}, NULL));
        }
        if ((number + 1) % FRAMES_AN_HOUR == 0) {
            clip_facts facts;
            size_t peak = cut_and_measure(&g, time_ns, 10000, &facts);
            first_peak = first_peak ? first_peak : peak;
            CHECK(peak == first_peak && facts.frames == 11 * FPS && facts.last_frame_ns == time_ns);
            CHECK(faults_heap_bytes() == heap_bytes && facts_of(g.ring_path).st_size == file_bytes);
        }
    }
    rig_end(&g);
}

/* What grows is the list of samples: about a hundred bytes for each, whatever they hold. */
static void ten_minute_window_is_cut_without_holding_it_in_memory(void)
{
    enum { FRAMES = 610 * 30 };
    rig g;
    rig_start(&g, 80 * KIB * KIB);
    rig_add_steady(g.r, 0, FRAMES, 4000, true);
    clip_facts facts;
    CHECK(cut_and_measure(&g, rig_steady_ns(FRAMES), 10000, &facts) < 400 * KIB);
    size_t peak = cut_and_measure(&g, rig_steady_ns(FRAMES), 600000, &facts);
    CHECK(facts.duration_ms >= 600000 && facts.bytes > 70000 * KIB && facts.has_sound);
    CHECK_THAT(peak < 5000 * KIB, "%zu bytes", peak);
    rig_end(&g);
}

int main(void)
{
    signal(SIGXFSZ, SIG_IGN);
    RUN(full_disk_drops_the_oldest_footage_or_names_the_true_error);
    RUN(ring_shrinks_to_the_disk_down_to_a_floor);
    RUN(eight_hours_keep_memory_and_disk_flat);
    RUN(ten_minute_window_is_cut_without_holding_it_in_memory);
    return 0;
}
