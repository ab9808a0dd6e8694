/* The layer's one export, and the table of the calls that it takes over. */
#include "hooks/vulkan/layer.h"

#include "os/text.h"

#include <string.h>

#ifdef _WIN32
#define LAYER_EXPORT __declspec(dllexport)
#else
#define LAYER_EXPORT __attribute__((visibility("default")))
#endif

enum { LOADER_INTERFACE_VERSION = 2 };

static PFN_vkVoidFunction VKAPI_CALL instance_lookup(VkInstance instance, const char *name);
static PFN_vkVoidFunction VKAPI_CALL device_lookup(VkDevice device, const char *name);

/* Ours in place of `next`. What the layers below lack stays missing, since games probe by asking. */
static PFN_vkVoidFunction hook_or(PFN_vkVoidFunction next, const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } hooks[] = {
        {"vkDestroyInstance", (PFN_vkVoidFunction)layer_destroy_instance},
        {"vkCreateXlibSurfaceKHR", (PFN_vkVoidFunction)layer_create_xlib_surface},
        {"vkCreateXcbSurfaceKHR", (PFN_vkVoidFunction)layer_create_xcb_surface},
        {"vkCreateWin32SurfaceKHR", (PFN_vkVoidFunction)layer_create_win32_surface},
        {"vkDestroySurfaceKHR", (PFN_vkVoidFunction)layer_destroy_surface},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)device_lookup},
        {"vkDestroyDevice", (PFN_vkVoidFunction)layer_destroy_device},
        {"vkGetDeviceQueue", (PFN_vkVoidFunction)layer_get_queue},
        {"vkGetDeviceQueue2", (PFN_vkVoidFunction)layer_get_queue2},
        {"vkCreateSwapchainKHR", (PFN_vkVoidFunction)layer_create_swapchain},
        {"vkDestroySwapchainKHR", (PFN_vkVoidFunction)layer_destroy_swapchain},
        {"vkCreateImageView", (PFN_vkVoidFunction)layer_create_view},
        {"vkAcquireNextImageKHR", (PFN_vkVoidFunction)layer_acquire},
        {"vkAcquireNextImage2KHR", (PFN_vkVoidFunction)layer_acquire2},
        {"vkQueuePresentKHR", (PFN_vkVoidFunction)layer_present},
    };
    for (size_t i = 0; next && i < COUNT_OF(hooks); i++) {
        if (strcmp(hooks[i].name, name) == 0) {
            return hooks[i].function;
        }
    }
    return next;
}

static PFN_vkVoidFunction VKAPI_CALL instance_lookup(VkInstance instance, const char *name)
{
    /* The loader and other layers ask for these without an instance. */
    if (strcmp(name, "vkGetInstanceProcAddr") == 0) {
        return (PFN_vkVoidFunction)instance_lookup;
    }
    if (strcmp(name, "vkCreateInstance") == 0) {
        return (PFN_vkVoidFunction)layer_create_instance;
    }
    if (strcmp(name, "vkCreateDevice") == 0) {
        return (PFN_vkVoidFunction)layer_create_device;
    }
    const layer_instance *known = layer_instance_of(instance);
    return known ? hook_or(known->lookup(instance, name), name) : NULL;
}

static PFN_vkVoidFunction VKAPI_CALL device_lookup(VkDevice device, const char *name)
{
    const layer_device *known = layer_device_of(device);
    return known ? hook_or(known->lookup(device, name), name) : NULL;
}

/* Under a name of our own, given in the manifest, so that it can never stand in for another layer's. */
LAYER_EXPORT VkResult VKAPI_CALL crashcam_layer_negotiate(VkNegotiateLayerInterface *offer);

VkResult VKAPI_CALL crashcam_layer_negotiate(VkNegotiateLayerInterface *offer)
{
    if (offer->loaderLayerInterfaceVersion < LOADER_INTERFACE_VERSION) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    offer->loaderLayerInterfaceVersion = LOADER_INTERFACE_VERSION;
    offer->pfnGetInstanceProcAddr = instance_lookup;
    offer->pfnGetDeviceProcAddr = device_lookup;
    offer->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
