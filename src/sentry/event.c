/* The envelope of the event: what happened, with the clip and the report's files as attachments. */
#include "sentry/envelope.h"

#include "sentry/redact.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BREADCRUMBS = 100, /* as Sentry's own SDKs */
    LONGEST_FILE_NAME = 255,
    /* An item's header line, with a file name in which every byte is escaped. */
    ITEM_HEADER_BYTES = 256 + 6 * LONGEST_FILE_NAME
};

typedef struct reason_kind {
    const char *reason, *type, *level, *story;
    bool handled;
} reason_kind;

/* The last row is for the reasons of later versions. */
static const reason_kind reason_kinds[] = {
    {"crash", "Crash", "fatal", "crashed", false},
    {"exit", "Exit", "error", "exited", false},
    {"hang", "Hang", "error", "stopped responding", true},
    {"recovered", "Recovered", "fatal", "ended together with its recorder", false},
    {"manual", NULL, "info", "saved a clip", true},
    {NULL, NULL, "error", "made a report", true},
};

/* It may have been a crash, or only Ctrl+C. */
static const reason_kind unseen_end = {"crash", "Ended", "error", "ended, cause unknown", false};

static const reason_kind *kind_of(const envelope_source *source)
{
    const char *reason = json_text_of(source->json, "reason", "");
    if (strcmp(reason, unseen_end.reason) == 0 && cJSON_IsFalse(json_field(source->json, "end_seen"))) {
        return &unseen_end;
    }
    const reason_kind *kind = reason_kinds;
    while (kind->reason && strcmp(kind->reason, reason) != 0) {
        kind++;
    }
    return kind;
}

static void put_exception(json_node event, const reason_kind *kind, const char *signal, const char *story)
{
    json_node exception = json_put_object(json_put_array(json_put_object(event, "exception"), "values"), NULL);
    json_put_text(exception, "type", signal[0] ? signal : kind->type);
    json_put_text(exception, "value", story);
    json_node mechanism = json_put_object(exception, "mechanism");
    json_put_text(mechanism, "type", "crashcam");
    json_put_bool(mechanism, "handled", kind->handled);
}

/* With no stack to go by, Sentry groups by these words, so they hold nothing that varies between two players. */
static problem story_of(const envelope_source *source)
{
    const char *signal = json_text_of(source->json, "signal", "");
    char detail[64] = "";
    if (signal[0]) {
        text_format(detail, sizeof detail, " (%s)", signal);
    } else if (cJSON_IsNumber(json_field(source->json, "exit_code"))) {
        text_format(detail, sizeof detail, " (status %.0f)", json_number_of(source->json, "exit_code", 0));
    }
    problem story;
    problem_set(&story, "%s %s%s", source->program[0] ? source->program : "The game", kind_of(source)->story,
                detail);
    return story;
}

problem envelope_title(const envelope_source *source)
{
    problem title;
    problem_set(&title, "%s", json_text_of(source->json, "title", ""));
    return title.text[0] ? title : story_of(source);
}

static void put_story(json_node event, const envelope_source *source)
{
    const reason_kind *kind = kind_of(source);
    problem story = story_of(source);
    json_put_text(event, "level", kind->level);
    if (kind->type) {
        put_exception(event, kind, json_text_of(source->json, "signal", ""), story.text);
    } else {
        json_put_text(json_put_object(event, "message"), "formatted", story.text);
    }
}

static void put_breadcrumbs(json_node event, const envelope_source *source)
{
    json_node crumbs = json_put_array(json_put_object(event, "breadcrumbs"), "values");
    const cJSON *marks = json_field(source->json, "marks");
    int left = cJSON_GetArraySize(marks);
    const cJSON *mark;
    cJSON_ArrayForEach(mark, marks)
    {
        if (left-- <= MOST_BREADCRUMBS) {
            double time_ms = (double)source->time_ms - json_number_of(mark, "before_ms", 0);
            envelope_put_breadcrumb(json_put_object(crumbs, NULL), mark, time_ms);
        }
    }
}

/* Copies a number, a bool or a text, and nothing else. */
static void put_redacted(json_node parent, const char *name, const cJSON *value)
{
    if (cJSON_IsString(value)) {
        json_put_text(parent, name, redact_message(value->valuestring).text);
    } else if (cJSON_IsNumber(value) || cJSON_IsBool(value)) {
        json_put(parent, name, cJSON_Duplicate(value, false));
    }
}

static void put_fields(json_node to, const cJSON *from, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        put_redacted(to, names[i], json_field(from, names[i]));
    }
}

/* The report's own facts, so that an event without a video says why. A field that is not named here stays at
 * home. */
static void put_report_context(json_node contexts, const envelope_source *source, const problem *left_out)
{
    static const char *const fields[] = {"id",       "reason",  "signal",        "exit_code",
                                         "end_seen", "problem", "dropped_frames"};
    static const char *const clip_fields[] = {"file",  "width",   "height",    "duration_ms", "frames",
                                              "bytes", "encoder", "frozen_ms", "fps",         "has_sound"};
    json_node context = json_put_object(contexts, "crashcam");
    put_fields(context, source->json, fields, COUNT_OF(fields));
    const cJSON *clip = json_field(source->json, "clip");
    if (cJSON_IsObject(clip)) {
        put_fields(json_put_object(context, "clip"), clip, clip_fields, COUNT_OF(clip_fields));
    }
    json_node notes = json_put_array(context, "notes");
    const cJSON *note;
    cJSON_ArrayForEach(note, json_field(source->json, "notes"))
    {
        put_redacted(notes, NULL, note);
    }
    if (left_out->text[0]) {
        json_put_text(context, "left_out", left_out->text);
    }
}

static char *print_event(const envelope_source *source, const envelope_plan *plan, const char *id,
                         const problem *left_out)
{
    bool failed;
    json_node event = json_root(&failed);
    json_node contexts = envelope_put_common(event, source, id);
    if (plan->with_replay) {
        json_put_text(json_put_object(contexts, "replay"), "replay_id", source->id);
    }
    put_report_context(contexts, source, left_out);
    put_story(event, source);
    put_breadcrumbs(event, source);
    return json_finish(event, false);
}

typedef struct attachment {
    const char *name, *content_type;
    os_file *file;
    uint64_t bytes;
} attachment;

typedef struct attachment_list {
    attachment items[ENVELOPE_MAX_ATTACHMENTS];
    size_t count;
    uint64_t bytes_left;
    const char *barred; /* why none may go, or null */
    problem *left_out;
    problem setback;
} attachment_list;

/* `entry` is the report's "clip", or one of its "attachments". */
static void consider(attachment_list *list, const envelope_source *source, const cJSON *entry,
                     const char *content_type)
{
    const char *file_name = json_text_of(entry, "file", "");
    if (!file_name[0]) {
        return;
    }
    attachment a = {.name = redact_path(file_name), .content_type = content_type};
    a.file = strlen(a.name) <= LONGEST_FILE_NAME ? envelope_open_file(source, file_name, &a.bytes, &list->setback)
                                                 : NULL;
    const char *fault = list->barred;
    if (!a.file) {
        fault = "it cannot be read";
    } else if (list->count == ENVELOPE_MAX_ATTACHMENTS || a.bytes + ITEM_HEADER_BYTES > list->bytes_left) {
        fault = "it is over Sentry's limit for one event";
    }
    if (fault) {
        const char *earlier = list->left_out->text;
        problem_set(list->left_out, "%s%s%s was not attached: %s", earlier, earlier[0] ? "; " : "", a.name, fault);
        os_file_close(a.file);
        return;
    }
    list->bytes_left -= a.bytes + ITEM_HEADER_BYTES;
    list->items[list->count++] = a;
}

static void add_attachment(body *out, const attachment *a)
{
    bool failed;
    json_node header = envelope_item_header(&failed, "attachment", a->bytes);
    json_put_text(header, "filename", a->name);
    json_put_text(header, "attachment_type", "event.attachment");
    if (a->content_type) {
        json_put_text(header, "content_type", a->content_type);
    }
    envelope_add_line(out, header);
    body_add_file(out, a->file, a->bytes);
    body_add_text(out, "\n");
}

envelope_result envelope_build_event(const envelope_source *source, const envelope_plan *plan, body *out,
                                     problem *note)
{
    attachment_list list = {
        .bytes_left = ENVELOPE_MAX_REQUEST_BYTES - ENVELOPE_MAX_EVENT_BYTES - ITEM_HEADER_BYTES,
        .barred = plan->with_attachments ? NULL : "Sentry's rate limit for attachments is reached",
        .left_out = note};
    note->text[0] = '\0';
    if (plan->no_clip) {
        problem_set(note, "%s", plan->no_clip);
    } else {
        consider(&list, source, json_field(source->json, "clip"), "video/mp4");
    }
    const cJSON *entry;
    cJSON_ArrayForEach(entry, json_field(source->json, "attachments"))
    {
        /* Without a type, Sentry goes by the file's name. */
        consider(&list, source, entry, NULL);
    }

    char id[CRASHCAM_ID_SIZE];
    envelope_event_id(source, id);
    char *event = print_event(source, plan, id, note);
    size_t event_bytes = event ? strlen(event) : 0;
    envelope_begin(out, id, plan->now_ms);
    bool failed;
    envelope_add_line(out, envelope_item_header(&failed, "event", event_bytes));
    body_add_text(out, event);
    body_add_text(out, "\n");
    free(event);
    for (size_t i = 0; i < list.count; i++) {
        add_attachment(out, &list.items[i]);
    }
    if (event_bytes > ENVELOPE_MAX_EVENT_BYTES) {
        problem_set(note, "the event is over Sentry's limit of 1 MiB");
        return ENVELOPE_TOO_BIG;
    }
    if (list.setback.text[0] && plan->patient) {
        *note = list.setback;
        return ENVELOPE_SETBACK;
    }
    return envelope_finish(out, note);
}
