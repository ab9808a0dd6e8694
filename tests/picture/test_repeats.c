/* How a cut reads the repeats of a still picture. */
#include "storage/rig.h"

#define MS(ms) (1000 * NS_PER_SECOND + (ms)*NS_PER_MS)

static rig g;

static void add_repeat(int64_t time_ns)
{
    CHECK(ring_append(g.r, RING_VIDEO, &(ring_record){time_ns, RING_REPEAT, 0, ""}, &g.why));
}

/* Presented each 100 ms up to 5.4 s; a frame each half second, and a keyframe each second. */
static void record(void)
{
    rig_start(&g, 256 * KIB);
    for (uint32_t ms = 0; ms <= 5400; ms += 100) {
        if (ms % 500) {
            add_repeat(MS(ms));
        } else {
            rig_add_frame(g.r, ms / 500, MS(ms), ms % 1000 == 0, 100);
        }
    }
}

static void expect(int64_t cut_ms, uint32_t window_ms, int64_t first_ms, int64_t last_ms, uint32_t duration_ms)
{
    demuxed d;
    clip_request request = rig_request(MS(cut_ms), window_ms, false);
    clip *c = rig_cut(&g, &request, &d);
    const clip_facts *facts = clip_facts_of(c);
    CHECK(facts->first_frame_ns == MS(first_ms) && facts->last_frame_ns == MS(last_ms));
    CHECK_THAT(facts->duration_ms == duration_ms, "%u", facts->duration_ms);
    CHECK(rig_check_unbroken(&d, (uint32_t)(last_ms / 500)) == first_ms / 500);
    demux_free(&d);
    clip_free(c);
}

static void the_last_repeat_is_the_last_frame_and_the_window_counts_from_it(void)
{
    record();
    expect(5410, 2400, 3000, 5400, 2410);
    expect(5410, 2401, 2000, 5400, 3410);
    expect(4250, 1000, 3000, 4200, 1250);
    expect(5000, 1000, 4000, 5000, 1001);
    expect(60000, 1000, 4000, 5400, 3000);
    rig_end(&g);
}

static void a_repeat_of_a_lost_frame_hides_no_freeze(void)
{
    record();
    CHECK(ring_append(g.r, RING_VIDEO, &(ring_record){MS(5500), 0, 3, "bad"}, &g.why));
    add_repeat(MS(5600));
    expect(5610, 1000, 4000, 5400, 1610);
    rig_end(&g);
}

int main(void)
{
    RUN(the_last_repeat_is_the_last_frame_and_the_window_counts_from_it);
    RUN(a_repeat_of_a_lost_frame_hides_no_freeze);
    return 0;
}
