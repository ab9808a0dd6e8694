/* Window capture: reads the game's window at the recording's rate, and hands it to the sink.
 *
 * We join in the name of the window's process, so that the recorder watches the game and not us. And we count no
 * presents, so that nothing takes our pace for the game's. */
#include "capture/picture_note.h"
#include "outside/choice.h"
#include "outside/parts.h"
#include "sink/privacy.h"

#include <stdlib.h>

enum {
    HOOKS_HEAD_START_MS = 1000,
    UNSEEN_MS = 350,       /* about how long the game has run before our first search, under `auto` */
    SEARCH_EVERY_MS = 250, /* with no window; a window manager may show one without a word to us */
    REOPEN_EVERY_MS = 1000,
    REPEAT_EVERY_MS = 500
};

typedef struct window_capture {
    sink_state sink; /* first: see sink_of */
    pixels_converter *converter;
    kin kin;
    viewer *viewer;
    game_window window;
    bool is_shown;
    os_process member_process;
    int64_t reopen_ns, search_ns, first_seen_ns, submitted_ns;
} window_capture;

static void say(window_capture *w, const char *text)
{
    channel_write_outside_note(w->sink.channel, OUTSIDE_WINDOW, text);
}

static void search(window_capture *w, int64_t now_ns)
{
    window_list list;
    viewer_list(w->viewer, &list);
    const game_window *chosen =
        choose_window(&list, &w->window, w->window.id && viewer_is_minimised(w->viewer, w->window.id));
    w->is_shown = chosen != NULL;
    int64_t shown_ns = w->search_ns ? now_ns : now_ns - UNSEEN_MS * NS_PER_MS;
    w->search_ns = now_ns + SEARCH_EVERY_MS * NS_PER_MS;
    if (chosen) {
        w->first_seen_ns = w->window.id ? w->first_seen_ns : shown_ns;
        w->window = *chosen;
    } else if (!w->window.id) {
        say(w, viewer_why_none());
    }
}

static void leave(window_capture *w)
{
    /* The end of one that has died is the recorder's to judge. */
    if (w->sink.member < CHANNEL_MEMBERS && os_process_alive(w->member_process)) {
        channel_leave(w->sink.channel, w->sink.member, MEMBER_LEFT);
    }
    w->sink.member = CHANNEL_MEMBERS;
}

/* With no area, so that any hook or game takes the picture over at its first present. */
static bool become_followed(window_capture *w)
{
    channel *c = w->sink.channel;
    if (w->sink.member == CHANNEL_MEMBERS || w->member_process.pid != w->window.owner.process.pid) {
        leave(w);
        w->window.owner.role = MEMBER_WINDOW;
        w->member_process = w->window.owner.process;
        w->sink.member = channel_join(c, &w->window.owner);
    }
    if (w->sink.member == CHANNEL_MEMBERS) {
        say(w, "its window is not read, as the recording has no room for another process");
        return false;
    }
    if (w->sink.followed.member != w->sink.member || w->sink.followed.window != w->window.id) {
        w->sink.followed = (followed_window){
            .window = w->window.id, .window_kind = viewer_window_kind, .member = w->sink.member, .passive = 1};
        channel_key key = channel_lock(c);
        if (!channel_window_is_barred(c)) {
            channel_write_followed(c, &w->sink.followed);
        }
        channel_unlock(c, key);
    }
    return true;
}

static void submit(window_capture *w, const pixels_source *source, int64_t time_ns)
{
    crashcam *cam = (crashcam *)w;
    sink_frame frame = {
        .due = true, .time_ns = time_ns, .box = canvas_fit(w->sink.canvas, source->width, source->height)};
    sink_picture picture = {.width = source->width, .height = source->height};
    privacy_cover(cam, &picture, true, 0, &frame);
    picture_note(cam, &picture, &frame, true);
    channel_note_window_frame(w->sink.channel, time_ns);
    pixels_capture(w->converter, cam, &frame, source);
    w->submitted_ns = time_ns;
}

static void capture(window_capture *w)
{
    channel *c = w->sink.channel;
    pixels_source source;
    problem why = {""};
    view_result result = viewer_read(w->viewer, w->window.id, &source, &why);
    int64_t now_ns = os_now_ns();
    /* A clip skips most of a stall, and so keeps what led up to a freeze. But sound goes on over a still picture.
     */
    bool is_due = result == VIEW_NEW || (result == VIEW_SAME && channel_settings(c)->sound &&
                                         now_ns - w->submitted_ns > REPEAT_EVERY_MS * NS_PER_MS);
    if (result == VIEW_NONE && !w->submitted_ns) {
        say(w, why.text);
    }
    /* After the read: what a game draws once it has joined must not pass for older. */
    if (is_due && !channel_window_is_barred(c) && become_followed(w)) {
        say(w, "");
        submit(w, &source, now_ns);
    }
}

static bool have_viewer(window_capture *w, int64_t now_ns, bool *changed)
{
    if (w->viewer && !viewer_update(w->viewer, changed)) {
        viewer_close(w->viewer);
        w->viewer = NULL;
    }
    if (!w->viewer && now_ns >= w->reopen_ns) {
        problem why;
        w->reopen_ns = now_ns + REOPEN_EVERY_MS * NS_PER_MS;
        w->viewer = viewer_open(&w->kin, &why);
        *changed = true;
        if (!w->viewer) {
            say(w, why.text);
        }
    }
    return w->viewer != NULL;
}

static void look(window_capture *w, int64_t now_ns)
{
    bool changed = false;
    if (!have_viewer(w, now_ns, &changed)) {
        return;
    }
    if (changed || (!w->is_shown && now_ns >= w->search_ns)) {
        search(w, now_ns);
    }
    bool is_hooks_turn = channel_settings(w->sink.channel)->capture == SETTINGS_CAPTURE_AUTO &&
                         now_ns - w->first_seen_ns < HOOKS_HEAD_START_MS * NS_PER_MS;
    if (w->is_shown && is_hooks_turn) {
        say(w, "its window is read from outside only after 1 s, or at once with `--capture window`");
    } else if (w->is_shown) {
        capture(w);
    }
}

void window_capture_run(channel *c, uint64_t kin_mark)
{
    static window_capture w;
    sink_init(&w.sink, c, false, NULL);
    w.sink.member = CHANNEL_MEMBERS;
    w.kin = (kin){channel_owner(c), kin_mark};
    w.converter = pixels_converter_create(w.sink.canvas);
    for (int64_t look_ns = 0; w.converter && !channel_window_is_barred(c) && !outside_is_over(c, &look_ns);) {
        pacer_step(&w.sink.pacer, os_now_ns());
        look(&w, os_now_ns());
        int64_t rest_ns = w.sink.pacer.deadline_ns - os_now_ns();
        os_sleep_ms(rest_ns > 0 ? (uint32_t)(rest_ns / NS_PER_MS) : 0);
    }
    if (channel_window_is_barred(c)) {
        leave(&w);
    }
    viewer_close(w.viewer);
    pixels_converter_destroy(w.converter);
}
