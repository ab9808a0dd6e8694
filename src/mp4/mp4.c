/* The two layouts. Plain: ftyp, moov, mdat. Fragmented: ftyp, moov, then moof and mdat for each run. */
#include "mp4/moov.h"
#include "mp4/runs.h"

#include <stdlib.h>

enum { BOX_HEAD = 8, WIDE_BOX_HEAD = 16 };

/* All that must be known before the first byte. */
typedef struct file_plan {
    uint64_t sample_bytes, file_bytes;
    size_t front_bytes;   /* before the first sample or fragment */
    size_t largest_index; /* the front, or a moof with its mdat's head */
    bool wide;            /* a plain file past 4 GiB */
} file_plan;

static void put_data_head(box_writer *w, uint64_t sample_bytes, bool wide)
{
    put32(w, wide ? 1 : (uint32_t)(BOX_HEAD + sample_bytes));
    put_bytes(w, "mdat", 4);
    if (wide) {
        put64(w, WIDE_BOX_HEAD + sample_bytes);
    }
}

static void put_front(box_writer *w, const mp4_movie *movie, const file_plan *plan)
{
    size_t ftyp = box_begin(w, "ftyp");
    /* Offsets from the start of a moof need iso5, and tfdt needs iso6. */
    put_bytes(w, movie->fragmented ? "iso5" : "isom", 4);
    put32(w, 0x200);
    put_bytes(w, movie->fragmented ? "iso5iso6mp41" : "isomavc1mp41", 12);
    box_end(w, ftyp);
    mp4_put_moov(w, movie, plan->front_bytes, plan->wide);
    if (!movie->fragmented) {
        put_data_head(w, plan->sample_bytes, plan->wide);
    }
}

/* Returns the place of the offset of its data. */
static size_t put_track_fragment(box_writer *w, const mp4_movie *movie, int track, const mp4_span *span)
{
    enum { BASE_IS_MOOF = 0x20000, HAS_DEFAULT_FLAGS = 0x20 };
    enum { HAS_OFFSET = 1, HAS_FIRST_FLAGS = 4, HAS_DURATIONS = 0x100, HAS_SIZES = 0x200 };
    const mp4_sample *samples = movie->tracks[track].samples;
    size_t traf = box_begin(w, "traf");
    put_number_box(
        w, "tfhd", BASE_IS_MOOF | HAS_DEFAULT_FLAGS,
        (uint32_t[]){MP4_TRACK_NUMBER(track), track == MP4_VIDEO ? MP4_DEPENDENT_SAMPLE : MP4_SYNC_SAMPLE}, 2);
    put_number_box(w, "tfdt", 0, &(uint32_t){(uint32_t)span->start_ticks}, 1);
    size_t trun = full_box_begin(w, "trun", HAS_OFFSET | HAS_FIRST_FLAGS | HAS_DURATIONS | HAS_SIZES);
    put32(w, span->end - span->first);
    size_t offset_place = put32_later(w);
    put32(w, samples[span->first].keyframe ? MP4_SYNC_SAMPLE : MP4_DEPENDENT_SAMPLE);
    for (uint32_t i = span->first; i < span->end; i++) {
        put32(w, samples[i].ticks);
        put32(w, samples[i].size);
    }
    box_end(w, trun);
    box_end(w, traf);
    return offset_place;
}

static void put_fragment_head(box_writer *w, const mp4_movie *movie, const mp4_run *run)
{
    size_t offset_places[MP4_TRACKS] = {0};
    size_t moof = box_begin(w, "moof");
    put_number_box(w, "mfhd", 0, &run->number, 1);
    for (int track = 0; track < MP4_TRACKS; track++) {
        if (run->spans[track].end > run->spans[track].first) {
            offset_places[track] = put_track_fragment(w, movie, track, &run->spans[track]);
        }
    }
    box_end(w, moof);
    put_data_head(w, mp4_run_bytes(run), false);
    uint64_t offset = w->size - moof;
    for (int track = 0; track < MP4_TRACKS && offset_places[track]; track++) {
        patch32(w, offset_places[track], (uint32_t)offset);
        offset += run->spans[track].bytes;
    }
}

static size_t measure_front(const mp4_movie *movie, const file_plan *plan)
{
    box_writer w = {0};
    put_front(&w, movie, plan);
    return w.size;
}

static file_plan plan_file(const mp4_movie *movie)
{
    file_plan plan = {.sample_bytes =
                          mp4_whole_track(movie, MP4_VIDEO).bytes + mp4_whole_track(movie, MP4_SOUND).bytes};
    plan.front_bytes = measure_front(movie, &plan);
    if (!movie->fragmented && plan.front_bytes + plan.sample_bytes > UINT32_MAX) {
        plan.wide = true;
        plan.front_bytes = measure_front(movie, &plan);
    }
    plan.largest_index = plan.front_bytes;
    plan.file_bytes = plan.front_bytes + plan.sample_bytes;
    for (mp4_run run = {0}; movie->fragmented && mp4_next_run(movie, &run);) {
        box_writer w = {0};
        put_fragment_head(&w, movie, &run);
        plan.file_bytes += w.size;
        plan.largest_index = w.size > plan.largest_index ? w.size : plan.largest_index;
    }
    return plan;
}

uint64_t mp4_size(const mp4_movie *movie)
{
    return plan_file(movie).file_bytes;
}

static bool check_track(const mp4_movie *movie, mp4_track_id id, uint32_t rate, uint32_t largest, problem *why)
{
    const mp4_track *track = &movie->tracks[id];
    if (track->count > MP4_MOST_SAMPLES ||
        mp4_whole_track(movie, id).end_ticks > (uint64_t)MP4_LONGEST_SECONDS * rate) {
        return problem_set(why, "the movie is too long: the most is %d s and %lu samples a track",
                           MP4_LONGEST_SECONDS, (unsigned long)MP4_MOST_SAMPLES);
    }
    for (uint32_t i = 0; i < track->count; i++) {
        if (track->samples[i].size > largest) {
            return problem_set(why, "a sample of %lu bytes is too large: the most is %lu",
                               (unsigned long)track->samples[i].size, (unsigned long)largest);
        }
    }
    return true;
}

static bool check_movie(const mp4_movie *movie, problem *why)
{
    if (movie->tracks[MP4_VIDEO].count == 0 || !movie->tracks[MP4_VIDEO].samples[0].keyframe) {
        return problem_set(why, "a movie must start with a keyframe");
    }
    if (movie->width > UINT16_MAX || movie->height > UINT16_MAX) {
        return problem_set(why, "the picture is too large for an MP4: the most is %d a side", UINT16_MAX);
    }
    return check_track(movie, MP4_VIDEO, MP4_VIDEO_RATE, MP4_LARGEST_FRAME, why) &&
           check_track(movie, MP4_SOUND, MP4_SOUND_RATE, MP4_LARGEST_PACKET, why);
}

static bool write_run(const mp4_movie *movie, const mp4_run *run, uint8_t *index, const mp4_sink *sink,
                      problem *why)
{
    if (movie->fragmented) {
        box_writer w = {.data = index};
        put_fragment_head(&w, movie, run);
        if (!sink->put_bytes(sink->user, index, w.size, why)) {
            return false;
        }
    }
    for (int track = 0; track < MP4_TRACKS; track++) {
        for (uint32_t i = run->spans[track].first; i < run->spans[track].end; i++) {
            if (!sink->put_sample(sink->user, (mp4_track_id)track, i, why)) {
                return false;
            }
        }
    }
    return true;
}

bool mp4_write(const mp4_movie *movie, const mp4_sink *sink, problem *why)
{
    if (!check_movie(movie, why)) {
        return false;
    }
    file_plan plan = plan_file(movie);
    uint8_t *index = malloc(plan.largest_index);
    if (!index) {
        return problem_set(why, "there is no memory for the index of the MP4");
    }
    put_front(&(box_writer){.data = index}, movie, &plan);
    bool written = sink->put_bytes(sink->user, index, plan.front_bytes, why);
    for (mp4_run run = {0}; written && mp4_next_run(movie, &run);) {
        written = write_run(movie, &run, index, sink, why);
    }
    free(index);
    return written;
}
