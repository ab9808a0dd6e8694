/* A request's body as a list of small pieces in memory and whole files, so that no clip is ever loaded. */
#ifndef CRASHCAM_SENTRY_BODY_H
#define CRASHCAM_SENTRY_BODY_H

#include "os/files.h"

#define BODY_MAX_PIECES 128

typedef struct body_piece {
    char *data; /* or else the file */
    os_file *file;
    uint64_t bytes;
} body_piece;

/* Starts zeroed. Adding never fails: the caller looks at `incomplete` once, at the end. */
typedef struct body {
    body_piece pieces[BODY_MAX_PIECES];
    size_t count;
    uint64_t bytes;
    bool incomplete; /* for want of memory */
} body;

void body_add_bytes(body *b, const void *data, size_t size);
/* A null text makes the body incomplete. */
void body_add_text(body *b, const char *text);
/* The first `bytes` of the file, which the body now owns. */
void body_add_file(body *b, os_file *file, uint64_t bytes);

bool body_read(const body *b, uint64_t offset, void *out, size_t size);
void body_clear(body *b);

#endif
