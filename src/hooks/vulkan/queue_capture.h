/* Capture on one queue family of a device: the library's object, and the command buffers that it records into. */
#ifndef CRASHCAM_HOOKS_VULKAN_QUEUE_CAPTURE_H
#define CRASHCAM_HOOKS_VULKAN_QUEUE_CAPTURE_H

#include "hooks/vulkan/layer.h"

struct queue_capture {
    queue_capture *next;
    uint32_t family;
    crashcam_vulkan *vulkan; /* null if this family cannot capture */
    VkCommandPool pool;
    /* Kept in the recording state, so that a frame that is not due costs no Vulkan call. */
    VkCommandBuffer open;
    bool begun;
    /* The library hands a fence out again only when it has been signalled, which frees the commands beside it. */
    struct {
        VkFence fence;
        VkCommandBuffer commands;
    } sent[CRASHCAM_VULKAN_MAX_IN_FLIGHT];
};

/* One that is in no device's list yet, or null if there is no memory. It needs no turn. */
queue_capture *queue_capture_open(const layer_device *device, uint32_t family, crashcam *cam);
/* From the device's list, or else opened and put there. Null if this family cannot capture. */
queue_capture *queue_capture_for(layer_device *device, uint32_t family, crashcam *cam);
/* Leaks what the GPU still uses after the timeout. */
void queue_capture_close(const layer_device *device, queue_capture *capture, uint32_t timeout_ms);

/* If the picture is due, submits its capture between the semaphores of `order`, and returns true. */
bool queue_capture_submit(const layer_device *device, queue_capture *capture, VkQueue queue,
                          crashcam_vulkan_picture picture, VkSubmitInfo order);

#endif
