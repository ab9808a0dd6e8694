/* Capture on one queue family of a device: the library's object, and the command buffers that it records into. */
#ifndef CRASHCAM_HOOKS_VULKAN_LANE_H
#define CRASHCAM_HOOKS_VULKAN_LANE_H

#include "hooks/vulkan/layer.h"

struct layer_lane {
    layer_lane *next;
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

/* Opens it on first use. Null if this family cannot capture. */
layer_lane *lane_for(layer_device *device, uint32_t family, crashcam *cam);
/* Leaks what the GPU still uses after the timeout. */
void lane_close(const layer_device *device, layer_lane *lane, uint32_t timeout_ms);

/* If the picture is due, submits its capture between the semaphores of `order`, and returns true. */
bool lane_capture(const layer_device *device, layer_lane *lane, VkQueue queue, crashcam_vulkan_picture picture,
                  VkSubmitInfo order);

#endif
