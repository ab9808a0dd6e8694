/* Posts one envelope to Sentry, and says what the answer means for it. */
#include "sentry/post.h"

#include "report/json.h"

#define CLIENT "crashcam/" CRASHCAM_VERSION

typedef struct status_rule {
    uint32_t least, most;
    post_result result;
    const char *meaning;
} status_rule;

/* The first row that fits. Sentry's rules forbid a second try after any 4xx or 5xx: it may have kept a part. A
 * redirect or a proxy's demand for a password comes from something on the way, such as a hotel's login page. */
static const status_rule status_rules[] = {
    {200, 299, POST_ACCEPTED, "accepted"},
    {300, 399, POST_UNREACHABLE, "a redirect, which is not followed"},
    {407, 407, POST_UNREACHABLE, "the proxy wants a password"},
    {511, 511, POST_UNREACHABLE, "the network wants a login"},
    {401, 403, POST_REFUSED, "check the DSN's key and project"},
    {413, 413, POST_REFUSED, "too large"},
    {429, 429, POST_REFUSED, "rate limit"},
    {500, 599, POST_REFUSED, "server error"},
    {0, UINT32_MAX, POST_REFUSED, "bad request"},
};

typedef struct transfer {
    const post *post;
    bool unreadable;
    problem *why;
} transfer;

static bool read_body(void *user, uint64_t offset, void *out, size_t size)
{
    transfer *t = user;
    t->unreadable = !body_read(t->post->envelope, offset, out, size);
    return !t->unreadable || problem_set_os(t->why, "the %s's files cannot be read", t->post->what);
}

static bool keep_going(void *user, uint64_t sent_bytes)
{
    const post *p = ((const transfer *)user)->post;
    const outbox_listener *listener = p->permit->order->listener;
    if (listener->on_progress) {
        listener->on_progress(listener->user, p->what, sent_bytes, p->envelope->bytes);
    }
    return permit_holds(p->permit);
}

static post_result judge(const post *p, const http_response *response, problem *why)
{
    const status_rule *rule = status_rules;
    while (response->status < rule->least || response->status > rule->most) {
        rule++;
    }
    cJSON *answer = cJSON_Parse(response->body);
    const char *detail = json_text_of(answer, "detail", "");
    problem_set(why, "the %s was %s: HTTP %u (%s)%s%s", p->what,
                rule->result == POST_REFUSED ? "refused" : "not delivered", (unsigned)response->status,
                rule->meaning, detail[0] ? ": " : "", detail);
    cJSON_Delete(answer);
    return rule->result;
}

post_result post_envelope(const post *p, rate_limits *limits, problem *why)
{
    char auth[DSN_SIZE + 128];
    text_format(auth, sizeof auth, "X-Sentry-Auth: Sentry sentry_version=7, sentry_key=%s, sentry_client=%s%s%s",
                p->target->key, CLIENT, p->target->secret[0] ? ", sentry_secret=" : "", p->target->secret);
    const char *agent = "User-Agent: " CLIENT;
    const char *headers[] = {auth, agent, "Content-Type: application/x-sentry-envelope", NULL};
    transfer t = {.post = p, .why = why};
    http_request request = {.url = p->target->url,
                            .headers = headers,
                            .body_bytes = p->envelope->bytes,
                            .silence_ms = p->permit->order->silence_ms,
                            .user = &t,
                            .read_body = read_body,
                            .keep_going = keep_going};
    http_response response;
    problem cause;
    http_result result = http_post(&request, &response, &cause);
    if (result == HTTP_ANSWERED) {
        rate_limits_learn(limits, &response, os_wall_ms());
        return judge(p, &response, why);
    }
    if (t.unreadable) {
        return POST_UNREADABLE;
    }
    if (result == HTTP_STOPPED_LATE) {
        problem_set(why, "the %s may have arrived: sending was stopped after all of it had left", p->what);
        return POST_STOPPED;
    }
    problem_set(why, "the %s was not delivered: %s", p->what,
                result == HTTP_STOPPED ? "sending was stopped" : cause.text);
    return result == HTTP_STOPPED ? POST_STOPPED : POST_UNREACHABLE;
}
