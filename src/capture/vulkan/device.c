/* Finds the device's functions through the game's loader, and learns what the device can do. */
#include "capture/vulkan/device.h"

enum { MAX_QUEUE_FAMILIES = 64 };

static bool load_functions(vulkan_device *device, const crashcam_vulkan_options *options,
                           PFN_vkGetDeviceProcAddr device_lookup, problem *why)
{
    const char *missing = NULL;
#define LOAD(name, found)               \
    device->name = (PFN_##name)(found); \
    missing = device->name ? missing : #name;
#define LOAD_FROM_INSTANCE(name) LOAD(name, options->get_instance_proc_addr(options->instance, #name))
#define LOAD_FROM_DEVICE(name) LOAD(name, device_lookup(options->device, #name))
    VULKAN_INSTANCE_FUNCTIONS(LOAD_FROM_INSTANCE)
    VULKAN_DEVICE_FUNCTIONS(LOAD_FROM_DEVICE)
    return !missing || problem_set(why, "the Vulkan loader has no %s", missing);
}

static void prepare_import(vulkan_device *device, const crashcam_vulkan_options *options,
                           PFN_vkGetDeviceProcAddr device_lookup)
{
    /* The extension's name comes first: a loader offers the core one even to a 1.0 instance, where it is illegal.
     */
    PFN_vkVoidFunction query =
        options->get_instance_proc_addr(options->instance, "vkGetPhysicalDeviceProperties2KHR");
    if (!query) {
        query = options->get_instance_proc_addr(options->instance, "vkGetPhysicalDeviceProperties2");
    }
    device->vkGetMemoryHostPointerPropertiesEXT = (PFN_vkGetMemoryHostPointerPropertiesEXT)device_lookup(
        options->device, "vkGetMemoryHostPointerPropertiesEXT");
    if (query && device->vkGetMemoryHostPointerPropertiesEXT) {
        VkPhysicalDeviceExternalMemoryHostPropertiesEXT host = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT};
        VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &host};
        ((PFN_vkGetPhysicalDeviceProperties2)query)(options->physical_device, &all);
        device->import_alignment = host.minImportedHostPointerAlignment;
    }
}

static bool read_queue_family(vulkan_device *device, const crashcam_vulkan_options *options, problem *why)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = 0;
    device->vkGetPhysicalDeviceQueueFamilyProperties(options->physical_device, &count, NULL);
    count = count < MAX_QUEUE_FAMILIES ? count : MAX_QUEUE_FAMILIES;
    device->vkGetPhysicalDeviceQueueFamilyProperties(options->physical_device, &count, families);
    if (options->queue_family >= count) {
        return problem_set(why, "there is no Vulkan queue family %u: the device has %u",
                           (unsigned)options->queue_family, (unsigned)count);
    }
    device->queue_flags = families[options->queue_family].queueFlags;
    if (!(device->queue_flags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT))) {
        return problem_set(why, "Vulkan queue family %u can neither compute nor copy, so it cannot capture",
                           (unsigned)options->queue_family);
    }
    return true;
}

bool vulkan_device_open(vulkan_device *device, const crashcam_vulkan_options *options, problem *why)
{
    *device = (vulkan_device){.handle = options->device, .physical = options->physical_device};
    PFN_vkGetDeviceProcAddr device_lookup = options->get_device_proc_addr;
    if (!device_lookup) {
        device_lookup =
            (PFN_vkGetDeviceProcAddr)options->get_instance_proc_addr(options->instance, "vkGetDeviceProcAddr");
    }
    if (!device_lookup) {
        return problem_set(why, "the Vulkan loader has no vkGetDeviceProcAddr");
    }
    if (!load_functions(device, options, device_lookup, why)) {
        return false;
    }
    device->vkGetPhysicalDeviceProperties(options->physical_device, &device->properties);
    device->vkGetPhysicalDeviceMemoryProperties(options->physical_device, &device->memory);
    if (options->host_import) {
        prepare_import(device, options, device_lookup);
    }
    return read_queue_family(device, options, why);
}

VkFormatFeatureFlags vulkan_device_features(const vulkan_device *device, VkFormat format)
{
    VkFormatProperties properties;
    device->vkGetPhysicalDeviceFormatProperties(device->physical, format, &properties);
    return properties.optimalTilingFeatures;
}
