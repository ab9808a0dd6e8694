/* Follows devices and their queues, and enables the extension that lets the GPU write into the channel. */
#include "hooks/vulkan/layer.h"

#include <stdlib.h>
#include <string.h>

enum { VULKAN_1_1 = 1 << 22 | 1 << 12 };

static const char host_import_extension[] = "VK_EXT_external_memory_host";

layer_device *layer_device_of(const void *device_or_queue)
{
    return device_or_queue ? records_find(RECORD_DEVICE, NULL, loader_dispatch_key(device_or_queue)) : NULL;
}

static bool enables(const VkDeviceCreateInfo *info, const char *extension)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (strcmp(info->ppEnabledExtensionNames[i], extension) == 0) {
            return true;
        }
    }
    return false;
}

static bool offers(const layer_instance *instance, VkPhysicalDevice physical, const char *extension)
{
    uint32_t count = 0;
    if (instance->vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL) != VK_SUCCESS) {
        return false;
    }
    bool found = false;
    VkExtensionProperties *all = calloc((size_t)count + 1, sizeof *all);
    if (all && instance->vkEnumerateDeviceExtensionProperties(physical, NULL, &count, all) == VK_SUCCESS) {
        for (uint32_t i = 0; i < count && !found; i++) {
            found = strcmp(all[i].extensionName, extension) == 0;
        }
    }
    free(all);
    return found;
}

static uint32_t lowest_family(const VkDeviceCreateInfo *info)
{
    uint32_t lowest = UINT32_MAX;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *queues = &info->pQueueCreateInfos[i];
        lowest = queues->queueFamilyIndex < lowest ? queues->queueFamilyIndex : lowest;
    }
    return lowest;
}

static VkResult create_below(layer_device *device, PFN_vkCreateDevice create, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    VkDeviceCreateInfo changed = *info;
    const char **extensions = NULL;
    VkPhysicalDeviceProperties properties;
    device->instance->vkGetPhysicalDeviceProperties(device->physical, &properties);
    bool newer = device->instance->api_version >= VULKAN_1_1 && properties.apiVersion >= VULKAN_1_1;
    device->is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    device->has_view_usage = newer || enables(info, "VK_KHR_maintenance2");
    /* Only from 1.1 on, where all that the extension depends on is core: the game's instance stays as it made it.
     */
    device->host_import = newer && enables(info, "VK_KHR_swapchain") &&
                          offers(device->instance, device->physical, host_import_extension);
    if (device->host_import && !enables(info, host_import_extension)) {
        extensions = calloc((size_t)info->enabledExtensionCount + 1, sizeof *extensions);
        device->host_import = extensions != NULL;
    }
    if (extensions) {
        memcpy((void *)extensions, info->ppEnabledExtensionNames,
               info->enabledExtensionCount * sizeof *extensions);
        extensions[changed.enabledExtensionCount++] = host_import_extension;
        changed.ppEnabledExtensionNames = extensions;
    }
    VkResult result = create(device->physical, &changed, allocator, handle);
    free((void *)extensions);
    return result;
}

VkResult VKAPI_CALL layer_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                        const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *chain = loader_find(info->pNext, type, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *callback = loader_find(info->pNext, type, VK_LOADER_DATA_CALLBACK);
    const layer_instance *instance = layer_instance_of(physical);
    if (!chain || !callback || !instance) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    layer_device *device = malloc(sizeof *device);
    if (!device) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    const VkLayerDeviceLink *link = chain->u.pLayerInfo;
    chain->u.pLayerInfo = link->pNext;
    *device = (layer_device){.instance = instance,
                             .physical = physical,
                             .likely_family = lowest_family(info),
                             .lookup = link->pfnNextGetDeviceProcAddr,
                             .adopt = callback->u.pfnSetDeviceLoaderData};
    PFN_vkVoidFunction create = link->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    VkResult result = create_below(device, (PFN_vkCreateDevice)create, info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(device);
        return result;
    }
    device->handle = *handle;
#define LOAD(name) device->name = (PFN_##name)device->lookup(*handle, #name);
    LAYER_DEVICE_FUNCTIONS(LOAD)
    records_add(device, RECORD_DEVICE, NULL, loader_dispatch_key(*handle));
    return VK_SUCCESS;
}

void VKAPI_CALL layer_destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    layer_device *device = handle ? records_take(RECORD_DEVICE, NULL, loader_dispatch_key(handle)) : NULL;
    if (device) {
        layer_close_captures(device);
        layer_free_swapchain(device, device->parked);
        device->vkDestroyDevice(handle, allocator);
        records_free(device);
    }
}

/* We learn queues as the game fetches them: one that was made with flags cannot be fetched without. */
static void note_queue(const layer_device *device, VkQueue queue, uint32_t family)
{
    if (!queue || records_find(RECORD_QUEUE, device, (uintptr_t)queue)) {
        return;
    }
    layer_queue *known = malloc(sizeof *known);
    if (known) {
        known->family = family;
        records_add(known, RECORD_QUEUE, device, (uintptr_t)queue);
    }
}

void VKAPI_CALL layer_get_queue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue)
{
    const layer_device *device = layer_device_of(handle);
    device->vkGetDeviceQueue(handle, family, index, queue);
    note_queue(device, *queue, family);
}

void VKAPI_CALL layer_get_queue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
    const layer_device *device = layer_device_of(handle);
    device->vkGetDeviceQueue2(handle, info, queue);
    note_queue(device, *queue, info->queueFamilyIndex);
}
