/* The ring: one file of fixed size that holds a recording's header and the newest records of each lane.
 * It knows nothing of what they mean. One thread writes; others may read at the same time. */
#ifndef CRASHCAM_RING_RING_H
#define CRASHCAM_RING_RING_H

#include "os/files.h"
#include "os/text.h"

/* Each lane wraps by itself, so a chatty one evicts nothing from another. */
typedef enum ring_lane {
    RING_VIDEO,    /* one H.264 picture in AVCC form; a keyframe starts with its SPS and PPS */
    RING_SOUND,    /* one AAC-LC packet of 1024 samples, 48 kHz stereo, stamped when its first is heard */
    RING_MARKS,    /* a category, a NUL, and a text */
    RING_LOG,      /* the same, for lines of the game's output */
    RING_PRESENTS, /* the time_ns of presented frames, each as 8 bytes, little-endian */
    RING_LANES
} ring_lane;

#define RING_KEYFRAME 1u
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
 * unlocked or without its header. Where the disk lacks room the lanes are halved, down to a floor. */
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

/* Double-buffered: a torn write leaves the header before it. */
bool ring_write_header(ring *r, const void *header, size_t size, problem *why);
bool ring_append(ring *r, ring_lane lane, const ring_record *record, problem *why);
bool ring_sync(ring *r, problem *why);
/* Destroys every record, on the disk too. The header stays. */
bool ring_wipe(ring *r, problem *why);

/* ---- Any thread ---- */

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

#endif
