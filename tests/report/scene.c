/* A scratch crashcam directory with one made-up recording in it. */
#include "report/scene.h"

recording *scene_recording(const char *directory)
{
    recording *rec = calloc(1, sizeof *rec);
    crashcam_options options = {
        .struct_size = sizeof options, .directory = directory, .window_ms = 1000, .program = "launcher"};
    CHECK(rec && settings_from_options(&options, &rec->settings) == CRASHCAM_OK);
    CHECK(id_make(rec->settings.id));
    rec->owner = os_this_process();
    rec->owner.birth++;
    rec->wall_minus_monotonic_ms = SCENE_EPOCH_MS;
    text_copy(rec->encoder, sizeof rec->encoder, "libx264");
    return rec;
}

void scene_start(scene *s, const char *directory, uint32_t frames)
{
    *s = (scene){.request = {.reason = REPORT_CRASH, .signal = "SIGSEGV"}};
    if (directory) {
        text_copy(s->directory, sizeof s->directory, directory);
    } else {
        scratch_directory(s->directory);
    }
    s->rec = scene_recording(s->directory);
    text_copy(s->request.id, sizeof s->request.id, s->rec->settings.id);
    s->request.cut_ns = rig_steady_ns(frames ? frames - 1 : 0) + 10 * NS_PER_MS;

    const uint64_t lane_bytes[RING_LANES] = {256 * KIB, 4 * KIB, 256 * KIB, 256 * KIB, 4 * KIB};
    CHECK(path_make_directories(under(s->directory, RECORDING_RINGS)));
    CHECK(recording_ring_path(s->ring_path, sizeof s->ring_path, s->directory, s->request.id));
    s->r = ring_create(s->ring_path, lane_bytes, "{}", 2, &s->why);
    CHECK_THAT(s->r, "%s", s->why.text);
    rig_add_steady(s->r, 0, frames, 100, false);
}

void scene_abandon(scene *s)
{
    size_t size;
    char *header = recording_to_header(s->rec, &size);
    CHECK(header && ring_write_header(s->r, header, size, NULL));
    free(header);
    ring_close(s->r);
    s->r = NULL;
}

void scene_end(scene *s)
{
    ring_close(s->r);
    free(s->rec);
    CHECK(path_remove_tree(s->directory));
}

void scene_mark(scene *s, ring_lane lane, int64_t time_ms, const char *category, const char *text)
{
    char data[2048];
    CHECK(text_format(data, sizeof data, "%s %s", category, text));
    uint32_t size = (uint32_t)strlen(data);
    data[strlen(category)] = '\0';
    CHECK(ring_append(s->r, lane, &(ring_record){time_ms * NS_PER_MS, s->appended[lane]++, size, data}, NULL));
}

stack_dump *scene_exception(const char *function, size_t count)
{
    stack_script_frame frames[STACKS_MAX_FRAMES];
    for (size_t i = 0; i < count; i++) {
        frames[i] = (stack_script_frame){function, "scripts/level.lua", (uint32_t)i + 1};
    }
    stack_dump *dump = stack_dump_from_exception(
        &(stack_exception){.type = "KeyError", .message = "no door", .frames = frames, .frame_count = count});
    CHECK(dump);
    return dump;
}

cJSON *scene_report(scene *s)
{
    CHECK_THAT(report_make(s->r, s->rec, &s->request, &s->outcome, &s->why), "%s", s->why.text);
    cJSON *report = report_read(s->outcome.folder, &s->why);
    CHECK_THAT(report, "%s", s->why.text);
    return report;
}

const char *under(const char *folder, const char *name)
{
    static _Thread_local char paths[4][OS_PATH_SIZE];
    static _Thread_local size_t next;
    char *path = paths[next++ % COUNT_OF(paths)];
    CHECK(path_join(path, OS_PATH_SIZE, folder, name));
    return path;
}

static bool count_one(void *count, const char *name)
{
    *(size_t *)count += name[0] != '\0';
    return true;
}

size_t count_entries(const char *folder)
{
    size_t count = 0;
    os_list_directory(folder, count_one, &count);
    return count;
}

void write_text_file(const char *path, const char *text)
{
    char parent[OS_PATH_SIZE];
    text_copy(parent, sizeof parent, path);
    path_to_parent(parent);
    CHECK(path_make_directories(parent) && path_write_all(path, text, strlen(text), false));
}
