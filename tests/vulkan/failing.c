/* Stands between the library and the driver. */
#include "vulkan/failing.h"

#include "os/os.h"

failing_plan failing;
_Atomic uint32_t failing_waits;

static _Atomic(VkFence) held[CRASHCAM_VULKAN_MAX_IN_FLIGHT];

void failing_hold(VkFence fence, bool hold)
{
    size_t i = 0;
    while (held[i] != (hold ? VK_NULL_HANDLE : fence)) {
        CHECK(++i < COUNT_OF(held));
    }
    held[i] = hold ? fence : VK_NULL_HANDLE;
}

/* A failure spoils the output, as the specification allows. */
static bool fails(void *output)
{
    if (++failing.calls != failing.failing) {
        return false;
    }
    if (output) {
        memset(output, 0xee, sizeof(uint64_t));
    }
    return true;
}

/* clang-format off */
#define CREATORS(X) \
    X(Buffer) X(Image) X(ImageView) X(Sampler) X(Fence) X(ShaderModule) X(PipelineLayout) \
    X(DescriptorSetLayout) X(DescriptorPool)

#define DEFINE_CREATOR(Thing) \
    static VkResult create_##Thing(VkDevice device, const Vk##Thing##CreateInfo *info, \
                                   const VkAllocationCallbacks *allocator, Vk##Thing *made) \
    { \
        return fails(made) ? VK_ERROR_OUT_OF_HOST_MEMORY : vkCreate##Thing(device, info, allocator, made); \
    }
CREATORS(DEFINE_CREATOR)
/* clang-format on */

static VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    failing.allocations++;
    if (info->pNext && failing.refuse_import) {
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    }
    return fails(memory) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : vkAllocateMemory(device, info, allocator, memory);
}

static VkResult bind_buffer(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
    return fails(NULL) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : vkBindBufferMemory(device, buffer, memory, offset);
}

static VkResult bind_image(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset)
{
    return fails(NULL) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : vkBindImageMemory(device, image, memory, offset);
}

static VkResult map_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                           VkMemoryMapFlags flags, void **data)
{
    return fails(NULL) ? VK_ERROR_OUT_OF_HOST_MEMORY : vkMapMemory(device, memory, offset, size, flags, data);
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                                 VkPipeline *made)
{
    return fails(made) ? VK_ERROR_OUT_OF_HOST_MEMORY
                       : vkCreateComputePipelines(device, cache, count, infos, allocator, made);
}

static VkResult allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *sets)
{
    return fails(sets) ? VK_ERROR_OUT_OF_HOST_MEMORY : vkAllocateDescriptorSets(device, info, sets);
}

static VkResult invalidate(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges)
{
    failing.reader = os_thread_id();
    return vkInvalidateMappedMemoryRanges(device, count, ranges);
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                                uint64_t timeout_ns)
{
    failing_waits++;
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        if (held[i] == fences[0]) {
            os_sleep_ms(timeout_ns > 0);
            return VK_TIMEOUT;
        }
    }
    VkResult result = vkWaitForFences(device, count, fences, all, timeout_ns);
    return failing.device_lost ? VK_ERROR_DEVICE_LOST : result;
}

PFN_vkVoidFunction VKAPI_CALL failing_lookup(VkDevice device, const char *name)
{
#define CREATOR_ROW(Thing) {"vkCreate" #Thing, (PFN_vkVoidFunction)create_##Thing},
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } rows[] = {{"vkAllocateMemory", (PFN_vkVoidFunction)allocate_memory},
                {"vkBindBufferMemory", (PFN_vkVoidFunction)bind_buffer},
                {"vkBindImageMemory", (PFN_vkVoidFunction)bind_image},
                {"vkMapMemory", (PFN_vkVoidFunction)map_memory},
                {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_pipelines},
                {"vkAllocateDescriptorSets", (PFN_vkVoidFunction)allocate_sets},
                {"vkInvalidateMappedMemoryRanges", (PFN_vkVoidFunction)invalidate},
                {"vkWaitForFences", (PFN_vkVoidFunction)wait_for_fences},
                CREATORS(CREATOR_ROW)};
    size_t i = 0;
    while (i < COUNT_OF(rows) && strcmp(rows[i].name, name) != 0) {
        i++;
    }
    return i < COUNT_OF(rows) ? rows[i].function : vkGetDeviceProcAddr(device, name);
}
