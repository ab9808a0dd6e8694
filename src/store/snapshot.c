/* Tells our own snapshot from anyone else's file. A clip carries no signature, so it is known by the habits of our
 * muxer: its brands, a movie header with no dates at 90 kHz, and no metadata, which other muxers add. */
#include "store/snapshot.h"

#include "os/files.h"

#include <string.h>

enum { BOX_HEAD = 8, FTYP_BYTES = 28, MOST_MOOV_BOXES = 8 };

static const char plain_ftyp[] = "\0\0\0\034ftypisom\0\0\2\0isomavc1mp41";
static const char fragmented_ftyp[] = "\0\0\0\034ftypiso5\0\0\2\0iso5iso6mp41";
/* From the type of moov to the time scale in mvhd. */
static const char moov_start[] = "moov\0\0\0\154mvhd\0\0\0\0\0\0\0\0\0\0\0\0\0\1\137\220";

typedef enum owner { OURS, FOREIGN, UNREADABLE } owner;

static uint32_t box_size(const uint8_t *box)
{
    return (uint32_t)box[0] << 24 | (uint32_t)box[1] << 16 | (uint32_t)box[2] << 8 | box[3];
}

static owner owner_of_moov(os_file *file, uint64_t offset, uint64_t end)
{
    for (int count = 0; offset + BOX_HEAD <= end; count++) {
        uint8_t box[BOX_HEAD];
        if (!os_file_read(file, offset, box, sizeof box)) {
            return UNREADABLE;
        }
        bool expected = count == 0 || memcmp(box + 4, "trak", 4) == 0 || memcmp(box + 4, "mvex", 4) == 0;
        if (!expected || count == MOST_MOOV_BOXES) {
            return FOREIGN;
        }
        offset += box_size(box);
    }
    return OURS;
}

static owner owner_of_file(os_file *file)
{
    uint8_t head[FTYP_BYTES + 4 + sizeof moov_start - 1];
    uint64_t size;
    if (!os_file_size(file, &size)) {
        return UNREADABLE;
    }
    if (size < sizeof head) {
        return size == 0 ? OURS : FOREIGN;
    }
    if (!os_file_read(file, 0, head, sizeof head)) {
        return UNREADABLE;
    }
    if ((memcmp(head, plain_ftyp, FTYP_BYTES) != 0 && memcmp(head, fragmented_ftyp, FTYP_BYTES) != 0) ||
        memcmp(head + FTYP_BYTES + 4, moov_start, sizeof moov_start - 1) != 0) {
        return FOREIGN;
    }
    /* A snapshot is not synced, so a power cut can leave only the start of one. */
    uint64_t moov_end = (uint64_t)FTYP_BYTES + box_size(head + FTYP_BYTES);
    return owner_of_moov(file, FTYP_BYTES + BOX_HEAD, moov_end < size ? moov_end : size);
}

static bool is_missing(void)
{
    return os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND;
}

static bool refuse(const char *path, const char *what, problem *why)
{
    return problem_set(why, "cannot replace %s with the snapshot: it is %s; move it, or name another path", path,
                       what);
}

bool snapshot_is_replaceable(const char *path, problem *why)
{
    os_file_facts facts;
    owner found = UNREADABLE;
    if (os_path_facts(path, &facts)) {
        if (facts.is_link || facts.is_directory) {
            return refuse(path, facts.is_link ? "a link" : "a folder", why);
        }
        /* A pipe or a device does not open. */
        os_file *file = os_file_open(path, OS_OPEN_READ);
        found = file ? owner_of_file(file) : UNREADABLE;
        os_file_close(file);
    }
    if (found == UNREADABLE) {
        return is_missing() || problem_set_os(why, "cannot replace %s with the snapshot: cannot read it", path);
    }
    return found == OURS || refuse(path, "not a clip that crashcam wrote", why);
}

bool snapshot_remove(const char *path, problem *why)
{
    return snapshot_is_replaceable(path, why) &&
           (os_remove_file(path) || is_missing() || problem_set_os(why, "cannot remove the snapshot %s", path));
}
