/* A report's title and fingerprint, as pure functions of its JSON. Any JSON is safe, of any release. */
#ifndef CRASHCAM_STACKS_TITLE_H
#define CRASHCAM_STACKS_TITLE_H

#include <cJSON.h>
#include <stddef.h>

enum { TITLE_SIZE = 256, FINGERPRINT_SIZE = 17 };

/* For readers: the report's own field, or else the derived one. Each is one line of printable text. */
void title_of(const cJSON *report, char out[TITLE_SIZE]);
void fingerprint_of(const cJSON *report, char out[FINGERPRINT_SIZE]);

/* For writers. The first ignores the report's `title`; the second reads it only where there are no frames. */
void title_derive(const cJSON *report, char out[TITLE_SIZE]);
void fingerprint_derive(const cJSON *report, char out[FINGERPRINT_SIZE]);

/* The frame that the title names, whose `next` is its caller; null if there is none. */
const cJSON *title_frame(const cJSON *report);

#endif
