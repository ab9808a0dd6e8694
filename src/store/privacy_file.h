/* The game's last discard and its consent, in rings/ID.privacy. The game stores them there itself, so they bind
 * recovery even if no recorder lived to hear of them. ID is that of the channel's first recording. */
#ifndef CRASHCAM_STORE_PRIVACY_FILE_H
#define CRASHCAM_STORE_PRIVACY_FILE_H

#include "os/os.h"

typedef struct privacy_wishes {
    os_process owner;
    int64_t discarded_ns; /* 0: none */
    bool withheld;        /* consent to uploads */
} privacy_wishes;

/* For the owner of a recording, before it starts. */
bool privacy_file_create(const char *directory, const char *id);
void privacy_file_remove(const char *directory, const char *id);
/* A missing file holds no wish. False if there is one that cannot be read. */
bool privacy_file_read(const char *directory, const char *id, privacy_wishes *out);

typedef struct privacy_file privacy_file;

privacy_file *privacy_file_open(const char *directory, const char *id);
/* These accept null. The last two make no write call, and are async-signal-safe. */
void privacy_file_close(privacy_file *file);
void privacy_file_note_discard(privacy_file *file, int64_t time_ns);
void privacy_file_note_consent(privacy_file *file, bool allowed);

#endif
