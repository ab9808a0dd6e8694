/* A recording as the JSON in a ring's header, and back. The table of fields is the format. */
#include "report/recording.h"

#include "report/json.h"
#include "ring/ring.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Adding a field needs no new version: readers pass over it, and take a missing one as zero. */
enum { HEADER_FORMAT = 1 };

/* No text takes more than two bytes for each of its own, and no number more than 32 with its name. */
_Static_assert(2 * sizeof(recording) + 32 * 1024 <= RING_MAX_HEADER, "a recording must fit a ring's header");

typedef enum field_kind {
    FIELD_FLAG,
    FIELD_U32,
    FIELD_U64, /* as a decimal string, like the next: a double cannot hold them */
    FIELD_I64,
    FIELD_FLOAT,
    FIELD_TEXT, /* repaired on reading */
    FIELD_PATH  /* any bytes */
} field_kind;

typedef struct field {
    const char *name;
    field_kind kind;
    size_t offset, size;
    /* For a column of an array: the uint32_t that counts its rows, their limit and their distance. */
    size_t count_offset, most, stride;
} field;

#define MEMBER(member) (((recording *)0)->member)
#define ONE(name, kind, member)                                                 \
    {                                                                           \
        name, kind, offsetof(recording, member), sizeof MEMBER(member), 0, 0, 0 \
    }
#define MANY(name, kind, array, first, count)                                                     \
    {                                                                                             \
        name, kind, offsetof(recording, first), sizeof MEMBER(first), offsetof(recording, count), \
            COUNT_OF(MEMBER(array)), sizeof MEMBER(array)[0]                                      \
    }

static const field fields[] = {
    ONE("id", FIELD_TEXT, settings.id),
    ONE("max_clip_bytes", FIELD_U64, settings.max_clip_bytes),
    ONE("window_ms", FIELD_U32, settings.window_ms),
    ONE("fps", FIELD_U32, settings.fps),
    ONE("width", FIELD_U32, settings.width),
    ONE("height", FIELD_U32, settings.height),
    ONE("pixel_aspect_width", FIELD_U32, settings.pixel_aspect_width),
    ONE("pixel_aspect_height", FIELD_U32, settings.pixel_aspect_height),
    ONE("bitrate_kbps", FIELD_U32, settings.bitrate_kbps),
    ONE("keyframe_ms", FIELD_U32, settings.keyframe_ms),
    ONE("fragmented", FIELD_U32, settings.fragmented),
    ONE("hang_ms", FIELD_U32, settings.hang_ms),
    ONE("after_ms", FIELD_U32, settings.after_ms),
    ONE("snapshot_ms", FIELD_U32, settings.snapshot_ms),
    ONE("keep_reports", FIELD_U32, settings.keep_reports),
    ONE("sentry_mode", FIELD_U32, settings.sentry_mode),
    ONE("launched", FIELD_U32, settings.launched),
    ONE("save_on_exit", FIELD_U32, settings.save_on_exit),
    ONE("clip_limit", FIELD_U32, settings.clip_limit),
    ONE("stacks", FIELD_U32, settings.stacks),
    ONE("minidump", FIELD_U32, settings.minidump),
    ONE("capture", FIELD_U32, settings.capture),
    ONE("sound", FIELD_U32, settings.sound),
    ONE("send", FIELD_U32, settings.send),
    ONE("sample_rate", FIELD_FLOAT, settings.sample_rate),
    ONE("user", FIELD_TEXT, settings.user),
    MANY("mask_x", FIELD_FLOAT, settings.masks, settings.masks[0].x, settings.mask_count),
    MANY("mask_y", FIELD_FLOAT, settings.masks, settings.masks[0].y, settings.mask_count),
    MANY("mask_width", FIELD_FLOAT, settings.masks, settings.masks[0].width, settings.mask_count),
    MANY("mask_height", FIELD_FLOAT, settings.masks, settings.masks[0].height, settings.mask_count),
    ONE("wanted_encoder", FIELD_TEXT, settings.encoder),
    ONE("started_program", FIELD_TEXT, settings.program),
    ONE("release", FIELD_TEXT, settings.release),
    ONE("environment", FIELD_TEXT, settings.environment),
    ONE("sentry_dsn", FIELD_TEXT, settings.sentry_dsn),
    ONE("directory", FIELD_PATH, settings.directory),
    ONE("snapshot_path", FIELD_PATH, settings.snapshot_path),
    ONE("on_report", FIELD_PATH, settings.on_report),
    ONE("channel", FIELD_PATH, channel_name),
    ONE("first_id", FIELD_TEXT, first_id),
    ONE("owner_pid", FIELD_U32, owner.pid),
    ONE("owner_realm", FIELD_U32, owner.realm),
    ONE("owner_birth", FIELD_U64, owner.birth),
    ONE("wall_minus_monotonic_ms", FIELD_I64, wall_minus_monotonic_ms),
    ONE("discarded_ns", FIELD_I64, discarded_ns),
    ONE("upload_allowed", FIELD_FLAG, upload_allowed),
    ONE("program", FIELD_TEXT, program),
    ONE("gpu", FIELD_TEXT, gpu),
    ONE("encoder", FIELD_TEXT, encoder),
    ONE("route", FIELD_TEXT, route),
    ONE("no_video", FIELD_TEXT, no_video),
    ONE("dropped_frames", FIELD_U64, dropped_frames),
    ONE("dropped_marks", FIELD_U64, dropped_marks),
    ONE("cut_marks", FIELD_U64, shortened_marks),
    MANY("tag_keys", FIELD_TEXT, tags, tags[0].key, tag_count),
    MANY("tag_values", FIELD_TEXT, tags, tags[0].value, tag_count),
    MANY("attachments", FIELD_PATH, attachments, attachments[0], attachment_count),
    MANY("notes", FIELD_TEXT, notes, notes[0], note_count),
    MANY("pause_starts_ns", FIELD_I64, pauses, pauses[0].start_ns, pause_count),
    MANY("pause_ends_ns", FIELD_I64, pauses, pauses[0].end_ns, pause_count),
};

static const char hex_digits[] = "0123456789abcdef";

/* ---- Writing ---- */

static bool is_plain(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] < ' ') {
            return false;
        }
    }
    char repaired[OS_PATH_SIZE];
    return text_copy_utf8(repaired, sizeof repaired, text, length) && strcmp(repaired, text) == 0;
}

/* JSON has no way to write invalid UTF-8, and takes six bytes for a control character: such text goes as hex. */
static void put_bytes(json_node parent, const char *name, const char *bytes, size_t size)
{
    char text[OS_PATH_SIZE];
    text_copy(text, size, bytes);
    size_t length = strlen(text);
    if (is_plain(text, length)) {
        json_put_text(parent, name, text);
        return;
    }
    char hex[2 * OS_PATH_SIZE];
    for (size_t i = 0; i < length; i++) {
        hex[2 * i] = hex_digits[(unsigned char)text[i] >> 4];
        hex[2 * i + 1] = hex_digits[text[i] & 15];
    }
    hex[2 * length] = '\0';
    json_put_text(json_put_object(parent, name), "hex", hex);
}

static void put_value(json_node parent, const char *name, const field *f, const void *value)
{
    char digits[24];
    switch (f->kind) {
    case FIELD_FLAG:
        json_put_bool(parent, name, *(const bool *)value);
        break;
    case FIELD_U32:
        json_put_integer(parent, name, *(const uint32_t *)value);
        break;
    case FIELD_U64:
        text_format(digits, sizeof digits, "%" PRIu64, *(const uint64_t *)value);
        json_put_text(parent, name, digits);
        break;
    case FIELD_I64:
        text_format(digits, sizeof digits, "%" PRId64, *(const int64_t *)value);
        json_put_text(parent, name, digits);
        break;
    case FIELD_FLOAT:
        json_put(parent, name, cJSON_CreateNumber(*(const float *)value));
        break;
    case FIELD_TEXT:
    case FIELD_PATH:
        put_bytes(parent, name, value, f->size);
        break;
    }
}

static void put_field(json_node root, const field *f, const char *rec)
{
    if (!f->most) {
        put_value(root, f->name, f, rec + f->offset);
        return;
    }
    uint32_t count = *(const uint32_t *)(rec + f->count_offset);
    json_node column = json_put_array(root, f->name);
    for (size_t row = 0; row < count && row < f->most; row++) {
        put_value(column, NULL, f, rec + f->offset + row * f->stride);
    }
}

char *recording_to_header(const recording *rec, size_t *size)
{
    bool failed;
    json_node root = json_root(&failed);
    json_put_integer(root, "format", HEADER_FORMAT);
    for (const field *f = fields; f < fields + COUNT_OF(fields); f++) {
        put_field(root, f, (const char *)rec);
    }
    char *header = json_finish(root, false);
    *size = header ? strlen(header) : 0;
    return header;
}

/* ---- Reading ---- */

static bool take_bytes(const cJSON *item, char *out, size_t size)
{
    if (cJSON_IsString(item)) {
        return text_copy(out, size, item->valuestring);
    }
    const char *hex = json_text_of(item, "hex", NULL);
    size_t digits = hex ? strlen(hex) : 0;
    if (!hex || digits % 2 != 0 || digits / 2 >= size || strspn(hex, hex_digits) != digits) {
        return false;
    }
    for (size_t i = 0; i < digits / 2; i++) {
        out[i] = (char)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    }
    out[digits / 2] = '\0';
    return strlen(out) == digits / 2;
}

static bool take_text(const cJSON *item, char *out, size_t size)
{
    char bytes[OS_PATH_SIZE];
    if (!take_bytes(item, bytes, sizeof bytes)) {
        return false;
    }
    /* Cut, not refused: a later version may allow longer text, and its footage is still worth having. */
    text_copy_utf8(out, size, bytes, strlen(bytes));
    return true;
}

static bool take_decimal(const cJSON *item, bool is_signed, void *value)
{
    const char *text = cJSON_GetStringValue(item);
    char *end = NULL;
    if (text && is_signed) {
        *(int64_t *)value = strtoll(text, &end, 10);
    } else if (text) {
        *(uint64_t *)value = strtoull(text, &end, 10);
    }
    return text && end != text && *end == '\0';
}

static bool take_value(const cJSON *item, const field *f, void *value)
{
    double number = cJSON_IsNumber(item) ? item->valuedouble : NAN;
    switch (f->kind) {
    case FIELD_FLAG:
        *(bool *)value = cJSON_IsTrue(item);
        return cJSON_IsBool(item);
    case FIELD_U32:
        *(uint32_t *)value = number >= 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
        return *(uint32_t *)value == number;
    case FIELD_U64:
    case FIELD_I64:
        return take_decimal(item, f->kind == FIELD_I64, value);
    case FIELD_FLOAT:
        *(float *)value = fabs(number) <= FLT_MAX ? (float)number : 0;
        return fabs(number) <= FLT_MAX;
    case FIELD_TEXT:
        return take_text(item, value, f->size);
    case FIELD_PATH:
        return take_bytes(item, value, f->size);
    }
    return false;
}

static bool take_field(const cJSON *item, const field *f, char *rec)
{
    if (!f->most) {
        return take_value(item, f, rec + f->offset);
    }
    if (!cJSON_IsArray(item)) {
        return false;
    }
    uint32_t row = 0;
    for (const cJSON *cell = item->child; cell && row < f->most; cell = cell->next, row++) {
        if (!take_value(cell, f, rec + f->offset + row * f->stride)) {
            return false;
        }
    }
    *(uint32_t *)(rec + f->count_offset) = row;
    return true;
}

static bool take_recording(const cJSON *root, recording *out, problem *why)
{
    double format = json_number_of(root, "format", 0);
    if (format != HEADER_FORMAT) {
        return format > HEADER_FORMAT ? problem_set(why, "a later version of crashcam recorded it")
                                      : problem_set(why, "its header does not describe a recording");
    }
    for (const field *f = fields; f < fields + COUNT_OF(fields); f++) {
        const cJSON *item = json_field(root, f->name);
        if (item && !take_field(item, f, (char *)out)) {
            return problem_set(why, "its header has a bad \"%s\"", f->name);
        }
    }
    /* The ids become parts of paths. */
    if (!id_is_valid(out->settings.id) || (out->first_id[0] && !id_is_valid(out->first_id))) {
        return problem_set(why, "its header has a bad \"id\"");
    }
    crashcam_result result = settings_check(&out->settings);
    return result == CRASHCAM_OK ||
           problem_set(why, "its header has a bad setting: %s", crashcam_result_string(result));
}

bool recording_from_header(const char *header, size_t size, recording *out, problem *why)
{
    memset(out, 0, sizeof *out);
    cJSON *root = cJSON_ParseWithLength(header, size);
    bool taken = root ? take_recording(root, out, why) : problem_set(why, "its header " JSON_UNPARSED);
    cJSON_Delete(root);
    return taken;
}
