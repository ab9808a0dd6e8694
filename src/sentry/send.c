/* Takes one queued report as far as it can go now: the event, the replay, and then a person's words. */
#include "sentry/send.h"

#include "sentry/choices.h"
#include "sentry/clip_limit.h"
#include "sentry/envelope.h"
#include "sentry/post.h"
#include "sentry/shared_file.h"
#include "stacks/title.h"

/* A virus scanner can hold a file for a moment, but a file that stays unreadable must not be tried for ever. */
enum { MOST_SETBACKS = 3 };

typedef struct sending {
    const outbox_order *order;
    const char *folder;
    delivery *delivery;
    retry_need *retry;
    permit permit;
    dsn_parts target;
    envelope_source source;
    rate_limits limits;
    bool patient; /* a setback now leaves the report queued */
    bool halted, unreachable;
    bool answered; /* Sentry has given its verdict on a part */
} sending;

static const struct {
    const char *name;
    rate_category category;
    envelope_result (*build)(const envelope_source *, const envelope_plan *, body *, problem *);
} parts[PART_COUNT] = {
    [PART_EVENT] = {"event", RATE_ERROR, envelope_build_event},
    [PART_REPLAY] = {"replay", RATE_REPLAY, envelope_build_replay},
    [PART_FEEDBACK] = {"feedback", RATE_FEEDBACK, envelope_build_feedback},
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
    post p = {&s->target, envelope, parts[part].name, &s->permit};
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
    s->answered = s->answered || result == POST_ACCEPTED || result == POST_REFUSED;
    s->unreachable = result == POST_UNREACHABLE;
    s->halted = s->halted || s->unreachable || result == POST_STOPPED;
}

static bool goes_or_went(const sending *s, delivery_part part)
{
    return s->delivery->fates[part] == FATE_WAITING || s->delivery->fates[part] == FATE_SENT;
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
        if (s->retry->limit_wait_ms == 0 || wait_ms < s->retry->limit_wait_ms) {
            s->retry->limit_wait_ms = wait_ms;
        }
        return;
    }
    bool with_replay = goes_or_went(s, PART_REPLAY);
    bool stays = s->delivery->clip == CLIP_WITHHELD || s->delivery->clip == CLIP_DECLINED;
    envelope_plan plan = {.now_ms = now_ms,
                          .with_attachments = rate_limits_wait_ms(&s->limits, RATE_ATTACHMENT, now_ms) == 0,
                          .with_replay = with_replay,
                          .with_event = goes_or_went(s, PART_EVENT),
                          .with_clip =
                              !with_replay || choices_send(&s->source, s->delivery) != CRASHCAM_SEND_REPLAY,
                          .no_clip = stays ? s->delivery->notes[PART_REPLAY] : NULL,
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
    for (delivery_part part = PART_EVENT; part < PART_COUNT && !s->halted; part++) {
        if (s->delivery->fates[part] != FATE_WAITING) {
            continue;
        }
        if (permit_holds(&s->permit)) {
            send_part(s, part);
        } else {
            settle(s, part, FATE_WAITING, "sending was stopped");
            s->halted = true;
        }
    }
}

static void withhold_clip(sending *s)
{
    problem note;
    problem_set(&note, "the clip stays on disk: its title has reached the clip limit of %lu an hour",
                (unsigned long)s->delivery->clip_limit);
    s->delivery->clip = CLIP_WITHHELD;
    settle(s, PART_REPLAY, FATE_SKIPPED, note.text);
}

static void decline_clip(sending *s, const char *note)
{
    s->delivery->clip = CLIP_DECLINED;
    settle(s, PART_REPLAY, FATE_SKIPPED, note);
}

static void follow_choices(sending *s)
{
    const delivery *d = s->delivery;
    if (d->clip == CLIP_WITHHELD || d->clip == CLIP_DECLINED || d->fates[PART_REPLAY] == FATE_SENT) {
        return;
    }
    bool wants_no_replay = choices_send(&s->source, d) == CRASHCAM_SEND_ATTACHMENT;
    if (!choices_sample_has(&s->source, d)) {
        decline_clip(s, "the clip stays on disk: the sample rate leaves it out");
    } else if (wants_no_replay && d->fates[PART_EVENT] == FATE_SKIPPED) {
        decline_clip(s, "no replay is wanted, and the game's SDK sends the event");
    } else if (wants_no_replay && d->fates[PART_EVENT] != FATE_SENT) {
        /* With the event gone, a replay that still waits is one that was asked for since. */
        settle(s, PART_REPLAY, FATE_SKIPPED, "");
    }
}

static void send_within_clip_limit(sending *s)
{
    delivery *d = s->delivery;
    bool has_clip = cJSON_IsObject(json_field(s->source.json, "clip"));
    if (has_clip) {
        follow_choices(s);
    }
    if (d->fates[PART_REPLAY] == FATE_WAITING) {
        rule_out_replay(s);
    }
    if (d->fates[PART_FEEDBACK] == FATE_WAITING && !envelope_has_feedback(&s->source)) {
        settle(s, PART_FEEDBACK, FATE_SKIPPED, "");
    }
    if (!has_clip || d->clip_limit == 0 || d->clip != CLIP_UNDECIDED) {
        send_parts(s);
        return;
    }
    part_fate replay = d->fates[PART_REPLAY];
    char title[TITLE_SIZE];
    /* The line of a `log` report differs each time, by its numbers. */
    if (cJSON_IsTrue(json_field(s->source.json, "title_given"))) {
        fingerprint_of(s->source.json, title);
    } else {
        title_of(s->source.json, title);
    }
    clip_upload upload = {os_wall_ms(), shared_file_hash(title)};
    bool counted = clip_limit_claim(s->order->directory, upload, d->clip_limit);
    if (counted) {
        d->clip = CLIP_COUNTED;
    } else {
        withhold_clip(s);
    }
    send_parts(s);
    /* Nothing arrived, so an outage uses up no part of the limit, and the next try decides anew. */
    if (!s->answered && delivery_state_of(d) == DELIVERY_QUEUED) {
        d->clip = CLIP_UNDECIDED;
        if (counted) {
            clip_limit_give_back(s->order->directory, upload);
        } else {
            settle(s, PART_REPLAY, replay, "");
        }
    }
}

bool send_report(const outbox_order *order, const char *folder, delivery *d, retry_need *retry)
{
    sending s = {.order = order,
                 .folder = folder,
                 .delivery = d,
                 .retry = retry,
                 .permit = permit_take(order, folder, d),
                 .patient = d->setbacks < MOST_SETBACKS};
    problem why;
    if (dsn_parse(d->dsn, &s.target, &why) && envelope_source_open(&s.source, folder, &why)) {
        send_within_clip_limit(&s);
        envelope_source_close(&s.source);
    } else {
        for (delivery_part part = PART_EVENT; part < PART_COUNT; part++) {
            if (d->fates[part] == FATE_WAITING) {
                set_back(&s, part, why.text);
            }
        }
    }
    save(&s);
    retry->failed = retry->failed || s.halted;
    return !s.unreachable;
}
