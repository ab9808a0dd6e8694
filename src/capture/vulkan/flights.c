/* The life of a flight, from its recording to the signal of its fence. */
#include "capture/vulkan/flights.h"

#include "os/os.h"

VkResult vulkan_flights_create(const vulkan_context *context, vulkan_flights *flights)
{
    const vulkan_device *device = &context->device;
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkResult result = VK_SUCCESS;
    for (size_t i = 0; i < CRASHCAM_VULKAN_MAX_IN_FLIGHT && result == VK_SUCCESS; i++) {
        VkFence *fence = &flights->all[i].fence;
        flights->all[i].job.index = i;
        result = vulkan_created(fence, device->vkCreateFence(device->handle, &info, NULL, fence));
    }
    return result;
}

void vulkan_flights_free(const vulkan_context *context, vulkan_flights *flights)
{
    for (size_t i = 0; i < CRASHCAM_VULKAN_MAX_IN_FLIGHT; i++) {
        vulkan_flight *flight = &flights->all[i];
        if (flight->state != FLIGHT_FREE) {
            vulkan_job_drop(context, &flight->job);
        }
        vulkan_job_free(context, &flight->job);
        context->device.vkDestroyFence(context->device.handle, flight->fence, NULL);
    }
}

/* Always the first, so that the others never allocate while the GPU keeps up. */
static vulkan_flight *first_free(vulkan_flights *flights)
{
    for (size_t i = 0; i < CRASHCAM_VULKAN_MAX_IN_FLIGHT; i++) {
        if (flights->all[i].state == FLIGHT_FREE) {
            return &flights->all[i];
        }
    }
    return NULL;
}

VkResult vulkan_flights_start(const vulkan_context *context, vulkan_flights *flights, const sink_frame *frame,
                              const crashcam_vulkan_picture *picture, const vulkan_format *format, VkFence *fence)
{
    vulkan_flight *flight = first_free(flights);
    if (!flight) {
        return VK_NOT_READY;
    }
    flight->job.frame = *frame;
    flight->job.route = vulkan_route_for(context, format, picture->usage);
    VkResult result = context->device.vkResetFences(context->device.handle, 1, &flight->fence);
    if (result == VK_SUCCESS) {
        result = vulkan_job_record(context, &flight->job, picture, format);
    }
    if (result != VK_SUCCESS) {
        vulkan_job_drop(context, &flight->job);
        return result;
    }
    flight->number = ++flights->last_recorded;
    flight->state = FLIGHT_RECORDED;
    *fence = flight->fence;
    return VK_SUCCESS;
}

bool vulkan_flights_settle(vulkan_flights *flights, VkFence fence, uint32_t state)
{
    for (size_t i = 0; i < CRASHCAM_VULKAN_MAX_IN_FLIGHT; i++) {
        uint32_t expected = FLIGHT_RECORDED;
        if (flights->all[i].fence == fence) {
            return atomic_compare_exchange_strong(&flights->all[i].state, &expected, state);
        }
    }
    return false;
}

/* One that is only recorded is passed over: a game that never submits it must not hold up the rest. */
static vulkan_flight *oldest_settled(vulkan_flights *flights)
{
    vulkan_flight *oldest = NULL;
    for (size_t i = 0; i < CRASHCAM_VULKAN_MAX_IN_FLIGHT; i++) {
        vulkan_flight *flight = &flights->all[i];
        uint32_t state = flight->state;
        if ((state == FLIGHT_SUBMITTED || state == FLIGHT_CANCELLED) &&
            (!oldest || flight->number < oldest->number)) {
            oldest = flight;
        }
    }
    return oldest;
}

static VkResult await_fence(const vulkan_device *device, VkFence fence, int64_t deadline_ns)
{
    int64_t left_ns = deadline_ns ? deadline_ns - os_now_ns() : 0;
    return left_ns > 0 ? device->vkWaitForFences(device->handle, 1, &fence, VK_TRUE, (uint64_t)left_ns)
                       : device->vkGetFenceStatus(device->handle, fence);
}

bool vulkan_flights_collect(const vulkan_context *context, vulkan_flights *flights, uint32_t timeout_ms)
{
    int64_t deadline_ns = timeout_ms ? os_now_ns() + timeout_ms * NS_PER_MS : 0;
    for (vulkan_flight *flight; (flight = oldest_settled(flights)) != NULL;) {
        bool finished = false;
        if (flight->state == FLIGHT_SUBMITTED) {
            /* On a lost device every command counts as complete, but what it wrote is undefined. */
            VkResult status = await_fence(&context->device, flight->fence, deadline_ns);
            flights->device_lost |= status == VK_ERROR_DEVICE_LOST;
            if (status != VK_SUCCESS && status != VK_ERROR_DEVICE_LOST) {
                return false;
            }
            finished = !flights->device_lost;
        }
        if (finished && flight->number > flights->last_delivered) {
            flights->last_delivered = flight->number;
            vulkan_job_deliver(context, &flight->job);
        } else {
            vulkan_job_drop(context, &flight->job);
        }
        flight->state = FLIGHT_FREE;
    }
    return true;
}
