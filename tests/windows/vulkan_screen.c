/* The Vulkan test game for Windows. It never calls the library, and has one window of one size. Wine calls every
 * process elevated; unless --elevated is given, this one tells the loader otherwise. */
#define VK_USE_PLATFORM_WIN32_KHR
#include "windows/foreign_hook.h"
#include "windows/screen.h"

#include <vulkan/vulkan.h>

#define MUST_VK(call) CHECK((call) >= VK_SUCCESS)

static VkInstance instance;
static VkSurfaceKHR surface;
static VkDevice device;
static VkQueue queue;
static VkSwapchainKHR swapchain;
static VkImage images[8];
static VkCommandPool pool;
static VkCommandBuffer commands;
static VkFence acquired;
static VkBuffer paint;
static VkDeviceMemory paint_memory;
static uint32_t *pixels;
static foreign_hook asking_token;

static BOOL WINAPI deny_elevation(HANDLE token, TOKEN_INFORMATION_CLASS kind, void *answer, DWORD room,
                                  DWORD *size)
{
    typedef BOOL(WINAPI * getter)(HANDLE, TOKEN_INFORMATION_CLASS, void *, DWORD, DWORD *);
    BOOL answered = ((getter)asking_token.original)(token, kind, answer, room, size);
    if (answered && kind == TokenIntegrityLevel) {
        *GetSidSubAuthority(((TOKEN_MANDATORY_LABEL *)answer)->Label.Sid, 0) = SECURITY_MANDATORY_MEDIUM_RID;
    }
    return answered;
}

static void open_device(HWND window)
{
    const char *const extensions[] = {"VK_KHR_surface", "VK_KHR_win32_surface", "VK_KHR_swapchain"};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &application,
                                   .enabledExtensionCount = 2,
                                   .ppEnabledExtensionNames = extensions};
    VkWin32SurfaceCreateInfoKHR place = {.sType = VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR, .hwnd = window};
    VkDeviceQueueCreateInfo one = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo kind = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &one,
                               .enabledExtensionCount = 1,
                               .ppEnabledExtensionNames = extensions + 2};
    VkPhysicalDevice physical;
    MUST_VK(vkCreateInstance(&wanted, NULL, &instance));
    MUST_VK(vkCreateWin32SurfaceKHR(instance, &place, NULL, &surface));
    MUST_VK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    MUST_VK(vkCreateDevice(physical, &kind, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
}

/* The software renderer's first kind of memory is visible to the host. */
static void make_paint(VkDeviceSize size)
{
    VkBufferCreateInfo wanted = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size};
    MUST_VK(vkCreateBuffer(device, &wanted, NULL, &paint));
    MUST_VK(vkAllocateMemory(device, &memory, NULL, &paint_memory));
    MUST_VK(vkBindBufferMemory(device, paint, paint_memory, 0));
    MUST_VK(vkMapMemory(device, paint_memory, 0, size, 0, (void **)&pixels));
}

void screen_open(const game *g, view *v)
{
    if (!game_option(g, "--elevated", NULL)) {
        foreign_hook_set(&asking_token, export_of("kernelbase.dll", "GetTokenInformation"),
                         (any_method)deny_elevation, false);
    }
    open_device(v->window);
    VkSwapchainCreateInfoKHR wanted = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                       .surface = surface,
                                       .minImageCount = 3,
                                       .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                       .imageExtent = {v->width, v->height},
                                       .imageArrayLayers = 1,
                                       .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                       .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                       .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                       .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    MUST_VK(vkCreateSwapchainKHR(device, &wanted, NULL, &swapchain));
    MUST_VK(vkGetSwapchainImagesKHR(device, swapchain, &(uint32_t){COUNT_OF(images)}, images));
    MUST_VK(vkCreateFence(device, &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL,
                          &acquired));
    MUST_VK(vkCreateCommandPool(
        device, &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL, &pool));
    VkCommandBufferAllocateInfo one = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    MUST_VK(vkAllocateCommandBuffers(device, &one, &commands));
    make_paint((VkDeviceSize)v->width * v->height * sizeof *pixels);
}

void screen_resize(view *v)
{
    CHECK_THAT(false, "this game cannot become %ux%u", v->width, v->height);
}

static void change_layout(VkImage image, VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    NULL,
                                    VK_ACCESS_MEMORY_WRITE_BIT,
                                    VK_ACCESS_MEMORY_WRITE_BIT,
                                    from,
                                    to,
                                    0,
                                    0,
                                    image,
                                    {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         NULL, 0, NULL, 1, &barrier);
}

void screen_show(const game *g, const view *v, const scene *s)
{
    (void)g;
    for (const game_block *b = s->blocks; b < s->blocks + s->count; b++) {
        for (uint32_t y = b->y; y < b->y + b->height; y++) {
            for (uint32_t x = b->x; x < b->x + b->width; x++) {
                pixels[y * v->width + x] = 0xffu << 24 | b->rgb[0] << 16 | b->rgb[1] << 8 | b->rgb[2];
            }
        }
    }
    uint32_t index;
    MUST_VK(vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, VK_NULL_HANDLE, acquired, &index));
    MUST_VK(vkWaitForFences(device, 1, &acquired, VK_TRUE, UINT64_MAX));
    MUST_VK(vkResetFences(device, 1, &acquired));

    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {v->width, v->height, 1}};
    MUST_VK(vkResetCommandPool(device, pool, 0));
    MUST_VK(vkBeginCommandBuffer(
        commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    change_layout(images[index], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, paint, images[index], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &all);
    change_layout(images[index], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    MUST_VK(vkEndCommandBuffer(commands));

    VkSubmitInfo work = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VkPresentInfoKHR shown = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .swapchainCount = 1,
                              .pSwapchains = &swapchain,
                              .pImageIndices = &index};
    MUST_VK(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
    MUST_VK(vkQueueWaitIdle(queue));
    MUST_VK(vkQueuePresentKHR(queue, &shown));
}

void screen_close(view *v)
{
    (void)v;
    MUST_VK(vkDeviceWaitIdle(device));
    vkDestroySwapchainKHR(device, swapchain, NULL);
    vkDestroySurfaceKHR(instance, surface, NULL);
}

void screen_end(void)
{
    vkDestroyBuffer(device, paint, NULL);
    vkFreeMemory(device, paint_memory, NULL);
    vkDestroyFence(device, acquired, NULL);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}
