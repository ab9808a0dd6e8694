/* The event's JSON: what happened and where, in the words by which Sentry shows and groups it. */
#include "sentry/envelope.h"

#include "report/stacks_json.h"
#include "sentry/event_stacks.h"
#include "sentry/redact.h"
#include "stacks/title.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BREADCRUMBS = 100 }; /* as Sentry's own SDKs */

typedef struct reason_kind {
    const char *reason, *type, *level, *story;
    bool handled;
} reason_kind;

/* The last row is for the reasons of later versions. */
static const reason_kind reason_kinds[] = {
    {"crash", "Crash", "fatal", "crashed", false},
    {"exit", "Exit", "error", "exited", false},
    {"hang", "Hang", "error", "stopped responding", true},
    {"timeout", "Timeout", "error", "ran out of time", true},
    {"log", NULL, "error", "printed a matching line", true},
    {"recovered", "Recovered", "fatal", "ended together with its recorder", false},
    {"manual", NULL, "info", "saved a clip", true},
    {NULL, NULL, "error", "made a report", true},
};

/* It may have been a crash, or only Ctrl+C. */
static const reason_kind unseen_end = {"crash", "Ended", "error", "ended, cause unknown", false};

/* As by Task Manager. */
static const reason_kind killed = {"crash", "Killed", "warning", "was ended from outside", false};

/* An exception that the game reported, and survived. */
static const reason_kind caught = {"manual", "Exception", "error", "reported an exception", true};

static const char *exception_text(const envelope_source *source, const char *name)
{
    return json_text_of(json_field(source->json, "exception"), name, "");
}

static const reason_kind *kind_of(const envelope_source *source)
{
    const char *reason = json_text_of(source->json, "reason", "");
    if (strcmp(reason, caught.reason) == 0 && exception_text(source, "type")[0]) {
        return &caught;
    }
    if (strcmp(reason, unseen_end.reason) == 0 && cJSON_IsFalse(json_field(source->json, "end_seen"))) {
        return &unseen_end;
    }
    if (strcmp(reason, killed.reason) == 0 && cJSON_IsTrue(json_field(source->json, "killed"))) {
        return &killed;
    }
    const reason_kind *kind = reason_kinds;
    while (kind->reason && strcmp(kind->reason, reason) != 0) {
        kind++;
    }
    return kind;
}

/* Sentry groups by these words while it has a name for no frame, so they hold nothing that varies between two
 * players. */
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

/* The signals of a fault that have one number on every system. */
static void put_signal(json_node mechanism, const char *name)
{
    static const char *const names[] = {
        [4] = "SIGILL", [5] = "SIGTRAP", [6] = "SIGABRT", [8] = "SIGFPE", [11] = "SIGSEGV"};
    json_node signal = json_put_object(json_put_object(mechanism, "meta"), "signal");
    json_put_text(signal, "name", name);
    for (size_t number = 0; number < COUNT_OF(names); number++) {
        if (names[number] && strcmp(names[number], name) == 0) {
            json_put_integer(signal, "number", (int64_t)number);
        }
    }
}

static json_node put_exception(json_node event, const envelope_source *source, const stack_thread *leading)
{
    const reason_kind *kind = kind_of(source);
    const char *own_type = exception_text(source, "type");
    const char *message = exception_text(source, "message");
    /* The signal of a hang is only that by which someone ended it later. */
    const char *signal = kind->handled ? "" : json_text_of(source->json, "signal", "");
    char value[STACKS_MESSAGE_SIZE];
    text_copy(value, sizeof value, message[0] ? message : story_of(source).text);

    json_node exception = json_put_object(json_put_array(json_put_object(event, "exception"), "values"), NULL);
    json_put_text(exception, "type", own_type[0] ? own_type : signal[0] ? signal : kind->type);
    json_put_text(exception, "value", value);
    json_node mechanism = json_put_object(exception, "mechanism");
    json_put_text(mechanism, "type", "crashcam");
    json_put_bool(mechanism, "handled", kind->handled);
    if (signal[0] && !own_type[0] && leading && leading->frame_count > 0) {
        /* Grouping then ignores the type, so one bug is one issue on Linux and on Windows. */
        json_put_bool(mechanism, "synthetic", true);
        if (text_starts_with(signal, "SIG")) {
            put_signal(mechanism, signal);
        }
    }
    return exception;
}

/* The crashed thread, or else the one that had stopped presenting. */
static const stack_thread *leading_thread(const stacks *s)
{
    const stack_thread *leading = s->thread_count > 0 ? s->threads : NULL;
    for (size_t i = 0; i < s->thread_count; i++) {
        if (s->threads[i].crashed) {
            return &s->threads[i];
        }
        leading = s->threads[i].presents ? &s->threads[i] : leading;
    }
    return leading;
}

static void put_story(json_node event, const envelope_source *source, const stacks *s, stacks_extent extent)
{
    const reason_kind *kind = kind_of(source);
    const stack_thread *leading = kind->type ? leading_thread(s) : NULL;
    json_node exception = {NULL, event.failed};
    json_put_text(event, "level", kind->level);
    if (kind->type) {
        exception = put_exception(event, source, leading);
    } else {
        problem message = story_of(source);
        if (cJSON_IsTrue(json_field(source->json, "title_given"))) {
            title_of(source->json, message.text);
        }
        json_put_text(json_put_object(event, "message"), "formatted", message.text);
    }
    event_stacks_put(event, exception, s, leading, extent);
}

/* A fingerprint replaces Sentry's grouping, which is the better one wherever it has a stack. */
static void put_fingerprint(json_node event, const envelope_source *source)
{
    char fingerprint[FINGERPRINT_SIZE];
    fingerprint_of(source->json, fingerprint);
    json_put_text(json_put_array(event, "fingerprint"), NULL, fingerprint);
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
    static const char *const fields[] = {"id",        "title",    "fingerprint", "reason",        "signal",
                                         "exit_code", "end_seen", "problem",     "dropped_frames"};
    static const char *const fault_fields[] = {"address", "stack_overflow"};
    static const char *const clip_fields[] = {"file",  "width",   "height",    "duration_ms", "frames",
                                              "bytes", "encoder", "frozen_ms", "fps",         "has_sound"};
    json_node context = json_put_object(contexts, "crashcam");
    put_fields(context, source->json, fields, COUNT_OF(fields));
    const cJSON *fault = json_field(source->json, "fault");
    if (cJSON_IsObject(fault)) {
        put_fields(json_put_object(context, "fault"), fault, fault_fields, COUNT_OF(fault_fields));
    }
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

static char *print_event(const envelope_source *source, const event_company *company, const stacks *s,
                         stacks_extent extent, const problem *left_out)
{
    char id[CRASHCAM_ID_SIZE];
    envelope_event_id(source, id);
    bool failed;
    json_node event = json_root(&failed);
    json_node contexts = envelope_put_common(event, source, id);
    if (company->has_replay) {
        json_put_text(json_put_object(contexts, "replay"), "replay_id", source->id);
    }
    put_report_context(contexts, source, left_out);
    put_story(event, source, s, extent);
    if (!company->has_minidump && !title_frame(source->json)) {
        put_fingerprint(event, source);
    }
    put_breadcrumbs(event, source);
    return json_finish(event, false);
}

char *envelope_print_event(const envelope_source *source, const event_company *company, problem *left_out)
{
    /* Each is tried in turn until the event fits. The last does with the longest names that a report can hold. */
    static const stacks_extent extents[] = {{STACKS_MAX_FRAMES, STACKS_MAX_FRAMES, true},
                                            {STACKS_MAX_FRAMES, 32, true},
                                            {STACKS_MAX_FRAMES, 16, true},
                                            {STACKS_MAX_FRAMES, 8, false},
                                            {STACKS_MAX_FRAMES, 2, false},
                                            {64, 0, false}};
    stacks s;
    stacks_json_read(source->json, &s);
    const problem earlier = *left_out;
    char *event = print_event(source, company, &s, extents[0], left_out);
    for (size_t i = 1; i < COUNT_OF(extents) && event && strlen(event) > ENVELOPE_MAX_EVENT_BYTES; i++) {
        free(event);
        problem_set(left_out, "other threads have %zu frames each at most, to fit Sentry's limit for an event%s%s",
                    extents[i].other_frames, earlier.text[0] ? "; " : "", earlier.text);
        event = print_event(source, company, &s, extents[i], left_out);
    }
    stacks_clear(&s);
    return event;
}
