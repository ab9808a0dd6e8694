/* The game's Vulkan device as we use it: its functions, and the buffers and images that we make on it. */
#ifndef CRASHCAM_CAPTURE_VULKAN_DEVICE_H
#define CRASHCAM_CAPTURE_VULKAN_DEVICE_H

#include "capture/vulkan/declarations.h"
#include "crashcam_vulkan.h"
#include "sink/sink.h"

#include <string.h>

/* clang-format off */
#define VULKAN_INSTANCE_FUNCTIONS(X) \
    X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceQueueFamilyProperties) X(vkGetPhysicalDeviceFormatProperties)

#define VULKAN_DEVICE_FUNCTIONS(X) \
    X(vkAllocateMemory) X(vkFreeMemory) X(vkMapMemory) X(vkInvalidateMappedMemoryRanges) \
    X(vkCreateBuffer) X(vkDestroyBuffer) X(vkGetBufferMemoryRequirements) X(vkBindBufferMemory) \
    X(vkCreateImage) X(vkDestroyImage) X(vkGetImageMemoryRequirements) X(vkBindImageMemory) \
    X(vkCreateImageView) X(vkDestroyImageView) X(vkCreateSampler) X(vkDestroySampler) \
    X(vkCreateFence) X(vkDestroyFence) X(vkResetFences) X(vkWaitForFences) \
    X(vkCreateShaderModule) X(vkDestroyShaderModule) X(vkCreateComputePipelines) X(vkDestroyPipeline) \
    X(vkCreatePipelineLayout) X(vkDestroyPipelineLayout) \
    X(vkCreateDescriptorSetLayout) X(vkDestroyDescriptorSetLayout) \
    X(vkCreateDescriptorPool) X(vkDestroyDescriptorPool) X(vkAllocateDescriptorSets) X(vkUpdateDescriptorSets) \
    X(vkCmdPipelineBarrier) X(vkCmdCopyImage) X(vkCmdCopyImageToBuffer) \
    X(vkCmdBindPipeline) X(vkCmdBindDescriptorSets) X(vkCmdPushConstants) X(vkCmdDispatch)
/* clang-format on */

#define VULKAN_DECLARE_FUNCTION(name) PFN_##name name;

/* A call that fails may leave anything in its output. This leaves null there, which is safe to destroy. */
static inline VkResult vulkan_created(void *handle, VkResult result)
{
    if (result != VK_SUCCESS) {
        memset(handle, 0, sizeof(uint64_t));
    }
    return result;
}

typedef struct vulkan_device {
    VkDevice handle;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkQueueFlags queue_flags;
    VkDeviceSize import_alignment; /* 0 if host memory cannot be imported */
    PFN_vkGetMemoryHostPointerPropertiesEXT vkGetMemoryHostPointerPropertiesEXT;
    VULKAN_INSTANCE_FUNCTIONS(VULKAN_DECLARE_FUNCTION)
    VULKAN_DEVICE_FUNCTIONS(VULKAN_DECLARE_FUNCTION)
} vulkan_device;

bool vulkan_device_open(vulkan_device *device, const crashcam_vulkan_options *options, problem *why);
/* With optimal tiling. */
VkFormatFeatureFlags vulkan_device_features(const vulkan_device *device, VkFormat format);

/* A buffer that the GPU writes and the CPU reads. All zero is an empty one. */
typedef struct vulkan_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize size;
    uint8_t *data;
} vulkan_buffer;

/* Makes it anew if it is too small. On failure it is empty. */
VkResult vulkan_buffer_reserve(const vulkan_device *device, vulkan_buffer *buffer, VkDeviceSize size);
/* Wraps memory of ours. Many drivers that have the extension refuse shared mappings, so only trying tells. */
bool vulkan_buffer_import(const vulkan_device *device, vulkan_buffer *buffer, uint8_t *data, VkDeviceSize size);
/* Lets the CPU see what the GPU has written to a reserved buffer. */
VkResult vulkan_buffer_invalidate(const vulkan_device *device, const vulkan_buffer *buffer);
void vulkan_buffer_free(const vulkan_device *device, vulkan_buffer *buffer);

/* An image to copy into and sample. All zero is an empty one. */
typedef struct vulkan_scratch {
    VkImage handle;
    VkDeviceMemory memory;
    VkFormat format;
    VkExtent3D extent;
} vulkan_scratch;

/* Makes it anew if it is too small or of another format. On failure it is empty. */
VkResult vulkan_scratch_reserve(const vulkan_device *device, vulkan_scratch *scratch, VkFormat format,
                                uint32_t width, uint32_t height);
void vulkan_scratch_free(const vulkan_device *device, vulkan_scratch *scratch);

#endif
