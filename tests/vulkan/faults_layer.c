/* A layer that stands in for drivers that lavapipe is not, and watches what the validation layer does not.
 * It serves one instance, one device and one game thread. The variable VULKAN_FAULT picks one of:
 *   queue=FLAGS     the queue family has only these VkQueueFlags
 *   usage=FLAGS     surfaces allow only these VkImageUsageFlags
 *   refuse=FLAGS    a swapchain with any of this usage cannot be made, whatever the surface says
 *   lag=MS          a wait with a time limit sees a fence only this long after its submit, and the one
 *                   swapchain's images come in turn (lavapipe would give the same one every time)
 *   lose=N          the device is lost after N presents
 *   stall=MS        the tenth present blocks for this long, and so does the acquire after it
 *   overlay=1       each present first paints the whole image magenta, and says "overlay"
 * It makes a Wayland surface of an X11 window, and has the swapchain usage of VK_KHR_extended_flags.
 * It prints the API version, the device's extensions, the usage of each swapchain and view, and for each pipeline
 * the number of acquires before it. It aborts if a semaphore is signalled while a present may still hold it, or if
 * a fence is awaited while the process tears it down. */
#define VK_USE_PLATFORM_WAYLAND_KHR
#define VK_USE_PLATFORM_XLIB_KHR
#include <vulkan/vulkan.h>

#include <vulkan/vk_layer.h>

#include "hooks/vulkan/loader.h"
#include "support/check.h"

#include <time.h>

#define NEXT(name) ((PFN_##name)next_instance_lookup(instance, #name))
#define NEXT_ON_DEVICE(name) ((PFN_##name)next_device_lookup(device, #name))

static VkInstance instance;
static VkDevice device;
static PFN_vkGetInstanceProcAddr next_instance_lookup;
static PFN_vkGetDeviceProcAddr next_device_lookup;
/* Looked up at once, for the reason given in the real layer. */
static PFN_vkGetPhysicalDeviceQueueFamilyProperties next_get_families;
static PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR next_get_capabilities;
static PFN_vkCreateXlibSurfaceKHR next_create_surface;
static PFN_vkSetDeviceLoaderData adopt;
static _Atomic uint32_t presents;
static uint32_t acquires, real_index;
static _Atomic bool is_torn_down;

/* Both forget their oldest rows. */
static struct {
    VkSemaphore semaphore;
    VkSwapchainKHR swapchain;
    uint32_t index;
} held[32];
static struct {
    _Atomic(VkFence) fence;
    _Atomic int64_t time_ms;
} submits[32];
static size_t hold_count, submit_count;

static uint32_t fault(const char *prefix, uint32_t otherwise)
{
    const char *value = getenv("VULKAN_FAULT");
    size_t length = strlen(prefix);
    return value && strncmp(value, prefix, length) == 0 ? (uint32_t)strtoul(value + length, NULL, 0) : otherwise;
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void sleep_ms(uint32_t ms)
{
    nanosleep(&(struct timespec){.tv_sec = ms / 1000, .tv_nsec = ms % 1000 * 1000000L}, NULL);
}

__attribute__((destructor)) static void tear_down(void)
{
    is_torn_down = true;
    sleep_ms(fault("lag=", 0) ? 100 : 0);
}

static bool lost(void)
{
    return presents >= fault("lose=", UINT32_MAX);
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *made)
{
    VkLayerInstanceCreateInfo *chain =
        loader_find(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    next_instance_lookup = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
    uint32_t version = info->pApplicationInfo->apiVersion;
    printf("api %u.%u\n", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version));
    VkResult result = NEXT(vkCreateInstance)(info, allocator, made);
    instance = *made;
    next_create_surface = NEXT(vkCreateXlibSurfaceKHR);
    next_get_families = NEXT(vkGetPhysicalDeviceQueueFamilyProperties);
    next_get_capabilities = NEXT(vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *made)
{
    VkLayerDeviceCreateInfo *chain =
        loader_find(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
    next_device_lookup = chain->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
    chain = loader_find(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LOADER_DATA_CALLBACK);
    adopt = chain->u.pfnSetDeviceLoaderData;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        printf("extension %s\n", info->ppEnabledExtensionNames[i]);
    }
    VkResult result = NEXT(vkCreateDevice)(physical, info, allocator, made);
    device = *made;
    return result;
}

static void get_families(VkPhysicalDevice physical, uint32_t *count, VkQueueFamilyProperties *families)
{
    next_get_families(physical, count, families);
    if (families) {
        families->queueFlags &= fault("queue=", UINT32_MAX);
    }
}

static VkResult get_capabilities(VkPhysicalDevice physical, VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR *limits)
{
    VkResult result = next_get_capabilities(physical, surface, limits);
    limits->supportedUsageFlags &= fault("usage=", UINT32_MAX);
    return result;
}

static VkResult create_wayland_surface(VkInstance on, const VkWaylandSurfaceCreateInfoKHR *info,
                                       const VkAllocationCallbacks *allocator, VkSurfaceKHR *made)
{
    VkXlibSurfaceCreateInfoKHR real = {VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, NULL, 0,
                                       (Display *)info->display, (Window)info->surface};
    return next_create_surface(on, &real, allocator, made);
}

static VkResult create_pipelines(VkDevice on, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                                 VkPipeline *made)
{
    printf("pipeline %u\n", acquires);
    fflush(stdout);
    return NEXT_ON_DEVICE(vkCreateComputePipelines)(on, cache, count, infos, allocator, made);
}

static VkResult create_swapchain(VkDevice on, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *made)
{
    const wide_usage *wide = chain_find(info->pNext, WIDE_IMAGE_USAGE_TYPE);
    VkSwapchainCreateInfoKHR real = *info;
    real.pNext = NULL;
    real.imageUsage = wide ? (VkImageUsageFlags)wide->usage : info->imageUsage;
    if (real.imageUsage & fault("refuse=", 0)) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    printf("usage %u\n", real.imageUsage);
    fflush(stdout);
    return NEXT_ON_DEVICE(vkCreateSwapchainKHR)(on, &real, allocator, made);
}

/* UINT32_MAX means every image. */
static void release_semaphores(VkSwapchainKHR swapchain, uint32_t index)
{
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        if (held[i].swapchain == swapchain && (index == UINT32_MAX || held[i].index == index)) {
            held[i].semaphore = VK_NULL_HANDLE;
        }
    }
}

static void destroy_swapchain(VkDevice on, VkSwapchainKHR swapchain, const VkAllocationCallbacks *allocator)
{
    release_semaphores(swapchain, UINT32_MAX);
    NEXT_ON_DEVICE(vkDestroySwapchainKHR)(on, swapchain, allocator);
}

static VkResult acquire(VkDevice on, VkSwapchainKHR swapchain, uint64_t timeout_ns, VkSemaphore semaphore,
                        VkFence fence, uint32_t *index)
{
    if (++acquires == 11) {
        sleep_ms(fault("stall=", 0));
    }
    VkResult result = NEXT_ON_DEVICE(vkAcquireNextImageKHR)(on, swapchain, timeout_ns, semaphore, fence, index);
    uint32_t count;
    if (fault("lag=", 0) && NEXT_ON_DEVICE(vkGetSwapchainImagesKHR)(on, swapchain, &count, NULL) == VK_SUCCESS) {
        real_index = *index;
        *index = presents % count;
    }
    release_semaphores(swapchain, *index);
    return result;
}

static void check_not_held(VkSemaphore semaphore)
{
    for (size_t i = 0; semaphore && i < COUNT_OF(held); i++) {
        CHECK_THAT(held[i].semaphore != semaphore, "a present may still hold this semaphore");
    }
}

static void destroy_semaphore(VkDevice on, VkSemaphore semaphore, const VkAllocationCallbacks *allocator)
{
    check_not_held(semaphore);
    NEXT_ON_DEVICE(vkDestroySemaphore)(on, semaphore, allocator);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    for (uint32_t i = 0; count > 0 && i < batches->signalSemaphoreCount; i++) {
        check_not_held(batches->pSignalSemaphores[i]);
    }
    size_t row = submit_count++ % COUNT_OF(submits);
    submits[row].fence = fence;
    submits[row].time_ms = now_ms();
    return lost() ? VK_ERROR_DEVICE_LOST : NEXT_ON_DEVICE(vkQueueSubmit)(queue, count, batches, fence);
}

static VkResult create_view(VkDevice on, const VkImageViewCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkImageView *made)
{
    const VkImageViewUsageCreateInfo *stated = info->pNext;
    printf("view %u\n", stated ? stated->usage : 0);
    fflush(stdout);
    return NEXT_ON_DEVICE(vkCreateImageView)(on, info, allocator, made);
}

/* Crudely, as lavapipe allows: with no barriers, between waits for the queue. */
static void draw_overlay(VkQueue queue, const VkPresentInfoKHR *info)
{
    VkImage images[8];
    uint32_t count = COUNT_OF(images);
    VkCommandPool pool;
    VkCommandBuffer commands;
    NEXT_ON_DEVICE(vkQueueWaitIdle)(queue);
    NEXT_ON_DEVICE(vkGetSwapchainImagesKHR)(device, info->pSwapchains[0], &count, images);
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    NEXT_ON_DEVICE(vkCreateCommandPool)(device, &pool_info, NULL, &pool);
    VkCommandBufferAllocateInfo wanted = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    NEXT_ON_DEVICE(vkAllocateCommandBuffers)(device, &wanted, &commands);
    adopt(device, commands);
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkClearColorValue magenta = {{1, 0, 1, 1}};
    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    NEXT_ON_DEVICE(vkBeginCommandBuffer)(commands, &begin);
    NEXT_ON_DEVICE(vkCmdClearColorImage)
    (commands, images[info->pImageIndices[0]], VK_IMAGE_LAYOUT_GENERAL, &magenta, 1, &all);
    NEXT_ON_DEVICE(vkEndCommandBuffer)(commands);
    VkSubmitInfo batch = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(NEXT_ON_DEVICE(vkQueueSubmit)(queue, 1, &batch, VK_NULL_HANDLE) == VK_SUCCESS);
    NEXT_ON_DEVICE(vkQueueWaitIdle)(queue);
    NEXT_ON_DEVICE(vkDestroyCommandPool)(device, pool, NULL);
    puts("overlay");
    fflush(stdout);
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    if (fault("overlay=", 0)) {
        draw_overlay(queue, info);
    }
    /* Only the last swapchain is noted: it is the main window's, whose image a capture signals for. */
    size_t row = hold_count++ % COUNT_OF(held);
    held[row].semaphore = info->pWaitSemaphores[info->waitSemaphoreCount - 1];
    held[row].swapchain = info->pSwapchains[info->swapchainCount - 1];
    held[row].index = info->pImageIndices[info->swapchainCount - 1];
    VkPresentInfoKHR real = *info;
    real.pImageIndices = fault("lag=", 0) ? &real_index : info->pImageIndices;
    VkResult result = lost() ? VK_ERROR_DEVICE_LOST : NEXT_ON_DEVICE(vkQueuePresentKHR)(queue, &real);
    if (++presents == 10) {
        sleep_ms(fault("stall=", 0));
    }
    return result;
}

static bool lags(VkFence fence)
{
    for (size_t i = 0; i < COUNT_OF(submits); i++) {
        if (submits[i].fence == fence && now_ms() - submits[i].time_ms < fault("lag=", 0)) {
            return true;
        }
    }
    return false;
}

static VkResult wait_for_fences(VkDevice on, uint32_t count, const VkFence *fences, VkBool32 all,
                                uint64_t timeout_ns)
{
    for (uint64_t waited_ns = 0; timeout_ns != UINT64_MAX && lags(fences[0]); waited_ns += 1000000) {
        if (waited_ns >= timeout_ns) {
            return VK_TIMEOUT;
        }
        CHECK(!is_torn_down);
        sleep_ms(1);
    }
    if (!lost()) {
        return NEXT_ON_DEVICE(vkWaitForFences)(on, count, fences, all, timeout_ns);
    }
    /* A device that is truly lost has stopped working. */
    NEXT_ON_DEVICE(vkDeviceWaitIdle)(on);
    return VK_ERROR_DEVICE_LOST;
}

static PFN_vkVoidFunction device_lookup(VkDevice on, const char *name);

static PFN_vkVoidFunction own_function(const char *name)
{
#define OFFER(command, function)                              \
    if (strcmp(name, #command) == 0) {                        \
        return (PFN_vkVoidFunction)(PFN_##command){function}; \
    }
    OFFER(vkCreateInstance, create_instance)
    OFFER(vkCreateDevice, create_device)
    OFFER(vkGetDeviceProcAddr, device_lookup)
    OFFER(vkGetPhysicalDeviceQueueFamilyProperties, get_families)
    OFFER(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, get_capabilities)
    OFFER(vkCreateWaylandSurfaceKHR, create_wayland_surface)
    OFFER(vkCreateComputePipelines, create_pipelines)
    OFFER(vkCreateSwapchainKHR, create_swapchain)
    OFFER(vkDestroySwapchainKHR, destroy_swapchain)
    OFFER(vkAcquireNextImageKHR, acquire)
    OFFER(vkDestroySemaphore, destroy_semaphore)
    OFFER(vkCreateImageView, create_view)
    OFFER(vkQueueSubmit, submit)
    OFFER(vkQueuePresentKHR, present)
    OFFER(vkWaitForFences, wait_for_fences)
    return NULL;
}

static PFN_vkVoidFunction instance_lookup(VkInstance on, const char *name)
{
    return own_function(name) ? own_function(name) : next_instance_lookup(on, name);
}

static PFN_vkVoidFunction device_lookup(VkDevice on, const char *name)
{
    return own_function(name) ? own_function(name) : next_device_lookup(on, name);
}

VK_LAYER_EXPORT VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->pfnGetInstanceProcAddr = instance_lookup;
    pVersionStruct->pfnGetDeviceProcAddr = device_lookup;
    return VK_SUCCESS;
}
