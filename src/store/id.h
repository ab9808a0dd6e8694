/* The id of a recording or a report. */
#ifndef CRASHCAM_STORE_ID_H
#define CRASHCAM_STORE_ID_H

#include "crashcam.h"

/* A UUID v4 as 32 lower-case hex digits. */
bool id_make(char id[CRASHCAM_ID_SIZE]);
bool id_is_valid(const char *text);

#endif
