/* Attached files: their names, their limits, and those that cannot be copied. */
#include "report/attachments.h"
#include "report/scene.h"

static const char *attach(scene *s, const char *name, const char *text)
{
    char *path = s->rec->attachments[s->rec->attachment_count++];
    CHECK(path_join(path, OS_PATH_SIZE, s->directory, name));
    if (text) {
        write_text_file(path, text);
    }
    return path;
}

static void attach_large(scene *s, const char *name, uint64_t size)
{
    os_file *file = os_file_open(attach(s, name, NULL), OS_OPEN_REPLACE);
    CHECK(file && os_file_write(file, size - 7, "the end", 7));
    os_file_close(file);
}

static const cJSON *entry_of(const cJSON *report, int index)
{
    return cJSON_GetArrayItem(json_field(report, "attachments"), index);
}

static bool copy_ends_with(const scene *s, const cJSON *entry, uint64_t bytes, const char *text)
{
    size_t size = 0;
    char *copy = path_read_all(under(s->outcome.folder, json_text_of(entry, "file", "")), SIZE_MAX / 2, &size);
    bool right = copy && size == bytes && json_number_of(entry, "bytes", -1) == (double)bytes &&
                 strcmp(copy + size - strlen(text), text) == 0;
    free(copy);
    return right;
}

static void no_two_copies_collide(void)
{
    static const char *const names[] = {
        "a/game.log", "b/game.log",  "2-game.log",   "c/GAME.LOG",
        "clip.mp4",   "report.json", "sentry.state", "\xd0\xb8\xd0\xb3\xd1\x80\xd0\xb0"};
    scene s;
    scene_start(&s, NULL, 30);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        attach(&s, names[i], names[i]);
    }
    cJSON *report = scene_report(&s);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const cJSON *entry = entry_of(report, (int)i);
        CHECK(TEXT_IS(entry, "name", path_base_name(names[i])) && cJSON_IsNull(json_field(entry, "problem")));
        CHECK_THAT(copy_ends_with(&s, entry, strlen(names[i]), names[i]), "%s", names[i]);
    }
    CHECK(TEXT_IS(entry_of(report, 0), "file", "files/game.log") && count_entries(s.outcome.folder) == 4);
    cJSON_Delete(report);
    scene_end(&s);
}

#ifndef _WIN32
static void a_copy_has_a_name_that_every_system_accepts(void)
{
    char name[251] = "a:b\\c\n\xff";
    memset(name + strlen(name), '.', sizeof name - 1 - strlen(name));
    scene s;
    scene_start(&s, NULL, 30);
    attach(&s, name, "text");
    cJSON *report = scene_report(&s);
    const char *file = json_text_of(entry_of(report, 0), "file", "");
    CHECK(text_starts_with(file, "files/a_b_c_\xef\xbf\xbd...") && text_ends_with(file, "._"));
    CHECK(strlen(path_base_name(file)) == 200 && copy_ends_with(&s, entry_of(report, 0), 4, "text"));
    cJSON_Delete(report);
    scene_end(&s);
}
#endif

#ifdef __linux__
static void files_that_misstate_their_size_are_copied_whole(void)
{
    static const char *const paths[] = {"/proc/version", "/proc/self/cmdline", "/proc/sys/kernel/pid_max",
                                        "/sys/devices/system/cpu/online"};
    scene s;
    scene_start(&s, NULL, 30);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        text_copy(s.rec->attachments[s.rec->attachment_count++], OS_PATH_SIZE, paths[i]);
    }
    cJSON *report = scene_report(&s);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        char expected[4096];
        FILE *file = fopen(paths[i], "rb");
        CHECK_THAT(file, "%s", paths[i]);
        size_t expected_size = fread(expected, 1, sizeof expected, file), size;
        fclose(file);
        const cJSON *entry = entry_of(report, (int)i);
        char *copy = path_read_all(under(s.outcome.folder, json_text_of(entry, "file", "")), 4096, &size);
        CHECK_THAT(copy && size > 0 && size == expected_size && memcmp(copy, expected, size) == 0, "%s", paths[i]);
        CHECK(json_number_of(entry, "bytes", 0) == (double)size && cJSON_IsNull(json_field(entry, "problem")));
        free(copy);
    }
    cJSON_Delete(report);
    scene_end(&s);
}
#endif

typedef struct rotation {
    os_file *file;
    _Atomic bool ending;
} rotation;

static void grow_and_shrink(void *argument)
{
    rotation *r = argument;
    while (!r->ending) {
        CHECK(os_file_truncate(r->file, 600000) && os_file_truncate(r->file, 5));
    }
}

static void a_file_that_changes_size_meanwhile_gives_what_there_was(void)
{
    scene s;
    scene_start(&s, NULL, 0);
    rotation r = {.file = os_file_open(attach(&s, "game.log", "start"), OS_OPEN_UPDATE)};
    os_thread *thread = os_thread_start("rotation", grow_and_shrink, &r);
    CHECK(r.file && thread);
    for (int round = 0; round < 50; round++) {
        attachment copies[CRASHCAM_MAX_ATTACHMENTS];
        attachments_copy(s.rec, s.directory, INT64_MAX, copies);
        size_t size;
        char *copy = path_read_all(under(s.directory, "files/game.log"), 600000, &size);
        CHECK_THAT(copy && strcmp(copy, "start") == 0 && size == copies[0].bytes, "%s", copies[0].trouble.text);
        CHECK(size == 5 || size == 600000 || strstr(copies[0].trouble.text, "shrank"));
        free(copy);
        CHECK(path_remove_tree(under(s.directory, "files")));
    }
    r.ending = true;
    os_thread_join(thread);
    os_file_close(r.file);
    scene_end(&s);
}

static void a_file_that_cannot_be_read_is_named_and_costs_nothing_else(void)
{
    scene s;
    scene_start(&s, NULL, 30);
    attach(&s, "missing.log", NULL);
    attach(&s, "rings", NULL);
    attach(&s, "empty.log", "");
    cJSON *report = scene_report(&s);
    for (int i = 0; i < 2; i++) {
        CHECK(cJSON_IsNull(json_field(entry_of(report, i), "file")));
        CHECK(text_starts_with(json_text_of(entry_of(report, i), "problem", ""), "cannot read it: "));
    }
    CHECK(copy_ends_with(&s, entry_of(report, 2), 0, "") && s.outcome.has_clip);
    cJSON_Delete(report);
    scene_end(&s);
}

static void a_long_file_keeps_its_tail(void)
{
    scene s;
    scene_start(&s, NULL, 30);
    attach_large(&s, "long.log", ATTACHMENT_MAX_BYTES + 1001);
    cJSON *report = scene_report(&s);
    CHECK(copy_ends_with(&s, entry_of(report, 0), ATTACHMENT_MAX_BYTES, "the end"));
    CHECK(TEXT_IS(entry_of(report, 0), "problem", "only the last 8388608 of its 8389609 bytes were kept"));
    cJSON_Delete(report);
    scene_end(&s);
}

static void long_logs_share_the_total_and_leave_a_small_file_whole(void)
{
    scene s;
    scene_start(&s, NULL, 30);
    attach_large(&s, "1.log", ATTACHMENT_MAX_BYTES);
    attach_large(&s, "2.log", ATTACHMENT_MAX_BYTES);
    attach_large(&s, "3.log", ATTACHMENT_MAX_BYTES);
    attach(&s, "save", "slot");
    cJSON *report = scene_report(&s);
    for (int i = 0; i < 3; i++) {
        CHECK(copy_ends_with(&s, entry_of(report, i), (ATTACHMENTS_MAX_BYTES - 4) / 3, "the end"));
    }
    CHECK(copy_ends_with(&s, entry_of(report, 3), 4, "slot"));
    cJSON_Delete(report);
    scene_end(&s);
}

static void a_recovered_report_warns_of_a_file_that_a_later_run_rewrote(void)
{
    for (int hours_ago = 0; hours_ago <= 1; hours_ago++) {
        scene s;
        scene_start(&s, NULL, 30);
        attach(&s, "game.log", "starting");
        s.request.reason = REPORT_RECOVERED;
        s.rec->wall_minus_monotonic_ms = os_wall_ms() - hours_ago * 3600000;
        cJSON *report = scene_report(&s);
        CHECK(copy_ends_with(&s, entry_of(report, 0), 8, "starting"));
        CHECK(!strstr(json_text_of(entry_of(report, 0), "problem", ""), "later run") == !hours_ago);
        cJSON_Delete(report);
        scene_end(&s);
    }
}

int main(void)
{
    RUN(no_two_copies_collide);
#ifndef _WIN32
    RUN(a_copy_has_a_name_that_every_system_accepts);
#endif
#ifdef __linux__
    RUN(files_that_misstate_their_size_are_copied_whole);
#endif
    RUN(a_file_that_changes_size_meanwhile_gives_what_there_was);
    RUN(a_file_that_cannot_be_read_is_named_and_costs_nothing_else);
    RUN(a_long_file_keeps_its_tail);
    RUN(long_logs_share_the_total_and_leave_a_small_file_whole);
    RUN(a_recovered_report_warns_of_a_file_that_a_later_run_rewrote);
    return 0;
}
