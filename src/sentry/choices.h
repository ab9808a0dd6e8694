/* How a report's clip is to go, and whether: --send and --sample-rate. */
#ifndef CRASHCAM_SENTRY_CHOICES_H
#define CRASHCAM_SENTRY_CHOICES_H

#include "sentry/envelope.h"
#include "store/delivery.h"

/* A CRASHCAM_SEND_* value. */
uint32_t choices_send(const envelope_source *source, const delivery *d);
/* Whether the clip is among those that are uploaded. Every sender gets the same answer, at every try. */
bool choices_sample_has(const envelope_source *source, const delivery *d);

#endif
