/* Dates as reports write and read them: UTC, in milliseconds since 1970. */
#ifndef CRASHCAM_STORE_DATE_H
#define CRASHCAM_STORE_DATE_H

#include <stdbool.h>
#include <stdint.h>

#define DATE_SIZE 25

/* "2026-01-31T12:00:00.123Z". A date outside the years 1970 to 9999 becomes the nearest one inside. */
void date_text(int64_t wall_ms, char out[DATE_SIZE]);
/* "20260131T120000.123Z", which every file system accepts in a name. */
void date_for_name(int64_t wall_ms, char out[DATE_SIZE]);
/* "2026-01-31 12:00:00". */
void date_for_people(int64_t wall_ms, char out[DATE_SIZE]);

/* Reads a date and time of ISO 8601 or RFC 3339, as other programs rewrite ours: with or without separators,
 * seconds and a fraction, with a space for the T or slashes for the hyphens, and with any offset. With no zone it
 * is UTC. Any input is safe. False for anything else, and outside the years 1970 to 9999. */
bool date_parse(const char *text, int64_t *wall_ms);

#endif
