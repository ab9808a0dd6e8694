/* The scene in a Vulkan image, through crashcam_vulkan.h, on the GPU that a game would take. */
#include "capture/vulkan/declarations.h"
#include "crashcam_vulkan.h"
#include "selftest/painter.h"
#include "selftest/system.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(vkEnumeratePhysicalDevices) X(vkEnumerateDeviceExtensionProperties) X(vkGetPhysicalDeviceProperties) \
    X(vkGetPhysicalDeviceProperties2) X(vkGetPhysicalDeviceQueueFamilyProperties) \
    X(vkGetPhysicalDeviceMemoryProperties) X(vkCreateDevice) X(vkGetDeviceQueue) X(vkAllocateMemory) X(vkMapMemory) \
    X(vkCreateBuffer) X(vkGetBufferMemoryRequirements) X(vkBindBufferMemory) X(vkCreateImage) \
    X(vkGetImageMemoryRequirements) X(vkBindImageMemory) X(vkCreateCommandPool) X(vkAllocateCommandBuffers) \
    X(vkBeginCommandBuffer) X(vkCmdPipelineBarrier) X(vkCmdCopyBufferToImage) X(vkEndCommandBuffer) X(vkQueueSubmit)
/* clang-format on */

#define DECLARE(name) PFN_##name name;
#define LOAD(name) vk.name = (PFN_##name)find(instance, #name);
#define CALL(name, ...) succeeds(vk.name(__VA_ARGS__), #name, why)

static struct {
    PFN_vkCreateInstance vkCreateInstance;
    FUNCTIONS(DECLARE)
} vk;

static PFN_vkGetInstanceProcAddr find;
static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;
static uint32_t family;
static VkQueue queue;
static bool imports;
static VkCommandPool pool;
static VkBuffer first_frame;
static crashcam_vulkan *capture;
static crashcam_vulkan_picture picture;

static bool succeeds(VkResult result, const char *call, problem *why)
{
    return result >= VK_SUCCESS || problem_set(why, "%s: VkResult %d", call, (int)result);
}

/* ---- The device ---- */

static bool open_instance(problem *why)
{
    void *library = os_library_open(system_vulkan_library);
    find = library ? (PFN_vkGetInstanceProcAddr)os_library_function(library, "vkGetInstanceProcAddr") : NULL;
    if (!find) {
        return problem_set(why, "cannot load %s", system_vulkan_library);
    }
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = 1u << 22 | 1u << 12}; /* 1.1 */
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    LOAD(vkCreateInstance)
    VkResult result = vk.vkCreateInstance(&info, NULL, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
        return problem_set(why, "there is no driver for Vulkan 1.1");
    }
    if (!succeeds(result, "vkCreateInstance", why)) {
        return false;
    }
    FUNCTIONS(LOAD)
    return true;
}

static bool choose_gpu(problem *why)
{
    VkPhysicalDevice all[16];
    uint32_t count = COUNT_OF(all);
    int best = -1;
    if (!CALL(vkEnumeratePhysicalDevices, instance, &count, all)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vk.vkGetPhysicalDeviceProperties(all[i], &properties);
        int merit = (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) +
                    (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
        if (merit > best) {
            best = merit;
            physical = all[i];
        }
    }
    return count > 0 || problem_set(why, "Vulkan has no device");
}

static bool choose_family(problem *why)
{
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vk.vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family < count && (families[family].queueFlags & needed) != needed) {
        family++;
    }
    return family < count || problem_set(why, "the GPU has no queue for graphics");
}

static bool has_extension(const char *name)
{
    uint32_t count = 0;
    vk.vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    bool found = false;
    if (all && vk.vkEnumerateDeviceExtensionProperties(physical, NULL, &count, all) >= VK_SUCCESS) {
        for (uint32_t i = 0; i < count; i++) {
            found = found || strcmp(all[i].extensionName, name) == 0;
        }
    }
    free(all);
    return found;
}

static void describe(painter_gpu *gpu)
{
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = has_extension("VK_KHR_driver_properties") ? &driver : NULL};
    vk.vkGetPhysicalDeviceProperties2(physical, &all);
    text_copy(gpu->name, sizeof gpu->name, all.properties.deviceName);
    if (all.pNext) {
        text_format(gpu->driver, sizeof gpu->driver, "%s %s", driver.driverName, driver.driverInfo);
    } else {
        text_format(gpu->driver, sizeof gpu->driver, "0x%x", (unsigned)all.properties.driverVersion);
    }
}

static bool open_device(painter_route route, painter_gpu *gpu, problem *why)
{
    static const char *const host_import = "VK_EXT_external_memory_host";
    if (!open_instance(why) || !choose_gpu(why) || !choose_family(why)) {
        return false;
    }
    describe(gpu);
    imports = route == ROUTE_SHADER && has_extension(host_import);
    const VkDeviceQueueCreateInfo queues = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueFamilyIndex = family,
                                            .queueCount = 1,
                                            .pQueuePriorities = (const float[]){1}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queues,
                                     .enabledExtensionCount = imports,
                                     .ppEnabledExtensionNames = &host_import};
    if (!CALL(vkCreateDevice, physical, &info, NULL, &device)) {
        return false;
    }
    vk.vkGetDeviceQueue(device, family, 0, &queue);
    return true;
}

/* ---- The picture ---- */

static bool allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags, VkDeviceMemory *memory, problem *why)
{
    VkPhysicalDeviceMemoryProperties kinds;
    vk.vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    for (uint32_t i = 0; i < kinds.memoryTypeCount; i++) {
        if (needs.memoryTypeBits >> i & 1 && (kinds.memoryTypes[i].propertyFlags & flags) == flags) {
            const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                               .allocationSize = needs.size,
                                               .memoryTypeIndex = i};
            return CALL(vkAllocateMemory, device, &info, NULL, memory);
        }
    }
    return problem_set(why, "the GPU has no memory with the flags 0x%x", (unsigned)flags);
}

static bool make_first_frame(const uint8_t *source, problem *why)
{
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = SCENE_BYTES,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    VkMemoryRequirements needs;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    void *mapped = NULL;
    if (!CALL(vkCreateBuffer, device, &info, NULL, &first_frame)) {
        return false;
    }
    vk.vkGetBufferMemoryRequirements(device, first_frame, &needs);
    return allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, &memory,
                    why) &&
           CALL(vkBindBufferMemory, device, first_frame, memory, 0) &&
           CALL(vkMapMemory, device, memory, 0, SCENE_BYTES, 0, &mapped) && memcpy(mapped, source, SCENE_BYTES);
}

static bool make_image(painter_route route, problem *why)
{
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {SCENE_WIDTH, SCENE_HEIGHT, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (route == ROUTE_SHADER ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT)};
    picture = (crashcam_vulkan_picture){.struct_size = sizeof picture,
                                        .format = info.format,
                                        .layout = VK_IMAGE_LAYOUT_UNDEFINED,
                                        .usage = info.usage,
                                        .width = SCENE_WIDTH,
                                        .height = SCENE_HEIGHT};
    VkMemoryRequirements needs;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    if (!CALL(vkCreateImage, device, &info, NULL, &picture.image)) {
        return false;
    }
    vk.vkGetImageMemoryRequirements(device, picture.image, &needs);
    return allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &memory, why) &&
           CALL(vkBindImageMemory, device, picture.image, memory, 0);
}

static bool prepare(crashcam *cam, painter_route route, const uint8_t *source, problem *why)
{
    const VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = family};
    const crashcam_vulkan_options options = {.struct_size = sizeof options,
                                             .queue_family = family,
                                             .convert = route == ROUTE_CPU ? CRASHCAM_VULKAN_CONVERT_CPU
                                                                           : CRASHCAM_VULKAN_CONVERT_GPU,
                                             .host_import = imports,
                                             .instance = instance,
                                             .physical_device = physical,
                                             .device = device,
                                             .get_instance_proc_addr = find};
    return make_first_frame(source, why) && make_image(route, why) &&
           CALL(vkCreateCommandPool, device, &info, NULL, &pool) &&
           painter_accepts(crashcam_vulkan_create(cam, &options, &capture), "crashcam_vulkan_create", why);
}

/* ---- A frame ---- */

static bool begin_commands(problem *why)
{
    const VkCommandBufferAllocateInfo one = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    return CALL(vkAllocateCommandBuffers, device, &one, &picture.command_buffer) &&
           CALL(vkBeginCommandBuffer, picture.command_buffer, &info);
}

static void record_stroke(const scene_stroke *stroke)
{
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                          .oldLayout = (VkImageLayout)picture.layout,
                                          .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                          .image = picture.image,
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const VkBufferImageCopy copy = {.bufferOffset = stroke->from.y * SCENE_STRIDE + stroke->from.x * 4,
                                    .bufferRowLength = SCENE_WIDTH,
                                    .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                    .imageOffset = {(int32_t)stroke->x, (int32_t)stroke->y, 0},
                                    .imageExtent = {stroke->from.width, stroke->from.height, 1}};
    vk.vkCmdPipelineBarrier(picture.command_buffer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                            VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    vk.vkCmdCopyBufferToImage(picture.command_buffer, first_frame, picture.image, barrier.newLayout, 1, &copy);
    picture.layout = barrier.newLayout;
}

static bool present(painter_frame *frame, problem *why)
{
    if (!begin_commands(why)) {
        return false;
    }
    record_stroke(&frame->stroke);
    picture.masks = frame->masks;
    picture.mask_count = frame->mask_count;
    VkFence fence;
    crashcam_result result;
    PAINTER_TIMED(frame, result = crashcam_vulkan_capture(capture, &picture, &fence));
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &picture.command_buffer};
    if (!painter_accepts(result, "crashcam_vulkan_capture", why) ||
        !CALL(vkEndCommandBuffer, picture.command_buffer) || !CALL(vkQueueSubmit, queue, 1, &info, fence)) {
        return false;
    }
    PAINTER_TIMED(frame, result = crashcam_vulkan_submitted(capture, fence));
    return painter_accepts(result, "crashcam_vulkan_submitted", why);
}

static bool finish(problem *why)
{
    return painter_accepts(crashcam_vulkan_flush(capture, PAINTER_ENDLESS_MS), "crashcam_vulkan_flush", why);
}

const painter painter_vulkan = {open_device, prepare, present, finish};
