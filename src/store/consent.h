/* A directory's consent to uploads: the file DIRECTORY/sentry-consent, which every game and sender there shares.
 */
#ifndef CRASHCAM_STORE_CONSENT_H
#define CRASHCAM_STORE_CONSENT_H

#include "os/text.h"

#include <stdint.h>

#define CONSENT_FILE "sentry-consent"

typedef struct consent {
    bool held;            /* nothing may be sent unasked */
    uint32_t withdrawals; /* how often consent was taken back; a sender that sees it change stops */
} consent;

/* With no file nothing is held. A file that cannot be read, is damaged or is of a later version is a hold. */
consent consent_read(const char *directory);

typedef struct consent_file consent_file;

/* Null if it cannot be opened, or is missing and not to be created. */
consent_file *consent_open(const char *directory, bool create);
void consent_close(consent_file *file); /* accepts null */

typedef enum consent_change {
    CONSENT_ALLOW,
    CONSENT_HOLD,    /* as a game starts that has yet to ask: the reports released so far still go */
    CONSENT_WITHDRAW /* the player has said no, which also stops the reports released so far */
} consent_change;

/* Once this returns true the change outlives every process. It makes no write call, and is async-signal-safe.
 * False for a null file. */
bool consent_change_to(consent_file *file, consent_change change);
bool consent_sync(consent_file *file);

#endif
