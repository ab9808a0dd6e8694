/* What a layer needs beyond the core of Vulkan: the loader's interface, and where a surface keeps its window.
 * Like declarations.h, each part stands aside for the real header. */
#ifndef CRASHCAM_HOOKS_VULKAN_LOADER_H
#define CRASHCAM_HOOKS_VULKAN_LOADER_H

#include "capture/vulkan/declarations.h"

#ifndef CURRENT_LOADER_LAYER_INTERFACE_VERSION
enum { VK_LAYER_LINK_INFO = 0, VK_LOADER_DATA_CALLBACK = 1 };

typedef VkResult(VKAPI_CALL *PFN_vkSetDeviceLoaderData)(VkDevice device, void *object);

typedef struct VkNegotiateLayerInterface {
    uint32_t sType;
    void *pNext;
    uint32_t loaderLayerInterfaceVersion;
    PFN_vkGetInstanceProcAddr pfnGetInstanceProcAddr;
    PFN_vkGetDeviceProcAddr pfnGetDeviceProcAddr;
    PFN_vkGetInstanceProcAddr pfnGetPhysicalDeviceProcAddr;
} VkNegotiateLayerInterface;

typedef struct VkLayerInstanceLink {
    struct VkLayerInstanceLink *pNext;
    PFN_vkGetInstanceProcAddr pfnNextGetInstanceProcAddr;
} VkLayerInstanceLink;

typedef struct VkLayerInstanceCreateInfo {
    VkStructureType sType;
    const void *pNext;
    uint32_t function;
    union {
        VkLayerInstanceLink *pLayerInfo;
    } u;
} VkLayerInstanceCreateInfo;

typedef struct VkLayerDeviceLink {
    struct VkLayerDeviceLink *pNext;
    PFN_vkGetInstanceProcAddr pfnNextGetInstanceProcAddr;
    PFN_vkGetDeviceProcAddr pfnNextGetDeviceProcAddr;
} VkLayerDeviceLink;

typedef struct VkLayerDeviceCreateInfo {
    VkStructureType sType;
    const void *pNext;
    uint32_t function;
    union {
        VkLayerDeviceLink *pLayerInfo;
        PFN_vkSetDeviceLoaderData pfnSetDeviceLoaderData;
    } u;
} VkLayerDeviceCreateInfo;
#endif

#ifndef VULKAN_XLIB_H_
struct VkXlibSurfaceCreateInfoKHR {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    void *dpy;
    unsigned long window;
};
#endif

#ifndef VULKAN_XCB_H_
struct VkXcbSurfaceCreateInfoKHR {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    void *connection;
    uint32_t window;
};
#endif

#ifndef VULKAN_WIN32_H_
struct VkWin32SurfaceCreateInfoKHR {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    void *hinstance;
    void *hwnd;
};
#endif

/* From VK_KHR_extended_flags, which is newer than the registry that declarations.h is made from. Where one of its
 * structures is chained, the usage of 32 bits is ignored. */
enum { WIDE_IMAGE_USAGE_TYPE = 1000668002, WIDE_VIEW_USAGE_TYPE = 1000668003 };

typedef struct wide_usage {
    uint32_t sType;
    const void *pNext;
    uint64_t usage;
} wide_usage;

/* The first structure of this type in a chain, or null. */
static inline const void *chain_find(const void *chain, uint32_t type)
{
    const VkBaseInStructure *link = chain;
    while (link && (uint32_t)link->sType != type) {
        link = link->pNext;
    }
    return link;
}

/* The loader's own structure of this type and function in a create info's chain, or null. The instance's and
 * the device's begin alike. */
static inline void *loader_find(const void *chain, VkStructureType type, uint32_t function)
{
    const VkLayerDeviceCreateInfo *link = chain;
    while (link && (link->sType != type || (uint32_t)link->function != function)) {
        link = link->pNext;
    }
    return (void *)link;
}

/* An instance shares this with its physical devices, and a device with its queues. */
static inline uint64_t loader_dispatch_key(const void *dispatchable)
{
    return (uintptr_t)(*(void *const *)dispatchable);
}

#endif
