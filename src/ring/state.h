/* An open ring, as the files of this folder share it. */
#ifndef CRASHCAM_RING_STATE_H
#define CRASHCAM_RING_STATE_H

#include "ring/format.h"

/* Positions count the bytes appended since the ring was made. Readers trust none of this but as a place to
 * look: a record proves itself by its checksums. */
typedef struct lane_state {
    _Atomic uint64_t end;      /* where the next record goes */
    _Atomic uint64_t wiped_to; /* nothing is left before this */
    _Atomic int64_t newest_ns;
    bool inherited; /* an earlier writer may have left bytes anywhere in it */
} lane_state;

struct ring {
    os_file *file;
    _Atomic uint64_t file_bytes; /* less than the shape's if the file was cut short */
    ring_shape shape;
    lane_state lanes[RING_LANES];
    uint64_t generation;
    int newest_slot, synced_slot;
    bool name_synced;
    char path[OS_PATH_SIZE];
};

/* header.c */

/* Puts the header in every slot. */
bool ring_write_first_header(ring *r, const void *header, size_t size);
/* Learns the shape, the generation and the newest slot. */
ring_open_result ring_adopt_header(ring *r, problem *why);

/* lanes.c */

/* Learns where each lane ends. */
bool ring_find_ends(ring *r, problem *why);

#endif
