/* Finds a few fields in a report.json, without a JSON library. */
#include "store/summary.h"

#include "os/files.h"
#include "store/date.h"
#include "store/id.h"
#include "store/paths.h"

#include <stdlib.h>
#include <string.h>

/* The time and the reason come before anything that can be long. */
enum { HEAD_BYTES = 4096 };

bool summary_read_date(const char *text, int64_t *wall_ms)
{
    /* Dates sort as their texts do, so a search over date_text needs no second calendar. */
    char found[DATE_SIZE];
    *wall_ms = 0;
    for (int64_t step_ms = INT64_C(1) << 46; step_ms > 0; step_ms /= 2) {
        date_text(*wall_ms + step_ms, found);
        *wall_ms += strcmp(found, text) <= 0 ? step_ms : 0;
    }
    date_text(*wall_ms, found);
    return strcmp(found, text) == 0;
}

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

/* Escapes are left as they are: none of these fields has any. */
static bool read_text_field(const char *json, const char *quoted_name, char *out, size_t size)
{
    const char *start = find_field(json, quoted_name);
    const char *end = start && *start == '"' ? end_of_string(start) : "";
    return *end && text_copy_utf8(out, size, start + 1, (size_t)(end - start - 1));
}

bool summary_parse(const char *json, summary *out)
{
    char date[DATE_SIZE];
    return read_text_field(json, "\"reason\"", out->reason, sizeof out->reason) &&
           read_text_field(json, "\"time\"", date, sizeof date) && summary_read_date(date, &out->time_ms);
}

bool summary_read(const char *folder, summary *out)
{
    char path[OS_PATH_SIZE];
    char head[HEAD_BYTES + 1] = "";
    uint64_t size;
    os_file *file = path_join(path, sizeof path, folder, REPORT_JSON) ? os_file_open(path, OS_OPEN_READ) : NULL;
    bool read = file && os_file_size(file, &size) &&
                os_file_read(file, 0, head, size < HEAD_BYTES ? (size_t)size : HEAD_BYTES);
    os_file_close(file);
    return read && summary_parse(head, out);
}

bool summary_read_recording_id(const char *folder, char id[CRASHCAM_ID_SIZE])
{
    /* The field comes after the marks, so only a report that can have it is read whole. */
    summary head;
    char path[OS_PATH_SIZE];
    if (!summary_read(folder, &head) || strcmp(head.reason, "hang") != 0 ||
        !path_join(path, sizeof path, folder, REPORT_JSON)) {
        return false;
    }
    char *json = path_read_all(path, REPORT_LARGEST_JSON, NULL);
    bool found = json && read_text_field(json, "\"recording_id\"", id, CRASHCAM_ID_SIZE) && id_is_valid(id);
    free(json);
    return found;
}
