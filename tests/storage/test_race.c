/* A cut, and a read of the header, are right while another thread appends, wraps and wipes. */
#include "storage/rig.h"

typedef struct writer {
    ring *r;
    bool wipes;
    atomic_bool stop;
    _Atomic uint32_t frames;
} writer;

static void write_for_ever(void *argument)
{
    writer *w = argument;
    for (uint32_t number = 0; !w->stop; w->frames = ++number) {
        rig_add_steady(w->r, number, number + 1, 100 + number % 97, true);
        if (number % 7 == 0) {
            CHECK(ring_write_header(w->r, &number, sizeof number, NULL));
        }
        if (w->wipes && number % 700 == 699) {
            CHECK(ring_wipe(w->r, NULL));
        }
        /* Where a cut is slow, as under a sanitizer, a writer that never rests laps every one of them. */
        if (number > 2500) {
            os_sleep_ms(1);
        }
    }
}

static void check_header_is_whole(ring *r)
{
    size_t size;
    uint32_t number;
    char *header = ring_read_header(r, &size, NULL);
    CHECK(header && (size == sizeof number || strcmp(header, RIG_HEADER) == 0));
    memcpy(&number, header, sizeof number);
    CHECK(size != sizeof number || number % 7 == 0);
    free(header);
}

/* The window is longer than the ring, so every cut starts at the very record that is overwritten next. */
static void race(bool wipes)
{
    rig g;
    rig_start(&g, 72 * KIB);
    writer w = {.r = g.r, .wipes = wipes};
    os_thread *thread = os_thread_start("writer", write_for_ever, &w);
    CHECK(thread);
    for (uint32_t clips = 0; clips < 10 || w.frames < 2500;) {
        uint32_t frames_before = w.frames;
        clip_request request = rig_request(INT64_MAX, 600000, clips % 2);
        clip *c;
        clip_result result = clip_write(g.r, &request, g.clip_path, &c, &g.why);
        /* A wipe, or a whole lap while this thread had no processor, leaves nothing of what the cut had found. */
        bool excused = wipes || frames_before == 0 || w.frames - frames_before > 300;
        CHECK_THAT(result == CLIP_WRITTEN || (excused && !rig_exists(g.clip_path)), "%s", g.why.text);
        if (result == CLIP_WRITTEN) {
            demuxed d = demux(g.clip_path);
            uint32_t last = rig_number_in(&d, d.video.count - 1);
            CHECK(excused || last + 1 >= frames_before);
            for (uint32_t i = 1; i < d.video.count; i++) {
                CHECK(d.video.samples[i].keyframe || rig_number_in(&d, i) == rig_number_in(&d, i - 1) + 1);
            }
            demux_free(&d);
            CHECK(os_remove_file(g.clip_path));
            clips++;
        }
        clip_free(c);
        check_header_is_whole(g.r);
    }
    w.stop = true;
    os_thread_join(thread);
    rig_end(&g);
}

static void cut_is_whole_while_the_ring_wraps(void)
{
    race(false);
}

static void cut_is_whole_while_the_ring_is_wiped(void)
{
    race(true);
}

int main(void)
{
    RUN(cut_is_whole_while_the_ring_wraps);
    RUN(cut_is_whole_while_the_ring_is_wiped);
    return 0;
}
