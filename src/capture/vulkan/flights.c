/* The life of a flight, from its recording to the signal of its fence. */
#include "capture/vulkan/flights.h"

#include "os/os.h"

_Static_assert(COURIER_FLIGHTS == CRASHCAM_VULKAN_MAX_IN_FLIGHT, "the header promises this");

static courier_progress await(void *backend, int flight, uint32_t timeout_ms)
{
    const vulkan_flights *flights = backend;
    const vulkan_device *device = &flights->context->device;
    VkResult status = device->vkWaitForFences(device->handle, 1, &flights->fences[flight], VK_TRUE,
                                              (uint64_t)(timeout_ms * NS_PER_MS));
    if (status == VK_SUCCESS || status == VK_ERROR_DEVICE_LOST) {
        return status == VK_SUCCESS ? COURIER_FINISHED : COURIER_LOST;
    }
    if (status != VK_TIMEOUT && timeout_ms > 0) {
        /* Out of memory, which returns at once and says nothing of the fence. */
        os_sleep_ms(1);
    }
    return COURIER_PENDING;
}

static void deliver(void *backend, int flight)
{
    vulkan_flights *flights = backend;
    vulkan_job_deliver(flights->context, &flights->jobs[flight]);
}

static void drop(void *backend, int flight)
{
    vulkan_flights *flights = backend;
    vulkan_job_drop(flights->context, &flights->jobs[flight]);
}

VkResult vulkan_flights_create(const vulkan_context *context, vulkan_flights *flights)
{
    static const courier_api api = {.await = await, .deliver = deliver, .drop = drop};
    const vulkan_device *device = &context->device;
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    flights->context = context;
    for (int i = 0; i < COURIER_FLIGHTS; i++) {
        VkFence *fence = &flights->fences[i];
        VkResult result = vulkan_created(fence, device->vkCreateFence(device->handle, &info, NULL, fence));
        if (result == VK_SUCCESS) {
            result = vulkan_job_create(context, &flights->jobs[i], i);
        }
        if (result != VK_SUCCESS) {
            return result;
        }
    }
    flights->courier = courier_start(&api, flights, context->cam);
    return flights->courier ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void vulkan_flights_free(const vulkan_context *context, vulkan_flights *flights)
{
    for (int i = 0; i < COURIER_FLIGHTS; i++) {
        vulkan_job_free(context, &flights->jobs[i]);
        context->device.vkDestroyFence(context->device.handle, flights->fences[i], NULL);
    }
}

VkResult vulkan_flights_start(vulkan_flights *flights, const sink_frame *frame,
                              const crashcam_vulkan_picture *picture, const vulkan_format *format, VkFence *fence)
{
    const vulkan_context *context = flights->context;
    int flight = courier_free_flight(flights->courier);
    if (flight == COURIER_NO_FLIGHT) {
        return VK_NOT_READY;
    }
    vulkan_job *job = &flights->jobs[flight];
    job->frame = *frame;
    job->route = vulkan_route_for(context, format, picture->usage);
    VkResult result = context->device.vkResetFences(context->device.handle, 1, &flights->fences[flight]);
    if (result == VK_SUCCESS) {
        result = vulkan_job_record(context, job, picture, format);
    }
    if (result != VK_SUCCESS) {
        vulkan_job_drop(context, job);
        return result;
    }
    courier_recorded(flights->courier, flight);
    *fence = flights->fences[flight];
    return VK_SUCCESS;
}

int vulkan_flights_find(const vulkan_flights *flights, VkFence fence)
{
    for (int i = 0; i < COURIER_FLIGHTS; i++) {
        if (flights->fences[i] == fence) {
            return i;
        }
    }
    return COURIER_NO_FLIGHT;
}
