/* Puts the capture between the game's rendering and its present, and keeps presenting threads apart. */
#include "hooks/vulkan/queue_capture.h"

#include "hooks/join.h"
#include "os/os.h"
#include "sink/sink.h"

#ifdef _WIN32
#include <windows.h>
#endif

enum {
    MAX_WAIT_SEMAPHORES = 64,
    PATIENCE_MS = 5000 /* longer than a driver lets a GPU hang before it declares the device lost */
};

/* The hook's turn covers every queue_capture. A present that finds it taken goes by uncaptured; only
 * making and destroying wait for it. */
static _Atomic(crashcam *) cam;

static void await_turn(void)
{
    while (!hook_try_turn()) {
        os_sleep_ms(1);
    }
}

/* The loader unloads a layer with its instance, but the recording lasts as long as the process. */
static void stay_loaded(void)
{
#ifdef _WIN32
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const wchar_t *)&cam, &module);
#endif
}

crashcam *layer_join(void)
{
    stay_loaded();
    cam = hook_join("the Vulkan layer");
    return cam;
}

void layer_prepare_capture(layer_device *device)
{
    if (atomic_exchange(&device->is_prepared, true)) {
        return;
    }
    /* Without the turn, so that other windows are captured while the driver compiles. */
    queue_capture *capture = queue_capture_open(device, device->likely_family, cam);
    if (capture) {
        await_turn();
        capture->next = device->captures;
        device->captures = capture;
        hook_end_turn();
    }
}

layer_swapchain *layer_retire(layer_device *device, layer_swapchain *swapchain)
{
    layer_swapchain *spent = swapchain;
    await_turn();
    for (const queue_capture *capture = device->captures; capture; capture = capture->next) {
        if (crashcam_vulkan_flush(capture->vulkan, PATIENCE_MS) == CRASHCAM_ERROR_TIMEOUT) {
            /* The semaphores of a hung queue are better leaked than destroyed under it. */
            swapchain->image_count = 0;
        }
    }
    /* Only the end of later work shows that the queue has passed a present, so the newest must wait its turn. */
    if (swapchain == device->last_captured) {
        device->last_captured = NULL;
        if (swapchain->image_count > 0) {
            spent = device->parked;
            device->parked = swapchain;
        }
    }
    hook_end_turn();
    return spent;
}

void layer_close_captures(layer_device *device)
{
    await_turn();
    while (device->captures) {
        queue_capture *capture = device->captures;
        device->captures = capture->next;
        queue_capture_close(device, capture, PATIENCE_MS);
    }
    hook_end_turn();
}

/* Our work takes over the semaphores that the present waits for, and gives it one of ours in their place. */
static bool capture_image(layer_device *device, queue_capture *capture, VkQueue queue,
                          const layer_swapchain *swapchain, uint32_t index, VkPresentInfoKHR *present)
{
    VkPipelineStageFlags stages[MAX_WAIT_SEMAPHORES];
    for (uint32_t i = 0; i < present->waitSemaphoreCount; i++) {
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    }
    VkSubmitInfo order = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = present->waitSemaphoreCount,
                          .pWaitSemaphores = present->pWaitSemaphores,
                          .pWaitDstStageMask = stages,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &swapchain->captured[index]};
    crashcam_vulkan_picture picture = swapchain->picture;
    picture.image = swapchain->images[index];
    if (!queue_capture_submit(device, capture, queue, picture, order)) {
        return false;
    }
    device->last_captured = swapchain;
    present->waitSemaphoreCount = 1;
    present->pWaitSemaphores = &swapchain->captured[index];
    return true;
}

/* The capture that was given work, if any. */
static queue_capture *capture_images(layer_device *device, VkQueue queue, VkPresentInfoKHR *present)
{
    const layer_queue *known = cam ? records_find(RECORD_QUEUE, device, (uintptr_t)queue) : NULL;
    queue_capture *capture = known ? queue_capture_for(device, known->family, cam) : NULL;
    bool submitted = false;
    for (uint32_t i = 0; i < present->swapchainCount; i++) {
        const layer_swapchain *swapchain =
            records_find(RECORD_SWAPCHAIN, device, (uint64_t)present->pSwapchains[i]);
        uint32_t index = present->pImageIndices[i];
        if (capture && swapchain && index < swapchain->image_count &&
            present->waitSemaphoreCount <= MAX_WAIT_SEMAPHORES) {
            submitted |= capture_image(device, capture, queue, swapchain, index, present);
        } else {
            crashcam_heartbeat(cam);
        }
    }
    return submitted ? capture : NULL;
}

/* ---- The calls that block while a Wayland window is hidden ---- */

static bool enter_blind_swap(const layer_device *device, const VkSwapchainKHR *handles, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const layer_swapchain *swapchain = records_find(RECORD_SWAPCHAIN, device, (uint64_t)handles[i]);
        if (swapchain && swapchain->picture.window_kind == CRASHCAM_WINDOW_OTHER &&
            sink_enter_blind_swap(cam, swapchain->picture.window)) {
            return true;
        }
    }
    return false;
}

static VkResult leave_blind_swap(bool entered, VkResult result)
{
    if (entered) {
        sink_leave_blind_swap(cam);
    }
    return result;
}

VkResult VKAPI_CALL layer_acquire(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout_ns,
                                  VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    const layer_device *device = layer_device_of(handle);
    bool blind = enter_blind_swap(device, &swapchain, 1);
    return leave_blind_swap(blind,
                            device->vkAcquireNextImageKHR(handle, swapchain, timeout_ns, semaphore, fence, index));
}

VkResult VKAPI_CALL layer_acquire2(VkDevice handle, const VkAcquireNextImageInfoKHR *info, uint32_t *index)
{
    const layer_device *device = layer_device_of(handle);
    bool blind = enter_blind_swap(device, &info->swapchain, 1);
    return leave_blind_swap(blind, device->vkAcquireNextImage2KHR(handle, info, index));
}

VkResult VKAPI_CALL layer_present(VkQueue queue, const VkPresentInfoKHR *info)
{
    layer_device *device = layer_device_of(queue);
    VkPresentInfoKHR present = *info;
    const queue_capture *busy = NULL;
    if (hook_try_turn()) {
        busy = capture_images(device, queue, &present);
        hook_end_turn();
    }
    bool blind = enter_blind_swap(device, info->pSwapchains, info->swapchainCount);
    VkResult result = leave_blind_swap(blind, device->vkQueuePresentKHR(queue, &present));
    /* A software renderer finishes the capture within the present. If the game died at once, it would be ahead of
     * the courier, which needs the same cores to convert the frame. */
    if (busy && device->is_software && hook_try_turn()) {
        crashcam_vulkan_flush(busy->vulkan, 0);
        hook_end_turn();
    }
    return result;
}
