/* An X11 window with a swapchain, or a stand-in with no screen, and three frames in flight. */
#ifndef CRASHCAM_TESTS_VULKAN_WINDOW_H
#define CRASHCAM_TESTS_VULKAN_WINDOW_H

#include "games/game.h"
#include "vulkan/gpu.h"

enum { FRAMES_IN_FLIGHT = 3, WINDOW_MAX_IMAGES = 8 };

typedef struct window_wishes {
    bool offscreen;
    VkFormat format;           /* 8-bit BGRA or A2R10G10B10 */
    VkImageUsageFlags usage;   /* besides TRANSFER_DST */
    bool says_wayland;         /* of its X11 window; only the faults layer accepts that, or the next */
    uint32_t wide_usage_place; /* from 1: where in the swapchain's chain its usage is given */
    uint32_t overdraw;         /* paints the background this many more times, to be slow */
    crashcam_vulkan *vulkan;   /* null unless the game captures for itself */
} window_wishes;

typedef struct window {
    const gpu *gpu;
    window_wishes wishes;
    uint32_t width, height;
    void *display;
    unsigned long id;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    uint32_t image_count, index;
    VkImage images[WINDOW_MAX_IMAGES];
    VkSemaphore drawn[WINDOW_MAX_IMAGES];
    gpu_image offscreen;
    gpu_buffer paint;
    uint32_t turn;
    struct {
        VkCommandBuffer commands;
        VkSemaphore acquired;
        VkFence done;
    } frames[FRAMES_IN_FLIGHT];
} window;

window window_open(const gpu *g, window_wishes wishes, uint32_t width, uint32_t height);
/* Makes the swapchain again, waiting only for the game's own fences, as a hasty game does. */
void window_resize(window *w, uint32_t width, uint32_t height);
void window_hide(window *w);
void window_close(window *w);

/* Both give VK_SUCCESS or VK_ERROR_DEVICE_LOST. `mask` may be null. */
VkResult window_draw(window *w, const game_block *blocks, size_t count, const crashcam_rect *mask);
/* In one call. `second` may be null. */
VkResult window_present(const window *first, const window *second);

#endif
