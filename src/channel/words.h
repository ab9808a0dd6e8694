/* What a report is to be called, on its way to the save that was asked for with it. */
#ifndef CRASHCAM_CHANNEL_WORDS_H
#define CRASHCAM_CHANNEL_WORDS_H

#include "channel/channel.h"

typedef enum words_source { WORDS_OF_PERSON, WORDS_OF_LOG } words_source;

typedef struct channel_words {
    uint32_t source; /* a words_source */
    uint32_t reserved;
    char title[CRASHCAM_MAX_TITLE + 1], description[CRASHCAM_MAX_DESCRIPTION + 1]; /* empty: none */
} channel_words;

/* Cuts each text at its limit, and makes the title one line. Either may be null. */
void words_set(channel_words *out, words_source source, const char *title, const char *description);

/* Once a recorder has written a status. False if it or the channel is of a release that had no words. */
bool channel_takes_words(const channel *c);

/* False if that save had none. Every text is terminated. */
bool channel_words_at_save(const channel *c, uint32_t ticket, channel_words *out);

#endif
