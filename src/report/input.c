/* The events of the ring's lane of input, in words and in JSON. docs/input.md describes both. */
#include "report/input.h"

#include "input/keys.h"
#include "input/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Reading ---- */

typedef struct gathering {
    const timeline_span *span;
    input_event *events; /* they fill a circle, so the newest stay */
    uint64_t seen;
} gathering;

static bool gather_event(void *user, const ring_record *record)
{
    gathering *g = user;
    input_event event;
    if (!input_record_read(record->time_ns, record->data, record->size, &event) || event.time_ns < 0 ||
        event.time_ns < g->span->earliest_ns || event.time_ns > g->span->cut_ns ||
        event.kind == CRASHCAM_INPUT_FOCUS_LOST || event.kind == INPUT_UNSEEN_TYPING) {
        return true;
    }
    if (event.kind == INPUT_UNDECIDED) {
        /* Those of an earlier report have been decided since. */
        if (event.time_ns != g->span->cut_ns || event.code * NS_PER_MS > event.time_ns) {
            return true;
        }
        event.time_ns -= event.code * NS_PER_MS;
        event.state = CRASHCAM_PRESSED;
    }
    g->events[g->seen++ % TIMELINE_MAX_INPUT] = event;
    return true;
}

/* At one moment a key is pressed before it is released, but one span of typing ends before the next begins. */
static int rank_in_a_moment(const input_event *event)
{
    return (event->state == CRASHCAM_PRESSED) == (event->kind == CRASHCAM_INPUT_TYPING);
}

static int by_time(const void *a, const void *b)
{
    const input_event *first = a;
    const input_event *second = b;
    int order = (first->time_ns > second->time_ns) - (first->time_ns < second->time_ns);
    return order ? order : rank_in_a_moment(first) - rank_in_a_moment(second);
}

/* ---- Words ---- */

static const char *kind_name(uint32_t kind)
{
    static const char *const names[] = {
        [CRASHCAM_INPUT_KEY] = "key",           [CRASHCAM_INPUT_TYPING] = "typing",
        [CRASHCAM_INPUT_BUTTON] = "button",     [CRASHCAM_INPUT_WHEEL] = "wheel",
        [CRASHCAM_INPUT_POINTER] = "pointer",   [CRASHCAM_INPUT_PAD_BUTTON] = "pad_button",
        [CRASHCAM_INPUT_PAD_AXIS] = "pad_axis", [CRASHCAM_INPUT_ACTION] = "action"};
    return kind < COUNT_OF(names) ? names[kind] : "undecided";
}

enum { NAME_SIZE = CRASHCAM_MAX_ACTION_NAME + 1 };

static void name_from(const char *const *names, size_t count, const char *other, uint32_t code, char *out)
{
    if (code < count) {
        text_copy(out, NAME_SIZE, names[code]);
    } else {
        text_format(out, NAME_SIZE, "%s %u", other, (unsigned)code);
    }
}

static const char *wheel_name(const input_event *event)
{
    return fabsf(event->x) > fabsf(event->y) ? (event->x > 0 ? "Wheel right" : "Wheel left")
                                             : (event->y > 0 ? "Wheel up" : "Wheel down");
}

static void name_event(const input_event *event, char out[NAME_SIZE])
{
    static const char *const buttons[] = {"",           "Left click",   "Middle click", "Right click",
                                          "Mouse back", "Mouse forward"};
    static const char *const pad_buttons[] = {"A",  "B",  "X",  "Y",  "Back", "Guide", "Start", "LS",
                                              "RS", "LB", "RB", "Up", "Down", "Left",  "Right"};
    static const char *const axes[] = {"Left X", "Left Y", "Right X", "Right Y", "LT", "RT"};
    text_copy(out, NAME_SIZE, event->kind == INPUT_UNDECIDED ? "keys too recent to name" : kind_name(event->kind));
    if (event->kind == CRASHCAM_INPUT_KEY) {
        key_name(event->code, out);
    } else if (event->kind == CRASHCAM_INPUT_BUTTON) {
        name_from(buttons, COUNT_OF(buttons), "Mouse button", event->code, out);
    } else if (event->kind == CRASHCAM_INPUT_WHEEL) {
        text_copy(out, NAME_SIZE, wheel_name(event));
    } else if (event->kind == CRASHCAM_INPUT_PAD_BUTTON) {
        name_from(pad_buttons, COUNT_OF(pad_buttons), "Button", event->code, out);
    } else if (event->kind == CRASHCAM_INPUT_PAD_AXIS) {
        name_from(axes, COUNT_OF(axes), "Axis", event->code, out);
    } else if (event->kind == CRASHCAM_INPUT_ACTION) {
        text_copy(out, NAME_SIZE, event->name);
    }
}

static bool has_position(const input_event *event)
{
    return (event->kind == CRASHCAM_INPUT_POINTER || event->kind == CRASHCAM_INPUT_BUTTON) && event->x >= 0;
}

static void tell_as_mark(const input_event *event, timeline_mark *mark)
{
    char name[NAME_SIZE];
    name_event(event, name);
    mark->time_ns = event->time_ns;
    text_copy(mark->category, sizeof mark->category, "input");
    if (has_position(event)) {
        text_format(mark->text, sizeof mark->text, "%s at %ld%%, %ld%%", name, lroundf(event->x * 100),
                    lroundf(event->y * 100));
    } else if (event->kind == CRASHCAM_INPUT_PAD_BUTTON) {
        text_format(mark->text, sizeof mark->text, "Pad %u %s", (unsigned)event->pad + 1, name);
    } else {
        text_copy(mark->text, sizeof mark->text, name);
    }
}

static bool makes_mark(const input_event *event)
{
    return event->kind == CRASHCAM_INPUT_WHEEL ||
           (event->state == CRASHCAM_PRESSED && !input_is_motion(event->kind));
}

static void add_marks(timeline *t)
{
    /* After any mark of the game's at the same time. */
    const uint64_t first_serial = UINT64_C(1) << 62;
    size_t added = 0;
    for (size_t i = t->input_count; i-- > 0;) {
        if (makes_mark(&t->input[i]) && added == TIMELINE_MAX_MARKS) {
            t->marks_left_out++;
        } else if (makes_mark(&t->input[i])) {
            timeline_mark *mark = &t->marks[t->mark_count + added++];
            tell_as_mark(&t->input[i], mark);
            mark->serial = first_serial + i;
        }
    }
    t->mark_count += added;
}

bool input_gather(ring *r, const timeline_span *span, timeline *out, problem *why)
{
    gathering g = {.span = span, .events = out->input};
    bool read = ring_each(r, RING_INPUT, gather_event, &g, why);
    out->input_count = g.seen < TIMELINE_MAX_INPUT ? (size_t)g.seen : TIMELINE_MAX_INPUT;
    qsort(out->input, out->input_count, sizeof *out->input, by_time);
    add_marks(out);
    return read;
}

/* ---- JSON ---- */

static void put_fraction(json_node node, const char *name, float value)
{
    json_put(node, name, cJSON_CreateNumber(round((double)value * 1000) / 1000));
}

static void put_event(json_node list, const input_event *event, const clip *footage, int64_t cut_ns)
{
    json_node node = json_put_object(list, NULL);
    if (footage) {
        int64_t at_us = clip_time_us(footage, event->time_ns);
        json_put_integer(node, "at_ms", at_us / 1000 - (at_us % 1000 < 0));
    } else {
        json_put_null(node, "at_ms");
    }
    json_put_integer(node, "before_ms", (cut_ns - event->time_ns) / NS_PER_MS);
    json_put_text(node, "kind", kind_name(event->kind));
    if (event->kind != CRASHCAM_INPUT_POINTER) {
        char name[NAME_SIZE];
        name_event(event, name);
        json_put_text(node, "name", name);
    }
    if (!input_is_motion(event->kind)) {
        json_put_bool(node, "down", event->state == CRASHCAM_PRESSED);
    }
    if (has_position(event) || event->kind == CRASHCAM_INPUT_WHEEL) {
        put_fraction(node, "x", event->x);
        put_fraction(node, "y", event->y);
    }
    if (event->kind == CRASHCAM_INPUT_PAD_BUTTON || event->kind == CRASHCAM_INPUT_PAD_AXIS) {
        json_put_integer(node, "pad", event->pad);
    }
    if (event->kind == CRASHCAM_INPUT_PAD_AXIS) {
        put_fraction(node, "value", event->x);
    }
}

static bool is_same_control(const input_event *a, const input_event *b)
{
    return a->kind == b->kind && a->pad == b->pad &&
           (a->kind == CRASHCAM_INPUT_ACTION ? strcmp(a->name, b->name) == 0 : a->code == b->code);
}

/* Of the first `count` events, those that still hold after them: a key that is down, the pointer's place. */
static void put_scene(json_node list, const timeline *t, size_t count, const clip *footage, int64_t cut_ns)
{
    enum { MOST_CONTROLS = 256 };
    const input_event *newest[MOST_CONTROLS];
    size_t controls = 0;
    while (count-- > 0 && controls < MOST_CONTROLS) {
        size_t i = 0;
        while (i < controls && !is_same_control(newest[i], &t->input[count])) {
            i++;
        }
        if (i == controls) {
            newest[controls++] = &t->input[count];
        }
    }
    while (controls-- > 0) {
        const input_event *event = newest[controls];
        if (input_is_motion(event->kind) ? event->kind != CRASHCAM_INPUT_WHEEL
                                         : event->state == CRASHCAM_PRESSED) {
            put_event(list, event, footage, cut_ns);
        }
    }
}

void input_json_put(json_node root, const timeline *t, const clip *footage, int64_t cut_ns)
{
    if (t->input_count == 0) {
        return;
    }
    json_node list = json_put_array(root, "input");
    size_t first = 0;
    while (footage && first < t->input_count && t->input[first].time_ns < clip_facts_of(footage)->first_frame_ns) {
        first++;
    }
    put_scene(list, t, first, footage, cut_ns);
    for (size_t i = first; i < t->input_count; i++) {
        put_event(list, &t->input[i], footage, cut_ns);
    }
}
