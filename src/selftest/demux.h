/* Takes the pictures out of a plain MP4 that has no sound. It shares no code with the muxer that it checks. */
#ifndef CRASHCAM_SELFTEST_DEMUX_H
#define CRASHCAM_SELFTEST_DEMUX_H

#include "os/text.h"

#include <stdint.h>

typedef struct demux_span {
    const uint8_t *data; /* inside the file; null for what was not found */
    size_t size;
} demux_span;

typedef struct demuxer {
    demux_span config;       /* the avcC record */
    demux_span sizes, media; /* what is left of each */
} demuxer;

/* Any input is safe. */
bool demux_start(demuxer *d, demux_span file, problem *why);
/* The next picture, in AVCC form. Its data is null after the last. */
bool demux_next(demuxer *d, demux_span *picture, problem *why);

#endif
