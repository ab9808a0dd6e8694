/* Notices that a picture has not changed, by comparing every byte with a copy of the one before. */
#ifndef CRASHCAM_ENCODE_STILL_H
#define CRASHCAM_ENCODE_STILL_H

#include "encode/picture.h"

#include <stdbool.h>

/* Zero is a valid start. */
typedef struct stillness {
    uint8_t *copy;
    bool is_whole; /* every row of the copy is the last picture's */
    int64_t changed_ns;
} stillness;

/* How long the picture has been known to be as it is now: 0 if it has just changed, or there is no memory for the
 * copy. All pictures have one size. */
int64_t stillness_look(stillness *s, const picture *now, int64_t time_ns);
/* Frees the copy, so that the next picture counts as a change. */
void stillness_forget(stillness *s);

#endif
