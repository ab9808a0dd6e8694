/* Records a capture into a command buffer of the layer's, and submits it to the queue that is about to present. */
#include "hooks/vulkan/lane.h"

#include "hooks/conversion.h"

#include <stdlib.h>
#include <string.h>

/* The library's vkGetInstanceProcAddr. */
static PFN_vkVoidFunction VKAPI_CALL lookup_below(VkInstance handle, const char *name)
{
    const layer_instance *instance = layer_instance_of(handle);
    PFN_vkVoidFunction found = NULL;
#define OFFER(function) found = strcmp(name, #function) == 0 ? (PFN_vkVoidFunction)instance->function : found;
    LAYER_INSTANCE_FUNCTIONS(OFFER)
    return found;
}

static bool allocate_commands(const layer_device *device, const layer_lane *lane, VkCommandBuffer *commands)
{
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = lane->pool,
                                        .commandBufferCount = 1};
    /* The loader never saw this object, so it has yet to put its dispatch table there. */
    return device->vkAllocateCommandBuffers(device->handle, &info, commands) == VK_SUCCESS &&
           device->adopt(device->handle, *commands) == VK_SUCCESS;
}

static bool create_commands(const layer_device *device, layer_lane *lane)
{
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = lane->family};
    VkCommandPool pool;
    if (device->vkCreateCommandPool(device->handle, &info, NULL, &pool) != VK_SUCCESS) {
        return false;
    }
    lane->pool = pool;
    bool made = allocate_commands(device, lane, &lane->open);
    for (size_t i = 0; made && i < CRASHCAM_VULKAN_MAX_IN_FLIGHT; i++) {
        made = allocate_commands(device, lane, &lane->sent[i].commands);
    }
    return made;
}

static void open_lane(const layer_device *device, layer_lane *lane, crashcam *cam)
{
    uint32_t convert = hook_wanted_conversion(CRASHCAM_VULKAN_CONVERT_AUTO, CRASHCAM_VULKAN_CONVERT_GPU,
                                              CRASHCAM_VULKAN_CONVERT_CPU);
    crashcam_vulkan_options options = {.struct_size = sizeof options,
                                       .queue_family = lane->family,
                                       .convert = convert,
                                       .host_import = device->host_import,
                                       .instance = device->instance->handle,
                                       .physical_device = device->physical,
                                       .device = device->handle,
                                       .get_instance_proc_addr = lookup_below,
                                       .get_device_proc_addr = device->lookup};
    if (crashcam_vulkan_create(cam, &options, &lane->vulkan) == CRASHCAM_OK && !create_commands(device, lane)) {
        crashcam_vulkan_destroy(lane->vulkan, 0);
        lane->vulkan = NULL;
    }
}

layer_lane *lane_for(layer_device *device, uint32_t family, crashcam *cam)
{
    layer_lane *lane = device->lanes;
    while (lane && lane->family != family) {
        lane = lane->next;
    }
    if (!lane && (lane = calloc(1, sizeof *lane)) != NULL) {
        *lane = (layer_lane){.next = device->lanes, .family = family};
        device->lanes = lane;
        open_lane(device, lane, cam);
    }
    return lane && lane->vulkan ? lane : NULL;
}

void lane_close(const layer_device *device, layer_lane *lane, uint32_t timeout_ms)
{
    if (crashcam_vulkan_destroy(lane->vulkan, timeout_ms) != CRASHCAM_ERROR_TIMEOUT) {
        device->vkDestroyCommandPool(device->handle, lane->pool, NULL);
    }
    free(lane);
}

static bool begin(const layer_device *device, layer_lane *lane)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    lane->begun = lane->begun || device->vkBeginCommandBuffer(lane->open, &info) == VK_SUCCESS;
    return lane->begun;
}

/* Files the open command buffer under `fence`, and opens the one that was there. */
static VkCommandBuffer rotate(layer_lane *lane, VkFence fence)
{
    size_t i = 0;
    while (i + 1 < CRASHCAM_VULKAN_MAX_IN_FLIGHT && lane->sent[i].fence && lane->sent[i].fence != fence) {
        i++;
    }
    VkCommandBuffer recorded = lane->open;
    lane->open = lane->sent[i].commands;
    lane->begun = false;
    lane->sent[i].fence = fence;
    lane->sent[i].commands = recorded;
    return recorded;
}

bool lane_capture(const layer_device *device, layer_lane *lane, VkQueue queue, crashcam_vulkan_picture picture,
                  VkSubmitInfo order)
{
    VkFence fence = VK_NULL_HANDLE;
    if (begin(device, lane)) {
        picture.command_buffer = lane->open;
        crashcam_vulkan_capture(lane->vulkan, &picture, &fence);
    }
    if (!fence) {
        return false;
    }
    VkCommandBuffer commands = rotate(lane, fence);
    order.commandBufferCount = 1;
    order.pCommandBuffers = &commands;
    /* A submit that fails leaves the game's semaphores as they were, so its present can go ahead as it is. */
    if (device->vkEndCommandBuffer(commands) != VK_SUCCESS ||
        device->vkQueueSubmit(queue, 1, &order, fence) != VK_SUCCESS) {
        crashcam_vulkan_cancel(lane->vulkan, fence);
        return false;
    }
    crashcam_vulkan_submitted(lane->vulkan, fence);
    return true;
}
