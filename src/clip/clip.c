/* The cut: find, lay out, write; and again, with more care or fewer bytes, when the ring or the disk lets it down.
 */
#include "clip/output.h"

#include <stdlib.h>

struct clip {
    excerpt excerpt;
    clip_facts facts;
    uint32_t first_frame; /* of the excerpt */
    int64_t *starts_us;   /* of each frame in the file, and then of the end */
};

/* Each one but the first two asks for at most three quarters of the one before. */
enum { MOST_ATTEMPTS = 48 };

typedef struct cut {
    clip *c;
    ring *r;
    const clip_request *request;
    layout layout;
    uint64_t cap_bytes;     /* must hold */
    uint64_t wish_bytes;    /* gives way to the newest keyframe interval */
    uint64_t refused_bytes; /* the smallest file that the disk had no room for */
    uint32_t disk_refusals;
    bool careful;
    int disk_error;
    problem disk_problem;
} cut;

typedef enum attempt_result { ATTEMPT_WRITTEN, ATTEMPT_AGAIN, ATTEMPT_EMPTY, ATTEMPT_FAILED } attempt_result;

/* The first loss may be damage, which care gets round. One after that means that the recording is overwriting
 * the start of the window, so the cut must start further ahead of it. */
static attempt_result after_loss(cut *k)
{
    if (k->careful) {
        uint64_t bytes = k->layout.bytes && k->layout.bytes < k->wish_bytes ? k->layout.bytes : k->wish_bytes;
        k->wish_bytes = bytes / 4 * 3;
    }
    k->careful = true;
    return ATTEMPT_AGAIN;
}

static attempt_result after_full_disk(cut *k, uint64_t room_bytes, const problem *why)
{
    k->disk_error = os_last_error();
    k->disk_problem = *why;
    k->refused_bytes = k->layout.bytes;
    /* A file's size says too much when the disk is filling from elsewhere. */
    if (room_bytes >= k->layout.bytes || k->disk_refusals++ > 0) {
        room_bytes = (room_bytes < k->layout.bytes ? room_bytes : k->layout.bytes) / 4 * 3;
    }
    k->wish_bytes = room_bytes;
    return ATTEMPT_AGAIN;
}

static attempt_result plan(cut *k, problem *why)
{
    excerpt *e = &k->c->excerpt;
    if (!excerpt_find(e, k->r, k->request, k->wish_bytes, k->careful, why)) {
        return ATTEMPT_FAILED;
    }
    if (e->frames.count == 0) {
        problem_set(why, "no footage that can be decoded was recorded");
        return ATTEMPT_EMPTY;
    }
    ring_read_result result = layout_fit(&k->layout, e, k->r, k->request, k->wish_bytes, why);
    if (result != RING_INTACT) {
        return result == RING_LOST ? after_loss(k) : ATTEMPT_FAILED;
    }
    if (k->layout.bytes >= k->refused_bytes) {
        os_set_last_error(k->disk_error);
        *why = k->disk_problem;
        return ATTEMPT_FAILED;
    }
    if (k->layout.bytes <= k->cap_bytes) {
        return ATTEMPT_WRITTEN;
    }
    /* Without its damaged frames it may yet fit. */
    if (!k->careful) {
        return after_loss(k);
    }
    problem_set(
        why,
        "the footage since the last keyframe takes %llu bytes, and the cap on a clip is %llu: raise the cap, "
        "or lower the bitrate or the keyframe interval",
        (unsigned long long)k->layout.bytes, (unsigned long long)k->cap_bytes);
    return ATTEMPT_EMPTY;
}

static bool describe(clip *c, const layout *l, problem *why)
{
    const mp4_track *video = &l->movie.tracks[MP4_VIDEO];
    free(c->starts_us);
    c->starts_us = malloc(((size_t)video->count + 1) * sizeof *c->starts_us);
    if (!c->starts_us) {
        return excerpt_no_memory(why);
    }
    int64_t ticks = 0;
    c->starts_us[0] = 0;
    for (uint32_t i = 0; i < video->count; i++) {
        ticks += video->samples[i].ticks;
        /* Rounded up, so that a seek to it shows this frame and not the one before. */
        c->starts_us[i + 1] = (ticks * 1000000 + MP4_VIDEO_RATE - 1) / MP4_VIDEO_RATE;
    }
    const piece *frames = c->excerpt.frames.items + l->first_frame;
    c->first_frame = l->first_frame;
    c->facts = (clip_facts){.bytes = l->bytes,
                            .frames = video->count,
                            .duration_ms = (uint32_t)((c->starts_us[video->count] + 500) / 1000),
                            .shown = aspect_display_size(l->movie.aspect, l->movie.width, l->movie.height),
                            .first_frame_ns = frames[0].place.time_ns,
                            .last_frame_ns = c->excerpt.last_frame_ns,
                            .has_sound = l->movie.tracks[MP4_SOUND].count > 0,
                            .shortened = l->shortened};
    return true;
}

static attempt_result attempt(cut *k, const char *path, problem *why)
{
    attempt_result planned = plan(k, why);
    if (planned != ATTEMPT_WRITTEN) {
        return planned;
    }
    if (!describe(k->c, &k->layout, why)) {
        return ATTEMPT_FAILED;
    }
    uint64_t room_bytes = 0;
    switch (output_write(&k->layout, &k->c->excerpt, k->r, path, &room_bytes, why)) {
    case OUTPUT_WRITTEN:
        return ATTEMPT_WRITTEN;
    case OUTPUT_LOST:
        return after_loss(k);
    case OUTPUT_DISK_FULL:
        return after_full_disk(k, room_bytes, why);
    default:
        return ATTEMPT_FAILED;
    }
}

clip_result clip_write(ring *r, const clip_request *request, const char *path, clip **out, problem *why)
{
    problem unwanted;
    why = why ? why : &unwanted;
    uint64_t cap_bytes = request->max_bytes ? request->max_bytes : UINT64_MAX;
    cut k = {
        .r = r, .request = request, .cap_bytes = cap_bytes, .wish_bytes = cap_bytes, .refused_bytes = UINT64_MAX};
    *out = NULL;
    k.c = calloc(1, sizeof *k.c);
    if (!k.c) {
        excerpt_no_memory(why);
        return CLIP_FAILED;
    }
    attempt_result result = ATTEMPT_AGAIN;
    for (int attempts = 0; attempts < MOST_ATTEMPTS && result == ATTEMPT_AGAIN; attempts++) {
        result = attempt(&k, path, why);
    }
    if (result == ATTEMPT_AGAIN) {
        problem_set(why, "cannot write %s: the footage was overwritten faster than it could be copied", path);
    }
    int error = os_last_error();
    layout_free(&k.layout);
    if (result == ATTEMPT_WRITTEN) {
        *out = k.c;
        return CLIP_WRITTEN;
    }
    clip_free(k.c);
    os_set_last_error(error);
    return result == ATTEMPT_EMPTY ? CLIP_EMPTY : CLIP_FAILED;
}

void clip_free(clip *c)
{
    if (c) {
        excerpt_free(&c->excerpt);
        free(c->starts_us);
        free(c);
    }
}

const clip_facts *clip_facts_of(const clip *c)
{
    return &c->facts;
}

int64_t clip_time_us(const clip *c, int64_t time_ns)
{
    /* Rounded away from zero, so that no earlier moment seems to be the first frame's. */
    if (time_ns < c->facts.first_frame_ns) {
        return (ring_bound_ns(time_ns) - c->facts.first_frame_ns - 999) / 1000;
    }
    int64_t at_ns, end_us = c->starts_us[c->facts.frames];
    excerpt_time(&c->excerpt, time_ns, &at_ns);
    int64_t at_us = (at_ns - c->excerpt.frames.items[c->first_frame].at_ns) / 1000;
    return at_us < end_us ? at_us : end_us;
}

int64_t clip_frame_us(const clip *c, uint32_t frame)
{
    return c->starts_us[frame < c->facts.frames ? frame : c->facts.frames];
}
