/* Gives each frame its length and each sound packet its slot, and searches for the start that fits. */
#include "clip/layout.h"

#include <stdlib.h>

/* A channel pair with a long window and no bands, then the end of the block (ISO/IEC 14496-3, 4.4.2). */
const uint8_t layout_silence[6] = {0x21, 0x10, 0x04, 0x60, 0x8c, 0x1c};

/* A packet this close to the next slot takes it. At a half, jitter would tear unbroken sound. */
enum { SOUND_SLACK_TICKS = MP4_SOUND_PACKET * 3 / 4 };

static int64_t ticks_of(int64_t ns, int64_t rate)
{
    return (ns * rate + NS_PER_SECOND / 2) / NS_PER_SECOND;
}

static uint32_t slots_from(const excerpt *e, uint32_t first_frame)
{
    return (uint32_t)(ticks_of(e->end_ns - e->frames.items[first_frame].at_ns, MP4_SOUND_RATE) / MP4_SOUND_PACKET);
}

static void lay_frames(layout *l, const excerpt *e)
{
    const piece *frames = e->frames.items + l->first_frame;
    uint32_t count = e->frames.count - l->first_frame;
    /* Ends are rounded, not lengths, so that no error adds up. */
    int64_t start = 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t end =
            ticks_of((i + 1 < count ? frames[i + 1].at_ns : e->end_ns) - frames[0].at_ns, MP4_VIDEO_RATE);
        end = end > start ? end : start + 1;
        l->samples[MP4_VIDEO][i] = (mp4_sample){.size = frames[i].place.size,
                                                .ticks = (uint32_t)(end - start),
                                                .keyframe = (frames[i].place.flags & RING_KEYFRAME) != 0};
        start = end;
    }
    l->movie.tracks[MP4_VIDEO] = (mp4_track){l->samples[MP4_VIDEO], count};
}

/* Players string AAC packets together whatever their times say, so the track is an unbroken row of slots. */
static void lay_sound(layout *l, const excerpt *e)
{
    int64_t slots = slots_from(e, l->first_frame), next = 0;
    for (int64_t slot = 0; slot < slots; slot++) {
        l->packets[slot] = NULL;
    }
    for (uint32_t i = 0; i < e->sounds.count; i++) {
        const piece *sound = &e->sounds.items[i];
        int64_t at = ticks_of(sound->at_ns - e->frames.items[l->first_frame].at_ns, MP4_SOUND_RATE);
        int64_t late = at - next * MP4_SOUND_PACKET, slack = next ? SOUND_SLACK_TICKS : MP4_SOUND_PACKET / 2;
        int64_t slot = late <= slack ? next : (at + MP4_SOUND_PACKET / 2) / MP4_SOUND_PACKET;
        if (late >= -slack && slot < slots) {
            l->packets[slot] = &sound->place;
            next = slot + 1;
        }
    }
    for (int64_t slot = 0; slot < slots; slot++) {
        uint32_t size = l->packets[slot] ? l->packets[slot]->size : (uint32_t)sizeof layout_silence;
        l->samples[MP4_SOUND][slot] = (mp4_sample){.size = size, .ticks = MP4_SOUND_PACKET, .keyframe = true};
    }
    l->movie.tracks[MP4_SOUND] = (mp4_track){l->samples[MP4_SOUND], next ? (uint32_t)slots : 0};
}

static uint32_t keyframe_at_or_before(const excerpt *e, uint32_t frame)
{
    while (!(e->frames.items[frame].place.flags & RING_KEYFRAME)) {
        frame--;
    }
    return frame;
}

static ring_read_result lay_from(layout *l, const excerpt *e, ring *r, uint32_t frame, problem *why)
{
    l->first_frame = keyframe_at_or_before(e, frame);
    ring_read_result result =
        excerpt_check(r, RING_VIDEO, &e->frames.items[l->first_frame].place, &l->config, why);
    if (result == RING_INTACT) {
        lay_frames(l, e);
        lay_sound(l, e);
        l->bytes = mp4_size(&l->movie);
    }
    return result;
}

/* Measures real files, so the index and the sound count against the cap too. */
static ring_read_result shorten(layout *l, const excerpt *e, ring *r, uint64_t max_bytes, problem *why)
{
    l->shortened = true;
    uint32_t fits = e->frames.count - 1;
    for (uint32_t too_early = 0; fits - too_early > 1;) {
        uint32_t middle = too_early + (fits - too_early) / 2;
        ring_read_result result = lay_from(l, e, r, middle, why);
        if (result != RING_INTACT) {
            return result;
        }
        *(l->bytes <= max_bytes ? &fits : &too_early) = middle;
    }
    ring_read_result result = lay_from(l, e, r, fits, why);
    if (result == RING_INTACT && l->bytes > max_bytes) {
        l->movie.tracks[MP4_SOUND].count = 0;
        l->bytes = mp4_size(&l->movie);
    }
    return result;
}

ring_read_result layout_fit(layout *l, const excerpt *e, ring *r, const clip_request *request, uint64_t max_bytes,
                            problem *why)
{
    layout_free(l);
    size_t slots = (size_t)slots_from(e, 0) + 1;
    l->samples[MP4_VIDEO] = malloc(e->frames.count * sizeof(mp4_sample));
    l->samples[MP4_SOUND] = malloc(slots * sizeof(mp4_sample));
    l->packets = malloc(slots * sizeof(const ring_place *));
    if (!l->samples[MP4_VIDEO] || !l->samples[MP4_SOUND] || !l->packets) {
        excerpt_no_memory(why);
        return RING_UNREADABLE;
    }
    l->movie = (mp4_movie){.config = &l->config,
                           .width = request->width,
                           .height = request->height,
                           .aspect = request->aspect,
                           .fragmented = request->fragmented};
    l->shortened = e->shortened;
    ring_read_result result = lay_from(l, e, r, 0, why);
    return result == RING_INTACT && l->bytes > max_bytes ? shorten(l, e, r, max_bytes, why) : result;
}

void layout_free(layout *l)
{
    free(l->samples[MP4_VIDEO]);
    free(l->samples[MP4_SOUND]);
    free((void *)l->packets);
    *l = (layout){0};
}
