/* Makes the game's swapchains readable, and keeps what a capture needs to know about them. */
#include "hooks/vulkan/layer.h"

#include "hooks/join.h"

#include <stdlib.h>

static uint32_t color_space_of(VkColorSpaceKHR space)
{
    switch (space) {
    case VK_COLOR_SPACE_SRGB_NONLINEAR_KHR:
    case VK_COLOR_SPACE_EXTENDED_SRGB_NONLINEAR_EXT:
        return CRASHCAM_COLOR_SPACE_SRGB;
    case VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT:
    case VK_COLOR_SPACE_BT709_LINEAR_EXT:
        return CRASHCAM_COLOR_SPACE_SCRGB;
    case VK_COLOR_SPACE_HDR10_ST2084_EXT:
        return CRASHCAM_COLOR_SPACE_PQ;
    default:
        return CRASHCAM_COLOR_SPACE_DEFAULT;
    }
}

/* Protected images may not be read. A shared image is in another layout, and is never acquired again. */
static bool is_off_limits(const VkSwapchainCreateInfoKHR *info)
{
    return (info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) ||
           info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
           info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR;
}

/* The ways of reading that both the surface and the format allow. */
static VkImageUsageFlags usage_to_add(const layer_device *device, const VkSwapchainCreateInfoKHR *info)
{
    const layer_instance *instance = device->instance;
    VkSurfaceCapabilitiesKHR surface;
    VkFormatProperties format;
    if (is_off_limits(info) || instance->vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, info->surface,
                                                                                   &surface) != VK_SUCCESS) {
        return 0;
    }
    instance->vkGetPhysicalDeviceFormatProperties(device->physical, info->imageFormat, &format);
    VkImageUsageFlags wanted = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (format.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) {
        wanted |= VK_IMAGE_USAGE_SAMPLED_BIT;
    }
    return wanted & surface.supportedUsageFlags;
}

void layer_free_swapchain(const layer_device *device, layer_swapchain *swapchain)
{
    for (uint32_t i = 0; swapchain && i < swapchain->image_count; i++) {
        device->vkDestroySemaphore(device->handle, swapchain->captured[i], NULL);
    }
    free(swapchain);
}

static bool learn_images(const layer_device *device, VkSwapchainKHR handle, layer_swapchain *swapchain)
{
    uint32_t count = 0;
    if (device->vkGetSwapchainImagesKHR(device->handle, handle, &count, NULL) != VK_SUCCESS ||
        count > LAYER_MAX_IMAGES ||
        device->vkGetSwapchainImagesKHR(device->handle, handle, &count, swapchain->images) != VK_SUCCESS) {
        return false;
    }
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < count; i++) {
        if (device->vkCreateSemaphore(device->handle, &info, NULL, &swapchain->captured[i]) != VK_SUCCESS) {
            return false;
        }
        swapchain->image_count++;
    }
    return true;
}

static void note_games_usage(const layer_device *device, const layer_swapchain *swapchain, VkImageUsageFlags usage)
{
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        layer_image *image = malloc(sizeof *image);
        if (image) {
            image->games_usage = usage;
            records_add(image, RECORD_IMAGE, device, (uint64_t)swapchain->images[i]);
        }
    }
}

static void follow(const layer_device *device, VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR *info,
                   VkImageUsageFlags games_usage)
{
    layer_swapchain *swapchain = calloc(1, sizeof *swapchain);
    if (!swapchain) {
        return;
    }
    if (!learn_images(device, handle, swapchain)) {
        layer_free_swapchain(device, swapchain);
        return;
    }
    if (games_usage != info->imageUsage) {
        note_games_usage(device, swapchain, games_usage);
    }
    layer_window window = layer_window_of(device->instance, info->surface);
    /* Given no usage, the library refuses the picture and tells the report why. */
    swapchain->picture = (crashcam_vulkan_picture){.struct_size = sizeof swapchain->picture,
                                                   .format = info->imageFormat,
                                                   .window = window.id,
                                                   .window_kind = window.kind,
                                                   .color_space = color_space_of(info->imageColorSpace),
                                                   .width = info->imageExtent.width,
                                                   .height = info->imageExtent.height,
                                                   .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                                   .usage = is_off_limits(info) ? 0 : info->imageUsage};
    records_add(swapchain, RECORD_SWAPCHAIN, device, (uint64_t)handle);
}

/* The game's wishes with our usage added. Its `imageUsage` is always the one in effect. */
static VkSwapchainCreateInfoKHR with_usage(const VkSwapchainCreateInfoKHR *info, VkImageUsageFlags added,
                                           wide_usage *room)
{
    VkSwapchainCreateInfoKHR changed = *info;
    const wide_usage *wide = chain_find(info->pNext, WIDE_IMAGE_USAGE_TYPE);
    changed.imageUsage = wide ? (VkImageUsageFlags)wide->usage : info->imageUsage | added;
    /* Only the head of a chain can be replaced, since the sizes of other structures are unknown. And the game's
     * views could not be given back a usage of over 32 bits. */
    if (wide && wide == info->pNext && wide->usage <= UINT32_MAX) {
        changed.imageUsage |= added;
        *room = (wide_usage){wide->sType, wide->pNext, changed.imageUsage};
        changed.pNext = room;
    }
    return changed;
}

VkResult VKAPI_CALL layer_create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                           const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchain)
{
    layer_device *device = layer_device_of(handle);
    crashcam *cam = layer_join();
    if (cam && layer_is_under_an_overlay(device)) {
        hook_complain(
            cam, "Vulkan is not recorded: another layer comes before ours and may draw an overlay; turn it off");
        cam = NULL;
    }
    if (!cam) {
        return device->vkCreateSwapchainKHR(handle, info, allocator, swapchain);
    }
    wide_usage room;
    VkImageUsageFlags games_usage = with_usage(info, 0, &room).imageUsage;
    VkSwapchainCreateInfoKHR changed = with_usage(info, usage_to_add(device, info), &room);
    VkResult result = device->vkCreateSwapchainKHR(handle, &changed, allocator, swapchain);
    if (result != VK_SUCCESS && changed.imageUsage != games_usage) {
        /* The game must not fail for our sake. The first try has retired the old swapchain all the same. */
        changed = with_usage(info, 0, &room);
        changed.oldSwapchain = VK_NULL_HANDLE;
        result = device->vkCreateSwapchainKHR(handle, &changed, allocator, swapchain);
    }
    if (result == VK_SUCCESS) {
        follow(device, *swapchain, &changed, games_usage);
        layer_prepare_capture(device);
    }
    return result;
}

void VKAPI_CALL layer_destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain,
                                        const VkAllocationCallbacks *allocator)
{
    layer_device *device = layer_device_of(handle);
    layer_swapchain *known = records_take(RECORD_SWAPCHAIN, device, (uint64_t)swapchain);
    for (uint32_t i = 0; known && i < known->image_count; i++) {
        records_free(records_take(RECORD_IMAGE, device, (uint64_t)known->images[i]));
    }
    /* The game has waited for its own use of the images, but cannot know of ours. */
    layer_swapchain *spent = known ? layer_retire(device, known) : NULL;
    device->vkDestroySwapchainKHR(handle, swapchain, allocator);
    layer_free_swapchain(device, spent);
}
