/* Reads a Sentry DSN. Both sides need it: a wrong one is named before the game starts. */
#ifndef CRASHCAM_CHANNEL_DSN_H
#define CRASHCAM_CHANNEL_DSN_H

#include "os/text.h"

/* Accepts whitespace around the DSN. */
bool dsn_check(const char *text, problem *why);

#endif
