/* The game's presents and other signs of life, and the window and GPU that they come from. */
#ifndef CRASHCAM_CHANNEL_PRESENTS_H
#define CRASHCAM_CHANNEL_PRESENTS_H

#include "channel/channel.h"

enum { CHANNEL_PRESENTS = 4096 }; /* whose times are kept */

/* The window whose picture is recorded. */
typedef struct followed_window {
    uint64_t window;
    uint32_t window_kind;
    uint32_t member; /* CHANNEL_MEMBERS: nobody */
    uint32_t passive;
    uint32_t area; /* in pixels, when last shown */
    uint32_t minimised;
    uint32_t reserved;
} followed_window;

typedef struct channel_gpu {
    uint32_t vendor_id;
    char name[124];
} channel_gpu;

/* How many there have been. A plain counter, which a scribble can change. */
uint64_t channel_presents(const channel *c);
/* For the followed window's one caller. Returns the present's number, from 1. */
uint64_t channel_count_present(channel *c, int64_t now_ns);
/* Unchecked: the caller tests it for sense. */
int64_t channel_present_ns(const channel *c, uint64_t number);
/* The same, of the latest; 0 before the first. */
int64_t channel_last_present_ns(const channel *c);
/* The last present that a recorder has put in the ring. */
uint64_t channel_presents_stored(const channel *c);
void channel_set_presents_stored(channel *c, uint64_t number);

void channel_count_heartbeat(channel *c);
uint64_t channel_heartbeats(const channel *c);

/* For a swap that blocks for as long as its window is hidden, where no other process can ask whether it is. `pid`
 * is the member's when it goes in, and 0 when it is out. */
void channel_note_blind_swap(channel *c, uint32_t member, uint32_t pid);
bool channel_is_in_blind_swap(const channel *c, uint32_t pid);

/* Changes with each write; 0 before the first. */
uint64_t channel_followed_edition(const channel *c);
/* False, with a window that is nobody's, if there is none. */
bool channel_read_followed(const channel *c, followed_window *window);
/* Under the channel's lock. */
void channel_write_followed(channel *c, const followed_window *window);

/* False, with a vendor of 0, if there is none. */
bool channel_read_gpu(const channel *c, channel_gpu *gpu);
/* Under the channel's lock. */
void channel_write_gpu(channel *c, const channel_gpu *gpu);

#endif
