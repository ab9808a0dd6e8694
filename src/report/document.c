/* report.json. docs/reports.md describes each field. */
#include "report/document.h"

#include "os/watch.h"
#include "report/input.h"
#include "report/stacks_json.h"
#include "store/date.h"
#include "store/delivery.h"

enum { REPORT_FORMAT = 1 };

const char *report_reason_name(report_reason reason)
{
    static const char *const names[] = {
        [REPORT_CRASH] = "crash",    [REPORT_EXIT] = "exit",           [REPORT_HANG] = "hang",
        [REPORT_MANUAL] = "manual",  [REPORT_RECOVERED] = "recovered", [REPORT_LOG] = "log",
        [REPORT_TIMEOUT] = "timeout"};
    return (size_t)reason < COUNT_OF(names) ? names[reason] : "unknown";
}

static void put_count(json_node parent, const char *name, uint64_t count)
{
    json_put_integer(parent, name, count < INT64_MAX ? (int64_t)count : INT64_MAX);
}

static int64_t ms_before_cut(const report_contents *c, int64_t time_ns)
{
    return time_ns >= 0 && time_ns < c->request->cut_ns ? (c->request->cut_ns - time_ns) / NS_PER_MS : 0;
}

static void put_identity(json_node root, const report_contents *c)
{
    char date[DATE_SIZE];
    date_text(c->wall_ms, date);
    json_put_integer(root, "format", REPORT_FORMAT);
    json_put_text(root, "id", c->request->id);
    json_put_text(root, "time", date);
    json_put_text(root, "program", c->rec->program[0] ? c->rec->program : c->rec->settings.program);
    json_put_text(root, "reason", report_reason_name(c->request->reason));
    json_put_text_or_null(root, "signal", c->request->signal);
    if (c->request->has_exit_code) {
        json_put_number(root, "exit_code", c->request->exit_code);
    } else {
        json_put_null(root, "exit_code");
    }
}

static void put_clip(json_node root, const report_contents *c)
{
    if (!c->footage) {
        json_put_null(root, "clip");
        json_put_text(root, "problem", c->no_clip.text);
        return;
    }
    const clip_facts *facts = clip_facts_of(c->footage);
    json_node node = json_put_object(root, "clip");
    json_put_text(node, "file", REPORT_CLIP);
    json_put_integer(node, "width", c->rec->settings.width);
    json_put_integer(node, "height", c->rec->settings.height);
    json_put_integer(node, "duration_ms", facts->duration_ms);
    json_put_integer(node, "frames", facts->frames);
    put_count(node, "bytes", facts->bytes);
    json_put_text(node, "encoder", c->rec->encoder);
    json_put_integer(node, "frozen_ms", ms_before_cut(c, facts->last_frame_ns));
    json_put_integer(node, "fps", c->rec->settings.fps);
    json_put_bool(node, "has_sound", facts->has_sound);
    json_put_integer(node, "display_width", facts->shown.width);
    json_put_integer(node, "display_height", facts->shown.height);
    json_put_text_or_null(node, "capture", c->rec->route);
}

static void put_surroundings(json_node root, const recording *rec)
{
    char name[64];
    char version[128];
    os_describe(name, sizeof name, version, sizeof version);
    json_put_text_or_null(root, "release", rec->settings.release);
    json_put_text_or_null(root, "environment", rec->settings.environment);
    json_node system = json_put_object(root, "os");
    json_put_text(system, "name", name);
    json_put_text(system, "version", version);
    json_put_text_or_null(root, "gpu", rec->gpu);
}

static void put_notes(json_node root, const report_contents *c)
{
    json_node notes = json_put_array(root, "notes");
    for (size_t i = 0; i < c->rec->note_count && i < RECORDING_MAX_NOTES; i++) {
        json_put_text(notes, NULL, c->rec->notes[i]);
    }
    if (c->footage && c->rec->no_video[0]) {
        json_put_text(notes, NULL, c->rec->no_video);
    }
    if (c->footage && clip_facts_of(c->footage)->shortened) {
        json_put_text(notes, NULL, "the oldest footage was left out, to fit the clip's size limit or the disk");
    }
    if (c->footage && c->ring_was_small && clip_facts_of(c->footage)->duration_ms < c->rec->settings.window_ms) {
        json_put_text(notes, NULL,
                      "the disk had room only for a small ring, so the oldest footage may be missing");
    }
    if (c->no_last_frame.text[0]) {
        json_put_text(notes, NULL, c->no_last_frame.text);
    }
    if (c->marks_were_thinned) {
        json_put_text(notes, NULL, "the oldest marks were left out, to fit the disk");
    }
    for (size_t i = 0; i < c->stacks.result.note_count; i++) {
        json_put_text(notes, NULL, c->stacks.result.notes[i]);
    }
}

static void put_tags(json_node root, const recording *rec)
{
    json_node tags = json_put_object(root, "tags");
    for (size_t i = 0; i < rec->tag_count && i < CRASHCAM_MAX_TAGS; i++) {
        json_put_text(tags, rec->tags[i].key, rec->tags[i].value);
    }
}

static void put_attachments(json_node root, const report_contents *c)
{
    json_node list = json_put_array(root, "attachments");
    for (size_t i = 0; i < c->attachment_count; i++) {
        const attachment *a = &c->attachments[i];
        json_node node = json_put_object(list, NULL);
        json_put_text(node, "name", a->name);
        json_put_text_or_null(node, "file", a->file);
        put_count(node, "bytes", a->bytes);
        json_put_text_or_null(node, "problem", a->trouble.text);
    }
}

static void put_marks(json_node root, const report_contents *c)
{
    json_node list = json_put_array(root, "marks");
    for (size_t i = 0; i < c->events.mark_count; i++) {
        const timeline_mark *mark = &c->events.marks[i];
        json_node node = json_put_object(list, NULL);
        if (c->footage) {
            /* Rounded down, so that only a mark inside the clip is ever at 0. */
            int64_t at_us = clip_time_us(c->footage, mark->time_ns);
            json_put_integer(node, "at_ms", at_us / 1000 - (at_us % 1000 < 0));
        } else {
            json_put_null(node, "at_ms");
        }
        json_put_integer(node, "before_ms", ms_before_cut(c, mark->time_ns));
        json_put_text(node, "category", mark->category);
        json_put_text(node, "text", mark->text);
    }
}

/* Its place among the first thread's frames, so that the page need not know how it is chosen. */
static cJSON *title_frame_index(const cJSON *report)
{
    const cJSON *named = title_frame(report);
    const cJSON *frames = json_field(cJSON_GetArrayItem(json_field(report, "threads"), 0), "frames");
    int index = 0;
    for (const cJSON *frame = frames ? frames->child : NULL; frame; frame = frame->next, index++) {
        if (frame == named) {
            return cJSON_CreateNumber(index);
        }
    }
    return cJSON_CreateNull();
}

void document_set_title(json_node root)
{
    char title[TITLE_SIZE];
    char fingerprint[FINGERPRINT_SIZE];
    if (!cJSON_IsTrue(json_field(root.item, "title_given"))) {
        title_derive(root.item, title);
        json_set(root, "title", cJSON_CreateString(title));
    }
    fingerprint_derive(root.item, fingerprint);
    json_set(root, "fingerprint", cJSON_CreateString(fingerprint));
    json_set(root, "title_frame", title_frame_index(root.item));
}

static void put_cause(json_node root, const report_contents *c)
{
    const char *title = c->request->title ? c->request->title : "";
    /* These keep a place above the long lists, from which they are derived. */
    json_put_text_or_null(root, "title", title);
    json_put_bool(root, "title_given", title[0] != '\0');
    json_put_null(root, "fingerprint");
    json_put_null(root, "title_frame");
    json_put_text_or_null(root, "description", c->request->description ? c->request->description : "");
    json_put_integer(root, "after_ms", c->request->after_ms);
    json_put_text_or_null(root, "user", c->rec->settings.user);
    json_put_bool(root, "end_seen", !c->request->end_unseen);
    json_put_bool(root, "killed", c->request->killed);
    stacks_json_put(root, &c->stacks.result);
    if (c->has_minidump) {
        json_put_text(root, "minidump", REPORT_MINIDUMP);
    }
    document_set_title(root);
}

static void put_upload_choices(json_node root, const settings *s)
{
    if (s->send != CRASHCAM_SEND_BOTH) {
        json_put_text(root, "send", delivery_send_name(s->send));
    }
    double sample = delivery_sample_of(settings_sample_rate(s));
    if (sample < DELIVERY_WHOLE_SAMPLE) {
        json_put(root, "sample_rate", cJSON_CreateNumber(sample / DELIVERY_WHOLE_SAMPLE));
    }
}

char *document_json(const report_contents *contents, report_gist *gist)
{
    bool failed;
    json_node root = json_root(&failed);
    put_identity(root, contents);
    put_clip(root, contents);
    put_count(root, "dropped_frames", contents->rec->dropped_frames);
    put_surroundings(root, contents->rec);
    put_notes(root, contents);
    put_tags(root, contents->rec);
    put_attachments(root, contents);
    put_count(root, "dropped_marks", contents->rec->dropped_marks + contents->events.marks_left_out);
    put_count(root, "cut_marks", contents->rec->shortened_marks);
    put_marks(root, contents);
    put_upload_choices(root, &contents->rec->settings);
    put_cause(root, contents);
    input_json_put(root, &contents->events, contents->footage, contents->request->cut_ns);
    gist_of(root.item, gist);
    return json_finish(root, true);
}
