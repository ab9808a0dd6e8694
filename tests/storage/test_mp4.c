/* Annex B conversion, the decoder's configuration, and the muxer at its limits. */
#include "mp4/annexb.h"
#include "mp4/boxes.h"
#include "mp4/mp4.h"
#include "storage/demux.h"

static void annexb_units_come_out_whole_without_delimiters_or_filler(void)
{
    static const uint8_t types[] = {1, 5, 6, 7, 8, 9, 12};
    for (uint64_t seed = 0; seed < 2000; seed++) {
        uint64_t chance = seed;
        uint8_t input[1024], expected[1024], out[1280];
        box_writer in = {.data = input}, avcc = {.data = expected};
        bool seen[32] = {false};
        for (uint32_t units = chance_between(&chance, 0, 8); units > 0; units--) {
            uint8_t unit[64], type = types[chance_next(&chance) % COUNT_OF(types)];
            uint32_t size = chance_between(&chance, 1, sizeof unit);
            unit[0] = 0x60 | type;
            for (uint32_t i = 1; i < size; i++) {
                bool must_escape = i + 1 == size || (i > 1 && unit[i - 1] == 0 && unit[i - 2] == 0);
                unit[i] = must_escape ? 3 : (uint8_t)chance_between(&chance, 0, 2);
            }
            put_zeros(&in, chance_between(&chance, 2, 5));
            put8(&in, 1);
            put_bytes(&in, unit, size);
            put_zeros(&in, chance_between(&chance, 0, 1));
            seen[type] = true;
            if (type != 9 && type != 12) {
                put32(&avcc, size);
                put_bytes(&avcc, unit, size);
            }
        }
        annexb_facts facts;
        CHECK(annexb_to_avcc(input, in.size, out, &facts) == avcc.size && memcmp(out, expected, avcc.size) == 0);
        CHECK(facts.has_picture == (seen[1] || seen[5]) && facts.is_idr == seen[5]);
        CHECK(facts.has_parameter_sets == (seen[7] && seen[8]));
    }
}

static void config_lists_every_set_and_needs_both_kinds(void)
{
    static const uint8_t keyframe[] = "\0\0\0\2\x06\x80"
                                      "\0\0\0\5\x67\x64\x00\x1f\xac"
                                      "\0\0\0\2\x68\xee"
                                      "\0\0\0\2\x68\x5b"
                                      "\0\0\0\2\x65\x88";
    static const uint8_t expected[] = "\1\x64\x00\x1f\xff"
                                      "\xe1\0\5\x67\x64\x00\x1f\xac"
                                      "\2\0\2\x68\xee\0\2\x68\x5b"
                                      "\xfd\xf8\xf8\0";
    avcc_config config;
    CHECK(avcc_make_config(keyframe, sizeof keyframe - 1, &config));
    CHECK(config.size == sizeof expected - 1 && memcmp(config.bytes, expected, config.size) == 0);
    CHECK(!avcc_make_config(keyframe, sizeof keyframe - 2, &config));
    CHECK(!avcc_make_config(keyframe, 15, &config));
    CHECK(!avcc_make_config(keyframe + 15, sizeof keyframe - 16, &config));
}

/* Keeps the front of a file, and only counts its samples, so that the file can be of any size. */
typedef struct tally {
    const mp4_movie *movie;
    uint8_t *front;
    uint64_t size, offsets[MP4_TRACKS][256];
    uint64_t index_end, longest_stretch; /* of samples after one index */
} tally;

static bool tally_bytes(void *user, const void *data, size_t size, problem *why)
{
    (void)why;
    tally *t = user;
    if (t->size == 0) {
        t->front = malloc(size);
        CHECK(t->front);
        memcpy(t->front, data, size);
    }
    t->index_end = t->size += size;
    return true;
}

static bool tally_sample(void *user, mp4_track_id track, uint32_t index, problem *why)
{
    (void)why;
    tally *t = user;
    t->offsets[track][index] = t->size;
    t->size += t->movie->tracks[track].samples[index].size;
    t->longest_stretch = t->size - t->index_end > t->longest_stretch ? t->size - t->index_end : t->longest_stretch;
    return true;
}

static mp4_sample frames[256], packets[256];
static const avcc_config some_config = {.size = 7};

static mp4_movie movie_of(uint32_t frame_bytes)
{
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        frames[i] = (mp4_sample){frame_bytes, 3000, i == 0};
        packets[i] = (mp4_sample){300, MP4_SOUND_PACKET, true};
    }
    return (mp4_movie){.tracks = {{frames, COUNT_OF(frames)}, {packets, COUNT_OF(packets)}},
                       .config = &some_config,
                       .width = 4096,
                       .height = 4096};
}

static void file_past_4_gib_has_true_offsets(void)
{
    /* The second crosses the line only with its index. */
    static const uint32_t frame_bytes[] = {(16 << 20) - 400, (16 << 20) - 301, 32 << 20};
    for (size_t i = 0; i < COUNT_OF(frame_bytes); i++) {
        mp4_movie movie = movie_of(frame_bytes[i]);
        tally t = {.movie = &movie};
        CHECK(mp4_write(&movie, &(mp4_sink){&t, tally_bytes, tally_sample}, NULL) && t.size == mp4_size(&movie));
        CHECK((t.size > UINT32_MAX) == (i > 0));
        demuxed d = demux_front(t.front, t.size);
        CHECK(d.video.count == COUNT_OF(frames) && d.sound.count == COUNT_OF(packets));
        for (uint32_t n = 0; n < COUNT_OF(frames); n++) {
            CHECK(d.video.samples[n].offset == t.offsets[MP4_VIDEO][n]);
            CHECK(d.sound.samples[n].offset == t.offsets[MP4_SOUND][n]);
        }
        demux_free(&d);
    }
}

static void no_fragment_outgrows_its_offsets(void)
{
    mp4_movie movie = movie_of(32 << 20);
    movie.fragmented = true;
    tally t = {.movie = &movie};
    CHECK(mp4_write(&movie, &(mp4_sink){&t, tally_bytes, tally_sample}, NULL) && t.size == mp4_size(&movie));
    CHECK(t.size > UINT32_MAX && t.longest_stretch < INT32_MAX);
    free(t.front);
}

static void check_refused(const mp4_movie *movie, const char *words)
{
    problem why;
    CHECK(!mp4_write(movie, &(mp4_sink){0}, &why));
    CHECK_THAT(strstr(why.text, words), "%s", why.text);
}

static void movie_past_a_limit_is_refused_by_name(void)
{
    mp4_movie movie = movie_of(MP4_LARGEST_FRAME + 1);
    check_refused(&movie, "too large");
    movie = movie_of(100);
    frames[3].ticks = UINT32_MAX;
    check_refused(&movie, "too long");
    frames[0].keyframe = false;
    check_refused(&movie, "keyframe");
    movie = movie_of(100);
    movie.width = 1 << 16;
    check_refused(&movie, "picture is too large");
}

int main(void)
{
    RUN(annexb_units_come_out_whole_without_delimiters_or_filler);
    RUN(config_lists_every_set_and_needs_both_kinds);
    RUN(file_past_4_gib_has_true_offsets);
    RUN(no_fragment_outgrows_its_offsets);
    RUN(movie_past_a_limit_is_refused_by_name);
    return 0;
}
