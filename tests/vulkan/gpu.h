/* A Vulkan device and the chores around it, for the tests and the benchmark. Any failure ends the program. */
#ifndef CRASHCAM_TESTS_VULKAN_GPU_H
#define CRASHCAM_TESTS_VULKAN_GPU_H

#include <vulkan/vulkan_core.h>

#include "crashcam_vulkan.h"
#include "support/check.h"

#define CHECK_VK(call) gpu_check(call, __FILE__, __LINE__, #call)
void gpu_check(VkResult result, const char *file, int line, const char *call);

typedef struct gpu_wishes {
    uint32_t api_version; /* 1.0 */
    bool validate;        /* with synchronisation checks; any message ends the program */
    bool faults;          /* put the layer of faults_layer.c below the validation layer */
    bool windows, wayland;
    bool host_import; /* if the device has it */
    bool flagged_queue;
    bool hardware; /* take the best device, not the software renderer */
} gpu_wishes;

typedef struct gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    VkQueue queue; /* of family 0 */
    VkCommandPool pool;
    bool host_import;
} gpu;

gpu gpu_open(gpu_wishes wishes);
void gpu_close(const gpu *g);
crashcam_vulkan_options gpu_options(const gpu *g, uint32_t convert);

typedef struct gpu_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *data;
} gpu_buffer;

gpu_buffer gpu_buffer_create(const gpu *g, VkDeviceSize size);
void gpu_buffer_free(const gpu *g, gpu_buffer buffer);

typedef struct gpu_image {
    VkImage handle;
    VkDeviceMemory memory;
    /* The last level of the last layer is the one that is used, and this is its picture. */
    crashcam_vulkan_picture picture;
} gpu_image;

/* From the format, size, usage, level and layer of `picture`. It can also be copied to. */
gpu_image gpu_image_create(const gpu *g, crashcam_vulkan_picture picture);
void gpu_image_free(const gpu *g, const gpu_image *image);
/* Fills it with tightly packed rows, leaves it in its picture's layout, and waits. */
void gpu_image_upload(const gpu *g, const gpu_image *image, const void *data, size_t size);

VkCommandBuffer gpu_commands(const gpu *g);
void gpu_begin(VkCommandBuffer commands);
/* Ends and submits them. `fence` may be null. */
void gpu_submit(const gpu *g, VkCommandBuffer commands, VkFence fence);
/* Waits until the queue is idle, and frees them. */
void gpu_finish(const gpu *g, VkCommandBuffer commands);
/* Orders everything before it against everything after, and changes the layout of all of the image. */
void gpu_barrier(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);
VkFence gpu_signalled_fence(const gpu *g);

#endif
