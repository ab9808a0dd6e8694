/* Draws with transfer commands alone, so that it runs on any kind of queue. */
#include "vulkan/window.h"

#include <X11/Xlib.h>
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xlib.h>

static VkResult unless_lost(VkResult result)
{
    CHECK_THAT(result >= VK_SUCCESS || result == VK_ERROR_DEVICE_LOST, "VkResult %d", result);
    return result == VK_ERROR_DEVICE_LOST ? result : VK_SUCCESS;
}

static VkSemaphore new_semaphore(const window *w)
{
    VkSemaphore semaphore;
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    CHECK_VK(vkCreateSemaphore(w->gpu->device, &info, NULL, &semaphore));
    return semaphore;
}

static void make_surface(window *w)
{
    Display *display = w->display = XOpenDisplay(NULL);
    CHECK(display);
    w->id = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 2, 2, 0, 0, 0);
    XMapWindow(display, w->id);
    XSync(display, False);
    if (w->wishes.says_wayland) {
        VkWaylandSurfaceCreateInfoKHR said = {VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR, NULL, 0,
                                              w->display, (void *)w->id};
        CHECK_VK(vkCreateWaylandSurfaceKHR(w->gpu->instance, &said, NULL, &w->surface));
        return;
    }
    VkXlibSurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, NULL, 0, display, w->id};
    CHECK_VK(vkCreateXlibSurfaceKHR(w->gpu->instance, &info, NULL, &w->surface));
}

static void make_swapchain(window *w)
{
    VkDevice device = w->gpu->device;
    XResizeWindow(w->display, w->id, w->width, w->height);
    XSync(w->display, False);
    VkSurfaceCapabilitiesKHR limits;
    CHECK_VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(w->gpu->physical, w->surface, &limits));
    VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                     .surface = w->surface,
                                     .minImageCount = limits.minImageCount,
                                     .imageFormat = w->wishes.format,
                                     .imageExtent = {w->width, w->height},
                                     .imageArrayLayers = 1,
                                     .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | w->wishes.usage,
                                     .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                     .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                     .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                     .oldSwapchain = w->swapchain};
    /* VkImageUsageFlags2CreateInfoKHR, beside which the plain usage may hold anything. */
    struct {
        uint32_t type;
        const void *next;
        uint64_t usage;
    } wide = {1000668002, NULL, info.imageUsage};
    VkImageFormatListCreateInfo before = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, &wide, 0, NULL};
    if (w->wishes.wide_usage_place) {
        info.pNext = w->wishes.wide_usage_place == 1 ? (const void *)&wide : &before;
        info.imageUsage = VK_IMAGE_USAGE_SAMPLED_BIT;
    }
    CHECK_VK(vkCreateSwapchainKHR(device, &info, NULL, &w->swapchain));
    vkDestroySwapchainKHR(device, info.oldSwapchain, NULL);
    CHECK_VK(vkGetSwapchainImagesKHR(device, w->swapchain, &w->image_count, NULL));
    CHECK(w->image_count <= WINDOW_MAX_IMAGES);
    CHECK_VK(vkGetSwapchainImagesKHR(device, w->swapchain, &w->image_count, w->images));
    for (uint32_t i = 0; i < w->image_count; i++) {
        w->drawn[i] = w->drawn[i] ? w->drawn[i] : new_semaphore(w);
    }
    if (w->wishes.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) {
        VkImageView view;
        VkImageViewCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = w->images[0],
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = w->wishes.format,
                                        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        CHECK_VK(vkCreateImageView(device, &wanted, NULL, &view));
        vkDestroyImageView(device, view, NULL);
    }
}

static crashcam_vulkan_picture picture_of(const window *w)
{
    return (crashcam_vulkan_picture){.struct_size = sizeof(crashcam_vulkan_picture),
                                     .format = w->wishes.format,
                                     .image = w->images[w->index],
                                     .window = w->id,
                                     .window_kind = w->id ? CRASHCAM_WINDOW_X11 : CRASHCAM_WINDOW_OTHER,
                                     .width = w->width,
                                     .height = w->height,
                                     .layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                     .usage = w->wishes.usage};
}

static void free_drawing(window *w)
{
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        unless_lost(vkWaitForFences(w->gpu->device, 1, &w->frames[i].done, VK_TRUE, UINT64_MAX));
    }
    gpu_buffer_free(w->gpu, w->paint);
    gpu_image_free(w->gpu, &w->offscreen);
}

void window_resize(window *w, uint32_t width, uint32_t height)
{
    free_drawing(w);
    w->width = width;
    w->height = height;
    w->paint = gpu_buffer_create(w->gpu, (VkDeviceSize)width * height * 4);
    if (w->surface) {
        make_swapchain(w);
    } else {
        /* One image for all frames: only the capture's barriers keep the next frame from tearing it. */
        w->offscreen = gpu_image_create(w->gpu, picture_of(w));
        w->images[0] = w->offscreen.handle;
    }
}

window window_open(const gpu *g, window_wishes wishes, uint32_t width, uint32_t height)
{
    window w = {.gpu = g, .wishes = wishes};
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        w.frames[i].commands = gpu_commands(g);
        w.frames[i].acquired = new_semaphore(&w);
        w.frames[i].done = gpu_signalled_fence(g);
    }
    if (!wishes.offscreen) {
        make_surface(&w);
    }
    window_resize(&w, width, height);
    return w;
}

void window_hide(window *w)
{
    XUnmapWindow(w->display, w->id);
    XSync(w->display, False);
}

void window_close(window *w)
{
    VkDevice device = w->gpu->device;
    unless_lost(vkDeviceWaitIdle(device));
    free_drawing(w);
    if (w->surface) {
        vkDestroySwapchainKHR(device, w->swapchain, NULL);
        vkDestroySurfaceKHR(w->gpu->instance, w->surface, NULL);
        XCloseDisplay(w->display);
    }
    for (size_t i = 0; i < WINDOW_MAX_IMAGES; i++) {
        vkDestroySemaphore(device, w->drawn[i], NULL);
    }
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        vkDestroySemaphore(device, w->frames[i].acquired, NULL);
        vkDestroyFence(device, w->frames[i].done, NULL);
    }
    *w = (window){0};
}

static uint32_t pixel_of(VkFormat format, const uint8_t rgb[3])
{
    uint32_t bits = format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 ? 10 : 8;
    uint32_t pixel = ~0u;
    for (size_t i = 0; i < 3; i++) {
        pixel = pixel << bits | (rgb[i] * ((1u << bits) - 1) + 127) / 255;
    }
    return pixel;
}

/* No barrier follows it: the one before the capture is the capture's to record. */
static void paint_block(const window *w, VkCommandBuffer commands, const game_block *block)
{
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageOffset = {(int32_t)block->x, (int32_t)block->y, 0},
                                .imageExtent = {block->width, block->height, 1}};
    VkMemoryBarrier order = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                             VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
    for (int step = 0; step < 2; step++) {
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1,
                             &order, 0, NULL, 0, NULL);
        if (step == 0) {
            vkCmdFillBuffer(commands, w->paint.handle, 0, (VkDeviceSize)block->width * block->height * 4,
                            pixel_of(w->wishes.format, block->rgb));
        } else {
            vkCmdCopyBufferToImage(commands, w->paint.handle, w->images[w->index], layout, 1, &region);
        }
    }
}

static VkFence record(const window *w, const game_block *blocks, size_t count, const crashcam_rect *mask)
{
    crashcam_vulkan_picture picture = picture_of(w);
    VkCommandBuffer commands = picture.command_buffer = w->frames[w->turn].commands;
    gpu_begin(commands);
    gpu_barrier(commands, picture.image, VK_IMAGE_LAYOUT_UNDEFINED, (VkImageLayout)picture.layout);
    for (size_t i = 0; i < count + w->wishes.overdraw; i++) {
        paint_block(w, commands, &blocks[i < w->wishes.overdraw ? 0 : i - w->wishes.overdraw]);
    }
    VkFence fence;
    picture.masks = mask;
    picture.mask_count = mask != NULL;
    crashcam_vulkan_capture(w->wishes.vulkan, &picture, &fence);
    if (w->surface) {
        gpu_barrier(commands, picture.image, (VkImageLayout)picture.layout, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    }
    CHECK_VK(vkEndCommandBuffer(commands));
    return fence;
}

static VkResult submit(const window *w, VkFence capture)
{
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .waitSemaphoreCount = w->surface ? 1 : 0,
                         .pWaitSemaphores = &w->frames[w->turn].acquired,
                         .pWaitDstStageMask = &stage,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &w->frames[w->turn].commands,
                         .signalSemaphoreCount = w->surface ? 1 : 0,
                         .pSignalSemaphores = &w->drawn[w->index]};
    CHECK_VK(vkResetFences(w->gpu->device, 1, &w->frames[w->turn].done));
    VkResult result = unless_lost(vkQueueSubmit(w->gpu->queue, 1, &info, w->frames[w->turn].done));
    if (capture && result == VK_SUCCESS) {
        result = unless_lost(vkQueueSubmit(w->gpu->queue, 0, NULL, capture));
    }
    (result == VK_SUCCESS ? crashcam_vulkan_submitted : crashcam_vulkan_cancel)(w->wishes.vulkan, capture);
    return result;
}

VkResult window_draw(window *w, const game_block *blocks, size_t count, const crashcam_rect *mask)
{
    VkDevice device = w->gpu->device;
    w->turn = (w->turn + 1) % FRAMES_IN_FLIGHT;
    VkResult result = unless_lost(vkWaitForFences(device, 1, &w->frames[w->turn].done, VK_TRUE, UINT64_MAX));
    if (result == VK_SUCCESS && w->surface) {
        result = unless_lost(vkAcquireNextImageKHR(device, w->swapchain, UINT64_MAX, w->frames[w->turn].acquired,
                                                   VK_NULL_HANDLE, &w->index));
    }
    return result == VK_SUCCESS ? submit(w, record(w, blocks, count, mask)) : result;
}

VkResult window_present(const window *first, const window *second)
{
    const window *last = second ? second : first;
    VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             .waitSemaphoreCount = second ? 2 : 1,
                             .pWaitSemaphores =
                                 (VkSemaphore[]){first->drawn[first->index], last->drawn[last->index]},
                             .swapchainCount = second ? 2 : 1,
                             .pSwapchains = (VkSwapchainKHR[]){first->swapchain, last->swapchain},
                             .pImageIndices = (uint32_t[]){first->index, last->index}};
    return first->surface ? unless_lost(vkQueuePresentKHR(first->gpu->queue, &info)) : VK_SUCCESS;
}
