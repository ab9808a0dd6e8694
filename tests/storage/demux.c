/* Lists the samples of both layouts, and checks that they fill the file's mdat boxes exactly. */
#include "storage/demux.h"

typedef struct box {
    const uint8_t *start, *body; /* null: there is none */
    uint64_t size;               /* of the body */
} box;

static uint64_t number(const uint8_t *data, int bytes)
{
    uint64_t value = 0;
    for (int i = 0; i < bytes; i++) {
        value = value << 8 | data[i];
    }
    return value;
}

/* Word 0 of a full box is its version and flags. */
static uint32_t word(box b, uint64_t index)
{
    CHECK(b.body && 4 * (index + 1) <= b.size);
    return (uint32_t)number(b.body + 4 * index, 4);
}

static box child(box parent, const char *type, uint32_t nth)
{
    for (uint64_t at = 0, size; at < parent.size; at += size) {
        CHECK(parent.size - at >= 8);
        const uint8_t *start = parent.body + at;
        uint64_t head = number(start, 4) == 1 ? 16 : 8;
        size = head == 16 ? number(start + 8, 8) : number(start, 4);
        CHECK(size >= head && size <= parent.size - at);
        if (memcmp(start + 4, type, 4) == 0 && nth-- == 0) {
            return (box){start, start + head, size - head};
        }
    }
    return (box){0};
}

static box first(box parent, const char *type)
{
    box found = child(parent, type, 0);
    CHECK_THAT(found.body, "no %s box", type);
    return found;
}

static demuxed_sample *add_sample(demuxed_track *track, uint32_t size, uint32_t ticks)
{
    if ((track->count & (track->count - 1)) == 0) {
        demuxed_sample *samples = realloc(track->samples, (2 * (size_t)track->count + 1) * sizeof *samples);
        CHECK(samples);
        track->samples = samples;
    }
    CHECK(size > 0 && ticks > 0);
    track->samples[track->count] = (demuxed_sample){.start_ticks = track->end_ticks, .size = size, .ticks = ticks};
    track->end_ticks += ticks;
    return &track->samples[track->count++];
}

static void read_chunks(demuxed_track *track, box stbl)
{
    box wide = child(stbl, "co64", 0), offsets = wide.body ? wide : first(stbl, "stco"),
        stsc = first(stbl, "stsc");
    uint32_t sample = 0;
    for (uint32_t chunk = 0, entry = 0; chunk < word(offsets, 1); chunk++) {
        entry += entry + 1 < word(stsc, 1) && word(stsc, 2 + 3 * (entry + 1)) == chunk + 1;
        uint64_t offset = wide.body ? (uint64_t)word(offsets, 2 + 2 * chunk) << 32 | word(offsets, 3 + 2 * chunk)
                                    : word(offsets, 2 + chunk);
        for (uint32_t i = 0; i < word(stsc, 3 + 3 * entry); i++, sample++) {
            CHECK(sample < track->count);
            track->samples[sample].offset = offset;
            offset += track->samples[sample].size;
        }
    }
    CHECK(sample == track->count);
}

static void read_track(demuxed_track *track, box trak)
{
    box mdia = first(trak, "mdia"), stbl = first(first(mdia, "minf"), "stbl");
    box stts = first(stbl, "stts"), stsz = first(stbl, "stsz"), stss = child(stbl, "stss", 0);
    track->rate = word(first(mdia, "mdhd"), 3);
    for (uint32_t entry = 0; entry < word(stts, 1); entry++) {
        for (uint32_t i = 0; i < word(stts, 2 + 2 * entry); i++) {
            add_sample(track, word(stsz, 3 + track->count), word(stts, 3 + 2 * entry))->keyframe = !stss.body;
        }
    }
    CHECK(track->count == word(stsz, 2) && track->end_ticks == word(first(mdia, "mdhd"), 4));
    for (uint32_t entry = 0; stss.body && entry < word(stss, 1); entry++) {
        uint32_t sample = word(stss, 2 + entry);
        CHECK(sample >= 1 && sample <= track->count);
        track->samples[sample - 1].keyframe = true;
    }
    read_chunks(track, stbl);
}

static void read_track_fragment(demuxed *d, box moof, box traf)
{
    enum { NOT_SYNC = 0x10000 };
    box tfhd = first(traf, "tfhd"), trun = first(traf, "trun");
    demuxed_track *track = word(tfhd, 1) == 1 ? &d->video : &d->sound;
    CHECK(word(tfhd, 0) == 0x20020 && word(trun, 0) == 0x305 && track->rate > 0);
    CHECK(word(first(traf, "tfdt"), 1) == track->end_ticks);
    uint64_t offset = (uint64_t)(moof.start - d->file) + word(trun, 2);
    for (uint32_t i = 0; i < word(trun, 1); i++) {
        demuxed_sample *sample = add_sample(track, word(trun, 5 + 2 * i), word(trun, 4 + 2 * i));
        sample->keyframe = !((i == 0 ? word(trun, 3) : word(tfhd, 2)) & NOT_SYNC);
        sample->offset = offset;
        offset += sample->size;
    }
}

static void check_samples_fill_the_data(const demuxed *d, box whole)
{
    uint32_t frame = 0, packet = 0;
    box mdat;
    for (uint32_t nth = 0; (mdat = child(whole, "mdat", nth)).body; nth++) {
        uint64_t at = (uint64_t)(mdat.body - d->file), end = at + mdat.size;
        while (at < end) {
            if (frame < d->video.count && d->video.samples[frame].offset == at) {
                at += d->video.samples[frame++].size;
            } else {
                CHECK(packet < d->sound.count && d->sound.samples[packet].offset == at);
                at += d->sound.samples[packet++].size;
            }
        }
        CHECK(at == end);
    }
    CHECK(frame == d->video.count && packet == d->sound.count);
}

demuxed demux_front(uint8_t *front, uint64_t size)
{
    demuxed d = {.file = front, .size = size};
    box whole = {front, front, size}, moov = first(whole, "moov"), mvhd = first(moov, "mvhd"), found;
    CHECK(first(whole, "ftyp").start == front && moov.start < first(whole, "mdat").start);
    d.stated_duration_us = word(mvhd, 4) * INT64_C(1000000) / word(mvhd, 3);
    read_track(&d.video, first(moov, "trak"));
    if ((found = child(moov, "trak", 1)).body) {
        read_track(&d.sound, found);
    }
    for (; (found = child(whole, "moof", d.fragments)).body; d.fragments++) {
        CHECK(word(first(found, "mfhd"), 1) == d.fragments + 1);
        CHECK(word(first(first(moov, "mvex"), "mehd"), 1) == word(mvhd, 4));
        for (uint32_t nth = 0; child(found, "traf", nth).body; nth++) {
            read_track_fragment(&d, found, child(found, "traf", nth));
        }
    }
    CHECK(d.video.count > 0 && d.video.samples[0].keyframe && (d.sound.count > 0) == (d.sound.rate > 0));
    check_samples_fill_the_data(&d, whole);
    return d;
}

demuxed demux(const char *path)
{
    size_t size;
    char *file = path_read_all(path, (size_t)1 << 30, &size);
    CHECK_THAT(file, "cannot read %s", path);
    return demux_front((uint8_t *)file, size);
}

void demux_free(demuxed *d)
{
    free(d->file);
    free(d->video.samples);
    free(d->sound.samples);
}

int64_t demux_ns(const demuxed_track *track, uint32_t index)
{
    return (index < track->count ? track->samples[index].start_ticks : track->end_ticks) * NS_PER_SECOND /
           track->rate;
}
