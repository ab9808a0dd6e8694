/* The envelope of the replay: one item, a MessagePack map of an event, an rrweb recording and the MP4. */
#include "sentry/envelope.h"

#include <stdlib.h>
#include <string.h>

#define RECORDING_HEADER "{\"segment_id\":0}\n"

enum {
    RRWEB_META = 4,
    RRWEB_CUSTOM = 5,
    /* More than the item holds besides the video, the event and the breadcrumbs. */
    FRAMING_BYTES = 1024,
    /* Thousands of marks, and no more than a browser shows with ease. */
    MOST_BREADCRUMB_BYTES = 512 << 10,
    /* In a clip, however long the game stood still. */
    LONGEST_FRAME_MS = 2000
};

typedef struct replay {
    const envelope_source *source;
    const cJSON *clip;
    uint64_t video_bytes;
    double start_ms;
} replay;

/* Places the clip so that its last frame begins when the game presented it. After a slow crash handler or a hang
 * the video thus ends before the report's time. The replay lasts until then, so that it spans an event of any
 * moment in between. */
static double start_of_clip_ms(const envelope_source *source, const cJSON *clip)
{
    double unshown_ms = json_number_of(clip, "frozen_ms", 0) - LONGEST_FRAME_MS;
    return (double)source->time_ms - (unshown_ms > 0 ? unshown_ms : 0) - json_number_of(clip, "duration_ms", 0);
}

static char *print_replay_event(const replay *r)
{
    bool failed;
    json_node event = json_root(&failed);
    envelope_put_common(event, r->source, r->source->id);
    json_put_text(event, "type", "replay_event");
    json_put_text(event, "replay_id", r->source->id);
    json_put_text(event, "replay_type", "buffer");
    envelope_put_number(event, "segment_id", 0);
    envelope_put_number(event, "replay_start_timestamp", r->start_ms / 1000);
    json_put_array(event, "urls");
    return json_finish(event, false);
}

/* Returns the entry's data. */
static json_node begin_entry(json_node entry, int type, double time_ms)
{
    json_put_integer(entry, "type", type);
    envelope_put_number(entry, "timestamp", time_ms);
    return json_put_object(entry, "data");
}

static void put_picture_size(json_node object, const replay *r)
{
    envelope_put_number(object, "width", json_number_of(r->clip, "width", 0));
    envelope_put_number(object, "height", json_number_of(r->clip, "height", 0));
}

static void put_meta_entry(json_node entry, const replay *r)
{
    json_node data = begin_entry(entry, RRWEB_META, r->start_ms);
    json_put_text(data, "href", "");
    put_picture_size(data, r);
}

static void put_video_entry(json_node entry, const replay *r)
{
    json_node data = begin_entry(entry, RRWEB_CUSTOM, r->start_ms);
    json_put_text(data, "tag", "video");
    json_node video = json_put_object(data, "payload");
    envelope_put_number(video, "segmentId", 0);
    envelope_put_number(video, "size", (double)r->video_bytes);
    envelope_put_number(video, "duration", json_number_of(r->clip, "duration_ms", 0));
    json_put_text(video, "encoding", "h264");
    json_put_text(video, "container", "mp4");
    put_picture_size(video, r);
    envelope_put_number(video, "left", 0);
    envelope_put_number(video, "top", 0);
    envelope_put_number(video, "frameCount", json_number_of(r->clip, "frames", 0));
    envelope_put_number(video, "frameRate", json_number_of(r->clip, "fps", 0));
    json_put_text(video, "frameRateType", "variable");
}

static void put_breadcrumb_entry(json_node entry, const replay *r, const cJSON *mark)
{
    /* By clip time, not real time, so that it meets its picture across a shortened stall. */
    double time_ms = r->start_ms + json_number_of(mark, "at_ms", 0);
    json_node data = begin_entry(entry, RRWEB_CUSTOM, time_ms);
    json_put_text(data, "tag", "breadcrumb");
    envelope_put_breadcrumb(json_put_object(data, "payload"), mark, time_ms);
}

static uint64_t breadcrumb_bytes(const replay *r, const cJSON *mark)
{
    bool failed;
    json_node entry = json_root(&failed);
    put_breadcrumb_entry(entry, r, mark);
    char *text = json_finish(entry, false);
    uint64_t bytes = text ? strlen(text) + strlen(",") : MOST_BREADCRUMB_BYTES;
    free(text);
    return bytes;
}

/* The oldest of the newest marks that fall in the clip and fit in `room` bytes. Null if none does. */
static const cJSON *first_mark_to_send(const replay *r, uint64_t room)
{
    const cJSON *marks = json_field(r->source->json, "marks");
    const cJSON *first = NULL;
    int left = cJSON_GetArraySize(marks);
    uint64_t bytes = 0;
    for (const cJSON *mark = cJSON_GetArrayItem(marks, left - 1); left > 0; left--, mark = mark->prev) {
        bytes += breadcrumb_bytes(r, mark);
        if (json_number_of(mark, "at_ms", -1) < 0 || bytes > room || bytes > MOST_BREADCRUMB_BYTES) {
            break;
        }
        first = mark;
    }
    return first;
}

static char *print_recording(const replay *r, const cJSON *first_mark)
{
    bool failed = false;
    json_node entries = {cJSON_CreateArray(), &failed};
    put_meta_entry(json_put_object(entries, NULL), r);
    put_video_entry(json_put_object(entries, NULL), r);
    for (const cJSON *mark = first_mark; mark; mark = mark->next) {
        put_breadcrumb_entry(json_put_object(entries, NULL), r, mark);
    }
    return json_finish(entries, false);
}

static const char *const map_keys[] = {"replay_event", "replay_recording", "replay_video"};
enum { MSGPACK_FIXMAP = 0x80, MSGPACK_FIXSTR = 0xa0, MSGPACK_BIN32 = 0xc6, BIN32_HEAD_BYTES = 5 };

static void add_key_and_length(body *out, const char *key, uint64_t bytes)
{
    uint8_t key_head = (uint8_t)(MSGPACK_FIXSTR | strlen(key));
    uint8_t value_head[BIN32_HEAD_BYTES] = {MSGPACK_BIN32, (uint8_t)(bytes >> 24), (uint8_t)(bytes >> 16),
                                            (uint8_t)(bytes >> 8), (uint8_t)bytes};
    body_add_bytes(out, &key_head, 1);
    body_add_text(out, key);
    body_add_bytes(out, value_head, sizeof value_head);
}

/* Returns the item's length. */
static uint64_t add_item(body *out, const char *event, const char *recording, os_file *video, uint64_t video_bytes)
{
    uint64_t lengths[] = {strlen(event), strlen(RECORDING_HEADER) + strlen(recording), video_bytes};
    uint8_t map_head = MSGPACK_FIXMAP | COUNT_OF(map_keys);
    uint64_t bytes = sizeof map_head;
    for (size_t i = 0; i < COUNT_OF(map_keys); i++) {
        bytes += 1 + strlen(map_keys[i]) + BIN32_HEAD_BYTES + lengths[i];
    }
    bool failed;
    envelope_add_line(out, envelope_item_header(&failed, "replay_video", bytes));
    body_add_bytes(out, &map_head, sizeof map_head);
    add_key_and_length(out, map_keys[0], lengths[0]);
    body_add_text(out, event);
    add_key_and_length(out, map_keys[1], lengths[1]);
    body_add_text(out, RECORDING_HEADER);
    body_add_text(out, recording);
    add_key_and_length(out, map_keys[2], lengths[2]);
    body_add_file(out, video, video_bytes);
    body_add_text(out, "\n");
    return bytes;
}

envelope_result envelope_build_replay(const envelope_source *source, const envelope_plan *plan, body *out,
                                      problem *note)
{
    replay r = {.source = source, .clip = json_field(source->json, "clip")};
    r.start_ms = start_of_clip_ms(source, r.clip);
    note->text[0] = '\0';
    os_file *video = envelope_open_file(source, json_text_of(r.clip, "file", ""), &r.video_bytes, note);
    if (note->text[0]) {
        return ENVELOPE_SETBACK;
    }
    if (!video || r.video_bytes == 0) {
        os_file_close(video);
        problem_set(note, "there is no clip for a replay");
        return ENVELOPE_NOTHING;
    }

    char *event = print_replay_event(&r);
    uint64_t taken = r.video_bytes + FRAMING_BYTES + (event ? strlen(event) : 0);
    uint64_t room = taken < ENVELOPE_MAX_REPLAY_BYTES ? ENVELOPE_MAX_REPLAY_BYTES - taken : 0;
    char *recording = print_recording(&r, first_mark_to_send(&r, room));
    out->incomplete = !event || !recording;
    envelope_begin(out, source->id, plan->now_ms);
    uint64_t bytes = add_item(out, event ? event : "", recording ? recording : "", video, r.video_bytes);
    free(event);
    free(recording);
    if (bytes > ENVELOPE_MAX_REPLAY_BYTES) {
        problem_set(note, "the clip (%.1f MiB) is too big for a replay (10 MiB in all)",
                    (double)r.video_bytes / (1 << 20));
        return ENVELOPE_TOO_BIG;
    }
    return envelope_finish(out, note);
}
