/* Records the commands of each route, and hands their result to the sink. */
#include "capture/vulkan/job.h"

/* How an image is used on one side of a barrier. */
typedef struct image_use {
    VkImageLayout layout;
    VkPipelineStageFlags stage;
    VkAccessFlags access;
} image_use;

static const image_use unused = {VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, 0};
static const image_use copy_source = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_ACCESS_TRANSFER_READ_BIT};
static const image_use copy_target = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_ACCESS_TRANSFER_WRITE_BIT};
static const image_use sampled = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                  VK_ACCESS_SHADER_READ_BIT};

/* One level and layer of an image. */
typedef struct plane {
    VkImage image;
    uint32_t mip_level, array_layer;
} plane;

/* What every step of one recording needs. */
typedef struct recording {
    const vulkan_context *context;
    const vulkan_device *device;
    const crashcam_vulkan_picture *picture;
    VkCommandBuffer commands;
    vulkan_job *job;
    plane source;
} recording;

static VkImageSubresourceRange range_of(plane p)
{
    return (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, p.mip_level, 1, p.array_layer, 1};
}

static VkImageSubresourceLayers layers_of(plane p)
{
    return (VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, p.mip_level, p.array_layer, 1};
}

static void change_use(const recording *r, plane p, image_use from, image_use to)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = from.access,
                                    .dstAccessMask = to.access,
                                    .oldLayout = from.layout,
                                    .newLayout = to.layout,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = p.image,
                                    .subresourceRange = range_of(p)};
    r->device->vkCmdPipelineBarrier(r->commands, from.stage, to.stage, 0, 0, NULL, 0, NULL, 1, &barrier);
}

/* We cannot know what the game did with its image or will do next, so both sides assume everything. These
 * stages and accesses are legal on every kind of queue. */
static image_use games_use(const recording *r)
{
    return (image_use){(VkImageLayout)r->picture->layout, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
}

static void borrow_source(const recording *r, image_use use)
{
    change_use(r, r->source, games_use(r), use);
}

static void return_source(const recording *r, image_use use)
{
    change_use(r, r->source, use, games_use(r));
}

/* A fence alone does not make the GPU's writes visible to the CPU. */
static void release_to_host(const recording *r, VkDescriptorBufferInfo written, VkPipelineStageFlags stage,
                            VkAccessFlags access)
{
    VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .srcAccessMask = access,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .buffer = written.buffer,
                                     .offset = written.offset,
                                     .size = written.range};
    r->device->vkCmdPipelineBarrier(r->commands, stage, VK_PIPELINE_STAGE_HOST_BIT, 0, 0, NULL, 1, &barrier, 0,
                                    NULL);
}

static VkResult record_copy_out(const recording *r, const vulkan_format *format)
{
    const crashcam_vulkan_picture *picture = r->picture;
    vulkan_job *job = r->job;
    VkDeviceSize stride = (VkDeviceSize)picture->width * format->pixel_bytes;
    VkResult result = vulkan_buffer_reserve(r->device, &job->readback, stride * picture->height);
    if (result != VK_SUCCESS) {
        return result;
    }
    job->source = (pixels_source){.data = job->readback.data,
                                  .stride = (ptrdiff_t)stride,
                                  .width = picture->width,
                                  .height = picture->height,
                                  .format = format->pixels_format,
                                  .color_space = picture->color_space};
    VkBufferImageCopy region = {.imageSubresource = layers_of(r->source),
                                .imageExtent = {picture->width, picture->height, 1}};
    borrow_source(r, copy_source);
    r->device->vkCmdCopyImageToBuffer(r->commands, r->source.image, copy_source.layout, job->readback.handle, 1,
                                      &region);
    return_source(r, copy_source);
    release_to_host(r, (VkDescriptorBufferInfo){job->readback.handle, 0, VK_WHOLE_SIZE},
                    VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    return VK_SUCCESS;
}

static VkResult choose_target(const recording *r, VkDescriptorBufferInfo *target)
{
    vulkan_job *job = r->job;
    VkDeviceSize bytes = canvas_bytes(r->context->canvas);
    job->claimed = r->context->channel.handle && sink_claim(r->context->cam, &job->frame, &job->slot);
    if (job->claimed) {
        *target = (VkDescriptorBufferInfo){r->context->channel.handle, job->slot.offset, bytes};
        return VK_SUCCESS;
    }
    VkResult result = vulkan_buffer_reserve(r->device, &job->readback, bytes);
    *target = (VkDescriptorBufferInfo){job->readback.handle, 0, bytes};
    return result;
}

/* A view inherits its image's usage, which may be more than its format allows: an sRGB image that is written
 * through a UNORM view, say. Such an image proves that the device lets a view state less. */
static bool outgrows_format(VkImageUsageFlags usage, VkFormatFeatureFlags features)
{
    return ((usage & VK_IMAGE_USAGE_STORAGE_BIT) && !(features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)) ||
           ((usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) && !(features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT));
}

/* All that can fail on the shader's routes, done before anything is recorded. */
static VkResult prepare_conversion(const recording *r, plane input, const vulkan_format *format,
                                   vulkan_conversion *conversion)
{
    static const VkImageViewUsageCreateInfo only_sampled = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, NULL,
                                                            VK_IMAGE_USAGE_SAMPLED_BIT};
    vulkan_job *job = r->job;
    bool is_games = input.image == r->source.image;
    VkFormat read_as = is_games ? format->format : format->stored;
    VkFormatFeatureFlags features = vulkan_device_features(r->device, read_as);
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .pNext = is_games && outgrows_format(r->picture->usage, features) ? &only_sampled
                                                                                                    : NULL,
                                  .image = input.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = read_as,
                                  .subresourceRange = range_of(input)};
    VkResult result =
        vulkan_created(&job->view, r->device->vkCreateImageView(r->device->handle, &view, NULL, &job->view));
    /* A filter would blend an sRGB view's light, and could spread a NaN to pixels that do not cover it. */
    bool decodes = read_as != format->stored;
    bool is_float = format->color_space == CRASHCAM_COLOR_SPACE_SCRGB;
    *conversion = (vulkan_conversion){.picture = {.imageView = job->view, .imageLayout = sampled.layout},
                                      .width = r->picture->width,
                                      .height = r->picture->height,
                                      .color_space = r->picture->color_space,
                                      .decodes_srgb = decodes,
                                      .filters = !decodes && !is_float &&
                                                 (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT),
                                      .canvas = r->context->canvas,
                                      .box = job->frame.box};
    return result == VK_SUCCESS ? choose_target(r, &conversion->target) : result;
}

static void record_conversion(const recording *r, const vulkan_conversion *conversion)
{
    vulkan_pipeline_dispatch(r->device, &r->context->pipeline, r->commands, (size_t)r->job->index, conversion);
    release_to_host(r, conversion->target, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT);
}

static VkResult record_sampling(const recording *r, const vulkan_format *format)
{
    vulkan_conversion conversion;
    VkResult result = prepare_conversion(r, r->source, format, &conversion);
    if (result != VK_SUCCESS) {
        return result;
    }
    borrow_source(r, sampled);
    record_conversion(r, &conversion);
    return_source(r, sampled);
    return VK_SUCCESS;
}

static VkResult record_through_scratch(const recording *r, const vulkan_format *format)
{
    VkExtent3D extent = {r->picture->width, r->picture->height, 1};
    vulkan_conversion conversion;
    VkResult result =
        vulkan_scratch_reserve(r->device, &r->job->scratch, format->stored, extent.width, extent.height);
    plane scratch = {.image = r->job->scratch.handle};
    if (result == VK_SUCCESS) {
        result = prepare_conversion(r, scratch, format, &conversion);
    }
    if (result != VK_SUCCESS) {
        return result;
    }
    VkImageCopy region = {
        .srcSubresource = layers_of(r->source), .dstSubresource = layers_of(scratch), .extent = extent};
    borrow_source(r, copy_source);
    change_use(r, scratch, unused, copy_target);
    r->device->vkCmdCopyImage(r->commands, r->source.image, copy_source.layout, scratch.image, copy_target.layout,
                              1, &region);
    return_source(r, copy_source);
    change_use(r, scratch, copy_target, sampled);
    record_conversion(r, &conversion);
    return VK_SUCCESS;
}

vulkan_route vulkan_route_for(const vulkan_context *context, const vulkan_format *format, VkImageUsageFlags usage)
{
    bool can_copy = usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (context->converter && can_copy && format->pixel_bytes) {
        return VULKAN_ROUTE_CPU;
    }
    if (!context->pipeline.layout) {
        return VULKAN_ROUTE_NONE;
    }
    if (usage & VK_IMAGE_USAGE_SAMPLED_BIT) {
        return VULKAN_ROUTE_SAMPLE;
    }
    return can_copy &&
                   (vulkan_device_features(&context->device, format->stored) & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)
               ? VULKAN_ROUTE_SCRATCH
               : VULKAN_ROUTE_NONE;
}

VkResult vulkan_job_record(const vulkan_context *context, vulkan_job *job, const crashcam_vulkan_picture *picture,
                           const vulkan_format *format)
{
    recording r = {.context = context,
                   .device = &context->device,
                   .picture = picture,
                   .commands = picture->command_buffer,
                   .job = job,
                   .source = {picture->image, picture->mip_level, picture->array_layer}};
    if (job->route == VULKAN_ROUTE_CPU) {
        return record_copy_out(&r, format);
    }
    return job->route == VULKAN_ROUTE_SAMPLE ? record_sampling(&r, format) : record_through_scratch(&r, format);
}

VkResult vulkan_job_create(const vulkan_context *context, vulkan_job *job, int index)
{
    job->index = index;
    return context->converter
               ? VK_SUCCESS
               : vulkan_buffer_reserve(&context->device, &job->readback, canvas_bytes(context->canvas));
}

static void forget_picture(const vulkan_context *context, vulkan_job *job)
{
    context->device.vkDestroyImageView(context->device.handle, job->view, NULL);
    job->view = VK_NULL_HANDLE;
    job->claimed = false;
}

void vulkan_job_deliver(const vulkan_context *context, vulkan_job *job)
{
    if (job->claimed) {
        sink_publish(context->cam, &job->frame, &job->slot);
    } else if (vulkan_buffer_invalidate(&context->device, &job->readback) != VK_SUCCESS) {
        sink_drop(context->cam);
    } else if (job->route == VULKAN_ROUTE_CPU) {
        pixels_capture(context->converter, context->cam, &job->frame, &job->source);
    } else {
        sink_deliver(context->cam, &job->frame, canvas_view(context->canvas, job->readback.data, job->frame.box));
    }
    forget_picture(context, job);
}

void vulkan_job_drop(const vulkan_context *context, vulkan_job *job)
{
    if (job->claimed) {
        sink_abandon(context->cam, &job->slot);
    } else {
        sink_drop(context->cam);
    }
    forget_picture(context, job);
}

void vulkan_job_free(const vulkan_context *context, vulkan_job *job)
{
    vulkan_buffer_free(&context->device, &job->readback);
    vulkan_scratch_free(&context->device, &job->scratch);
}
