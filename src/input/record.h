/* An event as the data of a record in the ring, which docs/ring-format.md describes. */
#ifndef CRASHCAM_INPUT_RECORD_H
#define CRASHCAM_INPUT_RECORD_H

#include "input/event.h"

enum { INPUT_RECORD_HEAD = 16, INPUT_LARGEST_RECORD = INPUT_RECORD_HEAD + CRASHCAM_MAX_ACTION_NAME };

/* Returns the size. The time is the record's own. */
uint32_t input_record_write(const input_event *event, uint8_t out[INPUT_LARGEST_RECORD]);
/* False for a damaged record, or one of a later version's kind. */
bool input_record_read(int64_t time_ns, const uint8_t *data, uint32_t size, input_event *event);

#endif
