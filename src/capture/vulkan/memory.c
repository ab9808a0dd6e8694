/* Our buffers and scratch images, and the choice of memory for them. */
#include "capture/vulkan/device.h"

/* Types are listed best first, so the first that fits is the one to take. */
static bool find_memory_type(const vulkan_device *device, uint32_t allowed, VkMemoryPropertyFlags flags,
                             uint32_t *type)
{
    for (*type = 0; *type < device->memory.memoryTypeCount; ++*type) {
        if ((allowed >> *type & 1) && (device->memory.memoryTypes[*type].propertyFlags & flags) == flags) {
            return true;
        }
    }
    return false;
}

static VkResult allocate(const vulkan_device *device, VkMemoryRequirements needs, VkMemoryPropertyFlags required,
                         VkMemoryPropertyFlags preferred, const void *extension, VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .pNext = extension, .allocationSize = needs.size};
    if (!find_memory_type(device, needs.memoryTypeBits, required | preferred, &info.memoryTypeIndex) &&
        !find_memory_type(device, needs.memoryTypeBits, required, &info.memoryTypeIndex)) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    return vulkan_created(memory, device->vkAllocateMemory(device->handle, &info, NULL, memory));
}

static VkResult create_buffer(const vulkan_device *device, vulkan_buffer *buffer, VkDeviceSize size,
                              const void *extension, VkMemoryRequirements *needs)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .pNext = extension,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkResult result =
        vulkan_created(&buffer->handle, device->vkCreateBuffer(device->handle, &info, NULL, &buffer->handle));
    if (result == VK_SUCCESS) {
        buffer->size = size;
        device->vkGetBufferMemoryRequirements(device->handle, buffer->handle, needs);
    }
    return result;
}

VkResult vulkan_buffer_reserve(const vulkan_device *device, vulkan_buffer *buffer, VkDeviceSize size)
{
    if (buffer->size >= size) {
        return VK_SUCCESS;
    }
    vulkan_buffer_free(device, buffer);
    VkMemoryRequirements needs;
    void *data = NULL;
    VkResult result = create_buffer(device, buffer, size, NULL, &needs);
    if (result == VK_SUCCESS) {
        /* Reading uncached memory is tens of times slower. */
        result = allocate(device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                          NULL, &buffer->memory);
    }
    if (result == VK_SUCCESS) {
        result = device->vkBindBufferMemory(device->handle, buffer->handle, buffer->memory, 0);
    }
    if (result == VK_SUCCESS) {
        result = device->vkMapMemory(device->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0, &data);
    }
    buffer->data = data;
    if (result != VK_SUCCESS) {
        vulkan_buffer_free(device, buffer);
    }
    return result;
}

bool vulkan_buffer_import(const vulkan_device *device, vulkan_buffer *buffer, uint8_t *data, VkDeviceSize size)
{
    const VkExternalMemoryHandleTypeFlagBits kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    VkMemoryHostPointerPropertiesEXT host = {.sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    if (!device->import_alignment || ((uintptr_t)data | size) % device->import_alignment != 0 ||
        device->vkGetMemoryHostPointerPropertiesEXT(device->handle, kind, data, &host) != VK_SUCCESS) {
        return false;
    }
    VkExternalMemoryBufferCreateInfo external = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                 .handleTypes = kind};
    VkImportMemoryHostPointerInfoEXT import = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, .handleType = kind, .pHostPointer = data};
    VkMemoryRequirements needs;
    /* Coherent, because the reader is another process, which cannot ask the driver to invalidate. */
    bool imported = create_buffer(device, buffer, size, &external, &needs) == VK_SUCCESS && needs.size <= size &&
                    allocate(device, (VkMemoryRequirements){size, 0, needs.memoryTypeBits & host.memoryTypeBits},
                             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, VK_MEMORY_PROPERTY_HOST_CACHED_BIT, &import,
                             &buffer->memory) == VK_SUCCESS &&
                    device->vkBindBufferMemory(device->handle, buffer->handle, buffer->memory, 0) == VK_SUCCESS;
    buffer->data = data;
    if (!imported) {
        vulkan_buffer_free(device, buffer);
    }
    return imported;
}

VkResult vulkan_buffer_invalidate(const vulkan_device *device, const vulkan_buffer *buffer)
{
    VkMappedMemoryRange all = {
        .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, .memory = buffer->memory, .size = VK_WHOLE_SIZE};
    return device->vkInvalidateMappedMemoryRanges(device->handle, 1, &all);
}

void vulkan_buffer_free(const vulkan_device *device, vulkan_buffer *buffer)
{
    device->vkDestroyBuffer(device->handle, buffer->handle, NULL);
    device->vkFreeMemory(device->handle, buffer->memory, NULL);
    *buffer = (vulkan_buffer){0};
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

VkResult vulkan_scratch_reserve(const vulkan_device *device, vulkan_scratch *scratch, VkFormat format,
                                uint32_t width, uint32_t height)
{
    if (scratch->format == format && scratch->extent.width >= width && scratch->extent.height >= height) {
        return VK_SUCCESS;
    }
    /* It never shrinks, so that a size that changes on every frame soon stops allocating. */
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {larger(width, scratch->extent.width), larger(height, scratch->extent.height), 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    vulkan_scratch_free(device, scratch);
    VkResult result =
        vulkan_created(&scratch->handle, device->vkCreateImage(device->handle, &info, NULL, &scratch->handle));
    if (result == VK_SUCCESS) {
        VkMemoryRequirements needs;
        device->vkGetImageMemoryRequirements(device->handle, scratch->handle, &needs);
        result = allocate(device, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, NULL, &scratch->memory);
    }
    if (result == VK_SUCCESS) {
        result = device->vkBindImageMemory(device->handle, scratch->handle, scratch->memory, 0);
    }
    scratch->format = format;
    scratch->extent = info.extent;
    if (result != VK_SUCCESS) {
        vulkan_scratch_free(device, scratch);
    }
    return result;
}

void vulkan_scratch_free(const vulkan_device *device, vulkan_scratch *scratch)
{
    device->vkDestroyImage(device->handle, scratch->handle, NULL);
    device->vkFreeMemory(device->handle, scratch->memory, NULL);
    *scratch = (vulkan_scratch){0};
}
