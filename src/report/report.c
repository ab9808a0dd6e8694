/* Makes a report folder from a ring. */
#include "report/report.h"

#include "report/clip_request.h"
#include "report/document.h"
#include "report/last_frame.h"
#include "report/queue.h"
#include "report/read.h"
#include "report/sync.h"

#include <stdlib.h>
#include <string.h>

/* ---- Filling the draft ---- */

static bool ends_recording(const report_request *request)
{
    return request->reason != REPORT_HANG && request->reason != REPORT_MANUAL && request->reason != REPORT_LOG;
}

static bool is_smaller_than_asked(const ring *r, const settings *s)
{
    uint64_t asked[RING_LANES];
    clip_lane_bytes(s->window_ms + s->after_ms, s->keyframe_ms, s->bitrate_kbps, s->fps, asked);
    return ring_lane_bytes(r, RING_VIDEO) < asked[RING_VIDEO];
}

static bool gather_timeline(ring *r, report_contents *c, problem *why)
{
    timeline_span span = {
        .earliest_ns = c->rec->discarded_ns, .cut_ns = c->request->cut_ns, .is_final = ends_recording(c->request)};
    return !r || timeline_read(r, &span, &c->events, why);
}

static bool write_clip(ring *r, report_contents *c, const char *draft, problem *why)
{
    char path[OS_PATH_SIZE];
    if (!path_join(path, sizeof path, draft, REPORT_CLIP)) {
        return problem_set_os(why, "cannot write the clip in %s", draft);
    }
    clip_request request = report_clip_request(c->rec, c->request->cut_ns);
    request.window_ms += c->request->after_ms;
    problem trouble = {"the recording has no ring"};
    clip_result result = r ? clip_write(r, &request, path, &c->footage, &trouble) : CLIP_EMPTY;
    if (result == CLIP_EMPTY) {
        problem_set(&c->no_clip, "%s", c->rec->no_video[0] ? c->rec->no_video : trouble.text);
    }
    return result != CLIP_FAILED || problem_set(why, "%s", trouble.text);
}

static void copy_attachments(report_contents *c, const char *draft)
{
    /* A recovered ring can end a keyframe interval and the disk's backlog before its game did. */
    int64_t ended_ms =
        c->request->reason == REPORT_RECOVERED ? c->wall_ms + c->rec->settings.keyframe_ms + 2000 : INT64_MAX;
    c->attachment_count = attachments_copy(c->rec, draft, ended_ms, c->attachments);
}

/* After the clip, which matters more on a full disk. */
static void write_minidump(report_contents *c, const char *draft)
{
    char path[OS_PATH_SIZE];
    size_t size;
    const void *bytes = stack_dump_minidump(c->request->dump, &size);
    bool is_named = bytes && path_join(path, sizeof path, draft, REPORT_MINIDUMP);
    c->has_minidump = is_named && path_write_all(path, bytes, size, false);
    if (is_named && !c->has_minidump) {
        os_remove_file(path);
        resolving_finish(&c->stacks);
        stacks_note(&c->stacks.result, "there is no minidump: it could not be written to the disk");
    }
}

/* On a nearly full disk the clip and the attachments take what there is, so the room for the texts is set aside
 * first, in the file that report.json then replaces. */
static bool set_room_aside(const report_contents *c, const char *draft, problem *why)
{
    char path[OS_PATH_SIZE];
    os_file *file = path_join(path, sizeof path, draft, REPORT_JSON) ? os_file_open(path, OS_OPEN_REPLACE) : NULL;
    bool reserved = file && os_file_reserve(file, document_likely_bytes(c));
    os_file_close(file);
    return reserved || problem_set_os(why, "cannot write %s", path);
}

static bool write_text(const char *draft, const char *name, const char *text, problem *why)
{
    if (!text) {
        return problem_set(why, "cannot make %s: out of memory", name);
    }
    char path[OS_PATH_SIZE];
    return (path_join(path, sizeof path, draft, name) && path_write_all(path, text, strlen(text), false)) ||
           problem_set_os(why, "cannot write %s", path);
}

static bool write_texts(report_contents *c, const char *draft, problem *why)
{
    resolving_finish(&c->stacks);
    char *json = document_json(c, &c->gist);
    char *page = json ? document_page(c, json) : NULL;
    bool written = write_text(draft, REPORT_JSON, json, why) && write_text(draft, REPORT_PAGE, page, why);
    free(page);
    free(json);
    return written;
}

static bool fill_draft(ring *r, report_contents *c, const char *draft, problem *why)
{
    if (!set_room_aside(c, draft, why) || !write_clip(r, c, draft, why)) {
        return false;
    }
    write_minidump(c, draft);
    copy_attachments(c, draft);
    last_frame_write(r, c->rec, c->request, c->footage, draft, &c->no_last_frame);
    return write_texts(c, draft, why) && report_queue(draft, c->rec, c->request, why) && sync_tree(draft, why);
}

/* ---- The folder ---- */

static bool begin_draft(const char *parent, const char *draft, problem *why)
{
    /* A recorder that died during this very report may have left one. */
    return (path_make_directories(parent) && path_remove_tree(draft) && os_make_directory(draft)) ||
           problem_set_os(why, "cannot make a folder in %s", parent);
}

/* Makes the texts shorter, by what is least missed. False if nothing more can go. */
static bool give_way(report_contents *c)
{
    resolving_finish(&c->stacks);
    if (resolving_drop_others(&c->stacks)) {
        return true;
    }
    bool thinned = timeline_thin(&c->events);
    c->marks_were_thinned = c->marks_were_thinned || thinned;
    return thinned || resolving_halve_first(&c->stacks);
}

/* On a full disk the clip shortens itself. If even its shortest does not fit beside the texts, they give way. */
static bool make_draft(ring *r, report_contents *c, const char *parent, const char *draft, problem *why)
{
    if (r && ends_recording(c->request)) {
        ring_release_reserve(r);
    }
    c->ring_was_small = r && is_smaller_than_asked(r, &c->rec->settings);
    if (!gather_timeline(r, c, why)) {
        return false;
    }
    while (!begin_draft(parent, draft, why) || !fill_draft(r, c, draft, why)) {
        if (os_error_kind_of(os_last_error()) != OS_ERROR_NO_SPACE || !give_way(c)) {
            return false;
        }
        clip_free(c->footage);
        c->footage = NULL;
    }
    return true;
}

static bool sync_parent(const char *parent, const char *directory, bool is_first, problem *why)
{
    return (os_sync_directory(parent) && (!is_first || os_sync_directory(directory))) ||
           problem_set_os(why, "cannot sync %s", parent);
}

static bool publish(const report_list *list, const char *directory, const char *draft, const char *folder,
                    problem *why)
{
    if (!os_rename(draft, folder)) {
        return problem_set_os(why, "cannot make %s", folder);
    }
    if (!sync_parent(list->parent, directory, list->count == 0, why)) {
        report_remove(folder);
        return false;
    }
    return true;
}

static int64_t date_of_cut_ms(const recording *rec, int64_t cut_ns)
{
    /* The offset comes from a file. No true one is near this, and the sums cannot overflow within it. */
    const int64_t limit_ms = INT64_MAX / 4;
    int64_t offset_ms = rec->wall_minus_monotonic_ms;
    return (offset_ms > -limit_ms && offset_ms < limit_ms ? offset_ms : 0) + cut_ns / NS_PER_MS;
}

static bool make_new(ring *r, report_contents *c, const report_list *list, report_outcome *outcome, problem *why)
{
    const settings *s = &c->rec->settings;
    char name[REPORT_NAME_SIZE];
    char draft[OS_PATH_SIZE];
    report_name(name, c->wall_ms, c->request->id);
    if (!report_draft_path(draft, list->parent, s->id, c->request->id) ||
        !path_join(outcome->folder, sizeof outcome->folder, list->parent, name)) {
        return problem_set_os(why, "cannot make a folder in %s", list->parent);
    }
    resolving_start(&c->stacks, c->request->dump);
    bool made = make_draft(r, c, list->parent, draft, why);
    outcome->lock = made && c->request->lock ? report_folder_lock_ahead(outcome->folder) : NULL;
    made = made && publish(list, s->directory, draft, outcome->folder, why);
    if (!made) {
        path_remove_tree(draft);
    }
    outcome->has_clip = c->footage != NULL;
    outcome->no_clip = c->no_clip;
    outcome->gist = c->gist;
    resolving_end(&c->stacks);
    clip_free(c->footage);
    timeline_free(&c->events);
    return made;
}

/* Its maker may have died between the rename and the sync. */
static bool adopt(const report_list *list, const report_entry *entry, const char *directory, bool lock,
                  report_outcome *outcome, problem *why)
{
    report_list_path(list, entry, outcome->folder);
    outcome->lock = lock ? report_folder_lock(outcome->folder) : NULL;
    cJSON *report = report_read(outcome->folder, why);
    if (!report) {
        return false;
    }
    outcome->has_clip = cJSON_IsObject(json_field(report, "clip"));
    problem_set(&outcome->no_clip, "%s", json_text_of(report, "problem", ""));
    gist_of(report, &outcome->gist);
    cJSON_Delete(report);
    return sync_parent(list->parent, directory, true, why);
}

bool report_make(ring *r, const recording *rec, const report_request *request, report_outcome *outcome,
                 problem *why)
{
    *outcome = (report_outcome){0};
    if (!id_is_valid(request->id)) {
        return problem_set(why, "cannot make a report: its id is not 32 hex digits");
    }
    report_list list;
    if (!report_list_read(rec->settings.directory, &list, why)) {
        return false;
    }
    const report_entry *existing = report_list_find(&list, request->id);
    report_contents contents = {.rec = rec, .request = request, .wall_ms = date_of_cut_ms(rec, request->cut_ns)};
    bool made = existing ? adopt(&list, existing, rec->settings.directory, request->lock, outcome, why)
                         : make_new(r, &contents, &list, outcome, why);
    report_list_free(&list);
    if (!made) {
        os_file_close(outcome->lock);
        *outcome = (report_outcome){0};
    }
    return made;
}
