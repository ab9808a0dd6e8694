/* The tags and the attachments. */
#include "channel/tables.h"

#include "channel/layout.h"
#include "os/files.h"

#include <string.h>

uint64_t tables_edition(const channel *c)
{
    return atomic_load(&c->shared->tables_edition);
}

static bool read_tag(const shared_word *cell, uint32_t place, channel_tag *tag)
{
    if (!cell_read(cell, place, tag, sizeof *tag, NULL)) {
        return false;
    }
    tag->key[CRASHCAM_MAX_TAG_KEY] = '\0';
    tag->value[CRASHCAM_MAX_TAG_VALUE] = '\0';
    return true;
}

bool tables_read_tag(const channel *c, uint32_t place, channel_tag *tag)
{
    return read_tag(c->shared->tags[place], place, tag);
}

/* Takes no lock, since a signal may have interrupted the thread that has it. A place that is being written or is
 * broken is kept as broken, and the recorder then uses what it has. */
void tables_keep_tags(const channel *c, kept_tags *out, uint32_t ticket)
{
    atomic_store(&out->ticket, 0);
    for (uint32_t place = 0; place < CRASHCAM_MAX_TAGS; place++) {
        channel_tag tag = {"", ""};
        bool known = cell_is_unused(c->shared->tags[place]) || tables_read_tag(c, place, &tag);
        cell_write(out->tags[place], place, &tag, known ? sizeof tag : 0);
    }
    sealed_store(&out->ticket, ticket);
}

bool tables_read_kept_tags(const kept_tags *kept, uint32_t ticket, channel_tag tags[CRASHCAM_MAX_TAGS])
{
    bool whole = sealed_load(&kept->ticket, ~ticket) == ticket;
    for (uint32_t place = 0; whole && place < CRASHCAM_MAX_TAGS; place++) {
        whole = read_tag(kept->tags[place], place, &tags[place]);
    }
    return whole && sealed_load(&kept->ticket, ~ticket) == ticket;
}

bool tables_read_attachment(const channel *c, uint32_t place, char path[OS_PATH_SIZE])
{
    size_t length;
    if (!cell_read(c->shared->attachments[place], place, path, OS_PATH_SIZE - 1, &length)) {
        return false;
    }
    path[length] = '\0';
    return true;
}

/* The key's place; else the first free one, with an empty `found`; else CRASHCAM_MAX_TAGS. */
static uint32_t find_tag(const channel *c, const char *key, channel_tag *found)
{
    uint32_t first_free = CRASHCAM_MAX_TAGS;
    for (uint32_t place = 0; place < CRASHCAM_MAX_TAGS; place++) {
        bool used = tables_read_tag(c, place, found) && found->key[0];
        if (used && strcmp(found->key, key) == 0) {
            return place;
        }
        first_free = used || first_free < place ? first_free : place;
    }
    *found = (channel_tag){"", ""};
    return first_free;
}

crashcam_result tables_set_tag(channel *c, const char *key, const char *value)
{
    channel_tag tag = {"", ""};
    if (!key || !key[0]) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    if (!text_copy_utf8(tag.key, CRASHCAM_MAX_TAG_KEY + 1, key, strlen(key))) {
        return CRASHCAM_ERROR_LIMIT;
    }
    channel_key lock = channel_lock(c);
    channel_tag old;
    uint32_t place = find_tag(c, tag.key, &old);
    if (value) {
        text_copy_utf8(tag.value, CRASHCAM_MAX_TAG_VALUE + 1, value, strlen(value));
    } else {
        tag = (channel_tag){"", ""};
    }
    /* A game may set the same tag on every frame, and each change costs a write of the ring's header. */
    if (place < CRASHCAM_MAX_TAGS && memcmp(&tag, &old, sizeof tag) != 0) {
        cell_write(c->shared->tags[place], place, &tag, sizeof tag);
        atomic_fetch_add(&c->shared->tables_edition, 1);
    }
    channel_unlock(c, lock);
    return place < CRASHCAM_MAX_TAGS || !value ? CRASHCAM_OK : CRASHCAM_ERROR_LIMIT;
}

crashcam_result tables_attach(channel *c, const char *path)
{
    char absolute[OS_PATH_SIZE];
    char there[OS_PATH_SIZE];
    if (!path || !path[0] || !os_absolute_path(path, absolute, sizeof absolute)) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    channel_key lock = channel_lock(c);
    uint32_t place = 0;
    while (place < CRASHCAM_MAX_ATTACHMENTS && tables_read_attachment(c, place, there) &&
           strcmp(there, absolute) != 0) {
        place++;
    }
    if (place < CRASHCAM_MAX_ATTACHMENTS) {
        cell_write(c->shared->attachments[place], place, absolute, strlen(absolute));
        atomic_fetch_add(&c->shared->tables_edition, 1);
    }
    channel_unlock(c, lock);
    return place < CRASHCAM_MAX_ATTACHMENTS ? CRASHCAM_OK : CRASHCAM_ERROR_LIMIT;
}
