/* Captures a Vulkan image by recording into the game's own command buffer. Vulkan 1.0 is enough.
 * SPDX-License-Identifier: MIT
 *
 *     VkFence fence;
 *     crashcam_vulkan_capture(vulkan, &picture, &fence);      every frame; it paces itself
 *     vkEndCommandBuffer(commands);
 *     vkQueueSubmit(queue, 1, &submit, frame_fence);
 *     if (fence) {
 *         vkQueueSubmit(queue, 0, NULL, fence);               or pass it above, if you pass no fence of yours
 *         crashcam_vulkan_submitted(vulkan, fence);
 *     }
 *
 * The library never touches a queue. A thread of its own waits for each fence and hands the frame to the recorder,
 * so the device must outlive the crashcam_vulkan. The rules at the top of crashcam.h hold here too. */
#ifndef CRASHCAM_VULKAN_H
#define CRASHCAM_VULKAN_H

#include "crashcam.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The very types of vulkan.h, spelled out so that this header needs no other. */
struct VkInstance_T;
struct VkPhysicalDevice_T;
struct VkDevice_T;
struct VkCommandBuffer_T;
#if UINTPTR_MAX > 0xffffffffu
typedef struct VkImage_T *crashcam_vk_image;
typedef struct VkFence_T *crashcam_vk_fence;
#else
typedef uint64_t crashcam_vk_image;
typedef uint64_t crashcam_vk_fence;
#endif
#ifdef _WIN32
#define CRASHCAM_VK_CALL __stdcall
#else
#define CRASHCAM_VK_CALL
#endif
typedef void(CRASHCAM_VK_CALL *crashcam_vk_function)(void);
typedef crashcam_vk_function(CRASHCAM_VK_CALL *crashcam_vk_instance_lookup)(struct VkInstance_T *, const char *);
typedef crashcam_vk_function(CRASHCAM_VK_CALL *crashcam_vk_device_lookup)(struct VkDevice_T *, const char *);

/* At most this many pictures are on their way at once, and as many different fences are ever handed out. A
 * fence is handed out again only when the GPU has signalled it, or after crashcam_vulkan_cancel. */
#define CRASHCAM_VULKAN_MAX_IN_FLIGHT 4

/* Capture on one device and one queue family. */
typedef struct crashcam_vulkan crashcam_vulkan;

/* Who shrinks and converts. A wish that the queue or the image rules out gives way to the other. */
enum {
    CRASHCAM_VULKAN_CONVERT_AUTO = 0, /* the CPU on a software renderer, else the GPU */
    CRASHCAM_VULKAN_CONVERT_GPU = 1,  /* one compute pass */
    CRASHCAM_VULKAN_CONVERT_CPU = 2   /* the picture is copied out whole, and converted on the library's thread */
};

typedef struct crashcam_vulkan_options {
    uint32_t struct_size;
    uint32_t queue_family; /* of the command buffers that you will pass */
    uint32_t convert;      /* CRASHCAM_VULKAN_CONVERT_* */
    uint32_t host_import;  /* non-zero: the device has VK_EXT_external_memory_host enabled, which saves a copy */
    struct VkInstance_T *instance;
    struct VkPhysicalDevice_T *physical_device;
    struct VkDevice_T *device;
    crashcam_vk_instance_lookup get_instance_proc_addr; /* your loader's vkGetInstanceProcAddr */
    crashcam_vk_device_lookup get_device_proc_addr;     /* asked of the one above */
    void *reserved;                                     /* null */
} crashcam_vulkan_options;

/* Builds compute pipelines and starts a thread, so call it while loading. Unless the result is CRASHCAM_OK,
 * *vulkan is null, and the game can go on calling with it. */
CRASHCAM_API crashcam_result crashcam_vulkan_create(crashcam *cam, const crashcam_vulkan_options *options,
                                                    crashcam_vulkan **vulkan);

typedef struct crashcam_vulkan_picture {
    uint32_t struct_size;
    uint32_t reserved;                        /* zero */
    struct VkCommandBuffer_T *command_buffer; /* recording, outside a render pass; to be submitted once */

    crashcam_vk_image image; /* 2D, optimal tiling, one sample; it must live until the fence is signalled */
    uint32_t format;         /* its VkFormat */
    uint32_t layout;         /* its VkImageLayout at this point of the commands; it is left in the same */
    uint32_t usage;          /* its VkImageUsageFlags: SAMPLED is best, TRANSFER_SRC will do, both is ideal */
    uint32_t color_space;    /* CRASHCAM_COLOR_SPACE_* */
    uint32_t width, height;  /* the part to capture, from the top left; a side of 0 or 1 means minimised */
    uint32_t mip_level, array_layer;
    const crashcam_rect *masks; /* areas to black out in this picture alone */
    uint32_t mask_count;
    uint32_t window_kind; /* CRASHCAM_WINDOW_* */
    uint64_t window;      /* needed only with several windows: the main one is followed */
} crashcam_vulkan_picture;

/* Call on every frame, once the picture is complete. If this one
 * is due, it records commands with the barriers that they need. They replace the bound compute pipeline, its
 * descriptor sets and the push constants.
 *
 * *fence is null if nothing was recorded. Otherwise, whatever the result, pass it to the vkQueueSubmit that
 * carries the commands or to a later one on that queue, then to crashcam_vulkan_submitted. A frame that is not
 * due, or is dropped, still gives CRASHCAM_OK. Bad masks give CRASHCAM_ERROR_MASKS and a black picture. */
CRASHCAM_API crashcam_result crashcam_vulkan_capture(crashcam_vulkan *vulkan,
                                                     const crashcam_vulkan_picture *picture,
                                                     crashcam_vk_fence *fence);

/* Say one or the other of every fence: that its vkQueueSubmit has succeeded, or that the commands will never
 * run. Both accept a null fence, and may come from another thread while later frames are captured. */
CRASHCAM_API crashcam_result crashcam_vulkan_submitted(crashcam_vulkan *vulkan, crashcam_vk_fence fence);
CRASHCAM_API crashcam_result crashcam_vulkan_cancel(crashcam_vulkan *vulkan, crashcam_vk_fence fence);

/* Waits until the submitted frames have reached the recorder: for a game that is about to save. With a timeout
 * of 0 it waits only for the copying of what the GPU has finished. Whatever the timeout, the result is
 * CRASHCAM_ERROR_TIMEOUT if submitted work is left. It must not overlap crashcam_vulkan_capture. */
CRASHCAM_API crashcam_result crashcam_vulkan_flush(crashcam_vulkan *vulkan, uint32_t timeout_ms);

/* Flushes and frees, before vkDestroyDevice, and before or after crashcam_stop. Commands not yet submitted must
 * never be. On CRASHCAM_ERROR_TIMEOUT the GPU is still at work: nothing is freed, and you may call again.
 * Either way the library's thread has ended. */
CRASHCAM_API crashcam_result crashcam_vulkan_destroy(crashcam_vulkan *vulkan, uint32_t timeout_ms);

#ifdef CRASHCAM_DISABLED
/* clang-format off */
CRASHCAM_API crashcam_result crashcam_vulkan_create(crashcam *cam, const crashcam_vulkan_options *options,
                                                    crashcam_vulkan **vulkan)
{ (void)cam; (void)options; if (vulkan) { *vulkan = NULL; } return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_vulkan_capture(crashcam_vulkan *vulkan,
                                                     const crashcam_vulkan_picture *picture,
                                                     crashcam_vk_fence *fence)
{ (void)vulkan; (void)picture; if (fence) { *fence = 0; } return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_vulkan_submitted(crashcam_vulkan *vulkan, crashcam_vk_fence fence)
{ (void)vulkan; (void)fence; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_vulkan_cancel(crashcam_vulkan *vulkan, crashcam_vk_fence fence)
{ (void)vulkan; (void)fence; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_vulkan_flush(crashcam_vulkan *vulkan, uint32_t timeout_ms)
{ (void)vulkan; (void)timeout_ms; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_vulkan_destroy(crashcam_vulkan *vulkan, uint32_t timeout_ms)
{ (void)vulkan; (void)timeout_ms; return CRASHCAM_OFF; }
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
