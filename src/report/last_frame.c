/* last.jpg is the clip's last frame: as the encoder was given it if that is at hand, or else decoded from the
 * ring. */
#include "report/last_frame.h"

#include "clip/excerpt.h"
#include "encode/jpeg.h"
#include "report/clip_request.h"

#include <stdlib.h>

/* The report waits for the decoding. This is 600 frames of 1080p, which take a few seconds. */
#define MOST_DECODED_PIXELS (UINT64_C(600) * 1920 * 1080)

static bool add_frame(jpeg_maker *maker, ring *r, const ring_place *place, problem *why)
{
    uint8_t *data = malloc((size_t)place->size + 1);
    problem_set(why, data ? "the footage was overwritten" : "out of memory");
    bool added = data && excerpt_read(r, RING_VIDEO, place, data, why) == RING_INTACT &&
                 jpeg_add(maker, data, place->size, why);
    free(data);
    return added;
}

static bool save(const uint8_t *jpeg, size_t size, const char *path, problem *why)
{
    return jpeg && (path_write_all(path, jpeg, size, false) || problem_set_os(why, "cannot write it"));
}

static bool write_canvas(const uint8_t *nv12, const settings *s, display_size shown, const char *path,
                         problem *why)
{
    size_t size = 0;
    jpeg_maker *maker = jpeg_open(s->width, s->height, shown, why);
    const uint8_t *jpeg = maker ? jpeg_of_nv12(maker, nv12, &size, why) : NULL;
    bool made = save(jpeg, size, path, why);
    jpeg_close(maker);
    return made;
}

static bool write_last_of(const piece_list *frames, ring *r, const settings *s, display_size shown,
                          const char *path, problem *why)
{
    if ((uint64_t)frames->count * s->width * s->height > MOST_DECODED_PIXELS) {
        return problem_set(why, "%u frames since the last keyframe are too many to decode: shorten the interval",
                           frames->count);
    }
    jpeg_maker *maker = jpeg_open(s->width, s->height, shown, why);
    bool made = maker != NULL;
    for (uint32_t i = 0; made && i < frames->count; i++) {
        made = add_frame(maker, r, &frames->items[i].place, why);
    }
    size_t size = 0;
    const uint8_t *jpeg = made ? jpeg_finish(maker, &size, why) : NULL;
    made = save(jpeg, size, path, why);
    jpeg_close(maker);
    return made;
}

static bool write_decoded(ring *r, const recording *rec, const clip_facts *facts, const char *path, problem *why)
{
    /* A window of nothing is the frames since the last keyframe. */
    clip_request request = report_clip_request(rec, facts->last_frame_ns);
    request.window_ms = 0;
    excerpt ending = {0};
    bool written = excerpt_find(&ending, r, &request, UINT64_MAX, true, why) &&
                   ((ending.frames.count > 0 && ending.last_frame_ns == facts->last_frame_ns) ||
                    problem_set(why, "the footage was overwritten")) &&
                   write_last_of(&ending.frames, r, &rec->settings, facts->shown, path, why);
    excerpt_free(&ending);
    return written;
}

void last_frame_write(ring *r, const recording *rec, const report_request *request, const clip *footage,
                      const char *folder, problem *note)
{
    *note = (problem){""};
    char path[OS_PATH_SIZE];
    problem why;
    if (!footage) {
        return;
    }
    const clip_facts *facts = clip_facts_of(footage);
    bool is_at_hand = request->canvas && request->canvas_ns == facts->last_frame_ns;
    if (!path_join(path, sizeof path, folder, REPORT_LAST_FRAME)) {
        problem_set_os(note, "there is no " REPORT_LAST_FRAME);
    } else if (is_at_hand ? !write_canvas(request->canvas, &rec->settings, facts->shown, path, &why)
                          : !write_decoded(r, rec, facts, path, &why)) {
        os_remove_file(path);
        problem_set(note, "there is no " REPORT_LAST_FRAME ": %s", why.text);
    }
}
