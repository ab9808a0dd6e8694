/* Reads a Sentry DSN. Both sides need it: a wrong one is named before the game starts. */
#ifndef CRASHCAM_STORE_DSN_H
#define CRASHCAM_STORE_DSN_H

#include "os/text.h"

#define DSN_SIZE 1024

/* Every field is printable ASCII without spaces or quotes, so it is safe in an HTTP header. */
typedef struct dsn_parts {
    char text[DSN_SIZE];     /* one spelling for each DSN: no whitespace around it and no slash at its end */
    char url[DSN_SIZE + 16]; /* where envelopes are posted; it holds no key */
    char key[DSN_SIZE];
    char secret[DSN_SIZE]; /* empty in all but very old DSNs */
} dsn_parts;

/* Both accept whitespace around the DSN. `why` never quotes the key. */
bool dsn_parse(const char *text, dsn_parts *out, problem *why);
bool dsn_check(const char *text, problem *why);

#endif
