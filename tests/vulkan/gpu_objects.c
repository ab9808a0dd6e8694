/* Buffers, images and command buffers on a test's device. */
#include "vulkan/gpu.h"

static VkDeviceMemory allocate(const gpu *g, VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(g->physical, &kinds);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (~kinds.memoryTypes[type].propertyFlags & flags)) {
        type++;
        CHECK(type < kinds.memoryTypeCount);
    }
    VkDeviceMemory memory;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    CHECK_VK(vkAllocateMemory(g->device, &info, NULL, &memory));
    return memory;
}

gpu_buffer gpu_buffer_create(const gpu *g, VkDeviceSize size)
{
    gpu_buffer buffer;
    VkMemoryRequirements needs;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK_VK(vkCreateBuffer(g->device, &info, NULL, &buffer.handle));
    vkGetBufferMemoryRequirements(g->device, buffer.handle, &needs);
    buffer.memory = allocate(g, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK_VK(vkBindBufferMemory(g->device, buffer.handle, buffer.memory, 0));
    CHECK_VK(vkMapMemory(g->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.data));
    return buffer;
}

void gpu_buffer_free(const gpu *g, gpu_buffer buffer)
{
    vkDestroyBuffer(g->device, buffer.handle, NULL);
    vkFreeMemory(g->device, buffer.memory, NULL);
}

gpu_image gpu_image_create(const gpu *g, crashcam_vulkan_picture picture)
{
    gpu_image image = {.picture = picture};
    VkMemoryRequirements needs;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        /* No sRGB format can be stored to, but a UNORM view of it can. */
        .flags = picture.usage & VK_IMAGE_USAGE_STORAGE_BIT
                     ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT
                     : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = (VkFormat)picture.format,
        .extent = {picture.width << picture.mip_level, picture.height << picture.mip_level, 1},
        .mipLevels = picture.mip_level + 1,
        .arrayLayers = picture.array_layer + 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = picture.usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    CHECK_VK(vkCreateImage(g->device, &info, NULL, &image.handle));
    vkGetImageMemoryRequirements(g->device, image.handle, &needs);
    image.memory = allocate(g, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK_VK(vkBindImageMemory(g->device, image.handle, image.memory, 0));
    image.picture.struct_size = sizeof image.picture;
    image.picture.image = image.handle;
    return image;
}

void gpu_image_free(const gpu *g, const gpu_image *image)
{
    vkDestroyImage(g->device, image->handle, NULL);
    vkFreeMemory(g->device, image->memory, NULL);
}

void gpu_image_upload(const gpu *g, const gpu_image *image, const void *data, size_t size)
{
    const crashcam_vulkan_picture *picture = &image->picture;
    gpu_buffer staging = gpu_buffer_create(g, size);
    memcpy(staging.data, data, size);
    VkBufferImageCopy region = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, picture->mip_level, picture->array_layer, 1},
        .imageExtent = {picture->width, picture->height, 1}};
    VkCommandBuffer commands = gpu_commands(g);
    gpu_begin(commands);
    gpu_barrier(commands, image->handle, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, staging.handle, image->handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                           &region);
    gpu_barrier(commands, image->handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, (VkImageLayout)picture->layout);
    gpu_submit(g, commands, VK_NULL_HANDLE);
    gpu_finish(g, commands);
    gpu_buffer_free(g, staging);
}

VkCommandBuffer gpu_commands(const gpu *g)
{
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, g->pool,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    CHECK_VK(vkAllocateCommandBuffers(g->device, &info, &commands));
    return commands;
}

void gpu_begin(VkCommandBuffer commands)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK_VK(vkBeginCommandBuffer(commands, &info));
}

void gpu_submit(const gpu *g, VkCommandBuffer commands, VkFence fence)
{
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK_VK(vkEndCommandBuffer(commands));
    CHECK_VK(vkQueueSubmit(g->queue, 1, &info, fence));
}

void gpu_finish(const gpu *g, VkCommandBuffer commands)
{
    CHECK_VK(vkQueueWaitIdle(g->queue));
    vkFreeCommandBuffers(g->device, g->pool, 1, &commands);
}

void gpu_barrier(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to)
{
    const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, any, any};
    VkImageMemoryBarrier layout = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        NULL,
        any,
        any,
        from,
        to,
        VK_QUEUE_FAMILY_IGNORED,
        VK_QUEUE_FAMILY_IGNORED,
        image,
        {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
                         &memory, 0, NULL, 1, &layout);
}

VkFence gpu_signalled_fence(const gpu *g)
{
    VkFence fence;
    VkFenceCreateInfo info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL, VK_FENCE_CREATE_SIGNALED_BIT};
    CHECK_VK(vkCreateFence(g->device, &info, NULL, &fence));
    return fence;
}
