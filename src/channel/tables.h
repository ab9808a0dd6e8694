/* The tags and the attachments: small tables in the channel that any thread of any member may change. */
#ifndef CRASHCAM_CHANNEL_TABLES_H
#define CRASHCAM_CHANNEL_TABLES_H

#include "channel/channel.h"

typedef struct channel_tag {
    char key[CRASHCAM_MAX_TAG_KEY + 4]; /* empty: free */
    char value[CRASHCAM_MAX_TAG_VALUE + 4];
} channel_tag;

/* As crashcam_set_tag and crashcam_attach_file. */
crashcam_result tables_set_tag(channel *c, const char *key, const char *value);
crashcam_result tables_attach(channel *c, const char *path);

/* Changes with each change to either table. */
uint64_t tables_edition(const channel *c);
/* False if the place is broken, being written or never used; the reader keeps what it last saw there. */
bool tables_read_tag(const channel *c, uint32_t place, channel_tag *tag);
bool tables_read_attachment(const channel *c, uint32_t place, char path[OS_PATH_SIZE]);

#endif
