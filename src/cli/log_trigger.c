/* Matches the game's lines on a thread of its own, so that no pattern, however slow, holds up the output. */
#include "cli/log_trigger.h"

#include "channel/requests.h"
#include "channel/status.h"
#include "cli/flags.h"
#include "report/json.h"
#include "stacks/title.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <tre/regex.h>
#else
#include <regex.h>
#endif

enum {
    BATCH_BYTES = 8 << 20, /* only what a backlog has used is ever touched */
    MOST_RECENT = 256,
    ROOM_PATIENCE_MS = 2000, /* for a place among the waiting saves */
    LOOK_EVERY_MS = 10
};

/* Lines, one after another: each an int64_t time, then its text and a terminator. */
typedef struct batch {
    size_t size;
    char bytes[BATCH_BYTES];
} batch;

typedef struct recent_line {
    char fingerprint[FINGERPRINT_SIZE];
    int64_t time_ns;
} recent_line;

struct log_trigger {
    regex_t patterns[LOG_TRIGGER_MOST_PATTERNS];
    size_t pattern_count;
    os_thread *thread;
    int64_t window_ns;
    recent_line recent[MOST_RECENT];
    _Atomic uint64_t taken, done, dropped, crowded_out;

    os_monitor *gate; /* guards the channel, which is null once we must leave it alone */
    channel *channel;

    os_monitor *monitor; /* guards the rest */
    batch *filling, *spare;
    bool stopping;
};

static bool matches(const log_trigger *t, const char *line)
{
    /* What our own code in the game prints is not the game's. */
    bool found = false;
    for (size_t i = 0; i < t->pattern_count && !found && !text_starts_with(line, "crashcam: "); i++) {
        found = regexec(&t->patterns[i], line, 0, NULL, 0) == 0;
    }
    return found;
}

/* The one that its report will have. */
static recent_line describe(const char *title, int64_t time_ns)
{
    recent_line line = {.time_ns = time_ns};
    bool failed;
    json_node report = json_root(&failed);
    json_put_text(report, "reason", "log");
    json_put_text(report, "title", title);
    fingerprint_derive(report.item, line.fingerprint);
    cJSON_Delete(report.item);
    return line;
}

/* Where to remember a line; null if it repeats one that made a report within the window. */
static recent_line *place_for(log_trigger *t, const recent_line *line)
{
    recent_line *oldest = t->recent;
    for (recent_line *r = t->recent; r < t->recent + MOST_RECENT; r++) {
        if (strcmp(r->fingerprint, line->fingerprint) == 0) {
            return line->time_ns - r->time_ns < t->window_ns ? NULL : r;
        }
        oldest = r->time_ns < oldest->time_ns ? r : oldest;
    }
    return oldest;
}

static crashcam_result ask_for_report(log_trigger *t, const channel_words *words)
{
    crashcam_result result = CRASHCAM_OFF;
    channel_status status;
    os_monitor_enter(t->gate);
    /* What a launcher says about a crash that has had its report belongs to no recording. */
    if (t->channel && !(channel_read_status(t->channel, &status) && status.state == CRASHCAM_STATE_ENDED)) {
        result = channel_save_with_words(t->channel, words, 0, NULL, 0);
    }
    os_monitor_leave(t->gate);
    return result;
}

static void report_line(log_trigger *t, const char *text, int64_t time_ns)
{
    channel_words words;
    words_set(&words, WORDS_OF_LOG, text, NULL);
    recent_line line = describe(words.title, time_ns);
    recent_line *place = place_for(t, &line);
    if (!place) {
        return;
    }
    /* Any later, and the clip might not reach back to the line. */
    int64_t patience_ns = ROOM_PATIENCE_MS * NS_PER_MS;
    int64_t deadline_ns = time_ns + (patience_ns < t->window_ns / 2 ? patience_ns : t->window_ns / 2);
    crashcam_result result;
    while ((result = ask_for_report(t, &words)) == CRASHCAM_ERROR_LIMIT && os_now_ns() < deadline_ns) {
        os_sleep_ms(LOOK_EVERY_MS);
    }
    t->crowded_out += result == CRASHCAM_ERROR_LIMIT;
    if (result == CRASHCAM_OK) {
        *place = line;
    }
}

static void match_batch(log_trigger *t, batch *lines)
{
    for (size_t at = 0; at < lines->size; t->done++) {
        int64_t time_ns;
        memcpy(&time_ns, lines->bytes + at, sizeof time_ns);
        const char *text = lines->bytes + at + sizeof time_ns;
        at += sizeof time_ns + strlen(text) + 1;
        if (matches(t, text)) {
            report_line(t, text, time_ns);
        }
    }
    lines->size = 0;
}

static void run_matcher(void *argument)
{
    log_trigger *t = argument;
    os_monitor_enter(t->monitor);
    while (!t->stopping) {
        batch *full = t->filling;
        if (full->size == 0) {
            os_monitor_wait(t->monitor, 60000);
            continue;
        }
        t->filling = t->spare;
        t->spare = full;
        os_monitor_leave(t->monitor);
        match_batch(t, full);
        os_monitor_enter(t->monitor);
    }
    os_monitor_leave(t->monitor);
}

static bool add_pattern(log_trigger *t, const char *pattern, problem *why)
{
    regex_t *compiled = &t->patterns[t->pattern_count];
    int error = regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB);
    if (error != 0) {
        char cause[128];
        regerror(error, compiled, cause, sizeof cause);
        return problem_set(why, "--save-on-log %.200s is not a POSIX extended regular expression: %s", pattern,
                           cause);
    }
    t->pattern_count++;
    return true;
}

log_trigger *log_trigger_create(const char *const *patterns, size_t count, problem *why)
{
    log_trigger *t = calloc(1, sizeof *t);
    bool made = (t && (t->gate = os_monitor_create()) && (t->monitor = os_monitor_create()) &&
                 (t->filling = calloc(1, sizeof(batch))) && (t->spare = calloc(1, sizeof(batch)))) ||
                problem_set(why, "out of memory");
    for (size_t i = 0; t && made && i < count && i < LOG_TRIGGER_MOST_PATTERNS; i++) {
        made = add_pattern(t, patterns[i], why);
    }
    if (!made) {
        log_trigger_destroy(t);
    }
    return made ? t : NULL;
}

bool log_trigger_start(log_trigger *t, channel *c)
{
    t->channel = c;
    t->window_ns = channel_settings(c)->window_ms * NS_PER_MS;
    t->thread = os_thread_start("crashcam-match", run_matcher, t);
    return t->thread != NULL;
}

void log_trigger_take(log_trigger *t, const char *text, size_t length)
{
    if (!t) {
        return;
    }
    int64_t now_ns = os_now_ns();
    os_monitor_enter(t->monitor);
    batch *lines = t->filling;
    if (sizeof now_ns + length + 1 > BATCH_BYTES - lines->size) {
        t->dropped++;
    } else {
        char *out = lines->bytes + lines->size;
        memcpy(out, &now_ns, sizeof now_ns);
        out += sizeof now_ns;
        for (size_t i = 0; i < length; i++) {
            out[i] = (char)(text[i] ? text[i] : ' ');
        }
        out[length] = '\0';
        if (lines->size == 0) {
            os_monitor_wake_all(t->monitor);
        }
        lines->size += sizeof now_ns + length + 1;
        t->taken++;
    }
    os_monitor_leave(t->monitor);
}

uint64_t log_trigger_taken(log_trigger *t)
{
    return t ? t->taken : 0;
}

bool log_trigger_has_done(log_trigger *t, uint64_t lines)
{
    return !t || t->done >= lines;
}

/* False if the thread is still at work: nothing can interrupt regexec, so it must end with the process. */
static bool stop(log_trigger *t)
{
    os_monitor_enter(t->gate);
    t->channel = NULL;
    os_monitor_leave(t->gate);
    os_monitor_enter(t->monitor);
    t->stopping = true;
    os_monitor_wake_all(t->monitor);
    os_monitor_leave(t->monitor);

    uint64_t behind = t->taken - t->done;
    if (behind + t->dropped > 0) {
        cli_say("--save-on-log fell behind the game's output, and %" PRIu64 " lines were not looked at",
                behind + t->dropped);
    }
    if (t->crowded_out > 0) {
        cli_say("%" PRIu64 " lines that matched --save-on-log made no report, as %d were waiting already",
                (uint64_t)t->crowded_out, CHANNEL_ANSWERS);
    }
    if (behind == 0) {
        os_thread_join(t->thread);
    }
    return behind == 0;
}

void log_trigger_destroy(log_trigger *t)
{
    if (!t || (t->thread && !stop(t))) {
        return;
    }
    for (size_t i = 0; i < t->pattern_count; i++) {
        regfree(&t->patterns[i]);
    }
    os_monitor_destroy(t->gate);
    os_monitor_destroy(t->monitor);
    free(t->filling);
    free(t->spare);
    free(t);
}
