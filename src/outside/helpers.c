/* Starts the helpers that a recording needs, starts them again if they die, and is their main. */
#include "outside/helpers.h"

#include "channel/run.h"
#include "channel/status.h"
#include "launch/launch.h"
#include "outside/kin.h"
#include "outside/parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOOK_EVERY_MS = 250, READY_PATIENCE_MS = 3000, MOST_STARTS = 5 };

static const struct {
    const char *name;
    void (*run)(channel *c, uint64_t kin_mark);
    bool (*needs_helper)(problem *why);
} parts[OUTSIDE_HELPERS] = {[OUTSIDE_WINDOW] = {"window", window_capture_run, window_capture_needs_helper},
                            [OUTSIDE_SOUND] = {"sound", sound_capture_run, sound_capture_needs_helper}};

static bool is_wanted(channel *c, outside_part part)
{
    const settings *s = channel_settings(c);
    return part == OUTSIDE_SOUND ? s->sound : s->capture != SETTINGS_CAPTURE_HOOK && !channel_window_is_barred(c);
}

static bool spawn(outside_helpers *h, outside_part part, problem *why)
{
    char program[OS_PATH_SIZE];
    char mark[24];
    text_format(mark, sizeof mark, "%" PRIu64, h->kin_mark);
    return (os_program_path(program, sizeof program) &&
            os_spawn_detached((const char *[]){program, LAUNCH_HELPER_COMMAND, parts[part].name, mark, NULL},
                              channel_memory(h->channel), &h->parts[part].process)) ||
           problem_set_os(why, "%s capture cannot start", parts[part].name);
}

static void keep_running(outside_helpers *h, outside_part part)
{
    if (h->parts[part].starts > MOST_STARTS || !is_wanted(h->channel, part) ||
        os_process_alive(h->parts[part].process)) {
        return;
    }
    problem why;
    problem_set(&why, "%s capture has stopped: its process died %d times", parts[part].name, MOST_STARTS);
    if (h->parts[part].starts++ == MOST_STARTS || !parts[part].needs_helper(&why) || !spawn(h, part, &why)) {
        h->parts[part].starts = MOST_STARTS + 1;
        channel_write_outside_note(h->channel, part, why.text);
    }
}

/* A helper's first note says that it has reached its server, or cannot. */
static void await_readiness(const outside_helpers *h, outside_part part)
{
    int64_t deadline_ns = os_now_ns() + READY_PATIENCE_MS * NS_PER_MS;
    problem note;
    while (!channel_read_outside_note(h->channel, part, &note) && os_process_alive(h->parts[part].process) &&
           os_now_ns() < deadline_ns) {
        os_sleep_ms(2);
    }
}

void outside_begin(outside_helpers *h, channel *c)
{
    *h = (outside_helpers){.channel = c, .kin_mark = kin_mark()};
    keep_running(h, OUTSIDE_SOUND);
    /* `auto` waits for the first look, by when a quick game has spared us the process. */
    if (channel_settings(c)->capture == SETTINGS_CAPTURE_WINDOW) {
        keep_running(h, OUTSIDE_WINDOW);
    }
    await_readiness(h, OUTSIDE_SOUND);
    await_readiness(h, OUTSIDE_WINDOW);
    h->look_ns = os_now_ns() + LOOK_EVERY_MS * NS_PER_MS;
}

void outside_tend(outside_helpers *h, int64_t now_ns)
{
    if (now_ns >= h->look_ns) {
        h->look_ns = now_ns + LOOK_EVERY_MS * NS_PER_MS;
        keep_running(h, OUTSIDE_WINDOW);
        keep_running(h, OUTSIDE_SOUND);
    }
}

void outside_explain(const outside_helpers *h, problem *why)
{
    problem note;
    channel_read_outside_note(h->channel, OUTSIDE_WINDOW, &note);
    uint32_t capture = channel_settings(h->channel)->capture;
    if (channel_window_is_barred(h->channel)) {
        if (capture == SETTINGS_CAPTURE_WINDOW) {
            problem_set(why,
                        "`--capture window` does not read a game that calls the library: use `--capture auto`");
        }
    } else if (capture == SETTINGS_CAPTURE_HOOK) {
        problem_set(why, "%s; `--capture auto` would read its window from outside", why->text);
    } else if (note.text[0] && capture == SETTINGS_CAPTURE_WINDOW) {
        *why = note;
    } else if (note.text[0]) {
        problem_set(why, "%s; %s", why->text, note.text);
    }
}

bool outside_is_over(const channel *c, int64_t *look_ns)
{
    int64_t now_ns = os_now_ns();
    if (now_ns < *look_ns) {
        return false;
    }
    *look_ns = now_ns + 100 * NS_PER_MS;
    channel_finish finish;
    channel_status status;
    /* A recorder goes on when `run` is killed, and so do we. */
    return channel_stop_is_asked(c) || channel_read_finish(c, &finish) ||
           (channel_read_status(c, &status) && !os_process_alive(channel_owner(c)) &&
            (status.state == CRASHCAM_STATE_ENDED || !os_process_alive(status.recorder)));
}

int outside_helper_main(int count, char **arguments)
{
    for (size_t part = 0; count == 3 && part < OUTSIDE_HELPERS; part++) {
        channel *c = strcmp(arguments[0], parts[part].name) == 0 ? channel_open(arguments[2], NULL) : NULL;
        if (c) {
            /* Sound costs little, and is dated by when we get it. */
            if (part != OUTSIDE_SOUND) {
                os_become_background();
            }
            parts[part].run(c, strtoull(arguments[1], NULL, 10));
            channel_close(c);
            return 0;
        }
    }
    fputs("crashcam: " LAUNCH_HELPER_COMMAND " is for the own use of `crashcam run`\n", stderr);
    return 2;
}
