/* The envelope of the event, with the clip and the report's files as attachments. */
#include "sentry/envelope.h"

#include "sentry/redact.h"
#include "store/paths.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_FILE_NAME = 255,
    /* An item's header line, with a file name in which every byte is escaped. */
    ITEM_HEADER_BYTES = 256 + 6 * LONGEST_FILE_NAME
};

typedef struct attachment {
    const char *name;
    const char *content_type; /* without one, Sentry goes by the name */
    bool is_minidump;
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

/* `a` gives the file's kind. True if it goes. */
static bool consider(attachment_list *list, const envelope_source *source, const char *file_name, attachment a)
{
    if (!file_name[0]) {
        return false;
    }
    a.name = redact_path(file_name);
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
        return false;
    }
    list->bytes_left -= a.bytes + ITEM_HEADER_BYTES;
    list->items[list->count++] = a;
    return true;
}

/* Sentry replaces the event's exception, level, threads and modules by what it finds in an `event.minidump`. That
 * would lose a script's exception or the word "hang", so for those the dump is a plain file. True if it goes as
 * a minidump. */
static bool consider_dump(attachment_list *list, const envelope_source *source)
{
    char path[OS_PATH_SIZE];
    if (!path_join(path, sizeof path, source->folder, REPORT_MINIDUMP) || path_is_absent(path)) {
        return false;
    }
    attachment a = {.is_minidump = strcmp(json_text_of(source->json, "reason", ""), "crash") == 0 &&
                                   !cJSON_IsObject(json_field(source->json, "exception"))};
    return consider(list, source, REPORT_MINIDUMP, a) && a.is_minidump;
}

static void add_attachment(body *out, const attachment *a)
{
    bool failed;
    json_node header = envelope_item_header(&failed, "attachment", a->bytes);
    json_put_text(header, "filename", a->name);
    json_put_text(header, "attachment_type", a->is_minidump ? "event.minidump" : "event.attachment");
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
    } else if (plan->with_clip) {
        consider(&list, source, json_text_of(json_field(source->json, "clip"), "file", ""),
                 (attachment){.content_type = "video/mp4"});
    }
    event_company company = {.has_replay = plan->with_replay, .has_minidump = consider_dump(&list, source)};
    const cJSON *entry;
    cJSON_ArrayForEach(entry, json_field(source->json, "attachments"))
    {
        consider(&list, source, json_text_of(entry, "file", ""), (attachment){0});
    }

    char id[CRASHCAM_ID_SIZE];
    envelope_event_id(source, id);
    char *event = envelope_print_event(source, &company, note);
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
