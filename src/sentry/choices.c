/* The choices are in report.json, so that a report made without a DSN has them too. `crashcam upload` puts its
 * own in sentry.state, and those win. */
#include "sentry/choices.h"

#include <stdlib.h>
#include <string.h>

uint32_t choices_send(const envelope_source *source, const delivery *d)
{
    uint32_t send = CRASHCAM_SEND_BOTH;
    delivery_send_parse(json_text_of(source->json, "send", ""), &send);
    return d->choices.has_send ? d->choices.send : send;
}

/* An exception that the game survived is saved as a clip is, but no person asked for it. */
static bool is_automatic(const cJSON *report)
{
    return strcmp(json_text_of(report, "reason", ""), "manual") != 0 ||
           cJSON_IsObject(json_field(report, "exception"));
}

bool choices_sample_has(const envelope_source *source, const delivery *d)
{
    uint64_t sample = d->choices.has_sample ? d->choices.sample
                                            : delivery_sample_of(json_number_of(source->json, "sample_rate", 1));
    /* The id's first 32 bits are random, so they are the draw. */
    char digits[9];
    text_copy(digits, sizeof digits, source->id);
    return !is_automatic(source->json) || strtoull(digits, NULL, 16) * DELIVERY_WHOLE_SAMPLE < sample << 32;
}
