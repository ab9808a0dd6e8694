/* Writes the moov box, as ISO/IEC 14496-12, -14 and -15 lay it out. */
#include "mp4/moov.h"
#include "mp4/runs.h"

#include <string.h>

enum { FIXED_ONE = 0x10000, FULL_VOLUME = 0x100, MOVIE_RATE = MP4_VIDEO_RATE };

typedef struct track_job {
    const mp4_movie *movie;
    mp4_track_id id;
    mp4_track indexed; /* the samples that moov lists: none in a fragmented file */
    mp4_span whole;
    uint64_t data_offset;
    bool wide;
} track_job;

static const struct track_kind {
    uint32_t rate;
    const char *handler, *name;
} kinds[MP4_TRACKS] = {
    [MP4_VIDEO] = {MP4_VIDEO_RATE, "vide", "VideoHandler"},
    [MP4_SOUND] = {MP4_SOUND_RATE, "soun", "SoundHandler"},
};

static uint32_t movie_ticks(const track_job *job)
{
    uint32_t rate = kinds[job->id].rate;
    return (uint32_t)((job->whole.end_ticks * MOVIE_RATE + rate - 1) / rate);
}

/* ---- What the samples are ---- */

static size_t sample_entry_begin(box_writer *w, const char *type)
{
    size_t entry = box_begin(w, type);
    put_zeros(w, 6);
    put16(w, 1); /* the data is in this file */
    return entry;
}

static void put_video_entry(box_writer *w, const mp4_movie *movie)
{
    enum { BT709 = 1, DOTS_PER_INCH = 72 };
    /* Not avc3, though keyframes carry their own sets: Apple's and older players refuse that name. */
    size_t entry = sample_entry_begin(w, "avc1");
    put_zeros(w, 16);
    put16(w, movie->width);
    put16(w, movie->height);
    put32(w, DOTS_PER_INCH * FIXED_ONE);
    put32(w, DOTS_PER_INCH * FIXED_ONE);
    put32(w, 0);
    put16(w, 1);      /* frames in a sample */
    put_zeros(w, 32); /* the compressor's name */
    put16(w, 24);     /* colour, no alpha */
    put16(w, 0xffff);

    size_t box = box_begin(w, "avcC");
    put_bytes(w, movie->config->bytes, movie->config->size);
    box_end(w, box);

    box = box_begin(w, "colr");
    put_bytes(w, "nclx", 4);
    put16(w, BT709); /* primaries */
    put16(w, BT709); /* transfer */
    put16(w, BT709); /* matrix */
    put8(w, 0);      /* limited range */
    box_end(w, box);

    if (movie->aspect.width != movie->aspect.height) {
        box = box_begin(w, "pasp");
        put32(w, movie->aspect.width);
        put32(w, movie->aspect.height);
        box_end(w, box);
    }
    box_end(w, entry);
}

static void put_descriptor_head(box_writer *w, uint32_t tag, uint32_t size)
{
    put8(w, tag);
    put8(w, size);
}

static void put_sound_entry(box_writer *w, const mp4_span *whole)
{
    size_t entry = sample_entry_begin(w, "mp4a");
    put_zeros(w, 8);
    put16(w, 2);  /* channels */
    put16(w, 16); /* bits */
    put32(w, 0);
    put32(w, (uint32_t)MP4_SOUND_RATE * FIXED_ONE);

    size_t box = full_box_begin(w, "esds", 0);
    put_descriptor_head(w, 3, 25); /* the stream: id 0, no flags */
    put_zeros(w, 3);
    put_descriptor_head(w, 4, 17); /* its decoder */
    put8(w, 0x40);                 /* MPEG-4 audio */
    put8(w, 0x15);                 /* an audio stream */
    put8(w, 0);                    /* the buffer's size, in 24 bits */
    put16(w, MP4_LARGEST_PACKET);
    put32(w, MP4_LARGEST_PACKET * 8 * MP4_SOUND_RATE / MP4_SOUND_PACKET); /* bits a second: most, then mean */
    put32(w, (uint32_t)(whole->bytes * 8 * MP4_SOUND_RATE / (whole->end_ticks ? whole->end_ticks : 1)));
    put_descriptor_head(w, 5, 2);
    put16(w, 2 << 11 | 3 << 7 | 2 << 3); /* AAC-LC, 48 kHz, stereo */
    put_descriptor_head(w, 6, 1);
    put8(w, 2); /* the sync layer of every MP4 */
    box_end(w, box);
    box_end(w, entry);
}

/* ---- Where and when they are ---- */

typedef struct table {
    size_t box, count_place;
    uint32_t count;
} table;

static table table_begin(box_writer *w, const char *type)
{
    table t = {.box = full_box_begin(w, type, 0)};
    t.count_place = put32_later(w);
    return t;
}

static void table_end(box_writer *w, const table *t)
{
    patch32(w, t->count_place, t->count);
    box_end(w, t->box);
}

static void put_durations(box_writer *w, const mp4_track *track)
{
    table t = table_begin(w, "stts");
    for (uint32_t first = 0, end = 0; first < track->count; first = end, t.count++) {
        while (end < track->count && track->samples[end].ticks == track->samples[first].ticks) {
            end++;
        }
        put32(w, end - first);
        put32(w, track->samples[first].ticks);
    }
    table_end(w, &t);
}

static void put_keyframes(box_writer *w, const mp4_track *track)
{
    table t = table_begin(w, "stss");
    for (uint32_t i = 0; i < track->count; i++) {
        if (track->samples[i].keyframe) {
            put32(w, i + 1);
            t.count++;
        }
    }
    table_end(w, &t);
}

static void put_sizes(box_writer *w, const mp4_track *track)
{
    size_t box = full_box_begin(w, "stsz", 0);
    put32(w, 0); /* they differ */
    put32(w, track->count);
    for (uint32_t i = 0; i < track->count; i++) {
        put32(w, track->samples[i].size);
    }
    box_end(w, box);
}

/* Steps to the next run that has a chunk of this track, and returns its number of samples; 0 after the last. */
static uint32_t next_chunk(const track_job *job, mp4_run *run)
{
    const mp4_span *span = &run->spans[job->id];
    while (job->indexed.count > 0 && mp4_next_run(job->movie, run)) {
        if (span->end > span->first) {
            return span->end - span->first;
        }
    }
    return 0;
}

static void put_chunk_lengths(box_writer *w, const track_job *job)
{
    table t = table_begin(w, "stsc");
    mp4_run run = {0};
    for (uint32_t chunk = 1, before = 0, samples; (samples = next_chunk(job, &run)) > 0; chunk++) {
        if (samples != before) {
            put32(w, chunk);
            put32(w, samples);
            put32(w, 1); /* the sample entry */
            t.count++;
        }
        before = samples;
    }
    table_end(w, &t);
}

static void put_chunk_offsets(box_writer *w, const track_job *job)
{
    table t = table_begin(w, job->wide ? "co64" : "stco");
    for (mp4_run run = {0}; next_chunk(job, &run) > 0; t.count++) {
        uint64_t offset =
            job->data_offset + run.bytes_before + (job->id == MP4_SOUND ? run.spans[MP4_VIDEO].bytes : 0);
        if (job->wide) {
            put64(w, offset);
        } else {
            put32(w, (uint32_t)offset);
        }
    }
    table_end(w, &t);
}

static void put_sample_table(box_writer *w, const track_job *job)
{
    size_t stbl = box_begin(w, "stbl");
    size_t stsd = full_box_begin(w, "stsd", 0);
    put32(w, 1);
    if (job->id == MP4_VIDEO) {
        put_video_entry(w, job->movie);
    } else {
        put_sound_entry(w, &job->whole);
    }
    box_end(w, stsd);
    put_durations(w, &job->indexed);
    if (job->id == MP4_VIDEO && job->indexed.count > 0) {
        put_keyframes(w, &job->indexed);
    }
    put_chunk_lengths(w, job);
    put_sizes(w, &job->indexed);
    put_chunk_offsets(w, job);
    box_end(w, stbl);
}

/* ---- The boxes around them ---- */

static void put_media_information(box_writer *w, const track_job *job)
{
    static const uint32_t zeros[2];
    size_t minf = box_begin(w, "minf");
    if (job->id == MP4_VIDEO) {
        put_number_box(w, "vmhd", 1, zeros, 2);
    } else {
        put_number_box(w, "smhd", 0, zeros, 1);
    }
    size_t dinf = box_begin(w, "dinf");
    size_t dref = full_box_begin(w, "dref", 0);
    put32(w, 1);
    put_number_box(w, "url ", 1, NULL, 0); /* this file */
    box_end(w, dref);
    box_end(w, dinf);
    put_sample_table(w, job);
    box_end(w, minf);
}

static void put_media(box_writer *w, const track_job *job)
{
    enum { UNDETERMINED_LANGUAGE = 0x55c4 };
    const struct track_kind *kind = &kinds[job->id];
    size_t mdia = box_begin(w, "mdia");
    /* Some readers add the fragments to this duration. */
    uint32_t ticks = job->movie->fragmented ? 0 : (uint32_t)job->whole.end_ticks;
    put_number_box(w, "mdhd", 0, (uint32_t[]){0, 0, kind->rate, ticks, UNDETERMINED_LANGUAGE << 16}, 5);
    size_t hdlr = full_box_begin(w, "hdlr", 0);
    put32(w, 0);
    put_bytes(w, kind->handler, 4);
    put_zeros(w, 12);
    put_bytes(w, kind->name, strlen(kind->name) + 1);
    box_end(w, hdlr);
    put_media_information(w, job);
    box_end(w, mdia);
}

static void put_identity_matrix(box_writer *w)
{
    static const uint32_t matrix[9] = {FIXED_ONE, 0, 0, 0, FIXED_ONE, 0, 0, 0, 0x40000000};
    for (size_t i = 0; i < COUNT_OF(matrix); i++) {
        put32(w, matrix[i]);
    }
}

static void put_track(box_writer *w, const track_job *job)
{
    enum { ENABLED_AND_IN_MOVIE = 3 };
    bool is_video = job->id == MP4_VIDEO;
    size_t trak = box_begin(w, "trak");
    size_t tkhd = full_box_begin(w, "tkhd", ENABLED_AND_IN_MOVIE);
    put_zeros(w, 8); /* no dates */
    put32(w, MP4_TRACK_NUMBER(job->id));
    put32(w, 0);
    put32(w, movie_ticks(job));
    put_zeros(w, 12);
    put16(w, is_video ? 0 : FULL_VOLUME);
    put16(w, 0);
    put_identity_matrix(w);
    display_size shown = aspect_display_size(job->movie->aspect, job->movie->width, job->movie->height);
    put32(w, is_video ? shown.width * FIXED_ONE : 0);
    put32(w, is_video ? shown.height * FIXED_ONE : 0);
    box_end(w, tkhd);
    put_media(w, job);
    box_end(w, trak);
}

static void put_movie_header(box_writer *w, uint32_t ticks, int track_count)
{
    size_t mvhd = full_box_begin(w, "mvhd", 0);
    put_zeros(w, 8); /* no dates */
    put32(w, MOVIE_RATE);
    put32(w, ticks);
    put32(w, FIXED_ONE); /* speed */
    put16(w, FULL_VOLUME);
    put_zeros(w, 10);
    put_identity_matrix(w);
    put_zeros(w, 24);
    put32(w, MP4_TRACK_NUMBER(track_count));
    box_end(w, mvhd);
}

static void put_fragment_defaults(box_writer *w, uint32_t ticks, int track_count)
{
    size_t mvex = box_begin(w, "mvex");
    put_number_box(w, "mehd", 0, &ticks, 1);
    for (int track = 0; track < track_count; track++) {
        put_number_box(w, "trex", 0, (uint32_t[]){MP4_TRACK_NUMBER(track), 1, 0, 0, 0}, 5);
    }
    box_end(w, mvex);
}

void mp4_put_moov(box_writer *w, const mp4_movie *movie, uint64_t data_offset, bool wide)
{
    track_job jobs[MP4_TRACKS];
    int track_count = movie->tracks[MP4_SOUND].count > 0 ? 2 : 1;
    uint32_t ticks = 0;
    for (int track = 0; track < track_count; track++) {
        jobs[track] = (track_job){.movie = movie,
                                  .id = (mp4_track_id)track,
                                  .indexed = movie->fragmented ? (mp4_track){0} : movie->tracks[track],
                                  .whole = mp4_whole_track(movie, (mp4_track_id)track),
                                  .data_offset = data_offset,
                                  .wide = wide};
        ticks = movie_ticks(&jobs[track]) > ticks ? movie_ticks(&jobs[track]) : ticks;
    }
    size_t moov = box_begin(w, "moov");
    put_movie_header(w, ticks, track_count);
    for (int track = 0; track < track_count; track++) {
        put_track(w, &jobs[track]);
    }
    if (movie->fragmented) {
        put_fragment_defaults(w, ticks, track_count);
    }
    box_end(w, moov);
}
