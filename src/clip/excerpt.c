/* Walks a ring back from its newest record, so that a cut reads no more than its window, however large the ring.
 */
#include "clip/excerpt.h"

#include <stdlib.h>

/* Far past the longest window at the highest rate. They bound the memory that any ring can ask of us. */
#define MOST_PIECES (UINT32_C(1) << 18)
#define LONGEST_CLIP_NS (3600 * NS_PER_SECOND)

/* A sample of no length is one that players skip. */
#define SHORTEST_LAST_FRAME_NS NS_PER_MS
#define HALF_A_PACKET_NS (NS_PER_SECOND * MP4_SOUND_PACKET / MP4_SOUND_RATE / 2)

typedef struct walk {
    excerpt *e;
    ring *r;
    const clip_request *request;
    uint64_t max_bytes;
    bool careful, failed;
    problem *why;
    /* Frames come newest first. Those up to `decodable` have met their keyframe; the rest still wait for it. */
    uint32_t decodable;
    uint64_t decodable_bytes, waiting_bytes;
    int64_t repeated_ns; /* when the last frame was last repeated, or 0 */
} walk;

bool excerpt_no_memory(problem *why)
{
    os_fail(OS_FAIL_NO_MEMORY);
    return problem_set_os(why, "cannot cut the clip");
}

ring_read_result excerpt_read(ring *r, ring_lane lane, const ring_place *place, uint8_t *out, problem *why)
{
    ring_read_result result = ring_read(r, lane, place, out, why);
    if (result != RING_INTACT || lane != RING_VIDEO) {
        return result;
    }
    avcc_config config;
    bool usable = place->flags & RING_KEYFRAME ? avcc_make_config(out, place->size, &config)
                                               : avcc_is_whole(out, place->size);
    return usable ? RING_INTACT : RING_LOST;
}

ring_read_result excerpt_check(ring *r, ring_lane lane, const ring_place *place, avcc_config *config, problem *why)
{
    uint8_t *data = malloc((size_t)place->size + 1);
    if (!data) {
        excerpt_no_memory(why);
        return RING_UNREADABLE;
    }
    ring_read_result result = excerpt_read(r, lane, place, data, why);
    if (result == RING_INTACT && config) {
        avcc_make_config(data, place->size, config);
    }
    free(data);
    return result;
}

static bool seems_intact(walk *w, ring_lane lane, const ring_place *place)
{
    ring_read_result result = w->careful ? excerpt_check(w->r, lane, place, NULL, w->why) : RING_INTACT;
    w->failed = result == RING_UNREADABLE;
    return result == RING_INTACT;
}

static bool add_piece(walk *w, piece_list *list, const piece *p)
{
    if (list->count == list->capacity) {
        uint32_t capacity = list->capacity ? 2 * list->capacity : 512;
        piece *items = realloc(list->items, capacity * sizeof *items);
        if (!items) {
            w->failed = true;
            return excerpt_no_memory(w->why);
        }
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = *p;
    return true;
}

static void reverse(piece_list *list)
{
    for (uint32_t i = 0; i < list->count / 2; i++) {
        piece early = list->items[i];
        list->items[i] = list->items[list->count - 1 - i];
        list->items[list->count - 1 - i] = early;
    }
}

static int64_t shown_for_ns(int64_t real_ns)
{
    return real_ns < CLIP_LONGEST_FRAME_NS ? real_ns : CLIP_LONGEST_FRAME_NS;
}

/* ---- Frames ---- */

static void drop_waiting_frames(walk *w)
{
    w->e->frames.count = w->decodable;
    w->waiting_bytes = 0;
    if (w->decodable == 0) {
        w->repeated_ns = 0;
    }
}

static int64_t last_frame_ns(const walk *w)
{
    int64_t encoded_ns = w->e->frames.items[0].place.time_ns;
    return w->repeated_ns && w->repeated_ns > encoded_ns ? w->repeated_ns : encoded_ns;
}

/* A frame lasts until the next in any case, so only the newest repeat tells anything: that the game was drawing.
 * It is checked here, because it is never copied. */
static bool visit_repeat(walk *w, const ring_place *place)
{
    if (w->e->frames.count == 0 && !w->repeated_ns && place->size == 0) {
        uint8_t nothing;
        ring_read_result result = ring_read(w->r, RING_VIDEO, place, &nothing, w->why);
        w->repeated_ns = result == RING_INTACT ? place->time_ns : 0;
        w->failed = result == RING_UNREADABLE;
    }
    return !w->failed;
}

static piece frame_before(const piece_list *later_frames, const ring_place *place)
{
    piece frame = {.place = *place};
    if (later_frames->count > 0) {
        const piece *next = &later_frames->items[later_frames->count - 1];
        if (frame.place.time_ns > next->place.time_ns) {
            frame.place.time_ns = next->place.time_ns;
        }
        frame.at_ns = next->at_ns - shown_for_ns(next->place.time_ns - frame.place.time_ns);
    }
    return frame;
}

/* Returns whether the window needs more. */
static bool accept_waiting_frames(walk *w, const piece *keyframe)
{
    /* The newest interval is kept whatever its size, so that the caller can say what it would need. */
    if (w->decodable > 0 && w->decodable_bytes + w->waiting_bytes > w->max_bytes) {
        w->e->shortened = true;
        return false;
    }
    w->decodable = w->e->frames.count;
    w->decodable_bytes += w->waiting_bytes;
    w->waiting_bytes = 0;
    int64_t repeats_ns = shown_for_ns(last_frame_ns(w) - w->e->frames.items[0].place.time_ns);
    return repeats_ns - keyframe->at_ns < w->request->window_ms * NS_PER_MS;
}

static bool visit_frame(void *user, const ring_place *place, bool unbroken)
{
    walk *w = user;
    piece_list *frames = &w->e->frames;
    if (place->time_ns < w->request->earliest_ns) {
        return false;
    }
    bool is_repeat = place->flags == RING_REPEAT;
    bool usable = place->time_ns <= w->request->cut_ns && (is_repeat || seems_intact(w, RING_VIDEO, place));
    if (!usable || !unbroken) {
        drop_waiting_frames(w);
    }
    if (!usable) {
        return !w->failed;
    }
    if (is_repeat) {
        return visit_repeat(w, place);
    }
    piece frame = frame_before(frames, place);
    if (frames->count == MOST_PIECES || frame.at_ns < -LONGEST_CLIP_NS || !add_piece(w, frames, &frame)) {
        return false;
    }
    w->waiting_bytes += place->size;
    return !(place->flags & RING_KEYFRAME) || accept_waiting_frames(w, &frame);
}

bool excerpt_time(const excerpt *e, int64_t time_ns, int64_t *at_ns)
{
    const piece *frames = e->frames.items;
    time_ns = ring_bound_ns(time_ns);
    uint32_t shown = 0;
    for (uint32_t later = e->frames.count; later - shown > 1;) {
        uint32_t middle = shown + (later - shown) / 2;
        *(frames[middle].place.time_ns <= time_ns ? &shown : &later) = middle;
    }
    int64_t end_ns = shown + 1 < e->frames.count ? frames[shown + 1].at_ns : e->end_ns;
    int64_t unshortened_ns = frames[shown].at_ns + (time_ns - frames[shown].place.time_ns);
    *at_ns = unshortened_ns < end_ns ? unshortened_ns : end_ns;
    return unshortened_ns < end_ns;
}

/* ---- Sound ---- */

static bool visit_sound(void *user, const ring_place *place, bool unbroken)
{
    (void)unbroken; /* each packet stands alone */
    walk *w = user;
    if (place->time_ns < w->request->earliest_ns || w->e->sounds.count == MOST_PIECES ||
        place->time_ns < w->e->frames.items[0].place.time_ns - HALF_A_PACKET_NS) {
        return false;
    }
    piece sound = {.place = *place};
    if (place->size > 0 && place->size <= MP4_LARGEST_PACKET && excerpt_time(w->e, place->time_ns, &sound.at_ns) &&
        seems_intact(w, RING_SOUND, place)) {
        add_piece(w, &w->e->sounds, &sound);
    }
    return !w->failed;
}

bool excerpt_find(excerpt *e, ring *r, const clip_request *request, uint64_t max_bytes, bool careful, problem *why)
{
    walk w = {.e = e, .r = r, .request = request, .max_bytes = max_bytes, .careful = careful, .why = why};
    e->frames.count = e->sounds.count = 0;
    e->shortened = false;
    if (!ring_each_back(r, RING_VIDEO, visit_frame, &w, why) || w.failed) {
        return false;
    }
    drop_waiting_frames(&w);
    if (e->frames.count == 0) {
        return true;
    }
    e->last_frame_ns = last_frame_ns(&w);
    e->end_ns = shown_for_ns(ring_bound_ns(request->cut_ns) - e->frames.items[0].place.time_ns);
    e->end_ns = e->end_ns > SHORTEST_LAST_FRAME_NS ? e->end_ns : SHORTEST_LAST_FRAME_NS;
    reverse(&e->frames);
    if (!ring_each_back(r, RING_SOUND, visit_sound, &w, why) || w.failed) {
        return false;
    }
    reverse(&e->sounds);
    return true;
}

void excerpt_free(excerpt *e)
{
    free(e->frames.items);
    free(e->sounds.items);
    *e = (excerpt){0};
}
