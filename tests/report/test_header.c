/* A recording survives the ring's header, and dates are written right. */
#include "report/scene.h"
#include "store/date.h"

#include <time.h>

static recording read_back;

#ifdef _WIN32
#define ROOT "C:/"
#else
#define ROOT "/"
#endif

/* As the first release wrote it, with the fields that were zero or empty left out. Never change it. */
#define FORMAT_1                                                                                                  \
    "{\"format\":1,\"id\":\"6f1c0c1e9a7b4d52b0f3a8e4c2d19b77\",\"max_clip_bytes\":\"9437184\",\"window_ms\":"     \
    "8000,"                                                                                                       \
    "\"fps\":30,\"width\":1280,\"height\":720,\"bitrate_kbps\":2000,\"keyframe_ms\":1000,\"snapshot_ms\":1000,"   \
    "\"keep_reports\":20,\"wanted_encoder\":\"auto\",\"started_program\":\"game\",\"directory\":\"" ROOT "out\"," \
    "\"owner_pid\":7,\"owner_birth\":\"18446744073709551615\",\"wall_minus_monotonic_ms\":\"-5\","                \
    "\"upload_allowed\":true,\"tag_keys\":[\"level\"],\"tag_values\":[\"caves\"],"                                \
    "\"attachments\":[{\"hex\":\"2fff\"}]"

static bool take(const char *header, problem *why)
{
    return recording_from_header(header, strlen(header), &read_back, why);
}

static void check_round_trip(const recording *rec)
{
    size_t size;
    problem why;
    char *header = recording_to_header(rec, &size);
    CHECK(header && size == strlen(header) && size <= RING_MAX_HEADER);
    CHECK_THAT(recording_from_header(header, size, &read_back, &why), "%s", why.text);
    /* Both began as zeros, so their padding is equal too. */
    for (size_t i = 0; i < sizeof *rec; i++) {
        CHECK_THAT(((const char *)rec)[i] == ((const char *)&read_back)[i], "the byte at offset %zu differs", i);
    }
    free(header);
}

#define FILL(array, byte) memset(array, byte, sizeof(array) - 1)

/* Every field is set, so one that the table forgets comes back as zero. */
static recording *fullest_recording(char text_byte, char path_byte)
{
    recording *rec = scene_recording(ROOT "out");
    settings *s = &rec->settings;
    s->max_clip_bytes = (UINT64_C(1) << 53) + 1;
    s->fragmented = s->sentry_mode = s->launched = s->save_on_exit = 1;
    s->hang_ms = 5000;
    for (; s->mask_count < CRASHCAM_MAX_MASKS; s->mask_count++) {
        s->masks[s->mask_count] = (crashcam_rect){-1e-7f, 1 / 3.f, 0.1f, (float)s->mask_count / 7};
    }
    memset(s->release, text_byte, 200);
    memset(s->environment, text_byte, 64);
    FILL(s->program, text_byte);
    text_copy(s->sentry_dsn, sizeof s->sentry_dsn, SCENE_DSN);
    char *paths[] = {s->directory, s->snapshot_path, s->on_report};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        memset(paths[i], path_byte, OS_PATH_SIZE / 2);
        memcpy(paths[i], ROOT, sizeof ROOT - 1);
    }
    FILL(rec->channel_name, path_byte);
    rec->owner.birth = rec->dropped_frames = rec->dropped_marks = rec->shortened_marks = UINT64_MAX;
    rec->owner.realm = UINT32_MAX;
    rec->wall_minus_monotonic_ms = INT64_MIN;
    rec->discarded_ns = INT64_MAX;
    rec->upload_allowed = true;
    FILL(rec->program, text_byte);
    FILL(rec->gpu, text_byte);
    FILL(rec->encoder, text_byte);
    FILL(rec->no_video, text_byte);
    for (; rec->tag_count < CRASHCAM_MAX_TAGS; rec->tag_count++) {
        FILL(rec->tags[rec->tag_count].key, text_byte);
        FILL(rec->tags[rec->tag_count].value, text_byte);
    }
    for (; rec->attachment_count < CRASHCAM_MAX_ATTACHMENTS; rec->attachment_count++) {
        FILL(rec->attachments[rec->attachment_count], path_byte);
    }
    for (; rec->note_count < RECORDING_MAX_NOTES; rec->note_count++) {
        FILL(rec->notes[rec->note_count], text_byte);
    }
    return rec;
}

static void the_fullest_recording_fits_and_comes_back_whole(void)
{
    static const char bytes[][2] = {{'a', 'b'}, {'"', '\\'}, {'\x01', '\x01'}, {'\n', '\xff'}, {'<', '\xef'}};
    for (size_t i = 0; i < COUNT_OF(bytes); i++) {
        recording *rec = fullest_recording(bytes[i][0], bytes[i][1]);
        check_round_trip(rec);
        free(rec);
    }
}

static void format_1_is_read_and_later_fields_are_passed_over(void)
{
    problem why;
    CHECK_THAT(take(FORMAT_1 ",\"later\":{\"x\":[1]}}", &why), "%s", why.text);
    CHECK(read_back.settings.window_ms == 8000 && read_back.settings.max_clip_bytes == 9437184);
    CHECK(read_back.owner.birth == UINT64_MAX && read_back.wall_minus_monotonic_ms == -5);
    CHECK(read_back.tag_count == 1 && strcmp(read_back.tags[0].value, "caves") == 0);
    CHECK(read_back.attachment_count == 1 && strcmp(read_back.attachments[0], "/\xff") == 0);
}

static void a_bad_header_is_refused_with_its_fault(void)
{
    static const char *const cases[][2] = {
        {"", "not JSON"},
        {"[1]", "does not describe"},
        {FORMAT_1, "not JSON"},
        {"{\"format\":2}", "later version"},
        {"{\"format\":1,\"id\":\"../../../../../../../../../../xx\"}", "\"id\""},
        {"{\"format\":1,\"id\":\"6f1c0c1e9a7b4d52b0f3a8e4c2d19b77\"}", "bad setting"},
        {FORMAT_1 ",\"hang_ms\":-1}", "\"hang_ms\""},
        {FORMAT_1 ",\"hang_ms\":1e99}", "\"hang_ms\""},
        {FORMAT_1 ",\"mask_x\":[1e99]}", "\"mask_x\""},
        {FORMAT_1 ",\"discarded_ns\":\"5s\"}", "\"discarded_ns\""},
        {FORMAT_1 ",\"notes\":\"one\"}", "\"notes\""},
        {FORMAT_1 ",\"channel\":{\"hex\":\"410041\"}}", "\"channel\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem why = {""};
        CHECK_THAT(!take(cases[i][0], &why) && strstr(why.text, cases[i][1]), "case %zu: %s", i, why.text);
    }
}

static void dates_agree_with_the_c_library(void)
{
    uint64_t chance = 1;
    char ours[DATE_SIZE];
    char theirs[DATE_SIZE];
    for (int i = 0; i < 5000; i++) {
        /* As far as the year 2600, past every kind of century. */
        time_t seconds = (time_t)(chance_next(&chance) % (sizeof seconds > 4 ? UINT64_C(20000000000) : INT32_MAX));
        CHECK(strftime(theirs, sizeof theirs, "%Y-%m-%dT%H:%M:%S.007Z", gmtime(&seconds)));
        date_text((int64_t)seconds * 1000 + 7, ours);
        CHECK_THAT(strcmp(ours, theirs) == 0, "%s is not %s", ours, theirs);
    }
    date_for_name(INT64_MIN, ours);
    CHECK(strcmp(ours, "19700101T000000.000Z") == 0);
    date_for_name(INT64_MAX, ours);
    CHECK(strcmp(ours, "99991231T235959.999Z") == 0);
}

int main(void)
{
    RUN(the_fullest_recording_fits_and_comes_back_whole);
    RUN(format_1_is_read_and_later_fields_are_passed_over);
    RUN(a_bad_header_is_refused_with_its_fault);
    RUN(dates_agree_with_the_c_library);
    return 0;
}
