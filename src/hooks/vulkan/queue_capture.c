/* Records a capture into a command buffer of the layer's, and submits it to the queue that is about to present. */
#include "hooks/vulkan/queue_capture.h"

#include "hooks/join.h"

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

/* Its vkGetDeviceProcAddr. */
static PFN_vkVoidFunction VKAPI_CALL device_lookup_below(VkDevice handle, const char *name)
{
    return strcmp(name, "vkCreateImageView") == 0 ? (PFN_vkVoidFunction)layer_create_own_view
                                                  : layer_device_of(handle)->lookup(handle, name);
}

static bool allocate_commands(const layer_device *device, const queue_capture *capture, VkCommandBuffer *commands)
{
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = capture->pool,
                                        .commandBufferCount = 1};
    /* The loader never saw this object, so it has yet to put its dispatch table there. */
    return device->vkAllocateCommandBuffers(device->handle, &info, commands) == VK_SUCCESS &&
           device->adopt(device->handle, *commands) == VK_SUCCESS;
}

static bool create_commands(const layer_device *device, queue_capture *capture)
{
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = capture->family};
    VkCommandPool pool;
    if (device->vkCreateCommandPool(device->handle, &info, NULL, &pool) != VK_SUCCESS) {
        return false;
    }
    capture->pool = pool;
    bool made = allocate_commands(device, capture, &capture->open);
    for (size_t i = 0; made && i < CRASHCAM_VULKAN_MAX_IN_FLIGHT; i++) {
        made = allocate_commands(device, capture, &capture->sent[i].commands);
    }
    return made;
}

queue_capture *queue_capture_open(const layer_device *device, uint32_t family, crashcam *cam)
{
    queue_capture *capture = calloc(1, sizeof *capture);
    if (!capture) {
        return NULL;
    }
    capture->family = family;
    uint32_t convert = hook_wanted_conversion(CRASHCAM_VULKAN_CONVERT_AUTO, CRASHCAM_VULKAN_CONVERT_GPU,
                                              CRASHCAM_VULKAN_CONVERT_CPU);
    crashcam_vulkan_options options = {.struct_size = sizeof options,
                                       .queue_family = capture->family,
                                       .convert = convert,
                                       .host_import = device->host_import,
                                       .instance = device->instance->handle,
                                       .physical_device = device->physical,
                                       .device = device->handle,
                                       .get_instance_proc_addr = lookup_below,
                                       .get_device_proc_addr = device_lookup_below};
    if (crashcam_vulkan_create(cam, &options, &capture->vulkan) == CRASHCAM_OK &&
        !create_commands(device, capture)) {
        crashcam_vulkan_destroy(capture->vulkan, 0);
        capture->vulkan = NULL;
    }
    return capture;
}

queue_capture *queue_capture_for(layer_device *device, uint32_t family, crashcam *cam)
{
    queue_capture *capture = device->captures;
    while (capture && capture->family != family) {
        capture = capture->next;
    }
    if (!capture && (capture = queue_capture_open(device, family, cam)) != NULL) {
        capture->next = device->captures;
        device->captures = capture;
    }
    return capture && capture->vulkan ? capture : NULL;
}

void queue_capture_close(const layer_device *device, queue_capture *capture, uint32_t timeout_ms)
{
    if (crashcam_vulkan_destroy(capture->vulkan, timeout_ms) != CRASHCAM_ERROR_TIMEOUT) {
        device->vkDestroyCommandPool(device->handle, capture->pool, NULL);
    }
    free(capture);
}

static bool begin(const layer_device *device, queue_capture *capture)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    capture->begun = capture->begun || device->vkBeginCommandBuffer(capture->open, &info) == VK_SUCCESS;
    return capture->begun;
}

/* Files the open command buffer under `fence`, and opens the one that was there. */
static VkCommandBuffer rotate(queue_capture *capture, VkFence fence)
{
    size_t i = 0;
    while (i + 1 < CRASHCAM_VULKAN_MAX_IN_FLIGHT && capture->sent[i].fence && capture->sent[i].fence != fence) {
        i++;
    }
    VkCommandBuffer recorded = capture->open;
    capture->open = capture->sent[i].commands;
    capture->begun = false;
    capture->sent[i].fence = fence;
    capture->sent[i].commands = recorded;
    return recorded;
}

bool queue_capture_submit(const layer_device *device, queue_capture *capture, VkQueue queue,
                          crashcam_vulkan_picture picture, VkSubmitInfo order)
{
    VkFence fence = VK_NULL_HANDLE;
    if (begin(device, capture)) {
        picture.command_buffer = capture->open;
        crashcam_vulkan_capture(capture->vulkan, &picture, &fence);
    }
    if (!fence) {
        return false;
    }
    VkCommandBuffer commands = rotate(capture, fence);
    order.commandBufferCount = 1;
    order.pCommandBuffers = &commands;
    /* A submit that fails leaves the game's semaphores as they were, so its present can go ahead as it is. */
    if (device->vkEndCommandBuffer(commands) != VK_SUCCESS ||
        device->vkQueueSubmit(queue, 1, &order, fence) != VK_SUCCESS) {
        crashcam_vulkan_cancel(capture->vulkan, fence);
        return false;
    }
    crashcam_vulkan_submitted(capture->vulkan, fence);
    return true;
}
