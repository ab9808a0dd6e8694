/* The thread that waits for the GPU and takes finished frames to the sink, for an API whose fences and buffers any
 * thread may use. The render thread then only records commands, and the last frame needs no further present.
 *
 * A flight is one picture on its way. The courier keeps their states and their order; the backend keeps, under the
 * same index, the fence, the buffers and the sink_frame, which holds all that was decided at the present.
 *
 *     free --courier_recorded--> recorded --courier_submitted--> submitted --deliver or drop--> free
 *                                         --courier_cancel: drop-------------------------------> free
 *
 * A forked child has no such thread and must make none of these calls: see front_is_ours. */
#ifndef CRASHCAM_CAPTURE_COURIER_H
#define CRASHCAM_CAPTURE_COURIER_H

#include "sink/sink.h"

enum { COURIER_FLIGHTS = 4, COURIER_NO_FLIGHT = -1 };

typedef enum courier_progress {
    COURIER_PENDING,
    COURIER_FINISHED,
    COURIER_LOST /* the GPU is done with the flight, but what it wrote is undefined */
} courier_progress;

/* None of these may use sink_log, since the game's log callback does not expect this thread. */
typedef struct courier_api {
    /* Waits for a submitted flight's fence. With a timeout of 0, two threads may be in it at once. */
    courier_progress (*await)(void *backend, int flight, uint32_t timeout_ms);
    /* Hands a finished flight to the sink and lets go of the picture. Oldest first, one at a time. */
    void (*deliver)(void *backend, int flight);
    /* Counts a drop and lets go of the picture. Any thread, even while another flight is being delivered. */
    void (*drop)(void *backend, int flight);
} courier_api;

typedef struct courier courier;

/* Null if there is no memory or no thread to be had. `cam` must outlive it. */
courier *courier_start(const courier_api *api, void *backend, crashcam *cam);
/* Flushes, drops what was only recorded, and frees. False if the GPU still has work: nothing is freed, and it may
 * be called again. Either way the thread has ended, so the game may destroy its device; from then on frames are
 * delivered within courier_poll and courier_flush. Accepts null. */
bool courier_close(courier *c, uint32_t timeout_ms);

/* ---- For the thread that captures ---- */

/* The lowest, so that the others stay cold while the GPU keeps up. COURIER_NO_FLIGHT if all are taken. */
int courier_free_flight(const courier *c);
void courier_recorded(courier *c, int flight);
/* Costs nothing while the thread lives. */
void courier_poll(courier *c);
/* True once nothing submitted is left. It waits `timeout_ms` for the GPU; what the GPU has finished is in the sink
 * when it returns, even with a timeout of 0. */
bool courier_flush(courier *c, uint32_t timeout_ms);

/* ---- For any thread ---- */

/* Both are false unless the flight is recorded. */
bool courier_submitted(courier *c, int flight);
bool courier_cancel(courier *c, int flight);
/* Whether a flight has ended as COURIER_LOST. Every later one is dropped. */
bool courier_has_lost_device(const courier *c);

#endif
