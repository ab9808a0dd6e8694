/* The calls of crashcam_vulkan.h: they check what the game passes, and say what went wrong. */
#include "capture/front.h"
#include "capture/vulkan/flights.h"

#include <stdlib.h>

struct crashcam_vulkan {
    capture_front front;
    vulkan_context context;
    vulkan_flights flights;
};

typedef struct vulkan_request {
    crashcam_vulkan_picture picture;
    VkFence *fence;
    const vulkan_format *format;
} vulkan_request;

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

/* ---- Every frame ---- */

static crashcam_result collect(void *backend, uint32_t timeout_ms)
{
    (void)timeout_ms;
    crashcam_vulkan *vulkan = backend;
    if (courier_has_lost_device(vulkan->front.courier)) {
        return fail(vulkan, CRASHCAM_ERROR_DEVICE_LOST, "the Vulkan device is lost; the footage so far is kept");
    }
    return CRASHCAM_OK;
}

static const char *why_unreadable(const vulkan_context *context, VkImageUsageFlags usage)
{
    if (!context->pipeline.layout) {
        return "a queue without compute needs TRANSFER_SRC usage and an 8-bit, 10-bit or FP16 format";
    }
    return usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT ? "the device cannot sample its format; convert on the CPU"
                                                   : "its usage has neither SAMPLED nor TRANSFER_SRC";
}

static crashcam_result judge(void *backend, void *request, front_picture *picture, problem *why)
{
    const vulkan_context *context = &((crashcam_vulkan *)backend)->context;
    vulkan_request *r = request;
    const crashcam_vulkan_picture *given = &r->picture;
    *picture = FRONT_PICTURE_OF(given);
    if (!r->fence) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT, "`fence` is null");
    }
    if (front_is_minimised(picture)) {
        return CRASHCAM_OK;
    }
    if (!given->image || !given->command_buffer || given->layout == VK_IMAGE_LAYOUT_UNDEFINED ||
        given->layout == VK_IMAGE_LAYOUT_PREINITIALIZED) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT,
                            "a picture needs an image, its layout and a command buffer");
    }
    r->format = vulkan_format_find(given->format);
    if (!r->format) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_FORMAT, "VkFormat %u cannot be captured", (unsigned)given->format);
    }
    if (vulkan_route_for(context, r->format, given->usage) == VULKAN_ROUTE_NONE) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_FORMAT, "the image cannot be read: %s",
                            why_unreadable(context, given->usage));
    }
    return CRASHCAM_OK;
}

static crashcam_result start(void *backend, void *request, const sink_frame *frame)
{
    crashcam_vulkan *vulkan = backend;
    vulkan_request *r = request;
    if (r->picture.color_space == CRASHCAM_COLOR_SPACE_DEFAULT) {
        r->picture.color_space = r->format->color_space;
    }
    VkResult result = vulkan_flights_start(&vulkan->flights, frame, &r->picture, r->format, r->fence);
    if (result == VK_NOT_READY) {
        return front_no_room(&vulkan->front);
    }
    return result == VK_SUCCESS
               ? CRASHCAM_OK
               : fail(vulkan, result_of(result), "a Vulkan picture cannot be captured: VkResult %d", (int)result);
}

static const capture_api api = {.capture_call = "crashcam_vulkan_capture",
                                .options = {STRUCT_SIZES(crashcam_vulkan_options, reserved),
                                            .reserved = {STRUCT_FIELD(crashcam_vulkan_options, reserved)}},
                                .picture = {STRUCT_SIZES(crashcam_vulkan_picture, window),
                                            .reserved = {STRUCT_FIELD(crashcam_vulkan_picture, reserved)}},
                                .collect = collect,
                                .judge = judge,
                                .start = start,
                                .unfinished = CRASHCAM_ERROR_TIMEOUT,
                                .stuck_advice =
                                    "pass each fence to vkQueueSubmit, then to crashcam_vulkan_submitted"};

/* ---- Making and freeing ---- */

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
    VkResult result =
        can_compute ? vulkan_pipeline_create(device, &context->pipeline, context->converter != NULL) : VK_SUCCESS;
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
    crashcam_vulkan_options ours;
    crashcam_result result = front_read_options(&api, cam, vulkan, &ours, options);
    if (result != CRASHCAM_OK) {
        return result;
    }
    if (!ours.instance || !ours.physical_device || !ours.device || !ours.get_instance_proc_addr ||
        ours.convert > CRASHCAM_VULKAN_CONVERT_CPU) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    crashcam_vulkan *made = calloc(1, sizeof *made);
    if (!made) {
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    made->context.cam = cam;
    made->context.canvas = sink_canvas(cam);
    result = set_up(made, &ours);
    if (result != CRASHCAM_OK) {
        free(made);
        return result;
    }
    made->front = front_open(&api, cam);
    made->front.courier = made->flights.courier;
    *vulkan = made;
    return CRASHCAM_OK;
}

crashcam_result crashcam_vulkan_destroy(crashcam_vulkan *vulkan, uint32_t timeout_ms)
{
    if (!front_is_ours(vulkan)) {
        return CRASHCAM_OFF;
    }
    if (!courier_close(vulkan->front.courier, timeout_ms)) {
        return CRASHCAM_ERROR_TIMEOUT;
    }
    free_resources(vulkan);
    front_close(&vulkan->front);
    free(vulkan);
    return CRASHCAM_OK;
}

/* ---- The other calls ---- */

crashcam_result crashcam_vulkan_capture(crashcam_vulkan *vulkan, const crashcam_vulkan_picture *picture,
                                        crashcam_vk_fence *fence)
{
    if (fence) {
        *fence = VK_NULL_HANDLE;
    }
    vulkan_request request;
    request.fence = fence;
    return front_capture(vulkan, &request, picture);
}

static crashcam_result settle(crashcam_vulkan *vulkan, VkFence fence, bool (*step)(courier *c, int flight))
{
    if (!front_is_ours(vulkan)) {
        return CRASHCAM_OFF;
    }
    if (!fence) {
        return CRASHCAM_OK;
    }
    int flight = vulkan_flights_find(&vulkan->flights, fence);
    return flight != COURIER_NO_FLIGHT && step(vulkan->front.courier, flight) ? CRASHCAM_OK
                                                                              : CRASHCAM_ERROR_ARGUMENT;
}

crashcam_result crashcam_vulkan_submitted(crashcam_vulkan *vulkan, crashcam_vk_fence fence)
{
    return settle(vulkan, fence, courier_submitted);
}

crashcam_result crashcam_vulkan_cancel(crashcam_vulkan *vulkan, crashcam_vk_fence fence)
{
    return settle(vulkan, fence, courier_cancel);
}

crashcam_result crashcam_vulkan_flush(crashcam_vulkan *vulkan, uint32_t timeout_ms)
{
    return front_flush(vulkan, timeout_ms);
}
