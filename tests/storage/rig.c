/* Made-up footage for the tests of the ring and the cut. */
#include "storage/rig.h"

#include "mp4/boxes.h"

void rig_prepare(rig *g)
{
    *g = (rig){0};
    scratch_directory(g->directory);
    CHECK(path_join(g->ring_path, sizeof g->ring_path, g->directory, "test.ring"));
    CHECK(path_join(g->clip_path, sizeof g->clip_path, g->directory, "clip.mp4"));
}

void rig_start(rig *g, uint64_t video_bytes)
{
    rig_prepare(g);
    uint64_t lane_bytes[RING_LANES];
    for (int lane = 0; lane < RING_LANES; lane++) {
        lane_bytes[lane] = lane == RING_VIDEO ? video_bytes : video_bytes / 4;
    }
    g->r = ring_create(g->ring_path, lane_bytes, RIG_HEADER, strlen(RIG_HEADER), &g->why);
    CHECK_THAT(g->r, "%s", g->why.text);
}

void rig_reopen(rig *g)
{
    ring_close(g->r);
    CHECK_THAT(ring_open(g->ring_path, &g->r, &g->why) == RING_OPENED, "%s", g->why.text);
}

void rig_end(rig *g)
{
    ring_close(g->r);
    CHECK(path_remove_tree(g->directory));
}

static void fill(uint8_t *out, size_t size, uint64_t seed)
{
    for (size_t at = 0; at < size; at += sizeof seed) {
        uint64_t noise = chance_next(&seed);
        memcpy(out + at, &noise, size - at < sizeof noise ? size - at : sizeof noise);
    }
}

void rig_make_frame(uint8_t *out, uint32_t number, bool keyframe, uint32_t size)
{
    static const uint8_t sets[] = {0, 0, 0, 5, 0x67, 100, 0, 31, 0xac, 0, 0, 0, 2, 0x68, 0xee};
    CHECK(size >= RIG_SMALLEST_FRAME && size <= RIG_LARGEST_FRAME);
    fill(out, size, number);
    box_writer w = {.data = out};
    put_bytes(&w, sets, keyframe ? sizeof sets : 0);
    put32(&w, (uint32_t)(size - w.size - 4));
    put8(&w, keyframe ? 0x65 : 0x41);
    memcpy(out + size - sizeof number, &number, sizeof number);
}

uint32_t rig_frame_number(const uint8_t *data, uint32_t size, bool keyframe)
{
    static uint8_t expected[RIG_LARGEST_FRAME];
    uint32_t number;
    CHECK(size >= RIG_SMALLEST_FRAME);
    memcpy(&number, data + size - sizeof number, sizeof number);
    rig_make_frame(expected, number, keyframe, size);
    CHECK_THAT(memcmp(data, expected, size) == 0, "frame %u is not what was recorded", (unsigned)number);
    return number;
}

uint32_t rig_number_in(const demuxed *d, uint32_t frame)
{
    CHECK(frame < d->video.count);
    const demuxed_sample *sample = &d->video.samples[frame];
    return rig_frame_number(d->file + sample->offset, sample->size, sample->keyframe);
}

void rig_add_frame(ring *r, uint32_t number, int64_t time_ns, bool keyframe, uint32_t size)
{
    static uint8_t data[RIG_LARGEST_FRAME];
    problem why;
    rig_make_frame(data, number, keyframe, size);
    CHECK_THAT(ring_append(r, RING_VIDEO, &(ring_record){time_ns, keyframe ? RING_KEYFRAME : 0, size, data}, &why),
               "%s", why.text);
}

static void make_sound(uint8_t out[RIG_PACKET_BYTES], int64_t time_ns)
{
    fill(out, RIG_PACKET_BYTES, (uint64_t)time_ns);
    memcpy(out, &time_ns, sizeof time_ns);
}

void rig_add_sound(ring *r, int64_t time_ns)
{
    uint8_t data[RIG_PACKET_BYTES];
    make_sound(data, time_ns);
    CHECK(ring_append(r, RING_SOUND, &(ring_record){time_ns, 0, sizeof data, data}, NULL));
}

int64_t rig_sound_time_ns(const uint8_t *data, uint32_t size)
{
    uint8_t expected[RIG_PACKET_BYTES];
    int64_t time_ns;
    CHECK(size == sizeof expected);
    memcpy(&time_ns, data, sizeof time_ns);
    make_sound(expected, time_ns);
    CHECK(memcmp(data, expected, size) == 0);
    return time_ns;
}

int64_t rig_steady_ns(uint32_t number)
{
    return number * NS_PER_SECOND / 30;
}

void rig_add_steady(ring *r, uint32_t first, uint32_t end, uint32_t size, bool with_sound)
{
    for (uint32_t number = first; number < end; number++) {
        rig_add_frame(r, number, rig_steady_ns(number), number % 10 == 0, size);
        /* A frame lasts 1600 samples. */
        for (int64_t packet = ((int64_t)number * 1600 + 1023) / 1024;
             with_sound && packet * 1024 < ((int64_t)number + 1) * 1600; packet++) {
            rig_add_sound(r, RIG_PACKETS_NS(packet));
        }
    }
}

clip_request rig_request(int64_t cut_ns, uint32_t window_ms, bool fragmented)
{
    return (clip_request){
        .cut_ns = cut_ns, .window_ms = window_ms, .width = 1280, .height = 720, .fragmented = fragmented};
}

clip *rig_cut(rig *g, const clip_request *request, demuxed *d)
{
    clip *c;
    CHECK_THAT(clip_write(g->r, request, g->clip_path, &c, &g->why) == CLIP_WRITTEN, "%s", g->why.text);
    *d = demux(g->clip_path);
    /* Some file systems flush a file that replaces another, and that would be most of the tests' time. */
    CHECK(os_remove_file(g->clip_path));
    const clip_facts *facts = clip_facts_of(c);
    CHECK(facts->bytes == d->size && facts->frames == d->video.count && facts->has_sound == (d->sound.count > 0));
    CHECK(llabs(facts->duration_ms * INT64_C(1000) - d->stated_duration_us) <= 530);
    CHECK((d->fragments > 0) == request->fragmented);
    return c;
}

uint32_t rig_check_unbroken(const demuxed *d, uint32_t last)
{
    uint32_t first = last + 1 - d->video.count;
    for (uint32_t i = 0; i < d->video.count; i++) {
        CHECK_THAT(rig_number_in(d, i) == first + i, "frame %u is number %u", (unsigned)i,
                   (unsigned)rig_number_in(d, i));
    }
    return first;
}

bool rig_exists(const char *path)
{
    os_file_facts facts;
    return os_path_facts(path, &facts);
}
