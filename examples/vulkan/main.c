/* A Vulkan "game" that fades between colours for three seconds and then crashes. The clip lands in crashes/.
 * To stay short it draws into an image of its own; a swapchain's image is captured in just the same way. */
#include <crashcam_vulkan.h>
#include <vulkan/vulkan.h>

#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

enum { WIDTH = 640, HEIGHT = 360, FRAMES = 180 };
enum { USAGE = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_SAMPLED_BIT };

static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;
static VkImage image;

static void must(VkResult result)
{
    if (result < VK_SUCCESS) {
        fprintf(stderr, "Vulkan failed with VkResult %d\n", result);
        exit(1);
    }
}

static void start_vulkan(void)
{
    must(vkCreateInstance(&(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO}, NULL,
                          &instance));
    must(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical_device));
    VkDeviceQueueCreateInfo one_queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo with_it = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &one_queue};
    must(vkCreateDevice(physical_device, &with_it, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandBufferAllocateInfo from_pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandBufferCount = 1};
    must(vkCreateCommandPool(device, &pool, NULL, &from_pool.commandPool));
    must(vkAllocateCommandBuffers(device, &from_pool, &commands));

    VkImageCreateInfo screen = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = VK_IMAGE_TYPE_2D,
                                .format = VK_FORMAT_B8G8R8A8_UNORM,
                                .extent = {WIDTH, HEIGHT, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .usage = USAGE};
    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    must(vkCreateImage(device, &screen, NULL, &image));
    vkGetImageMemoryRequirements(device, image, &needs);
    VkMemoryAllocateInfo first_fit = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> first_fit.memoryTypeIndex & 1)) {
        first_fit.memoryTypeIndex++;
    }
    must(vkAllocateMemory(device, &first_fit, NULL, &memory));
    must(vkBindImageMemory(device, image, memory, 0));
}

/* From blue to red. */
static void draw(float progress)
{
    VkImageMemoryBarrier writable = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                     .image = image,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL,
                         0, NULL, 1, &writable);
    vkCmdClearColorImage(commands, image, writable.newLayout, &(VkClearColorValue){{progress, 0, 1 - progress, 1}},
                         1, &writable.subresourceRange);
}

static void play_frame(crashcam_vulkan *vulkan, float progress)
{
    must(vkBeginCommandBuffer(commands,
                              &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    draw(progress);

    VkFence fence; /* null on a frame that is not captured */
    crashcam_vulkan_capture(vulkan,
                            &(crashcam_vulkan_picture){.struct_size = sizeof(crashcam_vulkan_picture),
                                                       .command_buffer = commands,
                                                       .image = image,
                                                       .format = VK_FORMAT_B8G8R8A8_UNORM,
                                                       .layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                                       .usage = USAGE,
                                                       .width = WIDTH,
                                                       .height = HEIGHT},
                            &fence);

    must(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    must(vkQueueSubmit(queue, 1, &submit, fence));
    crashcam_vulkan_submitted(vulkan, fence);

    /* A real game presents here. */
    must(vkQueueWaitIdle(queue));
    thrd_sleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL);
}

int main(void)
{
    crashcam *cam;
    crashcam_vulkan *vulkan;
    start_vulkan();
    crashcam_result result =
        crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options), .directory = "crashes"}, &cam);
    crashcam_result capture =
        crashcam_vulkan_create(cam,
                               &(crashcam_vulkan_options){.struct_size = sizeof(crashcam_vulkan_options),
                                                          .instance = instance,
                                                          .physical_device = physical_device,
                                                          .device = device,
                                                          .get_instance_proc_addr = vkGetInstanceProcAddr},
                               &vulkan);
    if (capture != CRASHCAM_OK) {
        /* The game goes on: every call accepts null. */
        fprintf(stderr, "not recording: %s\n", crashcam_result_string(cam ? capture : result));
    }
    for (int frame = 1; frame <= FRAMES; frame++) {
        play_frame(vulkan, (float)frame / FRAMES);
    }
    /* A clean end would be crashcam_vulkan_destroy(vulkan, 1000), then crashcam_stop(cam). */
    abort();
}
