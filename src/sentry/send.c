/* Takes one queued report as far as it can go now: the event, then the replay. */
#include "sentry/send.h"

#include "sentry/envelope.h"
#include "sentry/post.h"

/* A virus scanner can hold a file for a moment, but a file that stays unreadable must not be tried for ever. */
enum { MOST_SETBACKS = 3 };

typedef struct sending {
    const outbox_order *order;
    const char *folder;
    delivery *delivery;
    dsn_parts target;
    envelope_source source;
    rate_limits limits;
    bool patient; /* a setback now leaves the report queued */
    bool halted, unreachable;
} sending;

static const struct {
    const char *name;
    rate_category category;
    envelope_result (*build)(const envelope_source *, const envelope_plan *, body *, problem *);
} parts[PART_COUNT] = {
    [PART_EVENT] = {"event", RATE_ERROR, envelope_build_event},
    [PART_REPLAY] = {"replay", RATE_REPLAY, envelope_build_replay},
};

static void settle(sending *s, delivery_part part, part_fate fate, const char *note)
{
    s->delivery->fates[part] = fate;
    delivery_set_note(s->delivery, part, note);
}

static void set_back(sending *s, delivery_part part, const char *note)
{
    settle(s, part, s->patient ? FATE_WAITING : FATE_REFUSED, note);
    s->delivery->setbacks += !s->halted;
    s->halted = s->patient;
}

/* A sender that cannot write down what it has done would do it again, so it stops. */
static bool save(sending *s)
{
    problem why;
    if (!delivery_write(s->folder, s->delivery, &why)) {
        delivery_set_note(s->delivery, PART_EVENT, why.text);
        s->halted = true;
        return false;
    }
    return true;
}

/* Settles the replay before the event goes, so that the event never points to one that cannot exist. */
static void rule_out_replay(sending *s)
{
    body trial = {0};
    problem note;
    envelope_result result = envelope_build_replay(&s->source, &(envelope_plan){0}, &trial, &note);
    body_clear(&trial);
    if (result == ENVELOPE_NOTHING) {
        settle(s, PART_REPLAY, FATE_SKIPPED, note.text);
    } else if (result == ENVELOPE_TOO_BIG && s->delivery->fates[PART_EVENT] == FATE_SKIPPED) {
        settle(s, PART_REPLAY, FATE_REFUSED, note.text);
    } else if (result == ENVELOPE_TOO_BIG) {
        problem_set(&note, "%s, so it goes as an attachment only", note.text);
        settle(s, PART_REPLAY, FATE_SKIPPED, note.text);
    }
}

static void post_part(sending *s, delivery_part part, const body *envelope, const char *left_out)
{
    s->delivery->attempts++;
    if (!save(s)) {
        return;
    }
    post p = {&s->target, envelope, parts[part].name, s->order->listener, s->order->silence_ms};
    problem why;
    post_result result = post_envelope(&p, &s->limits, &why);
    rate_limits_share(&s->limits, s->order->directory, s->target.text, os_wall_ms());
    if (result == POST_ACCEPTED) {
        settle(s, part, FATE_SENT, left_out);
    } else if (result == POST_UNREADABLE) {
        set_back(s, part, why.text);
    } else {
        settle(s, part, result == POST_REFUSED ? FATE_REFUSED : FATE_WAITING, why.text);
    }
    s->unreachable = result == POST_UNREACHABLE;
    s->halted = s->halted || s->unreachable || result == POST_STOPPED;
}

static void send_part(sending *s, delivery_part part)
{
    int64_t now_ms = os_wall_ms();
    rate_limits_share(&s->limits, s->order->directory, s->target.text, now_ms);
    int64_t wait_ms = rate_limits_wait_ms(&s->limits, parts[part].category, now_ms);
    problem note;
    if (wait_ms > 0) {
        problem_set(&note, "the %s waits %u s for Sentry's rate limit", parts[part].name,
                    (unsigned)((wait_ms + 999) / 1000));
        settle(s, part, FATE_WAITING, note.text);
        return;
    }
    part_fate replay = s->delivery->fates[PART_REPLAY];
    envelope_plan plan = {.now_ms = now_ms,
                          .with_attachments = rate_limits_wait_ms(&s->limits, RATE_ATTACHMENT, now_ms) == 0,
                          .with_replay = replay == FATE_WAITING || replay == FATE_SENT,
                          .patient = s->patient};
    body envelope = {0};
    envelope_result result = parts[part].build(&s->source, &plan, &envelope, &note);
    if (result == ENVELOPE_BUILT) {
        post_part(s, part, &envelope, note.text);
    } else if (result == ENVELOPE_SETBACK) {
        set_back(s, part, note.text);
    } else {
        settle(s, part, FATE_REFUSED, note.text);
    }
    body_clear(&envelope);
}

static void send_parts(sending *s)
{
    const part_fate *fates = s->delivery->fates;
    if (fates[PART_REPLAY] == FATE_WAITING) {
        rule_out_replay(s);
    }
    for (delivery_part part = PART_EVENT; part < PART_COUNT; part++) {
        if (fates[part] == FATE_WAITING && !s->halted && outbox_may_send(s->order->listener)) {
            send_part(s, part);
        }
    }
}

bool send_report(const outbox_order *order, const char *folder, delivery *d)
{
    sending s = {.order = order, .folder = folder, .delivery = d, .patient = d->setbacks < MOST_SETBACKS};
    problem why;
    if (dsn_parse(d->dsn, &s.target, &why) && envelope_source_open(&s.source, folder, &why)) {
        send_parts(&s);
        envelope_source_close(&s.source);
    } else {
        for (delivery_part part = PART_EVENT; part < PART_COUNT; part++) {
            if (d->fates[part] == FATE_WAITING) {
                set_back(&s, part, why.text);
            }
        }
    }
    save(&s);
    return !s.unreachable;
}
