/* The rule that keeps what a player types out of the ring. */
#include "input/filter.h"

#include "input/keys.h"

#include <string.h>

/* The ends of a span are moved outwards onto this grid, so that its length tells one key from no few. */
#define SPAN_GRID_NS (NS_PER_SECOND / 2)
/* X11 repeats a key as a release and a press, so a release waits this long to be taken back. Two presses this near
 * are one that came by two roads. */
#define REPEAT_PATIENCE_NS (50 * NS_PER_MS)

void filter_open(input_filter *f, input_output output, int64_t earliest_ns)
{
    memset(f, 0, sizeof *f);
    f->output = output;
    f->earliest_ns = earliest_ns;
}

static key_class class_of(const input_event *event)
{
    if (event->kind == CRASHCAM_INPUT_ACTION) {
        return event->code == KEY_PLAIN || event->code == KEY_COMPANION ? (key_class)event->code : KEY_CHARACTER;
    }
    return event->kind == CRASHCAM_INPUT_KEY ? key_class_of(event->code) : KEY_PLAIN;
}

static bool is_near(int64_t earlier_ns, int64_t later_ns)
{
    return earlier_ns && later_ns - earlier_ns <= FILTER_GUARD_NS;
}

/* ---- Spans of typing ---- */

static int64_t span_start_ns(const input_filter *f, int64_t time_ns)
{
    int64_t start_ns = time_ns - time_ns % SPAN_GRID_NS;
    return start_ns > f->earliest_ns ? start_ns : f->earliest_ns;
}

static void give_span_end(input_filter *f, uint32_t state, int64_t time_ns)
{
    input_give(f->output, &(input_event){.time_ns = time_ns, .kind = CRASHCAM_INPUT_TYPING, .state = state});
    f->is_typing = state == CRASHCAM_PRESSED;
}

static void count_as_typing(input_filter *f, int64_t time_ns)
{
    if (!f->is_typing) {
        give_span_end(f, CRASHCAM_PRESSED, span_start_ns(f, time_ns));
    }
    int64_t end_ns = time_ns - time_ns % SPAN_GRID_NS + SPAN_GRID_NS;
    f->typing_end_ns = end_ns > f->typing_end_ns ? end_ns : f->typing_end_ns;
}

static void end_typing(input_filter *f, int64_t now_ns)
{
    if (f->is_typing) {
        give_span_end(f, CRASHCAM_RELEASED, f->typing_end_ns < now_ns ? f->typing_end_ns : now_ns);
    }
}

/* ---- Strokes ---- */

static void name_stroke(input_filter *f, stroke *s)
{
    s->named = true;
    f->play_press_ns = class_of(&s->press) == KEY_CHARACTER ? s->press.time_ns : f->play_press_ns;
    input_give(f->output, &s->press);
}

static void give_release(input_filter *f, const stroke *s)
{
    input_event release = s->press;
    release.time_ns = s->released_ns;
    release.state = CRASHCAM_RELEASED;
    release.x = release.y = INPUT_NOWHERE;
    f->play_release_ns = class_of(&release) == KEY_CHARACTER ? release.time_ns : f->play_release_ns;
    input_give(f->output, &release);
}

/* Gives out the presses until the first time, and the releases of named presses until the second. */
static void give_strokes(input_filter *f, int64_t pressed_ns, int64_t released_ns)
{
    size_t kept = 0;
    for (stroke *s = f->strokes; s < f->strokes + f->stroke_count; s++) {
        if (!s->named && s->press.time_ns < pressed_ns) {
            name_stroke(f, s);
        }
        if (s->named && s->released_ns && s->released_ns < released_ns) {
            give_release(f, s);
        } else {
            f->strokes[kept++] = *s;
        }
    }
    f->stroke_count = kept;
}

/* Their releases then find no stroke, and are dropped too. */
static void hide_undecided(input_filter *f, bool as_typing)
{
    size_t kept = 0;
    for (const stroke *s = f->strokes; s < f->strokes + f->stroke_count; s++) {
        if (s->named) {
            f->strokes[kept++] = *s;
        } else if (as_typing) {
            count_as_typing(f, s->press.time_ns);
        }
    }
    f->stroke_count = kept;
}

static void let_go(input_filter *f, int64_t now_ns)
{
    for (stroke *s = f->strokes; s < f->strokes + f->stroke_count; s++) {
        s->released_ns = s->released_ns ? s->released_ns : now_ns;
    }
}

static stroke *newest_stroke_of(input_filter *f, const input_event *event)
{
    for (size_t i = f->stroke_count; i-- > 0;) {
        const input_event *press = &f->strokes[i].press;
        if (press->kind == event->kind && press->pad == event->pad &&
            (event->kind == CRASHCAM_INPUT_ACTION ? strcmp(press->name, event->name) == 0
                                                  : press->code == event->code)) {
            return &f->strokes[i];
        }
    }
    return NULL;
}

static bool is_key(const input_event *event, uint32_t code)
{
    return event->kind == CRASHCAM_INPUT_KEY && event->code == code;
}

/* Rubbing a word out, however long after it was typed, would count its letters. */
static bool goes_on_erasing(input_filter *f, const input_event *press)
{
    if (!is_key(press, CRASHCAM_KEY_BACKSPACE) && !is_key(press, CRASHCAM_KEY_DELETE)) {
        return false;
    }
    bool goes_on = is_near(f->erased_ns, press->time_ns);
    f->erased_ns = press->time_ns;
    return goes_on;
}

static void take_press(input_filter *f, const input_event *press)
{
    bool is_plain = class_of(press) == KEY_PLAIN;
    bool is_repeated_erasure = goes_on_erasing(f, press);
    f->entered_ns = is_key(press, CRASHCAM_KEY_ENTER) ? press->time_ns : f->entered_ns;
    if (!is_plain && is_near(f->typed_ns, press->time_ns)) {
        count_as_typing(f, press->time_ns);
    } else if (!is_repeated_erasure && f->stroke_count < FILTER_STROKES) {
        stroke *s = &f->strokes[f->stroke_count++];
        *s = (stroke){.press = *press};
        if (is_plain) {
            name_stroke(f, s);
        }
    }
}

static void take_stroke(input_filter *f, const input_event *event)
{
    stroke *s = newest_stroke_of(f, event);
    bool is_held = s && !s->released_ns;
    if (event->state == CRASHCAM_PRESSED && !(is_held && event->time_ns - s->press.time_ns < REPEAT_PATIENCE_NS)) {
        /* Not every game listens for releases. */
        if (is_held) {
            s->released_ns = event->time_ns - 1;
        }
        take_press(f, event);
    } else if (event->state == CRASHCAM_RELEASED && is_held) {
        s->released_ns = event->time_ns;
    } else if (event->state == CRASHCAM_REPEATED && s && event->time_ns - s->released_ns <= REPEAT_PATIENCE_NS) {
        s->released_ns = 0;
    }
}

static void decide_until(input_filter *f, int64_t now_ns)
{
    give_strokes(f, now_ns - FILTER_GUARD_NS, now_ns - REPEAT_PATIENCE_NS);
    if (!is_near(f->typed_ns, now_ns)) {
        end_typing(f, now_ns);
    }
}

static void take_typing(input_filter *f, const input_event *event)
{
    hide_undecided(f, true);
    f->typed_ns = event->time_ns > f->typed_ns ? event->time_ns : f->typed_ns;
    if (event->kind == CRASHCAM_INPUT_TYPING && event->time_ns >= f->earliest_ns) {
        count_as_typing(f, event->time_ns);
    }
}

void filter_take(input_filter *f, const input_event *event)
{
    bool typed = event->kind == CRASHCAM_INPUT_TYPING || event->kind == INPUT_UNSEEN_TYPING;
    if ((!typed && event->time_ns < f->earliest_ns) || event->kind == INPUT_UNDECIDED) {
        return;
    }
    if (input_is_motion(event->kind)) {
        motion_take(&f->motion, f->output, event);
        return;
    }
    decide_until(f, event->time_ns);
    if (typed) {
        take_typing(f, event);
    } else if (event->kind == CRASHCAM_INPUT_FOCUS_LOST) {
        let_go(f, event->time_ns);
    } else {
        take_stroke(f, event);
    }
}

void filter_advance(input_filter *f, int64_t now_ns)
{
    decide_until(f, now_ns);
    motion_advance(&f->motion, f->output, now_ns);
}

void filter_pause(input_filter *f, int64_t now_ns)
{
    let_go(f, now_ns);
    end_typing(f, now_ns);
}

void filter_discard(input_filter *f, int64_t before_ns)
{
    int64_t typed_ns = f->typed_ns;
    filter_open(f, f->output, before_ns);
    f->typed_ns = typed_ns;
}

static const stroke *first_character(const input_filter *f, bool named)
{
    for (const stroke *s = f->strokes; s < f->strokes + f->stroke_count; s++) {
        if (s->named == named && class_of(&s->press) == KEY_CHARACTER) {
            return s;
        }
    }
    return NULL;
}

/* Otherwise the keys from this one on may be the start of a word that the game's end cut short. */
static bool continues_play(const input_filter *f, const stroke *s)
{
    return f->play_press_ns > f->entered_ns &&
           (first_character(f, true) || is_near(f->play_release_ns, s->press.time_ns));
}

void filter_cut(input_filter *f, int64_t cut_ns, bool is_final)
{
    decide_until(f, cut_ns);
    motion_advance(&f->motion, f->output, INT64_MAX);
    const stroke *doubtful = first_character(f, false);
    if (!doubtful || (is_final && continues_play(f, doubtful))) {
        give_strokes(f, INT64_MAX, INT64_MAX);
        return;
    }
    int64_t length_ns = cut_ns - span_start_ns(f, doubtful->press.time_ns);
    if (length_ns >= 0) {
        input_give(
            f->output,
            &(input_event){.time_ns = cut_ns, .kind = INPUT_UNDECIDED, .code = (uint32_t)(length_ns / NS_PER_MS)});
    }
    give_strokes(f, 0, INT64_MAX);
    if (is_final) {
        hide_undecided(f, false);
    }
}
