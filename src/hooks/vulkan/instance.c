/* Follows instances, and notes which window each surface shows. */
#include "hooks/vulkan/layer.h"

#include <stdlib.h>

typedef struct layer_surface {
    record record;
    layer_window window;
} layer_surface;

const layer_instance *layer_instance_of(const void *instance_or_physical_device)
{
    return instance_or_physical_device
               ? records_find(RECORD_INSTANCE, NULL, loader_dispatch_key(instance_or_physical_device))
               : NULL;
}

VkResult VKAPI_CALL layer_create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                          VkInstance *handle)
{
    VkLayerInstanceCreateInfo *chain =
        loader_find(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    if (!chain) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    layer_instance *instance = calloc(1, sizeof *instance);
    if (!instance) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    instance->lookup = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)instance->lookup(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(instance);
        return result;
    }
    const VkApplicationInfo *application = info->pApplicationInfo;
    instance->handle = *handle;
    instance->api_version = application ? application->apiVersion : 0;
#define LOAD(name) instance->name = (PFN_##name)instance->lookup(*handle, #name);
    LAYER_INSTANCE_FUNCTIONS(LOAD)
    records_add(instance, RECORD_INSTANCE, NULL, loader_dispatch_key(*handle));
    return VK_SUCCESS;
}

void VKAPI_CALL layer_destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    layer_instance *instance = handle ? records_take(RECORD_INSTANCE, NULL, loader_dispatch_key(handle)) : NULL;
    if (instance) {
        instance->vkDestroyInstance(handle, allocator);
        records_free(instance);
    }
}

static VkResult note_surface(const layer_instance *instance, VkResult created, const VkSurfaceKHR *surface,
                             layer_window window)
{
    layer_surface *known = created == VK_SUCCESS ? malloc(sizeof *known) : NULL;
    if (known) {
        known->window = window;
        records_add(known, RECORD_SURFACE, instance, (uint64_t)*surface);
    }
    return created;
}

VkResult VKAPI_CALL layer_create_xlib_surface(VkInstance handle, const VkXlibSurfaceCreateInfoKHR *info,
                                              const VkAllocationCallbacks *allocator, VkSurfaceKHR *surface)
{
    const layer_instance *instance = layer_instance_of(handle);
    return note_surface(instance, instance->vkCreateXlibSurfaceKHR(handle, info, allocator, surface), surface,
                        (layer_window){info->window, CRASHCAM_WINDOW_X11});
}

VkResult VKAPI_CALL layer_create_xcb_surface(VkInstance handle, const VkXcbSurfaceCreateInfoKHR *info,
                                             const VkAllocationCallbacks *allocator, VkSurfaceKHR *surface)
{
    const layer_instance *instance = layer_instance_of(handle);
    return note_surface(instance, instance->vkCreateXcbSurfaceKHR(handle, info, allocator, surface), surface,
                        (layer_window){info->window, CRASHCAM_WINDOW_X11});
}

VkResult VKAPI_CALL layer_create_win32_surface(VkInstance handle, const VkWin32SurfaceCreateInfoKHR *info,
                                               const VkAllocationCallbacks *allocator, VkSurfaceKHR *surface)
{
    const layer_instance *instance = layer_instance_of(handle);
    return note_surface(instance, instance->vkCreateWin32SurfaceKHR(handle, info, allocator, surface), surface,
                        (layer_window){(uintptr_t)info->hwnd, CRASHCAM_WINDOW_WIN32});
}

void VKAPI_CALL layer_destroy_surface(VkInstance handle, VkSurfaceKHR surface,
                                      const VkAllocationCallbacks *allocator)
{
    const layer_instance *instance = layer_instance_of(handle);
    records_free(records_take(RECORD_SURFACE, instance, (uint64_t)surface));
    instance->vkDestroySurfaceKHR(handle, surface, allocator);
}

layer_window layer_window_of(const layer_instance *instance, VkSurfaceKHR surface)
{
    /* On Wayland and the like the surface itself tells windows apart. */
    const layer_surface *known = records_find(RECORD_SURFACE, instance, (uint64_t)surface);
    return known ? known->window : (layer_window){(uint64_t)surface, CRASHCAM_WINDOW_OTHER};
}
