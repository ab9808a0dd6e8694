/* The ring: one file of fixed size that holds a recording's header and the newest records of each lane.
 * It knows nothing of what they mean. One thread writes; others may read at the same time. */
#ifndef CRASHCAM_RING_RING_H
#define CRASHCAM_RING_RING_H

#include "os/files.h"
#include "os/text.h"

/* Each lane wraps by itself, so a chatty one evicts nothing from another. These numbers are the kinds in the
 * file: a new one goes last. A lane that a ring lacks reads as empty, and refuses records. */
typedef enum ring_lane {
    RING_VIDEO,    /* one H.264 picture in AVCC form; a keyframe starts with its SPS and PPS */
    RING_SOUND,    /* one AAC-LC packet of 1024 samples, 48 kHz stereo, stamped when its first is heard */
    RING_MARKS,    /* a category, a NUL, and a text */
    RING_LOG,      /* the same, for lines of the game's output */
    RING_PRESENTS, /* the time_ns of presented frames, each as 8 bytes, little-endian */
    RING_INPUT,    /* one thing that the player did; not in the order of time */
    RING_LANES
} ring_lane;

#define RING_KEYFRAME 1u
#define RING_REPEAT 2u /* in the video lane, with no data: the picture before it was presented again */
#define RING_MAX_HEADER ((size_t)256 * 1024)
#define RING_MAX_RECORD ((size_t)32 * 1024 * 1024)

typedef struct ring_record {
    int64_t time_ns; /* os_now_ns of the boot that recorded it */
    uint32_t flags;
    uint32_t size;
    const void *data;
} ring_record;

typedef struct ring ring;

/* Creates and locks a ring with `header` in it, readable by its owner only. No other process ever finds it
 * unlocked or without its header. The lanes shrink, down to a floor, until the disk has room both for the ring
 * and for a report of all that they can hold. */
ring *ring_create(const char *path, const uint64_t lane_bytes[RING_LANES], const void *header, size_t header_size,
                  problem *why);

typedef enum ring_open_result {
    RING_OPENED,
    RING_MISSING,
    RING_LIVE,    /* another holds its lock */
    RING_NEWER,   /* of a later format version: leave it be */
    RING_DAMAGED, /* nothing in it can be read */
    RING_FAILED   /* the system refused; try again later */
} ring_open_result;

/* Locks a ring and finds each lane's newest record; appending goes on after it. Writes nothing. */
ring_open_result ring_open(const char *path, ring **out, problem *why);
void ring_close(ring *r); /* accepts null */
/* Removes the file while it is still locked, then closes it. */
bool ring_delete(ring *r, problem *why);

/* ---- The writing thread ---- */

/* A torn write leaves the header before it, and a power cut at least the one before the last sync. */
bool ring_write_header(ring *r, const void *header, size_t size, problem *why);
/* A failure leaves a gap, so that readers know a record is missing. */
bool ring_append(ring *r, ring_lane lane, const ring_record *record, problem *why);
bool ring_sync(ring *r, problem *why);
/* Destroys every record, on the disk too. The header stays. */
bool ring_wipe(ring *r, problem *why);
/* The same for one lane, with no sync. Readers see none of its records even after a failure. */
bool ring_wipe_lane(ring *r, ring_lane lane, problem *why);

/* ---- Any thread ---- */

/* Gives back the disk space that the ring has held since its making for the recording's last report, in case
 * something else fills the disk. */
void ring_release_reserve(ring *r);

uint64_t ring_lane_bytes(const ring *r, ring_lane lane);

/* The newest whole header with a terminator after it, to free(). The second takes no lock, so it works on a
 * live ring. */
char *ring_read_header(ring *r, size_t *size, problem *why);
char *ring_peek_header(const char *path, size_t *size, problem *why);

/* Calls `visit` with each intact record of the lane, oldest first, until it returns false. Fails only if the
 * system does. */
bool ring_each(ring *r, ring_lane lane, bool (*visit)(void *user, const ring_record *record), void *user,
               problem *why);
/* The time of the newest record in any lane; 0 if there is none. */
int64_t ring_newest_ns(ring *r);

/* Readers get no time further from zero than this, so the difference of any two is safe. */
#define RING_FURTHEST_NS (INT64_C(1) << 61)
int64_t ring_bound_ns(int64_t time_ns);

/* What a record's head says. Its data has not been checked yet. */
typedef struct ring_place {
    uint64_t position; /* bytes appended to the lane before it, since the ring was made */
    int64_t time_ns;
    uint32_t flags, size, checksum;
} ring_place;

/* Calls `visit` with each place in the lane, newest first, until it returns false, and reads no further back
 * than that. `unbroken` says that no record is missing between this one and the one visited before it. */
bool ring_each_back(ring *r, ring_lane lane, bool (*visit)(void *user, const ring_place *place, bool unbroken),
                    void *user, problem *why);

typedef enum ring_read_result {
    RING_INTACT,
    RING_LOST,      /* damaged, or overwritten since it was found */
    RING_UNREADABLE /* the system refused */
} ring_read_result;

/* Reads and checks the `place->size` bytes of a record. */
ring_read_result ring_read(ring *r, ring_lane lane, const ring_place *place, void *out, problem *why);

#endif
