/* Hides the usage that we add to a swapchain from the views made of its images. An imageless framebuffer must
 * state its view's exact usage, and not every format of a mutable swapchain can be sampled. */
#include "hooks/vulkan/layer.h"

static bool states_its_usage(const VkImageViewCreateInfo *info)
{
    return chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO) ||
           chain_find(info->pNext, WIDE_VIEW_USAGE_TYPE);
}

static VkResult create_view(const layer_device *device, const VkImageViewCreateInfo *info, VkImageUsageFlags usage,
                            const VkAllocationCallbacks *allocator, VkImageView *view)
{
    VkImageViewUsageCreateInfo stated = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, info->pNext, usage};
    VkImageViewCreateInfo changed = *info;
    changed.pNext = usage && device->has_view_usage && !states_its_usage(info) ? &stated : info->pNext;
    return device->vkCreateImageView(device->handle, &changed, allocator, view);
}

VkResult VKAPI_CALL layer_create_view(VkDevice handle, const VkImageViewCreateInfo *info,
                                      const VkAllocationCallbacks *allocator, VkImageView *view)
{
    const layer_device *device = layer_device_of(handle);
    const layer_image *image = records_find(RECORD_IMAGE, device, (uint64_t)info->image);
    return create_view(device, info, image ? image->games_usage : 0, allocator, view);
}

VkResult VKAPI_CALL layer_create_own_view(VkDevice handle, const VkImageViewCreateInfo *info,
                                          const VkAllocationCallbacks *allocator, VkImageView *view)
{
    return create_view(layer_device_of(handle), info, VK_IMAGE_USAGE_SAMPLED_BIT, allocator, view);
}
