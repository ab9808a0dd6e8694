/* What the library offers every capture backend: pacing, the choice of window, masks and the channel.
 * A backend only turns a picture into NV12 of the size of `frame.box`; none of the rest is written twice.
 *
 *     on every present:  hand over what the GPU has finished (sink_deliver), oldest first
 *                        result = sink_present(cam, &picture, &frame)
 *                        if (frame.due) start converting, or sink_drop(cam) if nothing is free
 *
 * None of it allocates, or waits for the recorder. sink_present has one caller at a time; the calls that follow it
 * may come from another thread. */
#ifndef CRASHCAM_SINK_SINK_H
#define CRASHCAM_SINK_SINK_H

#include "os/text.h"
#include "sink/canvas.h"

/* Far more than any struct will grow to, so that an unset size is not taken for a later version's. */
#define SINK_LARGEST_STRUCT 4096

/* Copies a caller's versioned struct into `ours`, zero-filling what an older caller lacks. `first_size` is the
 * struct's size in the release that introduced it. */
crashcam_result sink_read_struct(void *ours, size_t our_size, size_t first_size, const void *theirs);

/* False for null, in a forked child and after crashcam_stop; the backend then returns CRASHCAM_OFF. */
bool sink_active(const crashcam *cam);
/* A backend's object holds `cam`, so that it and crashcam_stop can end in either order. */
void sink_retain(crashcam *cam);
void sink_release(crashcam *cam);

/* For a linked game whose start has failed. The hooks cannot know its masks, so from now on none in this process
 * records, whether it is loaded already or later. Needs no recording, memory or descriptor. */
void sink_stop_hooks(void);

canvas sink_canvas(const crashcam *cam);
/* For the report, and so that the encoder of the same vendor (a PCI id, or 0) is tried first. */
void sink_set_gpu(crashcam *cam, uint32_t vendor_id, const char *name);
/* For the log callback; an error also becomes the stats' last error and a clipless report's problem, and is not
 * said twice in a row. If the channel's lock is taken, the error and the GPU's name wait for a later frame. */
void sink_log(crashcam *cam, uint32_t level, const char *format, ...) PRINTF_LIKE(3, 4);

typedef struct sink_picture {
    uint32_t width, height;
    uint64_t window;
    uint32_t window_kind;
    uint32_t mask_count;
    const crashcam_rect *masks;
} sink_picture;

/* The picture's own, the standing ones, those just replaced, and `--mask`. */
#define SINK_MAX_MASKS (4 * CRASHCAM_MAX_MASKS)

/* All that is decided at the present. The backend keeps it beside the work in flight. */
typedef struct sink_frame {
    bool due; /* nothing below is set unless this is */
    int64_t time_ns;
    canvas_box box; /* where the picture goes */
    uint32_t mask_count;
    canvas_box masks[SINK_MAX_MASKS];
} sink_frame;

/* Counts a present and decides whether to capture it. A frame can be due together with CRASHCAM_ERROR_MASKS:
 * capture it as usual, and it comes out black. */
crashcam_result sink_present(crashcam *cam, const sink_picture *picture, sink_frame *frame);

/* Around a call that blocks while `window` is hidden, on a system that cannot be asked whether it is. That time is
 * no hang. Call the second only if the first gives true. Any thread; `cam` may be null. */
bool sink_enter_blind_swap(crashcam *cam, uint64_t window);
void sink_leave_blind_swap(crashcam *cam);

/* Copies the converted picture, `frame->box` in size, into the channel, leaving out what is masked. */
void sink_deliver(crashcam *cam, const sink_frame *frame, nv12_view picture);
/* Counts a due frame that will never be delivered. */
void sink_drop(crashcam *cam);

/* Counts the frames that another thread is to deliver with no further call from the game, so that a fault handler
 * can give it the time. `change` is 1 or -1. */
void sink_count_in_flight(crashcam *cam, int change);

/* ---- Converting straight into the channel ---- */

typedef struct sink_slot {
    uint32_t index;
    uint32_t claim;
    size_t offset;  /* of the slot's canvas in sink_memory; a multiple of 64 KiB */
    nv12_view view; /* of `frame->box` */
} sink_slot;

/* False if the frame has masks, whose pixels must never reach the channel, if no slot is free, or if this
 * recording holds SINK_MAX_CLAIMS already: convert into memory of your own and use sink_deliver. */
#define SINK_MAX_CLAIMS 3
bool sink_claim(crashcam *cam, const sink_frame *frame, sink_slot *slot);
/* Blacks out the borders and hands the slot to the recorder. */
void sink_publish(crashcam *cam, const sink_frame *frame, const sink_slot *slot);
/* Gives the slot back, once nothing can write to it any more, and counts a drop. */
void sink_abandon(crashcam *cam, const sink_slot *slot);

/* All the slots, for a driver to import once. Valid while `cam` is retained. */
typedef struct sink_memory {
    uint8_t *data;
    size_t size;          /* a multiple of 64 KiB */
    intptr_t handle;      /* the descriptor or HANDLE of the mapping, or -1 */
    size_t handle_offset; /* where `data` starts in it */
} sink_memory;

sink_memory sink_slots(const crashcam *cam);
/* Maps the slots that are used while the recorder keeps up. A slot's first use otherwise takes 1 to 3 ms. */
void sink_touch_slots(const crashcam *cam);

#endif
