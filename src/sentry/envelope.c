/* Reads a report folder, and writes what its envelopes have in common. */
#include "sentry/envelope.h"

#include "report/read.h"
#include "sentry/redact.h"
#include "store/date.h"
#include "store/id.h"
#include "store/paths.h"

#include <stdlib.h>
#include <string.h>

enum { EVENT_ID_OWN_DIGITS = 8 };

bool envelope_source_open(envelope_source *source, const char *folder, problem *why)
{
    *source = (envelope_source){.folder = folder, .json = report_read(folder, NULL)};
    source->id = json_text_of(source->json, "id", "");
    source->program = redact_path(json_text_of(source->json, "program", ""));
    if (!id_is_valid(source->id) || !date_parse(json_text_of(source->json, "time", ""), &source->time_ms)) {
        envelope_source_close(source);
        return problem_set(why, "report.json is damaged, or cannot be read");
    }
    return true;
}

void envelope_source_close(envelope_source *source)
{
    cJSON_Delete(source->json);
    *source = (envelope_source){0};
}

/* Only the clip, the minidump and the game's own files: report.json and the page hold paths. Reports also get
 * passed around, and one made by hand must not send some other file of whoever uploads it. */
static bool is_meant_to_go(const char *name)
{
    return strcmp(name, REPORT_CLIP) == 0 || strcmp(name, REPORT_MINIDUMP) == 0 ||
           (text_starts_with(name, REPORT_FILES "/") && !strchr(name, '\\') && !strstr(name, "/../"));
}

static bool look_for_link(const char *folder, const char *path, bool *found)
{
    char step[OS_PATH_SIZE];
    text_copy(step, sizeof step, path);
    for (os_file_facts facts; !*found && strlen(step) > strlen(folder); path_to_parent(step)) {
        if (!os_path_facts(step, &facts)) {
            return false;
        }
        *found = facts.is_link;
    }
    return true;
}

os_file *envelope_open_file(const envelope_source *source, const char *name, uint64_t *bytes, problem *setback)
{
    char path[OS_PATH_SIZE];
    if (!is_meant_to_go(name) || !path_join(path, sizeof path, source->folder, name)) {
        return NULL;
    }
    bool has_link = false;
    os_file *file =
        look_for_link(source->folder, path, &has_link) && !has_link ? os_file_open(path, OS_OPEN_READ) : NULL;
    if (file && os_file_size(file, bytes)) {
        return file;
    }
    if (!has_link && os_error_kind_of(os_last_error()) != OS_ERROR_NOT_FOUND) {
        problem_set_os(setback, "cannot read %s", name);
    }
    os_file_close(file);
    return NULL;
}

envelope_result envelope_finish(const body *out, problem *note)
{
    if (out->incomplete) {
        problem_set(note, "there is no memory to build an envelope");
        return ENVELOPE_SETBACK;
    }
    return ENVELOPE_BUILT;
}

/* The start stays, so the short id that Sentry shows finds the report's folder. */
static void derive_id(const envelope_source *source, unsigned flipped_bits, char id[CRASHCAM_ID_SIZE])
{
    static const char digits[] = "0123456789abcdef";
    text_copy(id, CRASHCAM_ID_SIZE, source->id);
    for (char *digit = id + CRASHCAM_ID_SIZE - 1 - EVENT_ID_OWN_DIGITS; *digit; digit++) {
        *digit = digits[(unsigned)(strchr(digits, *digit) - digits) ^ flipped_bits];
    }
}

void envelope_event_id(const envelope_source *source, char id[CRASHCAM_ID_SIZE])
{
    derive_id(source, 0xf, id);
}

void envelope_feedback_id(const envelope_source *source, char id[CRASHCAM_ID_SIZE])
{
    derive_id(source, 0x8, id);
}

void envelope_put_number(json_node parent, const char *name, double value)
{
    json_put(parent, name, cJSON_CreateNumber(value));
}

static void put_text_if_any(json_node object, const char *name, const char *text)
{
    if (text[0]) {
        json_put_text(object, name, text);
    }
}

static void put_tags(json_node event, const envelope_source *source)
{
    json_node tags = json_put_object(event, "tags");
    put_text_if_any(tags, "crashcam.reason", json_text_of(source->json, "reason", ""));
    put_text_if_any(tags, "crashcam.signal", json_text_of(source->json, "signal", ""));
    const cJSON *tag;
    cJSON_ArrayForEach(tag, json_field(source->json, "tags"))
    {
        if (cJSON_IsString(tag) && tag->string && !json_field(tags.item, tag->string)) {
            put_text_if_any(tags, tag->string, tag->valuestring);
        }
    }
}

static json_node put_contexts(json_node event, const envelope_source *source)
{
    json_node contexts = json_put_object(event, "contexts");
    json_node os = json_put_object(contexts, "os");
    put_text_if_any(os, "name", json_text_of(json_field(source->json, "os"), "name", ""));
    put_text_if_any(os, "version", json_text_of(json_field(source->json, "os"), "version", ""));
    put_text_if_any(json_put_object(contexts, "app"), "app_name", source->program);
    const char *gpu = json_text_of(source->json, "gpu", "");
    if (gpu[0]) {
        json_put_text(json_put_object(contexts, "gpu"), "name", gpu);
    }
    return contexts;
}

static void put_sdk(json_node object)
{
    json_node sdk = json_put_object(object, "sdk");
    json_put_text(sdk, "name", "crashcam");
    json_put_text(sdk, "version", CRASHCAM_VERSION);
}

json_node envelope_put_common(json_node event, const envelope_source *source, const char *id)
{
    json_put_text(event, "event_id", id);
    envelope_put_number(event, "timestamp", (double)source->time_ms / 1000);
    json_put_text(event, "platform", "native");
    put_text_if_any(event, "release", json_text_of(source->json, "release", ""));
    put_text_if_any(event, "environment", json_text_of(source->json, "environment", ""));
    const char *user = json_text_of(source->json, "user", "");
    if (user[0]) {
        json_put_text(json_put_object(event, "user"), "id", user);
    }
    put_sdk(event);
    put_tags(event, source);
    return put_contexts(event, source);
}

void envelope_put_breadcrumb(json_node crumb, const cJSON *mark, double time_ms)
{
    const char *category = json_text_of(mark, "category", "");
    json_put_text(crumb, "type", "default");
    envelope_put_number(crumb, "timestamp", time_ms / 1000);
    json_put_text(crumb, "category", category[0] ? category : "mark");
    /* With --log, what our own code in the game prints comes back as a mark. */
    const char *text = json_text_of(mark, "text", "");
    if (text_starts_with(text, "crashcam: ")) {
        json_put_text(crumb, "message", redact_message(text).text);
    } else {
        json_put_text(crumb, "message", text);
    }
}

void envelope_begin(body *out, const char *id, int64_t now_ms)
{
    /* Sentry corrects a wrong clock by `sent_at`, which is why no envelope is ever stored. */
    char sent_at[DATE_SIZE];
    date_text(now_ms, sent_at);
    bool failed;
    json_node header = json_root(&failed);
    json_put_text(header, "event_id", id);
    json_put_text(header, "sent_at", sent_at);
    put_sdk(header);
    envelope_add_line(out, header);
}

json_node envelope_item_header(bool *failed, const char *type, uint64_t bytes)
{
    json_node header = json_root(failed);
    json_put_text(header, "type", type);
    json_put_integer(header, "length", (int64_t)bytes);
    return header;
}

void envelope_add_line(body *out, json_node root)
{
    char *text = json_finish(root, false);
    body_add_text(out, text);
    body_add_text(out, "\n");
    free(text);
}
