/* The jobs in flight: which is free, which the GPU has finished, and in what order they reach the sink. */
#ifndef CRASHCAM_CAPTURE_VULKAN_FLIGHTS_H
#define CRASHCAM_CAPTURE_VULKAN_FLIGHTS_H

#include "capture/vulkan/job.h"

#include <stdatomic.h>

/* The submitting thread takes a flight out of RECORDED. The capturing thread makes every other change. */
enum { FLIGHT_FREE, FLIGHT_RECORDED, FLIGHT_SUBMITTED, FLIGHT_CANCELLED };

typedef struct vulkan_flight {
    _Atomic uint32_t state;
    uint64_t number; /* rises with each recording */
    VkFence fence;
    vulkan_job job;
} vulkan_flight;

/* All zero before vulkan_flights_create. */
typedef struct vulkan_flights {
    vulkan_flight all[CRASHCAM_VULKAN_MAX_IN_FLIGHT];
    uint64_t last_recorded, last_delivered;
    bool device_lost;
} vulkan_flights;

/* Free them after a failure too. None may be submitted when they are freed. */
VkResult vulkan_flights_create(const vulkan_context *context, vulkan_flights *flights);
void vulkan_flights_free(const vulkan_context *context, vulkan_flights *flights);

/* Records a due frame and gives its fence, or counts a drop. VK_NOT_READY, and neither, if none is free. */
VkResult vulkan_flights_start(const vulkan_context *context, vulkan_flights *flights, const sink_frame *frame,
                              const crashcam_vulkan_picture *picture, const vulkan_format *format, VkFence *fence);

/* To FLIGHT_SUBMITTED or FLIGHT_CANCELLED. False unless `fence` belongs to a recorded flight. Any thread. */
bool vulkan_flights_settle(vulkan_flights *flights, VkFence fence, uint32_t state);

/* Delivers what is finished, oldest first, waiting up to `timeout_ms` in all. True if nothing submitted is left.
 */
bool vulkan_flights_collect(const vulkan_context *context, vulkan_flights *flights, uint32_t timeout_ms);

#endif
