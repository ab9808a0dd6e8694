/* The ring's header, kept in three slots. A write never replaces the newest header, in case the writer is killed
 * halfway, or the last synced one, in case a power cut tears all that was written since. */
#include "ring/state.h"

#include <stdlib.h>

typedef struct found_header {
    ring_slot slot;
    int index;
    char *text;
} found_header;

static bool write_slot(ring *r, int index, const void *header, size_t size)
{
    if (size > RING_MAX_HEADER) {
        return os_fail(OS_FAIL_FILE_TOO_BIG);
    }
    uint8_t head[RING_LARGEST_SLOT_HEAD];
    size_t head_bytes = ring_slot_head_bytes(&r->shape);
    ring_encode_slot(&(ring_slot){.shape = r->shape,
                                  .generation = ++r->generation,
                                  .header_size = (uint32_t)size,
                                  .header_checksum = ring_checksum(0, header, size)},
                     head);
    uint64_t offset = (uint64_t)index * RING_SLOT_BYTES;
    if (!os_file_write(r->file, offset + head_bytes, header, size) ||
        !os_file_write(r->file, offset, head, head_bytes)) {
        return false;
    }
    r->newest_slot = index;
    return true;
}

bool ring_write_first_header(ring *r, const void *header, size_t size)
{
    for (int index = 0; index < RING_SLOTS; index++) {
        if (!write_slot(r, index, header, size)) {
            return false;
        }
    }
    return true;
}

bool ring_write_header(ring *r, const void *header, size_t size, problem *why)
{
    int index = 0;
    while (index == r->newest_slot || index == r->synced_slot) {
        index++;
    }
    return write_slot(r, index, header, size) || problem_set_os(why, "cannot write the header of %s", r->path);
}

static ring_open_result read_slot(os_file *file, uint64_t file_bytes, int index, found_header *found)
{
    uint8_t head[RING_LARGEST_SLOT_HEAD] = {0};
    uint64_t offset = (uint64_t)index * RING_SLOT_BYTES;
    if (offset >= file_bytes) {
        return RING_DAMAGED;
    }
    uint64_t left = file_bytes - offset;
    if (!os_file_read(file, offset, head, left < sizeof head ? (size_t)left : sizeof head)) {
        return RING_FAILED;
    }
    ring_open_result result = ring_decode_slot(head, &found->slot);
    if (result != RING_OPENED) {
        return result;
    }
    size_t size = found->slot.header_size;
    offset += ring_slot_head_bytes(&found->slot.shape);
    if (offset + size > file_bytes) {
        return RING_DAMAGED;
    }
    found->index = index;
    found->text = calloc(1, size + 1);
    if (!found->text) {
        os_fail(OS_FAIL_NO_MEMORY);
        return RING_FAILED;
    }
    if (!os_file_read(file, offset, found->text, size)) {
        return RING_FAILED;
    }
    return ring_checksum(0, found->text, size) == found->slot.header_checksum ? RING_OPENED : RING_DAMAGED;
}

/* Replaces `*best` by each whole slot that is newer. The result is the worst that any slot gave. */
static ring_open_result read_slots(os_file *file, const char *path, found_header *best, problem *why)
{
    uint64_t file_bytes;
    if (!os_file_size(file, &file_bytes)) {
        problem_set_os(why, "cannot read %s", path);
        return RING_FAILED;
    }
    ring_open_result worst = RING_OPENED;
    for (int index = 0; index < RING_SLOTS && worst != RING_FAILED; index++) {
        found_header found = {0};
        ring_open_result result = read_slot(file, file_bytes, index, &found);
        if (result == RING_FAILED) {
            problem_set_os(why, "cannot read the header of %s", path);
        }
        if (result == RING_OPENED && (!best->text || found.slot.generation > best->slot.generation)) {
            found_header older = *best;
            *best = found;
            found = older;
        }
        free(found.text);
        if (result == RING_FAILED || result == RING_NEWER || worst == RING_OPENED) {
            worst = result;
        }
    }
    return worst;
}

static ring_open_result find_header(os_file *file, const char *path, found_header *best, problem *why)
{
    *best = (found_header){0};
    ring_open_result result = RING_DAMAGED;
    /* A slot that seems damaged may be one that a live writer is filling. */
    for (int tries = 0; tries < 3 && result == RING_DAMAGED; tries++) {
        result = read_slots(file, path, best, why);
    }
    if (result == RING_FAILED) {
        free(best->text);
        best->text = NULL;
    } else if (best->text) {
        result = RING_OPENED;
    } else if (result == RING_NEWER) {
        problem_set(why, "%s was recorded by a later version of crashcam: use that version", path);
    } else {
        problem_set(why, "%s is not a ring, or every copy of its header is damaged", path);
    }
    return result;
}

ring_open_result ring_adopt_header(ring *r, problem *why)
{
    found_header found;
    ring_open_result result = find_header(r->file, r->path, &found, why);
    r->shape = found.slot.shape;
    r->generation = found.slot.generation;
    r->newest_slot = r->synced_slot = found.index;
    free(found.text);
    return result;
}

static char *header_text(os_file *file, const char *path, size_t *size, problem *why)
{
    found_header found;
    if (find_header(file, path, &found, why) == RING_OPENED && size) {
        *size = found.slot.header_size;
    }
    return found.text;
}

char *ring_read_header(ring *r, size_t *size, problem *why)
{
    return header_text(r->file, r->path, size, why);
}

char *ring_peek_header(const char *path, size_t *size, problem *why)
{
    os_file *file = os_file_open(path, OS_OPEN_READ);
    if (!file) {
        problem_set_os(why, "cannot open %s", path);
        return NULL;
    }
    char *text = header_text(file, path, size, why);
    os_file_close(file);
    return text;
}
