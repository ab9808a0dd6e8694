/* Makes the instance and the device. */
#include "vulkan/gpu.h"

#include <dlfcn.h>

/* LeakSanitizer calls these. The validation layer leaks. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
__attribute__((visibility("default"))) const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:libVkLayer_khronos_validation.so\n";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

typedef struct names {
    const char *all[8];
    uint32_t count;
} names;

static void add_if(names *list, bool wanted, const char *name)
{
    if (wanted) {
        list->all[list->count++] = name;
    }
}

void gpu_check(VkResult result, const char *file, int line, const char *call)
{
    if (result != VK_SUCCESS) {
        check_failed(file, line, call, "VkResult %d", result);
    }
}

static VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                    VkDebugUtilsMessageTypeFlagsEXT kind,
                                    const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    (void)severity;
    (void)kind;
    (void)user;
    check_failed(__FILE__, __LINE__, "validation is silent", "%s", data->pMessage);
}

static void create_instance(gpu *g, gpu_wishes wishes)
{
    names layers = {0};
    names extensions = {0};
    add_if(&layers, wishes.validate, "VK_LAYER_KHRONOS_validation");
    add_if(&layers, wishes.faults, "VK_LAYER_CRASHCAM_faults");
    add_if(&extensions, wishes.validate, "VK_EXT_debug_utils");
    add_if(&extensions, wishes.validate, "VK_EXT_validation_features");
    add_if(&extensions, wishes.windows, "VK_KHR_surface");
    add_if(&extensions, wishes.windows, "VK_KHR_xlib_surface");
    add_if(&extensions, wishes.wayland, "VK_KHR_wayland_surface");
    bool import_on_1_0 = wishes.host_import && wishes.api_version < VK_API_VERSION_1_1;
    add_if(&extensions, import_on_1_0, "VK_KHR_get_physical_device_properties2");
    add_if(&extensions, import_on_1_0, "VK_KHR_external_memory_capabilities");

    VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &synchronisation};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = wishes.api_version ? wishes.api_version : VK_API_VERSION_1_0};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = wishes.validate ? &features : NULL,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = layers.count,
                                 .ppEnabledLayerNames = layers.all,
                                 .enabledExtensionCount = extensions.count,
                                 .ppEnabledExtensionNames = extensions.all};
    CHECK_VK(vkCreateInstance(&info, NULL, &g->instance));
}

static void listen_to_validation(gpu *g)
{
    VkDebugUtilsMessengerCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                               .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                  VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                               .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                                                              VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
                                               .pfnUserCallback = complain};
    PFN_vkVoidFunction create = vkGetInstanceProcAddr(g->instance, "vkCreateDebugUtilsMessengerEXT");
    CHECK_VK(((PFN_vkCreateDebugUtilsMessengerEXT)create)(g->instance, &info, NULL, &g->messenger));
}

static void choose_device(gpu *g, bool hardware)
{
    static const VkPhysicalDeviceType best_first[] = {
        VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_CPU};
    VkPhysicalDevice all[16];
    uint32_t count = COUNT_OF(all);
    CHECK(vkEnumeratePhysicalDevices(g->instance, &count, all) >= VK_SUCCESS);
    for (size_t rank = hardware ? 0 : COUNT_OF(best_first) - 1; rank < COUNT_OF(best_first); rank++) {
        for (uint32_t i = 0; i < count; i++) {
            g->physical = all[i];
            vkGetPhysicalDeviceProperties(g->physical, &g->properties);
            if (g->properties.deviceType == best_first[rank]) {
                return;
            }
        }
    }
    CHECK_THAT(false, "there is no Vulkan device: install mesa-vulkan-drivers");
}

static VkResult create_device(gpu *g, gpu_wishes wishes, const VkDeviceQueueCreateInfo *queue)
{
    names extensions = {0};
    add_if(&extensions, wishes.windows, "VK_KHR_swapchain");
    add_if(&extensions, g->host_import, "VK_KHR_external_memory");
    add_if(&extensions, g->host_import, "VK_EXT_external_memory_host");
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = queue,
                               .enabledExtensionCount = extensions.count,
                               .ppEnabledExtensionNames = extensions.all};
    return vkCreateDevice(g->physical, &info, NULL, &g->device);
}

static void open_queue(gpu *g, gpu_wishes wishes)
{
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .flags = wishes.flagged_queue ? VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT : 0,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    g->host_import = wishes.host_import;
    if (create_device(g, wishes, &queue) != VK_SUCCESS) {
        g->host_import = false;
        CHECK_VK(create_device(g, wishes, &queue));
    }
    if (wishes.flagged_queue) {
        VkDeviceQueueInfo2 which = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, .flags = queue.flags};
        vkGetDeviceQueue2(g->device, &which, &g->queue);
    } else {
        vkGetDeviceQueue(g->device, 0, 0, &g->queue);
    }
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    CHECK_VK(vkCreateCommandPool(g->device, &pool, NULL, &g->pool));
}

gpu gpu_open(gpu_wishes wishes)
{
    gpu g = {0};
    create_instance(&g, wishes);
    if (wishes.validate) {
        listen_to_validation(&g);
    }
    choose_device(&g, wishes.hardware);
    open_queue(&g, wishes);
    return g;
}

/* Once they are unloaded, LeakSanitizer can neither see what their globals point to nor tell their leaks from
 * ours. */
static void keep_libraries_loaded(void)
{
    static const char *const libraries[] = {"libVkLayer_khronos_validation.so", "libvulkan_lvp.so",
                                            "libvulkan_radeon.so", "libvulkan_intel.so",
                                            "libvulkan_intel_hasvk.so"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

/* The validation layer reports here every object that is still alive. */
void gpu_close(const gpu *g)
{
    vkDestroyCommandPool(g->device, g->pool, NULL);
    vkDestroyDevice(g->device, NULL);
    if (g->messenger) {
        PFN_vkVoidFunction destroy = vkGetInstanceProcAddr(g->instance, "vkDestroyDebugUtilsMessengerEXT");
        ((PFN_vkDestroyDebugUtilsMessengerEXT)destroy)(g->instance, g->messenger, NULL);
    }
    keep_libraries_loaded();
    vkDestroyInstance(g->instance, NULL);
}

crashcam_vulkan_options gpu_options(const gpu *g, uint32_t convert)
{
    return (crashcam_vulkan_options){.struct_size = sizeof(crashcam_vulkan_options),
                                     .convert = convert,
                                     .host_import = g->host_import,
                                     .instance = g->instance,
                                     .physical_device = g->physical,
                                     .device = g->device,
                                     .get_instance_proc_addr = vkGetInstanceProcAddr};
}
