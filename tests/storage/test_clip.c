/* The window, the time line, the sound and the cap of a clip, over seeded recordings with hitches and stalls. */
#include "clip/layout.h"
#include "ring/format.h"
#include "storage/rig.h"

enum { FRAMES = 400, MOST_PACKETS = 1 << 14 };
#define TICK_NS (NS_PER_SECOND / MP4_VIDEO_RATE + 1)

/* A recording, and what its clip's time line must be. */
typedef struct story {
    rig g;
    int64_t real_ns[FRAMES + 1], clip_ns[FRAMES + 1]; /* the last entry is the cut */
    bool keyframe[FRAMES];
    int64_t packets_ns[MOST_PACKETS];
    uint32_t packet_count;
    clip_request request;
} story;

static void tell_frames(story *s, uint64_t *chance)
{
    int64_t keyframe_ns = chance_between(chance, 100, 2000) * NS_PER_MS, next_keyframe_ns = 0;
    s->real_ns[0] = 1000 * NS_PER_SECOND;
    s->clip_ns[0] = 0;
    for (uint32_t i = 0; i < FRAMES; i++) {
        s->keyframe[i] = s->real_ns[i] >= next_keyframe_ns;
        next_keyframe_ns = s->keyframe[i] ? s->real_ns[i] + keyframe_ns : next_keyframe_ns;
        rig_add_frame(s->g.r, i, s->real_ns[i], s->keyframe[i], chance_between(chance, RIG_SMALLEST_FRAME, 900));
        bool stalls = chance_between(chance, 0, i + 1 == FRAMES ? 2 : 80) == 0;
        int64_t lasts_ns = chance_between(chance, 8000, stalls ? 5000000 : 60000) * INT64_C(1000);
        s->real_ns[i + 1] = s->real_ns[i] + lasts_ns;
        s->clip_ns[i + 1] = s->clip_ns[i] + (lasts_ns < 2 * NS_PER_SECOND ? lasts_ns : 2 * NS_PER_SECOND);
    }
}

static void tell_sound(story *s, uint64_t *chance)
{
    for (int64_t time_ns = s->real_ns[0] - NS_PER_SECOND; time_ns < s->real_ns[FRAMES] + NS_PER_SECOND;) {
        CHECK(s->packet_count < MOST_PACKETS);
        rig_add_sound(s->g.r, s->packets_ns[s->packet_count++] = time_ns);
        time_ns += RIG_PACKETS_NS(1) + (chance_between(chance, 0, 150) ? 0 : chance_between(chance, 1, 900000000));
    }
}

static story *tell_story(uint64_t *chance, bool with_sound)
{
    static story s;
    rig_start(&s.g, 2048 * KIB);
    s.packet_count = 0;
    tell_frames(&s, chance);
    if (with_sound) {
        tell_sound(&s, chance);
    }
    s.request = rig_request(s.real_ns[FRAMES], chance_between(chance, 1000, 20000), chance_next(chance) & 1);
    return &s;
}

/* False for a moment that the clip leaves out. */
static bool expected_time(const story *s, uint32_t first, int64_t time_ns, int64_t *at_ns)
{
    uint32_t shown = first;
    while (shown + 1 < FRAMES && s->real_ns[shown + 1] <= time_ns) {
        shown++;
    }
    int64_t into_ns = time_ns - s->real_ns[shown], lasts_ns = s->clip_ns[shown + 1] - s->clip_ns[shown];
    *at_ns = s->clip_ns[shown] - s->clip_ns[first] + (into_ns < lasts_ns ? into_ns : lasts_ns);
    return into_ns >= 0 && into_ns < lasts_ns;
}

static void clip_holds_the_window_in_true_time_with_stalls_shortened(void)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t chance = seed;
        story *s = tell_story(&chance, false);
        uint32_t first = FRAMES - 1;
        while (first > 0 && !(s->keyframe[first] &&
                              s->clip_ns[FRAMES - 1] - s->clip_ns[first] >= s->request.window_ms * NS_PER_MS)) {
            first--;
        }
        demuxed d;
        clip *c = rig_cut(&s->g, &s->request, &d);
        CHECK(rig_check_unbroken(&d, FRAMES - 1) == first);
        uint32_t keyframes = 0;
        for (uint32_t i = 0; i <= d.video.count; i++) {
            CHECK(llabs(demux_ns(&d.video, i) - (s->clip_ns[first + i] - s->clip_ns[first])) <= TICK_NS);
            int64_t ahead_ns = clip_frame_us(c, i) * 1000 - demux_ns(&d.video, i);
            CHECK(ahead_ns >= 0 && ahead_ns <= 1000);
            keyframes += i < d.video.count && s->keyframe[first + i];
        }
        CHECK(d.fragments == (s->request.fragmented ? keyframes : 0));
        const clip_facts *facts = clip_facts_of(c);
        CHECK(facts->first_frame_ns == s->real_ns[first] && facts->last_frame_ns == s->real_ns[FRAMES - 1]);
        CHECK(!facts->shortened && !facts->has_sound);
        for (int64_t time_ns = s->real_ns[0] - NS_PER_SECOND, at_ns; time_ns < s->real_ns[FRAMES] + NS_PER_SECOND;
             time_ns += 77777777) {
            expected_time(s, first, time_ns, &at_ns);
            CHECK(llabs(clip_time_us(c, time_ns) * 1000 - at_ns) <= TICK_NS);
        }
        CHECK(clip_time_us(c, s->real_ns[first] - 1) < 0 && clip_time_us(c, INT64_MIN) < 0);
        CHECK(clip_time_us(c, INT64_MAX) <= clip_frame_us(c, facts->frames));
        clip_free(c);
        demux_free(&d);
        rig_end(&s->g);
    }
}

static bool is_silence(const demuxed *d, uint32_t slot)
{
    const demuxed_sample *sample = &d->sound.samples[slot];
    return sample->size == sizeof layout_silence &&
           !memcmp(d->file + sample->offset, layout_silence, sample->size);
}

static void check_sound(const story *s, const demuxed *d, uint32_t first)
{
    int64_t at_ns, before_ns = 0;
    uint32_t heard = 0, expected = 0, seams = 0;
    for (uint32_t slot = 0, frame = 0; slot < d->sound.count; slot++) {
        const demuxed_sample *sample = &d->sound.samples[slot];
        while (frame + 1 < d->video.count && d->video.samples[frame + 1].offset < sample->offset) {
            frame++;
        }
        CHECK_THAT(llabs(demux_ns(&d->video, frame) - demux_ns(&d->sound, slot)) < 3 * NS_PER_SECOND,
                   "interleaving");
        if (!is_silence(d, slot)) {
            int64_t time_ns = rig_sound_time_ns(d->file + sample->offset, sample->size);
            CHECK(expected_time(s, first, time_ns, &at_ns) || slot == 0);
            CHECK(time_ns > before_ns && llabs(demux_ns(&d->sound, slot) - at_ns) < RIG_PACKETS_NS(1));
            CHECK_THAT(time_ns - before_ns != RIG_PACKETS_NS(1) || !is_silence(d, slot - 1),
                       "unbroken sound is torn");
            before_ns = time_ns;
            heard++;
        }
    }
    for (uint32_t i = 0; i < s->packet_count; i++) {
        expected += expected_time(s, first, s->packets_ns[i], &at_ns);
    }
    for (uint32_t i = first; i < FRAMES; i++) {
        seams += s->real_ns[i + 1] - s->real_ns[i] > 2 * NS_PER_SECOND;
    }
    /* One packet may be lost where a stall is shortened, and two at the end. */
    CHECK_THAT(heard + seams + 2 >= expected, "%u of %u packets", (unsigned)heard, (unsigned)expected);
    int64_t short_ns = demux_ns(&d->video, d->video.count) - demux_ns(&d->sound, d->sound.count);
    CHECK(short_ns > -2 * TICK_NS && short_ns <= RIG_PACKETS_NS(1) + TICK_NS);
}

static void sound_is_within_a_packet_of_its_time_and_gaps_are_silence(void)
{
    for (uint64_t seed = 100; seed < 140; seed++) {
        uint64_t chance = seed;
        story *s = tell_story(&chance, true);
        demuxed d;
        clip_free(rig_cut(&s->g, &s->request, &d));
        check_sound(s, &d, rig_check_unbroken(&d, FRAMES - 1));
        demux_free(&d);
        rig_end(&s->g);
    }
}

static void cap_holds_for_the_whole_file_and_drops_only_what_it_must(void)
{
    for (uint64_t seed = 200; seed < 220; seed++) {
        uint64_t chance = seed;
        story *s = tell_story(&chance, seed % 2);
        uint32_t first = 0;
        demuxed d;
        clip *c = rig_cut(&s->g, &s->request, &d);
        /* One byte less than a clip takes costs it exactly its first keyframe interval. */
        for (bool more = true; more;) {
            first = rig_check_unbroken(&d, FRAMES - 1);
            uint32_t next = first + 1;
            while (next < FRAMES && !s->keyframe[next]) {
                next++;
            }
            more = next < FRAMES;
            for (uint64_t less = 0, size = d.size; less <= (uint64_t)more; less++) {
                clip_free(c);
                demux_free(&d);
                s->request.max_bytes = size - less;
                c = rig_cut(&s->g, &s->request, &d);
                CHECK(d.size <= s->request.max_bytes && rig_number_in(&d, 0) == (less ? next : first));
                CHECK(!less || clip_facts_of(c)->shortened);
            }
        }
        if (d.sound.count > 0) {
            s->request.max_bytes = d.size - 1;
            clip_free(c);
            demux_free(&d);
            c = rig_cut(&s->g, &s->request, &d);
            CHECK(d.sound.count == 0 && rig_check_unbroken(&d, FRAMES - 1) == first);
        }
        clip_free(c);
        s->request.max_bytes = d.size - 1;
        CHECK(clip_write(s->g.r, &s->request, s->g.clip_path, &c, &s->g.why) == CLIP_EMPTY);
        CHECK(!c && !rig_exists(s->g.clip_path) && strstr(s->g.why.text, "the cap"));
        demux_free(&d);
        rig_end(&s->g);
    }
}

static void damaged_ring_gives_every_frame_that_can_be_decoded(void)
{
    enum { SIZE = 992, BYTES = SIZE + RING_RECORD_HEAD, COUNT = 120 };
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t chance = seed;
        rig g;
        rig_start(&g, 128 * KIB);
        rig_add_steady(g.r, 0, COUNT, SIZE, true);
        bool lost[COUNT] = {false};
        os_file *file = os_file_open(g.ring_path, OS_OPEN_UPDATE);
        for (uint32_t wounds = chance_between(&chance, 1, 8); wounds > 0; wounds--) {
            uint32_t number = chance_between(&chance, wounds == 1 && seed % 3 == 0 ? COUNT - 1 : 0, COUNT - 1);
            uint32_t within = chance_between(&chance, 0, chance_next(&chance) & 1 ? RING_RECORD_HEAD : BYTES - 6);
            CHECK(os_file_write(file, RING_FIRST_LANE + (uint64_t)number * BYTES + within, "wound", 5));
            CHECK(os_file_write(file, RING_FIRST_LANE + 128 * KIB + chance_between(&chance, 0, 9000), "wound", 5));
            lost[number] = true;
        }
        os_file_close(file);
        rig_reopen(&g);
        demuxed d;
        clip_request request = rig_request(rig_steady_ns(COUNT), 10000, seed % 2);
        clip *c = rig_cut(&g, &request, &d);
        uint32_t frame = 0;
        bool decodable = false;
        for (uint32_t number = 0; number < COUNT; number++) {
            decodable = (decodable || number % 10 == 0) && !lost[number];
            if (decodable) {
                CHECK(rig_number_in(&d, frame) == number);
                int64_t at_ns = rig_steady_ns(number) - clip_facts_of(c)->first_frame_ns;
                CHECK(llabs(demux_ns(&d.video, frame++) - at_ns) <= TICK_NS);
            }
        }
        CHECK(frame == d.video.count && d.sound.count > 0);
        for (uint32_t slot = 0; slot < d.sound.count; slot++) {
            if (!is_silence(&d, slot)) {
                rig_sound_time_ns(d.file + d.sound.samples[slot].offset, d.sound.samples[slot].size);
            }
        }
        clip_free(c);
        demux_free(&d);
        rig_end(&g);
    }
}

static void nothing_discarded_or_later_than_the_cut_gets_in(void)
{
    rig g;
    rig_start(&g, 256 * KIB);
    clip_request request = rig_request(rig_steady_ns(75), 10000, false);
    clip *c;
    CHECK(clip_write(g.r, &request, g.clip_path, &c, &g.why) == CLIP_EMPTY && !c);
    CHECK(!rig_exists(g.clip_path) && strstr(g.why.text, "no footage"));

    rig_add_steady(g.r, 0, 100, 500, true);
    for (uint32_t discarded = 21; discarded <= 30; discarded += 9) {
        request.earliest_ns = rig_steady_ns(discarded);
        demuxed d;
        clip_free(rig_cut(&g, &request, &d));
        CHECK(rig_check_unbroken(&d, 75) == 30);
        for (uint32_t slot = 0; slot < d.sound.count; slot++) {
            int64_t time_ns = rig_sound_time_ns(d.file + d.sound.samples[slot].offset, RIG_PACKET_BYTES);
            CHECK(time_ns >= request.earliest_ns && time_ns <= request.cut_ns);
        }
        demux_free(&d);
    }
    request.earliest_ns = rig_steady_ns(71);
    CHECK(clip_write(g.r, &request, g.clip_path, &c, NULL) == CLIP_EMPTY);
    rig_end(&g);
}

static void sound_outside_the_window_makes_no_track(void)
{
    rig g;
    rig_start(&g, 256 * KIB);
    rig_add_steady(g.r, 0, 30, 500, true);
    rig_add_steady(g.r, 30, 120, 500, false);
    demuxed d;
    clip_request request = rig_request(rig_steady_ns(120), 1000, false);
    clip_free(rig_cut(&g, &request, &d));
    CHECK(d.sound.rate == 0);
    demux_free(&d);
    rig_end(&g);
}

static void lanes_hold_the_window_of_an_encoder_that_overshoots(void)
{
    uint64_t lane_bytes[RING_LANES];
    clip_lane_bytes(30000, 333, 2000, 30, lane_bytes);
    rig g;
    rig_prepare(&g);
    g.r = ring_create(g.ring_path, lane_bytes, "", 0, NULL);
    rig_add_steady(g.r, 0, 1800, 2000 * 1000 / 8 / 30 * 165 / 100, true);
    demuxed d;
    clip_request request = rig_request(rig_steady_ns(1800), 30000, false);
    clip_free(rig_cut(&g, &request, &d));
    CHECK(rig_check_unbroken(&d, 1799) == 890 && !is_silence(&d, 1));
    demux_free(&d);
    rig_end(&g);
}

int main(void)
{
    RUN(clip_holds_the_window_in_true_time_with_stalls_shortened);
    RUN(sound_is_within_a_packet_of_its_time_and_gaps_are_silence);
    RUN(cap_holds_for_the_whole_file_and_drops_only_what_it_must);
    RUN(damaged_ring_gives_every_frame_that_can_be_decoded);
    RUN(nothing_discarded_or_later_than_the_cut_gets_in);
    RUN(sound_outside_the_window_makes_no_track);
    RUN(lanes_hold_the_window_of_an_encoder_that_overshoots);
    return 0;
}
