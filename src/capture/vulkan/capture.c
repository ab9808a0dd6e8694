/* The calls of crashcam_vulkan.h: they check what the game passes, and say what went wrong. */
#include "capture/vulkan/flights.h"
#include "os/os.h"

#include <stdlib.h>

/* The sizes of the first release, which later ones must go on accepting. */
#define FIRST_OPTIONS_SIZE (offsetof(crashcam_vulkan_options, reserved) + sizeof(void *))
#define FIRST_PICTURE_SIZE (offsetof(crashcam_vulkan_picture, window) + sizeof(uint64_t))

/* No game runs this many frames ahead of its GPU. */
enum { STUCK_DROPS = 100 };

struct crashcam_vulkan {
    vulkan_context context;
    vulkan_flights flights;
    uint32_t fork_count;
    uint64_t drops_in_a_row;
};

static crashcam_result result_of(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    case VK_ERROR_DEVICE_LOST:
        return CRASHCAM_ERROR_DEVICE_LOST;
    default:
        return CRASHCAM_ERROR_GRAPHICS;
    }
}

PRINTF_LIKE(3, 4)
static crashcam_result fail(crashcam_vulkan *vulkan, crashcam_result result, const char *format, ...)
{
    problem why;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(why.text, sizeof why.text, format, arguments);
    va_end(arguments);
    sink_log(vulkan->context.cam, CRASHCAM_LOG_ERROR, "%s", why.text);
    return result;
}

/* ---- Making and freeing ---- */

static crashcam_result read_options(crashcam_vulkan_options *options, const crashcam_vulkan_options *theirs)
{
    crashcam_result result = sink_read_struct(options, sizeof *options, FIRST_OPTIONS_SIZE, theirs);
    if (result != CRASHCAM_OK) {
        return result;
    }
    if (options->reserved) {
        return CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    bool complete = options->instance && options->physical_device && options->device &&
                    options->get_instance_proc_addr && options->convert <= CRASHCAM_VULKAN_CONVERT_CPU;
    return complete ? CRASHCAM_OK : CRASHCAM_ERROR_ARGUMENT;
}

static VkResult create_resources(crashcam_vulkan *vulkan, uint32_t convert)
{
    vulkan_context *context = &vulkan->context;
    const vulkan_device *device = &context->device;
    bool can_compute = device->queue_flags & VK_QUEUE_COMPUTE_BIT;
    bool software = device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (!can_compute || convert == CRASHCAM_VULKAN_CONVERT_CPU ||
        (convert == CRASHCAM_VULKAN_CONVERT_AUTO && software)) {
        context->converter = pixels_converter_create(context->canvas);
        if (!context->converter) {
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
    } else {
        sink_memory slots = sink_slots(context->cam);
        vulkan_buffer_import(device, &context->channel, slots.data, slots.size);
    }
    /* Even where the CPU is preferred: some images can only be sampled. */
    VkResult result = can_compute ? vulkan_pipeline_create(device, &context->pipeline) : VK_SUCCESS;
    return result == VK_SUCCESS ? vulkan_flights_create(context, &vulkan->flights) : result;
}

static void free_resources(crashcam_vulkan *vulkan)
{
    vulkan_context *context = &vulkan->context;
    vulkan_flights_free(context, &vulkan->flights);
    vulkan_pipeline_free(&context->device, &context->pipeline);
    vulkan_buffer_free(&context->device, &context->channel);
    pixels_converter_destroy(context->converter);
}

static void announce(const vulkan_context *context)
{
    const VkPhysicalDeviceProperties *gpu = &context->device.properties;
    const char *way = context->channel.handle ? "on the GPU, straight into the channel" : "on the GPU";
    sink_set_gpu(context->cam, gpu->vendorID, gpu->deviceName);
    sink_log(context->cam, CRASHCAM_LOG_INFO, "Vulkan capture on %s converts %s", gpu->deviceName,
             context->converter ? "on the CPU" : way);
}

static crashcam_result set_up(crashcam_vulkan *vulkan, const crashcam_vulkan_options *options)
{
    problem why;
    if (!vulkan_device_open(&vulkan->context.device, options, &why)) {
        return fail(vulkan, CRASHCAM_ERROR_GRAPHICS, "%s", why.text);
    }
    VkResult result = create_resources(vulkan, options->convert);
    if (result != VK_SUCCESS) {
        free_resources(vulkan);
        return fail(vulkan, result_of(result), "Vulkan capture cannot be set up: VkResult %d", (int)result);
    }
    announce(&vulkan->context);
    return CRASHCAM_OK;
}

crashcam_result crashcam_vulkan_create(crashcam *cam, const crashcam_vulkan_options *options,
                                       crashcam_vulkan **vulkan)
{
    if (vulkan) {
        *vulkan = NULL;
    }
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    crashcam_vulkan_options ours;
    crashcam_result result = vulkan ? read_options(&ours, options) : CRASHCAM_ERROR_ARGUMENT;
    if (result != CRASHCAM_OK) {
        return result;
    }
    crashcam_vulkan *made = calloc(1, sizeof *made);
    if (!made) {
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    made->context.cam = cam;
    made->context.canvas = sink_canvas(cam);
    made->fork_count = os_fork_count();
    result = set_up(made, &ours);
    if (result != CRASHCAM_OK) {
        free(made);
        return result;
    }
    sink_retain(cam);
    *vulkan = made;
    return CRASHCAM_OK;
}

/* Unlike sink_active, still true after crashcam_stop: work on the GPU must be seen to its end. */
static bool is_ours(const crashcam_vulkan *vulkan)
{
    return vulkan && vulkan->fork_count == os_fork_count();
}

crashcam_result crashcam_vulkan_destroy(crashcam_vulkan *vulkan, uint32_t timeout_ms)
{
    if (!is_ours(vulkan)) {
        return CRASHCAM_OFF;
    }
    if (!vulkan_flights_collect(&vulkan->context, &vulkan->flights, timeout_ms)) {
        return CRASHCAM_ERROR_TIMEOUT;
    }
    free_resources(vulkan);
    sink_release(vulkan->context.cam);
    free(vulkan);
    return CRASHCAM_OK;
}

/* ---- Every frame ---- */

static const char *why_unreadable(const vulkan_context *context, VkImageUsageFlags usage)
{
    if (!context->pipeline.handle) {
        return "a queue without compute needs TRANSFER_SRC usage and an 8-bit, 10-bit or FP16 format";
    }
    return usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT ? "the device cannot sample its format; convert on the CPU"
                                                   : "its usage has neither SAMPLED nor TRANSFER_SRC";
}

static crashcam_result check_image(crashcam_vulkan *vulkan, const crashcam_vulkan_picture *picture,
                                   const vulkan_format *format)
{
    if (!picture->image || !picture->command_buffer || picture->layout == VK_IMAGE_LAYOUT_UNDEFINED ||
        picture->layout == VK_IMAGE_LAYOUT_PREINITIALIZED) {
        return fail(vulkan, CRASHCAM_ERROR_ARGUMENT,
                    "a Vulkan picture needs an image, its layout and a command buffer");
    }
    if (picture->color_space > CRASHCAM_COLOR_SPACE_PQ) {
        return fail(vulkan, CRASHCAM_ERROR_FORMAT, "there is no colour space %u", (unsigned)picture->color_space);
    }
    if (!format) {
        return fail(vulkan, CRASHCAM_ERROR_FORMAT, "VkFormat %u cannot be captured", (unsigned)picture->format);
    }
    if (vulkan_route_for(&vulkan->context, format, picture->usage) == VULKAN_ROUTE_NONE) {
        return fail(vulkan, CRASHCAM_ERROR_FORMAT, "the Vulkan image cannot be read: %s",
                    why_unreadable(&vulkan->context, picture->usage));
    }
    return CRASHCAM_OK;
}

static crashcam_result start_flight(crashcam_vulkan *vulkan, const sink_frame *frame,
                                    const crashcam_vulkan_picture *picture, const vulkan_format *format,
                                    VkFence *fence)
{
    VkResult result = vulkan_flights_start(&vulkan->context, &vulkan->flights, frame, picture, format, fence);
    if (result == VK_SUCCESS) {
        vulkan->drops_in_a_row = 0;
    } else if (result != VK_NOT_READY) {
        return fail(vulkan, result_of(result), "a Vulkan picture cannot be captured: VkResult %d", (int)result);
    } else if (!vulkan->flights.device_lost && ++vulkan->drops_in_a_row >= STUCK_DROPS) {
        return fail(
            vulkan, CRASHCAM_ERROR_GRAPHICS,
            "Vulkan capture is stuck: pass each fence to vkQueueSubmit, then to crashcam_vulkan_submitted");
    }
    return CRASHCAM_OK;
}

static crashcam_result present(crashcam_vulkan *vulkan, crashcam_vulkan_picture *picture, VkFence *fence)
{
    const vulkan_format *format = vulkan_format_find(picture->format);
    bool minimised = picture->width <= 1 || picture->height <= 1;
    crashcam_result result = minimised ? CRASHCAM_OK : check_image(vulkan, picture, format);
    if (result != CRASHCAM_OK) {
        /* No picture, but no hang either. */
        crashcam_heartbeat(vulkan->context.cam);
        return result;
    }
    sink_frame frame;
    result = sink_present(vulkan->context.cam,
                          &(sink_picture){.width = picture->width,
                                          .height = picture->height,
                                          .window = picture->window,
                                          .window_kind = picture->window_kind,
                                          .mask_count = picture->mask_count,
                                          .masks = picture->masks},
                          &frame);
    if (minimised || !frame.due) {
        return result;
    }
    if (picture->color_space == CRASHCAM_COLOR_SPACE_DEFAULT) {
        picture->color_space = format->color_space;
    }
    crashcam_result started = start_flight(vulkan, &frame, picture, format, fence);
    return started == CRASHCAM_OK ? result : started;
}

static crashcam_result unless_lost(crashcam_vulkan *vulkan, crashcam_result result)
{
    if (vulkan->flights.device_lost) {
        return fail(vulkan, CRASHCAM_ERROR_DEVICE_LOST, "the Vulkan device is lost; the footage so far is kept");
    }
    return result;
}

crashcam_result crashcam_vulkan_capture(crashcam_vulkan *vulkan, const crashcam_vulkan_picture *picture,
                                        crashcam_vk_fence *fence)
{
    if (fence) {
        *fence = VK_NULL_HANDLE;
    }
    if (!vulkan || !sink_active(vulkan->context.cam)) {
        return CRASHCAM_OFF;
    }
    if (!picture || !fence) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    vulkan_flights_collect(&vulkan->context, &vulkan->flights, 0);
    crashcam_vulkan_picture ours;
    crashcam_result result = sink_read_struct(&ours, sizeof ours, FIRST_PICTURE_SIZE, picture);
    if (result != CRASHCAM_OK) {
        return result;
    }
    return ours.reserved ? CRASHCAM_ERROR_UNKNOWN_FIELD : unless_lost(vulkan, present(vulkan, &ours, fence));
}

static crashcam_result settle(crashcam_vulkan *vulkan, VkFence fence, uint32_t state)
{
    if (!is_ours(vulkan)) {
        return CRASHCAM_OFF;
    }
    return !fence || vulkan_flights_settle(&vulkan->flights, fence, state) ? CRASHCAM_OK : CRASHCAM_ERROR_ARGUMENT;
}

crashcam_result crashcam_vulkan_submitted(crashcam_vulkan *vulkan, crashcam_vk_fence fence)
{
    return settle(vulkan, fence, FLIGHT_SUBMITTED);
}

crashcam_result crashcam_vulkan_cancel(crashcam_vulkan *vulkan, crashcam_vk_fence fence)
{
    return settle(vulkan, fence, FLIGHT_CANCELLED);
}

crashcam_result crashcam_vulkan_flush(crashcam_vulkan *vulkan, uint32_t timeout_ms)
{
    if (!is_ours(vulkan)) {
        return CRASHCAM_OFF;
    }
    bool drained = vulkan_flights_collect(&vulkan->context, &vulkan->flights, timeout_ms);
    return unless_lost(vulkan, drained ? CRASHCAM_OK : CRASHCAM_ERROR_TIMEOUT);
}
