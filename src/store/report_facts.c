/* Finds a few fields in a report.json, without a JSON library. */
#include "store/report_facts.h"

#include "os/files.h"
#include "store/date.h"
#include "store/id.h"
#include "store/paths.h"

#include <stdlib.h>
#include <string.h>

/* The time and the reason come before anything that can be long. */
enum { HEAD_BYTES = 4096, LONGEST_FIELD = 64 };

static const char *skip_spaces(const char *json)
{
    return json + strspn(json, " \t\r\n");
}

/* From an opening quote to the closing one, or to the end of the text. */
static const char *end_of_string(const char *json)
{
    for (json++; *json && *json != '"'; json++) {
        json += json[0] == '\\' && json[1];
    }
    return json;
}

/* Where the value of a field of the outermost object starts, or null. `quoted_name` has its quotes. */
static const char *find_field(const char *json, const char *quoted_name)
{
    for (long depth = 0; *json; json += *json != '\0') {
        depth += (*json == '{' || *json == '[') - (*json == '}' || *json == ']');
        if (depth == 1 && text_starts_with(json, quoted_name)) {
            const char *colon = skip_spaces(json + strlen(quoted_name));
            if (*colon == ':') {
                return skip_spaces(colon + 1);
            }
        }
        json = *json == '"' ? end_of_string(json) : json;
    }
    return NULL;
}

/* None of these fields needs an escape, but some writers escape '+' and '/'. Others are left as they are. */
static const char *unescape_one(const char *json, char *out)
{
    static const struct {
        const char *escape;
        char character;
    } known[] = {{"\\/", '/'}, {"\\u002B", '+'}, {"\\u002b", '+'}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (text_starts_with(json, known[i].escape)) {
            *out = known[i].character;
            return json + strlen(known[i].escape);
        }
    }
    *out = *json;
    return json + 1;
}

static bool read_text_field(const char *json, const char *quoted_name, char *out, size_t size)
{
    json = find_field(json, quoted_name);
    if (!json || *json != '"') {
        return false;
    }
    char text[LONGEST_FIELD];
    size_t length = 0;
    const char *end = end_of_string(json++);
    while (json < end && length < sizeof text) {
        json = unescape_one(json, &text[length++]);
    }
    return *end && json == end && text_copy_utf8(out, size, text, length);
}

static char *read_whole(const char *folder)
{
    char path[OS_PATH_SIZE];
    return path_join(path, sizeof path, folder, REPORT_JSON) ? path_read_all(path, REPORT_LARGEST_JSON, NULL)
                                                             : NULL;
}

bool report_facts_parse(const char *json, report_facts *out)
{
    char date[LONGEST_FIELD];
    return read_text_field(json, "\"reason\"", out->reason, sizeof out->reason) &&
           read_text_field(json, "\"time\"", date, sizeof date) && date_parse(date, &out->time_ms);
}

bool report_facts_read(const char *folder, report_facts *out)
{
    char path[OS_PATH_SIZE];
    char head[HEAD_BYTES + 1] = "";
    uint64_t size;
    os_file *file = path_join(path, sizeof path, folder, REPORT_JSON) ? os_file_open(path, OS_OPEN_READ) : NULL;
    bool read = file && os_file_size(file, &size) &&
                os_file_read(file, 0, head, size < HEAD_BYTES ? (size_t)size : HEAD_BYTES);
    os_file_close(file);
    if (read && report_facts_parse(head, out)) {
        return true;
    }
    /* A program that sorts the keys puts the marks first. */
    char *whole = read && size > HEAD_BYTES ? read_whole(folder) : NULL;
    bool parsed = whole && report_facts_parse(whole, out);
    free(whole);
    return parsed;
}

static bool read_id_field(const char *folder, const char *quoted_name, char id[CRASHCAM_ID_SIZE])
{
    char *json = read_whole(folder);
    bool found = json && read_text_field(json, quoted_name, id, CRASHCAM_ID_SIZE) && id_is_valid(id);
    free(json);
    return found;
}

bool report_facts_read_id(const char *folder, char id[CRASHCAM_ID_SIZE])
{
    return read_id_field(folder, "\"id\"", id);
}

bool report_facts_read_recording_id(const char *folder, char id[CRASHCAM_ID_SIZE])
{
    /* The field comes after the marks, so only a report that can have it is read whole. */
    report_facts head;
    return report_facts_read(folder, &head) && strcmp(head.reason, "hang") == 0 &&
           read_id_field(folder, "\"recording_id\"", id);
}
