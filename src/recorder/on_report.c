/* Runs the program of `--on-report`, and passes on what it prints and how it ends. */
#include "recorder/on_report.h"

#include "os/child.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOOK_EVERY_MS = 10,
    SLOW_MS = 8000, /* a little before `run` leaves */
    PATIENCE_MS = 60000,
    /* Together they fit the channel's messages, however fast they come. */
    FIRST_LINES = 30,
    LAST_LINES = 10,
    LINE_BYTES = 400,
    PIPE_BYTES = 65536
};

typedef struct output {
    channel *channel;
    char line[LINE_BYTES + 1];
    size_t length;
    uint64_t line_count;
    char last[LAST_LINES][LINE_BYTES + 1];
    char data[PIPE_BYTES];
} output;

static void say_line(const output *o, const char *line)
{
    char printable[LINE_BYTES + 1];
    text_copy_printable(printable, sizeof printable, line);
    channel_log(o->channel, CRASHCAM_LOG_WARNING, "--on-report: %s", printable);
}

static void end_line(output *o)
{
    if (o->length == 0) {
        return;
    }
    o->line[o->length] = '\0';
    o->length = 0;
    if (o->line_count < FIRST_LINES) {
        say_line(o, o->line);
    }
    memcpy(o->last[o->line_count++ % LAST_LINES], o->line, sizeof o->line);
}

/* False if there was nothing. */
static bool read_some(output *o, os_child *child)
{
    size_t size = os_child_read(child, o->data, sizeof o->data);
    for (size_t i = 0; i < size; i++) {
        if (o->data[i] == '\n' || o->data[i] == '\r') {
            end_line(o);
        } else if (o->length < LINE_BYTES && o->data[i]) {
            o->line[o->length++] = o->data[i];
        }
    }
    return size > 0;
}

/* The reason for a failure is mostly in the last lines. */
static void say_the_rest(output *o)
{
    end_line(o);
    uint64_t next = FIRST_LINES;
    if (o->line_count > FIRST_LINES + LAST_LINES) {
        next = o->line_count - LAST_LINES;
        channel_log(o->channel, CRASHCAM_LOG_WARNING, "--on-report: (%llu lines are left out)",
                    (unsigned long long)(next - FIRST_LINES));
    }
    for (; next < o->line_count; next++) {
        say_line(o, o->last[next % LAST_LINES]);
    }
}

/* False if it is still running when its time is up. */
static bool follow(output *o, os_child *child, const char *program, os_end *end)
{
    int64_t started_ns = os_now_ns();
    for (bool is_slow = false;;) {
        /* In this order, so that all it wrote before its end is read. */
        bool ended = os_child_ended(child, end);
        bool printed = read_some(o, child);
        int64_t running_ms = (os_now_ns() - started_ns) / NS_PER_MS;
        if (ended || running_ms > PATIENCE_MS) {
            return ended;
        }
        if (!is_slow && running_ms > SLOW_MS) {
            is_slow = true;
            channel_log(o->channel, CRASHCAM_LOG_WARNING, "--on-report %s is still running after %d s", program,
                        SLOW_MS / 1000);
        }
        os_sleep_ms(printed ? 1 : LOOK_EVERY_MS);
    }
}

static void tell_end(recorder_state *state, const char *program, bool ended, os_end end)
{
    char fault[48];
    os_fault_name(end.code, fault, sizeof fault);
    if (!ended) {
        state_error(state, "--on-report %s has not ended in %d s, and is left running", program,
                    PATIENCE_MS / 1000);
    } else if (end.kind == OS_END_FAULT || end.kind == OS_END_INTERRUPTED) {
        state_error(state, "--on-report %s died of %s", program, fault);
    } else if (end.kind == OS_END_EXITED && end.code != 0) {
        state_error(state, "--on-report %s failed with status %d", program, os_end_status(end));
    }
}

void on_report_run(channel *c, recorder_state *state, const char *name)
{
    char folder[OS_PATH_SIZE];
    text_format(folder, sizeof folder, "%s/" REPORT_FOLDERS "/%s", channel_settings(c)->directory, name);
    const char *program = channel_settings(c)->on_report;
    output *o = calloc(1, sizeof *o);
    os_child *child = o ? os_child_start((const char *[]){program, folder, NULL}, true) : NULL;
    if (child) {
        os_end end = {0};
        o->channel = c;
        bool ended = follow(o, child, program, &end);
        os_child_close(child);
        say_the_rest(o);
        tell_end(state, program, ended, end);
    } else {
        problem why;
        problem_set_os(&why, "cannot run --on-report %s", program);
        state_error(state, "%s", why.text);
    }
    free(o);
}
