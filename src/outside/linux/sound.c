/* `--sound` on Linux: asks the sound server for a copy of each stream that carries this run's tag, and of nothing
 * else. A device is never recorded. */
#include "channel/streams.h"
#include "launch/launch.h"
#include "os/outer_run.h"
#include "outside/linux/pulse.h"
#include "outside/parts.h"

#include <string.h>

enum {
    RATE = 48000,
    FRAME_BYTES = 4,
    FRAGMENT_MS = 25, /* no less than PipeWire's usual period, which a shorter one would change for the game too */
    MOST_TAPS = 32,
    REST_MS = 100,
    RETRY_MS = 250
};

typedef struct tap {
    void *stream; /* null: an empty place */
    uint32_t input, sink;
    bool is_listed;
    sound_stream out;
} tap;

typedef struct listener {
    channel *channel;
    char tag[OS_RUN_NAME_SIZE];
    void *loop, *context;
    tap taps[MOST_TAPS];
    struct {
        uint32_t input, sink;
    } found[MOST_TAPS];
    size_t found_count;
    char monitor[256];
    int64_t list_ns; /* when the server's streams are next to be listed */
    int64_t look_ns;
    bool is_over, has_heard, was_cut_off;
} listener;

bool sound_capture_needs_helper(problem *why)
{
    (void)why;
    return true;
}

/* Returns whether anything happened. */
static bool turn(listener *l, int timeout_ms)
{
    l->is_over = l->is_over || outside_is_over(l->channel, &l->look_ns);
    return pulse.mainloop_prepare(l->loop, timeout_ms * 1000) >= 0 && pulse.mainloop_poll(l->loop) >= 0 &&
           pulse.mainloop_dispatch(l->loop) > 0;
}

static void await(listener *l, void *operation)
{
    if (!operation) {
        return;
    }
    while (!l->is_over && pulse.operation_get_state(operation) == PULSE_OPERATION_RUNNING) {
        turn(l, REST_MS);
    }
    pulse.operation_cancel(operation);
    pulse.operation_unref(operation);
}

static void on_change(void *context, int event, uint32_t index, void *user)
{
    (void)context;
    (void)event;
    (void)index;
    ((listener *)user)->list_ns = 0;
}

static void on_input(void *context, const pulse_sink_input_info *info, int is_end, void *user)
{
    (void)context;
    listener *l = user;
    const char *tag = is_end ? NULL : pulse.proplist_gets(info->properties, LAUNCH_SOUND_TAG);
    if (tag && strcmp(tag, l->tag) == 0 && l->found_count < MOST_TAPS) {
        l->found[l->found_count].input = info->index;
        l->found[l->found_count++].sink = info->sink;
    }
}

static void on_sink(void *context, const pulse_sink_info *info, int is_end, void *user)
{
    (void)context;
    listener *l = user;
    if (!is_end) {
        text_copy(l->monitor, sizeof l->monitor, info->monitor_source_name);
    }
}

static void close_tap(tap *t)
{
    if (t->stream) {
        pulse.stream_disconnect(t->stream);
        pulse.stream_unref(t->stream);
    }
    t->stream = NULL;
}

static void retry_soon(listener *l)
{
    int64_t soon_ns = os_now_ns() + RETRY_MS * NS_PER_MS;
    l->list_ns = soon_ns < l->list_ns ? soon_ns : l->list_ns;
}

/* The source is named, and the tap may not be moved: left to itself, a server falls back to the microphone. */
static void open_tap(listener *l, tap *t, uint32_t input, uint32_t sink)
{
    pulse_buffer_attributes buffer = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX,
                                      RATE * FRAGMENT_MS / 1000 * FRAME_BYTES};
    l->monitor[0] = '\0';
    if (sink != UINT32_MAX) {
        await(l, pulse.context_get_sink_info_by_index(l->context, sink, on_sink, l));
    }
    *t = (tap){.input = input, .sink = sink};
    if (l->monitor[0] && channel_open_stream(l->channel, (stream_format){RATE, 2, 2, false}, &t->out)) {
        t->stream =
            pulse.stream_new(l->context, "The game's sound", &(pulse_sample_spec){PULSE_S16LE, RATE, 2}, NULL);
    }
    if (!t->stream || pulse.stream_set_monitor_stream(t->stream, input) < 0 ||
        pulse.stream_connect_record(t->stream, l->monitor, &buffer,
                                    PULSE_DONT_MOVE | PULSE_ADJUST_LATENCY | PULSE_DONT_INHIBIT_SUSPEND) < 0) {
        close_tap(t);
        retry_soon(l);
    }
}

/* Marks the tap that serves this stream, if there is one. A stream that has moved to another sink needs a new. */
static bool keep_tap(listener *l, size_t found)
{
    for (tap *t = l->taps; t < l->taps + MOST_TAPS; t++) {
        if (t->stream && t->input == l->found[found].input && t->sink == l->found[found].sink) {
            return t->is_listed = true;
        }
    }
    return false;
}

static void match_taps_to_streams(listener *l)
{
    bool is_tapped[MOST_TAPS] = {false};
    l->list_ns = INT64_MAX;
    l->found_count = 0;
    await(l, pulse.context_get_sink_input_info_list(l->context, on_input, l));
    for (size_t i = 0; i < l->found_count; i++) {
        is_tapped[i] = keep_tap(l, i);
    }
    size_t next = 0;
    for (tap *t = l->taps; t < l->taps + MOST_TAPS; t++) {
        if (!t->is_listed) {
            close_tap(t);
        }
        t->is_listed = false;
        while (next < l->found_count && is_tapped[next]) {
            next++;
        }
        if (!t->stream && next < l->found_count) {
            open_tap(l, t, l->found[next].input, l->found[next].sink);
            next++;
        }
    }
}

/* What waits was mixed just now, so it is dated back from its end. */
static void empty_tap(listener *l, tap *t)
{
    size_t waiting = pulse.stream_readable_size(t->stream);
    int64_t now_ns = os_now_ns();
    const void *data;
    size_t size;
    for (; waiting != SIZE_MAX && waiting > 0 && pulse.stream_peek(t->stream, &data, &size) == 0 && size > 0;
         waiting -= size < waiting ? size : waiting) {
        if (data) {
            channel_push_stream(l->channel, &t->out, data, size / FRAME_BYTES,
                                now_ns - (int64_t)(waiting / FRAME_BYTES) * NS_PER_SECOND / RATE);
            l->has_heard = true;
        }
        pulse.stream_drop(t->stream);
    }
}

static void serve_tap(listener *l, tap *t)
{
    int state = pulse.stream_get_state(t->stream);
    const char *device = state == PULSE_STREAM_READY ? pulse.stream_get_device_name(t->stream) : NULL;
    if (device && text_ends_with(device, ".monitor")) {
        empty_tap(l, t);
    } else if (state >= PULSE_STREAM_READY) {
        close_tap(t);
        retry_soon(l);
    }
}

static void say(const listener *l, bool is_connected)
{
    const char *note = "";
    if (l->was_cut_off) {
        note = "some sound may be missing: the sound server went away during the recording";
    } else if (!is_connected) {
        note = "there is no sound: no PulseAudio or PipeWire server answers";
    } else if (!l->has_heard) {
        note = "there is no sound: the game has played none through PulseAudio or PipeWire";
    }
    channel_write_outside_note(l->channel, OUTSIDE_SOUND, note);
}

static void listen_while_connected(listener *l)
{
    enum { MOST_TURNS = 1000 };
    pulse.context_set_subscribe_callback(l->context, on_change, l);
    await(l, pulse.context_subscribe(l->context, PULSE_SUBSCRIBE_SINK_INPUTS, NULL, NULL));
    l->list_ns = 0;
    while (!l->is_over && pulse.context_get_state(l->context) == PULSE_CONTEXT_READY) {
        if (os_now_ns() >= l->list_ns) {
            match_taps_to_streams(l);
        }
        say(l, true);
        /* All that has arrived first: after a delay, only the end of it is recent. */
        for (int turns = 0; turn(l, turns == 0 ? REST_MS : 0) && turns < MOST_TURNS; turns++) {
        }
        for (tap *t = l->taps; t < l->taps + MOST_TAPS; t++) {
            if (t->stream) {
                serve_tap(l, t);
            }
        }
    }
    l->was_cut_off = !l->is_over && l->has_heard;
    for (tap *t = l->taps; t < l->taps + MOST_TAPS; t++) {
        close_tap(t);
    }
}

static void connect_and_listen(listener *l)
{
    l->context = pulse.context_new(pulse.mainloop_get_api(l->loop), "crashcam");
    if (!l->context) {
        return;
    }
    if (pulse.context_connect(l->context, NULL, PULSE_NO_AUTOSPAWN, NULL) >= 0) {
        while (!l->is_over && pulse.context_get_state(l->context) < PULSE_CONTEXT_READY) {
            turn(l, REST_MS);
        }
    }
    if (pulse.context_get_state(l->context) == PULSE_CONTEXT_READY) {
        listen_while_connected(l);
    }
    pulse.context_disconnect(l->context);
    pulse.context_unref(l->context);
}

void sound_capture_run(channel *c, uint64_t kin_mark)
{
    static listener l;
    (void)kin_mark;
    l.channel = c;
    os_run_name(&(os_outer_run){channel_owner(c), channel_settings(c)->mask_count > 0}, l.tag);
    l.loop = pulse_load() ? pulse.mainloop_new() : NULL;
    if (!l.loop) {
        channel_write_outside_note(c, OUTSIDE_SOUND, "there is no sound: libpulse.so.0 is not installed");
    }
    /* Even with nothing to do: `run` would take our end for a death. */
    for (; !l.is_over && !outside_is_over(c, &l.look_ns); os_sleep_ms(l.is_over ? 0 : RETRY_MS)) {
        if (l.loop) {
            connect_and_listen(&l);
        }
        if (l.loop && !l.is_over) {
            say(&l, false);
        }
    }
    if (l.loop) {
        pulse.mainloop_free(l.loop);
    }
}
