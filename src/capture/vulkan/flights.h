/* The jobs in flight, each with its fence, and the courier that takes them to the sink. */
#ifndef CRASHCAM_CAPTURE_VULKAN_FLIGHTS_H
#define CRASHCAM_CAPTURE_VULKAN_FLIGHTS_H

#include "capture/courier.h"
#include "capture/vulkan/job.h"

/* All zero before vulkan_flights_create. */
typedef struct vulkan_flights {
    const vulkan_context *context;
    courier *courier;
    VkFence fences[COURIER_FLIGHTS];
    vulkan_job jobs[COURIER_FLIGHTS];
} vulkan_flights;

/* Free them after a failure too. After a success, close the courier first. */
VkResult vulkan_flights_create(const vulkan_context *context, vulkan_flights *flights);
void vulkan_flights_free(const vulkan_context *context, vulkan_flights *flights);

/* Records a due frame and gives its fence, or counts a drop. VK_NOT_READY, and neither, if none is free. */
VkResult vulkan_flights_start(vulkan_flights *flights, const sink_frame *frame,
                              const crashcam_vulkan_picture *picture, const vulkan_format *format, VkFence *fence);

/* The flight that has this fence, or COURIER_NO_FLIGHT. Any thread. */
int vulkan_flights_find(const vulkan_flights *flights, VkFence fence);

#endif
