/* Dates as reports write them: UTC, in milliseconds since 1970. */
#ifndef CRASHCAM_STORE_DATE_H
#define CRASHCAM_STORE_DATE_H

#include <stdint.h>

#define DATE_SIZE 25

/* "2026-01-31T12:00:00.123Z". A date outside the years 1970 to 9999 becomes the nearest one inside. */
void date_text(int64_t wall_ms, char out[DATE_SIZE]);
/* "20260131T120000.123Z", which every file system accepts in a name. */
void date_for_name(int64_t wall_ms, char out[DATE_SIZE]);

#endif
