/* The Vulkan layer of `crashcam run`: the objects that it follows and the calls that it takes over. */
#ifndef CRASHCAM_HOOKS_VULKAN_LAYER_H
#define CRASHCAM_HOOKS_VULKAN_LAYER_H

#include "crashcam_vulkan.h"
#include "hooks/vulkan/loader.h"
#include "hooks/vulkan/records.h"

#include <stdatomic.h>

/* clang-format off */
#define LAYER_INSTANCE_FUNCTIONS(X) \
    X(vkDestroyInstance) X(vkDestroySurfaceKHR) X(vkEnumerateDeviceExtensionProperties) \
    X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceFormatProperties) \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) X(vkGetPhysicalDeviceProperties2) \
    X(vkGetPhysicalDeviceMemoryProperties) X(vkGetPhysicalDeviceQueueFamilyProperties) \
    X(vkCreateXlibSurfaceKHR) X(vkCreateXcbSurfaceKHR) X(vkCreateWin32SurfaceKHR)

#define LAYER_DEVICE_FUNCTIONS(X) \
    X(vkDestroyDevice) X(vkGetDeviceQueue) X(vkGetDeviceQueue2) X(vkQueueSubmit) X(vkQueuePresentKHR) \
    X(vkCreateSwapchainKHR) X(vkDestroySwapchainKHR) X(vkGetSwapchainImagesKHR) \
    X(vkAcquireNextImageKHR) X(vkAcquireNextImage2KHR) \
    X(vkCreateSemaphore) X(vkDestroySemaphore) X(vkCreateCommandPool) X(vkDestroyCommandPool) \
    X(vkAllocateCommandBuffers) X(vkBeginCommandBuffer) X(vkEndCommandBuffer) X(vkCreateImageView)
/* clang-format on */

#define LAYER_DECLARE_FUNCTION(name) PFN_##name name;

/* The functions in these records are those of the next layer down. They are looked up as the object is made:
 * asked later, the loader can answer with the top of the chain, which leads back to us. */
typedef struct layer_instance {
    record record;
    VkInstance handle;
    uint32_t api_version;
    PFN_vkGetInstanceProcAddr lookup;
    LAYER_INSTANCE_FUNCTIONS(LAYER_DECLARE_FUNCTION)
} layer_instance;

typedef struct layer_window {
    uint64_t id;
    uint32_t kind; /* CRASHCAM_WINDOW_* */
} layer_window;

typedef struct queue_capture queue_capture;
typedef struct layer_swapchain layer_swapchain;

typedef struct layer_device {
    record record;
    const layer_instance *instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    uint32_t likely_family; /* to present from: the lowest that has queues */
    atomic_bool is_prepared;
    bool is_software;
    bool host_import;
    bool has_view_usage; /* VkImageViewUsageCreateInfo is allowed */
    /* These three belong to whoever has the turn; see present.c. */
    queue_capture *captures;
    const layer_swapchain *last_captured;
    layer_swapchain *parked; /* destroyed, but its last present may still hold one of our semaphores */
    PFN_vkGetDeviceProcAddr lookup;
    PFN_vkSetDeviceLoaderData adopt;
    LAYER_DEVICE_FUNCTIONS(LAYER_DECLARE_FUNCTION)
} layer_device;

typedef struct layer_queue {
    record record;
    uint32_t family;
} layer_queue;

/* An image of a swapchain to which we have added usage. */
typedef struct layer_image {
    record record;
    VkImageUsageFlags games_usage;
} layer_image;

#define LAYER_MAX_IMAGES 64

struct layer_swapchain {
    record record;
    crashcam_vulkan_picture picture; /* all but the image and the command buffer */
    uint32_t image_count;
    VkImage images[LAYER_MAX_IMAGES];
    /* Signalled by our work and awaited by the present. Nothing tells when a present is done with a semaphore
     * except that its image is acquired again, so there is one for each image. */
    VkSemaphore captured[LAYER_MAX_IMAGES];
};

/* instance.c */
const layer_instance *layer_instance_of(const void *instance_or_physical_device);
layer_window layer_window_of(const layer_instance *instance, VkSurfaceKHR surface);
VkResult VKAPI_CALL layer_create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                          VkInstance *handle);
void VKAPI_CALL layer_destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator);
VkResult VKAPI_CALL layer_create_xlib_surface(VkInstance handle, const VkXlibSurfaceCreateInfoKHR *info,
                                              const VkAllocationCallbacks *allocator, VkSurfaceKHR *surface);
VkResult VKAPI_CALL layer_create_xcb_surface(VkInstance handle, const VkXcbSurfaceCreateInfoKHR *info,
                                             const VkAllocationCallbacks *allocator, VkSurfaceKHR *surface);
VkResult VKAPI_CALL layer_create_win32_surface(VkInstance handle, const VkWin32SurfaceCreateInfoKHR *info,
                                               const VkAllocationCallbacks *allocator, VkSurfaceKHR *surface);
void VKAPI_CALL layer_destroy_surface(VkInstance handle, VkSurfaceKHR surface,
                                      const VkAllocationCallbacks *allocator);

/* device.c */
layer_device *layer_device_of(const void *device_or_queue);
VkResult VKAPI_CALL layer_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                        const VkAllocationCallbacks *allocator, VkDevice *handle);
void VKAPI_CALL layer_destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator);
void VKAPI_CALL layer_get_queue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue);
void VKAPI_CALL layer_get_queue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue);

/* swapchain.c */
VkResult VKAPI_CALL layer_create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                           const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchain);
void VKAPI_CALL layer_destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain,
                                        const VkAllocationCallbacks *allocator);
void layer_free_swapchain(const layer_device *device, layer_swapchain *swapchain); /* accepts null */

/* views.c: for the game and for the capture */
VkResult VKAPI_CALL layer_create_view(VkDevice handle, const VkImageViewCreateInfo *info,
                                      const VkAllocationCallbacks *allocator, VkImageView *view);
VkResult VKAPI_CALL layer_create_own_view(VkDevice handle, const VkImageViewCreateInfo *info,
                                          const VkAllocationCallbacks *allocator, VkImageView *view);

/* order.c */
bool layer_is_under_an_overlay(const layer_device *device);

/* present.c */
/* Joins the recording of `crashcam run` on the first call. Null if there is none. */
crashcam *layer_join(void);
/* Builds what a capture needs, so that the first present need not. */
void layer_prepare_capture(layer_device *device);
VkResult VKAPI_CALL layer_acquire(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout_ns,
                                  VkSemaphore semaphore, VkFence fence, uint32_t *index);
VkResult VKAPI_CALL layer_acquire2(VkDevice handle, const VkAcquireNextImageInfoKHR *info, uint32_t *index);
VkResult VKAPI_CALL layer_present(VkQueue queue, const VkPresentInfoKHR *info);
/* Both wait for our work on the device, for a limited time. The first takes a swapchain that is about to be
 * destroyed, and gives one that may be freed after that, or null. */
layer_swapchain *layer_retire(layer_device *device, layer_swapchain *swapchain);
void layer_close_captures(layer_device *device);

#endif
