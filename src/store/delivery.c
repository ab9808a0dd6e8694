/* Reads and writes sentry.state: a line that gives the version, then lines of "name value". */
#include "store/delivery.h"

#include "store/consent.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "crashcam-outbox 1\n"
enum { LARGEST_STATE_BYTES = 8192 };

static const char *const gate_names[] = {[GATE_OPEN] = "open", [GATE_HELD] = "held", [GATE_KEPT] = "kept"};
static const char *const fate_names[] = {
    [FATE_WAITING] = "waiting", [FATE_SENT] = "sent", [FATE_REFUSED] = "refused", [FATE_SKIPPED] = "skipped"};
static const char *const clip_names[] = {[CLIP_UNDECIDED] = "undecided",
                                         [CLIP_COUNTED] = "counted",
                                         [CLIP_WITHHELD] = "withheld",
                                         [CLIP_DECLINED] = "declined"};
static const char *const send_names[] = {
    [CRASHCAM_SEND_BOTH] = "both", [CRASHCAM_SEND_REPLAY] = "replay", [CRASHCAM_SEND_ATTACHMENT] = "attachment"};

const char *delivery_send_name(uint32_t send)
{
    return send_names[send < COUNT_OF(send_names) ? send : CRASHCAM_SEND_BOTH];
}

bool delivery_send_parse(const char *name, uint32_t *send)
{
    for (uint32_t i = 0; i < COUNT_OF(send_names); i++) {
        if (strcmp(name, send_names[i]) == 0) {
            *send = i;
            return true;
        }
    }
    return false;
}

uint32_t delivery_sample_of(double rate)
{
    return rate >= 1 ? DELIVERY_WHOLE_SAMPLE : rate > 0 ? (uint32_t)(rate * DELIVERY_WHOLE_SAMPLE + 0.5) : 0;
}

static bool any_part(const delivery *d, part_fate fate)
{
    return d->fates[PART_EVENT] == fate || d->fates[PART_REPLAY] == fate || d->fates[PART_FEEDBACK] == fate;
}

delivery_state delivery_state_of(const delivery *d)
{
    if (!d->dsn[0] || d->gate == GATE_KEPT) {
        return DELIVERY_LOCAL;
    }
    if (any_part(d, FATE_WAITING)) {
        return d->gate == GATE_HELD ? DELIVERY_HELD : DELIVERY_QUEUED;
    }
    if (any_part(d, FATE_REFUSED)) {
        return DELIVERY_REFUSED;
    }
    return any_part(d, FATE_SENT) ? DELIVERY_SENT : DELIVERY_LOCAL;
}

const char *delivery_state_name(delivery_state state)
{
    static const char *const names[] = {
        [DELIVERY_LOCAL] = "local", [DELIVERY_HELD] = "held",       [DELIVERY_QUEUED] = "queued",
        [DELIVERY_SENT] = "sent",   [DELIVERY_REFUSED] = "refused", [DELIVERY_UNKNOWN] = "unknown"};
    return names[state];
}

void delivery_set_note(delivery *d, delivery_part part, const char *text)
{
    /* It may quote a server, and goes to a terminal and onto one line of the file. */
    text_copy_printable(d->notes[part], sizeof d->notes[part], text);
}

void delivery_last_error(const delivery *d, char *out, size_t size)
{
    char all[sizeof d->notes + 2 * (size_t)PART_COUNT] = "";
    for (size_t part = 0; part < PART_COUNT; part++) {
        size_t length = strlen(all);
        if (!strstr(all, d->notes[part])) {
            text_format(all + length, sizeof all - length, "%s%s", length ? "; " : "", d->notes[part]);
        }
    }
    text_copy_utf8(out, size, all, strlen(all));
}

/* `label` is a line break, the name and a space. A line that is not ended does not count. */
static bool read_value(const char *text, const char *label, char out[DSN_SIZE])
{
    const char *line = strstr(text, label);
    const char *value = line ? line + strlen(label) : "";
    size_t length = strcspn(value, "\n");
    out[0] = '\0';
    return value[length] == '\n' && text_copy_utf8(out, DSN_SIZE, value, length);
}

/* The index of the value among `names`, or -1. */
static int read_choice(const char *text, const char *label, const char *const *names, int count)
{
    char value[DSN_SIZE];
    int index = read_value(text, label, value) ? count - 1 : -1;
    while (index >= 0 && strcmp(value, names[index]) != 0) {
        index--;
    }
    return index;
}

static bool read_count(const char *text, const char *label, uint32_t *count)
{
    char value[DSN_SIZE];
    char *end;
    read_value(text, label, value);
    *count = (uint32_t)strtoul(value, &end, 10);
    return end > value && !*end;
}

bool delivery_parse(const char *text, delivery *out)
{
    int gate = read_choice(text, "\ngate ", gate_names, COUNT_OF(gate_names));
    int event = read_choice(text, "\nevent ", fate_names, COUNT_OF(fate_names));
    int replay = read_choice(text, "\nreplay ", fate_names, COUNT_OF(fate_names));
    if (!text_starts_with(text, FIRST_LINE) || gate < 0 || event < 0 || replay < 0) {
        return false;
    }
    int feedback = read_choice(text, "\nfeedback ", fate_names, COUNT_OF(fate_names));
    *out = (delivery){
        .gate = (delivery_gate)gate,
        .fates = {(part_fate)event, (part_fate)replay, feedback < 0 ? FATE_SKIPPED : (part_fate)feedback}};
    read_count(text, "\nattempts ", &out->attempts);
    read_count(text, "\nsetbacks ", &out->setbacks);
    read_count(text, "\nclip-limit ", &out->clip_limit);
    out->released = read_count(text, "\nreleased ", &out->released_at);
    int clip = read_choice(text, "\nclip ", clip_names, COUNT_OF(clip_names));
    out->clip = clip < 0 ? CLIP_UNDECIDED : (clip_verdict)clip;
    out->choices.has_sample = read_count(text, "\nsample ", &out->choices.sample);
    char value[DSN_SIZE];
    out->choices.has_send = read_value(text, "\nsend ", value) && delivery_send_parse(value, &out->choices.send);
    read_value(text, "\nevent-note ", value);
    delivery_set_note(out, PART_EVENT, value);
    read_value(text, "\nreplay-note ", value);
    delivery_set_note(out, PART_REPLAY, value);
    read_value(text, "\nfeedback-note ", value);
    delivery_set_note(out, PART_FEEDBACK, value);
    return read_value(text, "\ndsn ", out->dsn) && dsn_check(out->dsn, NULL);
}

delivery_state delivery_read(const char *folder, delivery *out)
{
    char path[OS_PATH_SIZE];
    char *text = path_join(path, sizeof path, folder, DELIVERY_FILE)
                     ? path_read_all(path, LARGEST_STATE_BYTES, NULL)
                     : NULL;
    if (!text && os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND) {
        *out = (delivery){0};
        return DELIVERY_LOCAL;
    }
    problem why;
    bool read = text ? delivery_parse(text, out) ||
                           problem_set(&why, "sentry.state is damaged, or from a later version of crashcam")
                     : problem_set_os(&why, "cannot read sentry.state");
    free(text);
    if (read) {
        return delivery_state_of(out);
    }
    *out = (delivery){0};
    delivery_set_note(out, PART_EVENT, why.text);
    return DELIVERY_UNKNOWN;
}

PRINTF_LIKE(2, 3) static void add_line(char text[LARGEST_STATE_BYTES], const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text + length, LARGEST_STATE_BYTES - length, format, arguments);
    va_end(arguments);
}

static bool write_text(const char *path, const delivery *d, bool sync)
{
    char text[LARGEST_STATE_BYTES];
    text_format(
        text, sizeof text,
        FIRST_LINE
        "dsn %s\ngate %s\nevent %s\nreplay %s\nattempts %lu\nsetbacks %lu\nevent-note %s\nreplay-note %s\n",
        d->dsn, gate_names[d->gate], fate_names[d->fates[PART_EVENT]], fate_names[d->fates[PART_REPLAY]],
        (unsigned long)d->attempts, (unsigned long)d->setbacks, d->notes[PART_EVENT], d->notes[PART_REPLAY]);
    if (d->fates[PART_FEEDBACK] != FATE_SKIPPED) {
        add_line(text, "feedback %s\nfeedback-note %s\n", fate_names[d->fates[PART_FEEDBACK]],
                 d->notes[PART_FEEDBACK]);
    }
    if (d->clip_limit > 0) {
        add_line(text, "clip-limit %lu\n", (unsigned long)d->clip_limit);
    }
    if (d->clip != CLIP_UNDECIDED) {
        add_line(text, "clip %s\n", clip_names[d->clip]);
    }
    if (d->released) {
        add_line(text, "released %lu\n", (unsigned long)d->released_at);
    }
    if (d->choices.has_send) {
        add_line(text, "send %s\n", delivery_send_name(d->choices.send));
    }
    if (d->choices.has_sample) {
        add_line(text, "sample %lu\n", (unsigned long)d->choices.sample);
    }
    return path_write_all(path, text, strlen(text), sync);
}

static bool cannot_write(const char *folder, problem *why)
{
    return problem_set_os(why, "cannot write " DELIVERY_FILE " in %s", folder);
}

bool delivery_create(const char *folder, const delivery *d, problem *why)
{
    char path[OS_PATH_SIZE];
    return (path_join(path, sizeof path, folder, DELIVERY_FILE) && write_text(path, d, false)) ||
           cannot_write(folder, why);
}

bool delivery_write(const char *folder, const delivery *d, problem *why)
{
    char path[OS_PATH_SIZE];
    char draft[OS_PATH_SIZE];
    bool written = path_join(path, sizeof path, folder, DELIVERY_FILE) &&
                   path_join(draft, sizeof draft, folder, "." DELIVERY_FILE) && write_text(draft, d, true) &&
                   os_rename(draft, path) && os_sync_directory(folder);
    return written || cannot_write(folder, why);
}

os_file *delivery_lock(const char *folder)
{
    /* A file of its own, because the state file is replaced while the lock is held. */
    char path[OS_PATH_SIZE];
    os_file *lock =
        path_join(path, sizeof path, folder, "sentry.lock") ? os_file_open(path, OS_OPEN_LOCK_FILE) : NULL;
    if (lock && !os_file_try_lock(lock)) {
        os_file_close(lock);
        return NULL;
    }
    return lock;
}

static void reconsider_clip(delivery *d)
{
    d->fates[PART_REPLAY] = FATE_WAITING;
    d->notes[PART_REPLAY][0] = '\0';
    d->clip = CLIP_UNDECIDED;
}

void delivery_choose(delivery *d, delivery_choices choices)
{
    /* Once the event has gone, it has settled whether a replay follows. */
    bool changes_send = choices.has_send && !any_part(d, FATE_SENT);
    if (changes_send) {
        d->choices.has_send = true;
        d->choices.send = choices.send;
    }
    if (choices.has_sample) {
        d->choices.has_sample = true;
        d->choices.sample = choices.sample;
    }
    if (d->clip == CLIP_DECLINED
            ? changes_send || choices.has_sample
            : changes_send && d->clip != CLIP_WITHHELD && d->fates[PART_REPLAY] == FATE_SKIPPED) {
        reconsider_clip(d);
    }
}

bool delivery_open(delivery *d, const dsn_parts *target, problem *why)
{
    /* An event and its replay must reach the same project, so only a report of which nothing went can move. */
    bool free_to_move = !d->dsn[0] || (delivery_state_of(d) == DELIVERY_REFUSED && !any_part(d, FATE_SENT));
    if (target && free_to_move) {
        text_copy(d->dsn, sizeof d->dsn, target->text);
    }
    if (!d->dsn[0]) {
        return problem_set(why, "it was made without a DSN: give one with --dsn");
    }
    if (target && strcmp(d->dsn, target->text) != 0) {
        return problem_set(why, "it is meant for another DSN: leave --dsn out to send it there");
    }
    d->gate = GATE_OPEN;
    d->setbacks = 0;
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (d->fates[part] == FATE_REFUSED) {
            d->fates[part] = FATE_WAITING;
            d->notes[part][0] = '\0';
        }
    }
    return true;
}

bool delivery_release(delivery *d, const char *directory, const dsn_parts *target, problem *why)
{
    if (!delivery_open(d, target, why)) {
        return false;
    }
    d->released = true;
    d->released_at = consent_read(directory).withdrawals;
    if (d->clip == CLIP_WITHHELD) {
        reconsider_clip(d);
    }
    d->clip_limit = 0;
    return true;
}
