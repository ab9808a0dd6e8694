/* Made by scripts/generate-vulkan: the part of Vulkan that we use. It stands aside for the real header.
 * From the Vulkan API Registry, copyright The Khronos Group Inc. SPDX-License-Identifier: MIT */
#if !defined(CRASHCAM_CAPTURE_VULKAN_DECLARATIONS_H) && !defined(VULKAN_CORE_H_)
#define CRASHCAM_CAPTURE_VULKAN_DECLARATIONS_H
/* clang-format off */

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define VKAPI_CALL __stdcall
#else
#define VKAPI_CALL
#endif
#if UINTPTR_MAX > 0xffffffffu
#define VK_NULL_HANDLE NULL
#define VK_DEFINE_NON_DISPATCHABLE_HANDLE(name) typedef struct name##_T *name; /* NOLINT: a declarator */
#else
#define VK_NULL_HANDLE 0
#define VK_DEFINE_NON_DISPATCHABLE_HANDLE(name) typedef uint64_t name;
#endif
#define VK_DEFINE_HANDLE(name) typedef struct name##_T *name; /* NOLINT: a declarator */
typedef void (VKAPI_CALL *PFN_vkVoidFunction)(void);

typedef enum VkResult {
    VK_SUCCESS = 0,
    VK_NOT_READY = 1,
    VK_TIMEOUT = 2,
    VK_ERROR_OUT_OF_HOST_MEMORY = -1,
    VK_ERROR_OUT_OF_DEVICE_MEMORY = -2,
    VK_ERROR_INITIALIZATION_FAILED = -3,
    VK_ERROR_DEVICE_LOST = -4,
    VK_ERROR_INCOMPATIBLE_DRIVER = -9,
    VkResult_MAX = 0x7fffffff
} VkResult;
VK_DEFINE_HANDLE(VkPhysicalDevice)
typedef struct VkDeviceCreateInfo VkDeviceCreateInfo;
typedef struct VkAllocationCallbacks VkAllocationCallbacks;
VK_DEFINE_HANDLE(VkDevice)
typedef struct VkInstanceCreateInfo VkInstanceCreateInfo;
VK_DEFINE_HANDLE(VkInstance)
typedef enum VkExternalMemoryHandleTypeFlagBits {
    VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT = 0x80,
    VkExternalMemoryHandleTypeFlagBits_MAX = 0x7fffffff
} VkExternalMemoryHandleTypeFlagBits;
typedef struct VkMemoryHostPointerPropertiesEXT VkMemoryHostPointerPropertiesEXT;
typedef struct VkPhysicalDeviceProperties2 VkPhysicalDeviceProperties2;
typedef enum VkAccessFlagBits {
    VK_ACCESS_SHADER_READ_BIT = 0x20,
    VK_ACCESS_SHADER_WRITE_BIT = 0x40,
    VK_ACCESS_TRANSFER_READ_BIT = 0x800,
    VK_ACCESS_TRANSFER_WRITE_BIT = 0x1000,
    VK_ACCESS_HOST_READ_BIT = 0x2000,
    VK_ACCESS_MEMORY_READ_BIT = 0x8000,
    VK_ACCESS_MEMORY_WRITE_BIT = 0x10000,
    VkAccessFlagBits_MAX = 0x7fffffff
} VkAccessFlagBits;
typedef enum VkBufferUsageFlagBits {
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT = 0x1,
    VK_BUFFER_USAGE_TRANSFER_DST_BIT = 0x2,
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT = 0x20,
    VkBufferUsageFlagBits_MAX = 0x7fffffff
} VkBufferUsageFlagBits;
typedef enum VkColorSpaceKHR {
    VK_COLOR_SPACE_SRGB_NONLINEAR_KHR = 0,
    VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT = 1000104002,
    VK_COLOR_SPACE_BT709_LINEAR_EXT = 1000104005,
    VK_COLOR_SPACE_HDR10_ST2084_EXT = 1000104008,
    VK_COLOR_SPACE_EXTENDED_SRGB_NONLINEAR_EXT = 1000104014,
    VkColorSpaceKHR_MAX = 0x7fffffff
} VkColorSpaceKHR;
typedef enum VkCommandBufferUsageFlagBits {
    VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT = 0x1,
    VkCommandBufferUsageFlagBits_MAX = 0x7fffffff
} VkCommandBufferUsageFlagBits;
typedef enum VkCommandPoolCreateFlagBits {
    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT = 0x2,
    VkCommandPoolCreateFlagBits_MAX = 0x7fffffff
} VkCommandPoolCreateFlagBits;
typedef enum VkDescriptorType {
    VK_DESCRIPTOR_TYPE_SAMPLER = 0,
    VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE = 2,
    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER = 7,
    VkDescriptorType_MAX = 0x7fffffff
} VkDescriptorType;
typedef enum VkFilter {
    VK_FILTER_LINEAR = 1,
    VkFilter_MAX = 0x7fffffff
} VkFilter;
typedef enum VkFormat {
    VK_FORMAT_R5G6B5_UNORM_PACK16 = 4,
    VK_FORMAT_R8G8B8A8_UNORM = 37,
    VK_FORMAT_R8G8B8A8_SRGB = 43,
    VK_FORMAT_B8G8R8A8_UNORM = 44,
    VK_FORMAT_B8G8R8A8_SRGB = 50,
    VK_FORMAT_A8B8G8R8_UNORM_PACK32 = 51,
    VK_FORMAT_A8B8G8R8_SRGB_PACK32 = 57,
    VK_FORMAT_A2R10G10B10_UNORM_PACK32 = 58,
    VK_FORMAT_A2B10G10R10_UNORM_PACK32 = 64,
    VK_FORMAT_R16G16B16A16_UNORM = 91,
    VK_FORMAT_R16G16B16A16_SFLOAT = 97,
    VK_FORMAT_R32G32B32A32_SFLOAT = 109,
    VK_FORMAT_B10G11R11_UFLOAT_PACK32 = 122,
    VK_FORMAT_E5B9G9R9_UFLOAT_PACK32 = 123,
    VkFormat_MAX = 0x7fffffff
} VkFormat;
typedef enum VkFormatFeatureFlagBits {
    VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT = 0x1,
    VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT = 0x2,
    VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT = 0x80,
    VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT = 0x1000,
    VkFormatFeatureFlagBits_MAX = 0x7fffffff
} VkFormatFeatureFlagBits;
typedef enum VkImageAspectFlagBits {
    VK_IMAGE_ASPECT_COLOR_BIT = 0x1,
    VkImageAspectFlagBits_MAX = 0x7fffffff
} VkImageAspectFlagBits;
typedef enum VkImageLayout {
    VK_IMAGE_LAYOUT_UNDEFINED = 0,
    VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL = 5,
    VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL = 6,
    VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL = 7,
    VK_IMAGE_LAYOUT_PREINITIALIZED = 8,
    VK_IMAGE_LAYOUT_PRESENT_SRC_KHR = 1000001002,
    VkImageLayout_MAX = 0x7fffffff
} VkImageLayout;
typedef enum VkImageType {
    VK_IMAGE_TYPE_2D = 1,
    VkImageType_MAX = 0x7fffffff
} VkImageType;
typedef enum VkImageUsageFlagBits {
    VK_IMAGE_USAGE_TRANSFER_SRC_BIT = 0x1,
    VK_IMAGE_USAGE_TRANSFER_DST_BIT = 0x2,
    VK_IMAGE_USAGE_SAMPLED_BIT = 0x4,
    VK_IMAGE_USAGE_STORAGE_BIT = 0x8,
    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT = 0x10,
    VkImageUsageFlagBits_MAX = 0x7fffffff
} VkImageUsageFlagBits;
typedef enum VkImageViewType {
    VK_IMAGE_VIEW_TYPE_2D = 1,
    VkImageViewType_MAX = 0x7fffffff
} VkImageViewType;
typedef enum VkMemoryPropertyFlagBits {
    VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT = 0x1,
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT = 0x2,
    VK_MEMORY_PROPERTY_HOST_COHERENT_BIT = 0x4,
    VK_MEMORY_PROPERTY_HOST_CACHED_BIT = 0x8,
    VkMemoryPropertyFlagBits_MAX = 0x7fffffff
} VkMemoryPropertyFlagBits;
typedef enum VkPhysicalDeviceType {
    VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU = 2,
    VK_PHYSICAL_DEVICE_TYPE_CPU = 4,
    VkPhysicalDeviceType_MAX = 0x7fffffff
} VkPhysicalDeviceType;
typedef enum VkPipelineBindPoint {
    VK_PIPELINE_BIND_POINT_COMPUTE = 1,
    VkPipelineBindPoint_MAX = 0x7fffffff
} VkPipelineBindPoint;
typedef enum VkPipelineStageFlagBits {
    VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT = 0x1,
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT = 0x800,
    VK_PIPELINE_STAGE_TRANSFER_BIT = 0x1000,
    VK_PIPELINE_STAGE_HOST_BIT = 0x4000,
    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT = 0x10000,
    VkPipelineStageFlagBits_MAX = 0x7fffffff
} VkPipelineStageFlagBits;
typedef enum VkPresentModeKHR {
    VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR = 1000111000,
    VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR = 1000111001,
    VkPresentModeKHR_MAX = 0x7fffffff
} VkPresentModeKHR;
typedef enum VkQueueFlagBits {
    VK_QUEUE_GRAPHICS_BIT = 0x1,
    VK_QUEUE_COMPUTE_BIT = 0x2,
    VK_QUEUE_TRANSFER_BIT = 0x4,
    VkQueueFlagBits_MAX = 0x7fffffff
} VkQueueFlagBits;
#define VK_QUEUE_FAMILY_IGNORED (~0U)
typedef enum VkSamplerAddressMode {
    VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE = 2,
    VkSamplerAddressMode_MAX = 0x7fffffff
} VkSamplerAddressMode;
typedef enum VkSampleCountFlagBits {
    VK_SAMPLE_COUNT_1_BIT = 0x1,
    VkSampleCountFlagBits_MAX = 0x7fffffff
} VkSampleCountFlagBits;
typedef enum VkShaderStageFlagBits {
    VK_SHADER_STAGE_COMPUTE_BIT = 0x20,
    VkShaderStageFlagBits_MAX = 0x7fffffff
} VkShaderStageFlagBits;
typedef enum VkStructureType {
    VK_STRUCTURE_TYPE_APPLICATION_INFO = 0,
    VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO = 1,
    VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO = 2,
    VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO = 3,
    VK_STRUCTURE_TYPE_SUBMIT_INFO = 4,
    VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO = 5,
    VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE = 6,
    VK_STRUCTURE_TYPE_FENCE_CREATE_INFO = 8,
    VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO = 9,
    VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO = 12,
    VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO = 14,
    VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO = 15,
    VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO = 16,
    VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO = 18,
    VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO = 29,
    VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO = 30,
    VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO = 31,
    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO = 32,
    VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO = 33,
    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO = 34,
    VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET = 35,
    VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO = 39,
    VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO = 40,
    VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO = 42,
    VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER = 44,
    VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER = 45,
    VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO = 47,
    VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO = 48,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2 = 1000059001,
    VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO = 1000117002,
    VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO = 1000072000,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES = 1000196000,
    VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT = 1000178000,
    VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT = 1000178001,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT = 1000178002,
    VkStructureType_MAX = 0x7fffffff
} VkStructureType;
typedef enum VkSwapchainCreateFlagBitsKHR {
    VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR = 0x2,
    VkSwapchainCreateFlagBitsKHR_MAX = 0x7fffffff
} VkSwapchainCreateFlagBitsKHR;
#define VK_TRUE 1
#define VK_WHOLE_SIZE (~0ULL)
typedef uint32_t VkFlags;
typedef VkFlags VkAccessFlags;
typedef struct VkAcquireNextImageInfoKHR VkAcquireNextImageInfoKHR;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkSwapchainKHR)
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkSemaphore)
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkFence)
typedef struct VkApplicationInfo VkApplicationInfo;
typedef struct VkBaseInStructure VkBaseInStructure;
typedef uint32_t VkBool32;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkBuffer)
typedef struct VkBufferCreateInfo VkBufferCreateInfo;
typedef VkFlags VkBufferCreateFlags;
typedef uint64_t VkDeviceSize;
typedef VkFlags VkBufferUsageFlags;
typedef enum VkSharingMode {
    VkSharingMode_MAX = 0x7fffffff
} VkSharingMode;
typedef struct VkBufferImageCopy VkBufferImageCopy;
typedef struct VkImageSubresourceLayers VkImageSubresourceLayers;
typedef VkFlags VkImageAspectFlags;
typedef struct VkOffset3D VkOffset3D;
typedef struct VkExtent3D VkExtent3D;
typedef struct VkBufferMemoryBarrier VkBufferMemoryBarrier;
VK_DEFINE_HANDLE(VkCommandBuffer)
typedef struct VkCommandBufferAllocateInfo VkCommandBufferAllocateInfo;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkCommandPool)
typedef enum VkCommandBufferLevel {
    VkCommandBufferLevel_MAX = 0x7fffffff
} VkCommandBufferLevel;
typedef struct VkCommandBufferBeginInfo VkCommandBufferBeginInfo;
typedef VkFlags VkCommandBufferUsageFlags;
typedef struct VkCommandBufferInheritanceInfo VkCommandBufferInheritanceInfo;
typedef struct VkCommandPoolCreateInfo VkCommandPoolCreateInfo;
typedef VkFlags VkCommandPoolCreateFlags;
typedef struct VkComputePipelineCreateInfo VkComputePipelineCreateInfo;
typedef VkFlags VkPipelineCreateFlags;
typedef struct VkPipelineShaderStageCreateInfo VkPipelineShaderStageCreateInfo;
typedef VkFlags VkPipelineShaderStageCreateFlags;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderModule)
typedef struct VkSpecializationInfo VkSpecializationInfo;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkPipelineLayout)
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkPipeline)
typedef struct VkDescriptorBufferInfo VkDescriptorBufferInfo;
typedef struct VkDescriptorImageInfo VkDescriptorImageInfo;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkSampler)
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkImageView)
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkDescriptorPool)
typedef struct VkDescriptorPoolCreateInfo VkDescriptorPoolCreateInfo;
typedef VkFlags VkDescriptorPoolCreateFlags;
typedef struct VkDescriptorPoolSize VkDescriptorPoolSize;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkDescriptorSet)
typedef struct VkDescriptorSetAllocateInfo VkDescriptorSetAllocateInfo;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkDescriptorSetLayout)
typedef struct VkDescriptorSetLayoutBinding VkDescriptorSetLayoutBinding;
typedef VkFlags VkShaderStageFlags;
typedef struct VkDescriptorSetLayoutCreateInfo VkDescriptorSetLayoutCreateInfo;
typedef VkFlags VkDescriptorSetLayoutCreateFlags;
typedef VkFlags VkDeviceCreateFlags;
typedef struct VkDeviceQueueCreateInfo VkDeviceQueueCreateInfo;
typedef struct VkPhysicalDeviceFeatures VkPhysicalDeviceFeatures;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkDeviceMemory)
typedef VkFlags VkDeviceQueueCreateFlags;
typedef struct VkDeviceQueueInfo2 VkDeviceQueueInfo2;
typedef struct VkExtensionProperties VkExtensionProperties;
#define VK_MAX_EXTENSION_NAME_SIZE 256
typedef struct VkExternalMemoryBufferCreateInfo VkExternalMemoryBufferCreateInfo;
typedef VkFlags VkExternalMemoryHandleTypeFlags;
typedef struct VkFenceCreateInfo VkFenceCreateInfo;
typedef VkFlags VkFenceCreateFlags;
typedef VkFlags VkFormatFeatureFlags;
typedef struct VkFormatProperties VkFormatProperties;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkImage)
typedef struct VkImageCopy VkImageCopy;
typedef struct VkImageCreateInfo VkImageCreateInfo;
typedef VkFlags VkImageCreateFlags;
typedef enum VkImageTiling {
    VkImageTiling_MAX = 0x7fffffff
} VkImageTiling;
typedef VkFlags VkImageUsageFlags;
typedef struct VkImageMemoryBarrier VkImageMemoryBarrier;
typedef struct VkImageSubresourceRange VkImageSubresourceRange;
typedef struct VkImageViewCreateInfo VkImageViewCreateInfo;
typedef VkFlags VkImageViewCreateFlags;
typedef struct VkComponentMapping VkComponentMapping;
typedef enum VkComponentSwizzle {
    VkComponentSwizzle_MAX = 0x7fffffff
} VkComponentSwizzle;
typedef struct VkImageViewUsageCreateInfo VkImageViewUsageCreateInfo;
typedef struct VkImportMemoryHostPointerInfoEXT VkImportMemoryHostPointerInfoEXT;
typedef VkFlags VkInstanceCreateFlags;
typedef struct VkMappedMemoryRange VkMappedMemoryRange;
typedef struct VkMemoryAllocateInfo VkMemoryAllocateInfo;
typedef VkFlags VkMemoryPropertyFlags;
typedef struct VkMemoryRequirements VkMemoryRequirements;
typedef struct VkPhysicalDeviceDriverProperties VkPhysicalDeviceDriverProperties;
typedef enum VkDriverId {
    VkDriverId_MAX = 0x7fffffff
} VkDriverId;
#define VK_MAX_DRIVER_NAME_SIZE 256
#define VK_MAX_DRIVER_INFO_SIZE 256
typedef struct VkConformanceVersion VkConformanceVersion;
typedef struct VkPhysicalDeviceExternalMemoryHostPropertiesEXT VkPhysicalDeviceExternalMemoryHostPropertiesEXT;
typedef struct VkPhysicalDeviceMemoryProperties VkPhysicalDeviceMemoryProperties;
typedef struct VkMemoryType VkMemoryType;
#define VK_MAX_MEMORY_TYPES 32
typedef struct VkMemoryHeap VkMemoryHeap;
typedef VkFlags VkMemoryHeapFlags;
#define VK_MAX_MEMORY_HEAPS 16
typedef struct VkPhysicalDeviceProperties VkPhysicalDeviceProperties;
#define VK_MAX_PHYSICAL_DEVICE_NAME_SIZE 256
#define VK_UUID_SIZE 16
typedef struct VkPhysicalDeviceLimits VkPhysicalDeviceLimits;
typedef VkFlags VkSampleCountFlags;
typedef struct VkPhysicalDeviceSparseProperties VkPhysicalDeviceSparseProperties;
typedef struct VkPipelineLayoutCreateInfo VkPipelineLayoutCreateInfo;
typedef VkFlags VkPipelineLayoutCreateFlags;
typedef struct VkPushConstantRange VkPushConstantRange;
typedef VkFlags VkPipelineStageFlags;
typedef struct VkPresentInfoKHR VkPresentInfoKHR;
VK_DEFINE_HANDLE(VkQueue)
typedef struct VkQueueFamilyProperties VkQueueFamilyProperties;
typedef VkFlags VkQueueFlags;
typedef struct VkSamplerCreateInfo VkSamplerCreateInfo;
typedef VkFlags VkSamplerCreateFlags;
typedef enum VkSamplerMipmapMode {
    VkSamplerMipmapMode_MAX = 0x7fffffff
} VkSamplerMipmapMode;
typedef enum VkCompareOp {
    VkCompareOp_MAX = 0x7fffffff
} VkCompareOp;
typedef enum VkBorderColor {
    VkBorderColor_MAX = 0x7fffffff
} VkBorderColor;
typedef struct VkSemaphoreCreateInfo VkSemaphoreCreateInfo;
typedef VkFlags VkSemaphoreCreateFlags;
typedef struct VkShaderModuleCreateInfo VkShaderModuleCreateInfo;
typedef VkFlags VkShaderModuleCreateFlags;
typedef struct VkSpecializationMapEntry VkSpecializationMapEntry;
typedef struct VkSubmitInfo VkSubmitInfo;
typedef struct VkSurfaceCapabilitiesKHR VkSurfaceCapabilitiesKHR;
typedef struct VkExtent2D VkExtent2D;
typedef VkFlags VkSurfaceTransformFlagsKHR;
typedef enum VkSurfaceTransformFlagBitsKHR {
    VkSurfaceTransformFlagBitsKHR_MAX = 0x7fffffff
} VkSurfaceTransformFlagBitsKHR;
typedef VkFlags VkCompositeAlphaFlagsKHR;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkSurfaceKHR)
typedef struct VkSwapchainCreateInfoKHR VkSwapchainCreateInfoKHR;
typedef VkFlags VkSwapchainCreateFlagsKHR;
typedef enum VkCompositeAlphaFlagBitsKHR {
    VkCompositeAlphaFlagBitsKHR_MAX = 0x7fffffff
} VkCompositeAlphaFlagBitsKHR;
typedef struct VkWin32SurfaceCreateInfoKHR VkWin32SurfaceCreateInfoKHR;
typedef struct VkWriteDescriptorSet VkWriteDescriptorSet;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkBufferView)
typedef struct VkXcbSurfaceCreateInfoKHR VkXcbSurfaceCreateInfoKHR;
typedef struct VkXlibSurfaceCreateInfoKHR VkXlibSurfaceCreateInfoKHR;
typedef VkFlags VkDependencyFlags;
typedef struct VkMemoryBarrier VkMemoryBarrier;
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkPipelineCache)
typedef VkFlags VkMemoryMapFlags;
typedef struct VkCopyDescriptorSet VkCopyDescriptorSet;

typedef VkResult (VKAPI_CALL *PFN_vkCreateDevice)(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo
    *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkDevice *pDevice);
typedef VkResult (VKAPI_CALL *PFN_vkCreateInstance)(const VkInstanceCreateInfo *pCreateInfo, const
    VkAllocationCallbacks *pAllocator, VkInstance *pInstance);
typedef PFN_vkVoidFunction (VKAPI_CALL *PFN_vkGetDeviceProcAddr)(VkDevice device, const char *pName);
typedef PFN_vkVoidFunction (VKAPI_CALL *PFN_vkGetInstanceProcAddr)(VkInstance instance, const char *pName);
typedef VkResult (VKAPI_CALL *PFN_vkGetMemoryHostPointerPropertiesEXT)(VkDevice device,
    VkExternalMemoryHandleTypeFlagBits handleType, const void *pHostPointer, VkMemoryHostPointerPropertiesEXT
    *pMemoryHostPointerProperties);
typedef void (VKAPI_CALL *PFN_vkGetPhysicalDeviceProperties2)(VkPhysicalDevice physicalDevice,
    VkPhysicalDeviceProperties2 *pProperties);
struct VkAcquireNextImageInfoKHR { VkStructureType sType; const void *pNext; VkSwapchainKHR swapchain; uint64_t
    timeout; VkSemaphore semaphore; VkFence fence; uint32_t deviceMask; };
struct VkApplicationInfo { VkStructureType sType; const void *pNext; const char *pApplicationName; uint32_t
    applicationVersion; const char *pEngineName; uint32_t engineVersion; uint32_t apiVersion; };
struct VkBaseInStructure { VkStructureType sType; const struct VkBaseInStructure *pNext; };
struct VkBufferCreateInfo { VkStructureType sType; const void *pNext; VkBufferCreateFlags flags; VkDeviceSize size;
    VkBufferUsageFlags usage; VkSharingMode sharingMode; uint32_t queueFamilyIndexCount; const uint32_t
    *pQueueFamilyIndices; };
struct VkImageSubresourceLayers { VkImageAspectFlags aspectMask; uint32_t mipLevel; uint32_t baseArrayLayer;
    uint32_t layerCount; };
struct VkOffset3D { int32_t x; int32_t y; int32_t z; };
struct VkExtent3D { uint32_t width; uint32_t height; uint32_t depth; };
struct VkBufferImageCopy { VkDeviceSize bufferOffset; uint32_t bufferRowLength; uint32_t bufferImageHeight;
    VkImageSubresourceLayers imageSubresource; VkOffset3D imageOffset; VkExtent3D imageExtent; };
struct VkBufferMemoryBarrier { VkStructureType sType; const void *pNext; VkAccessFlags srcAccessMask; VkAccessFlags
    dstAccessMask; uint32_t srcQueueFamilyIndex; uint32_t dstQueueFamilyIndex; VkBuffer buffer; VkDeviceSize
    offset; VkDeviceSize size; };
struct VkCommandBufferAllocateInfo { VkStructureType sType; const void *pNext; VkCommandPool commandPool;
    VkCommandBufferLevel level; uint32_t commandBufferCount; };
struct VkCommandBufferBeginInfo { VkStructureType sType; const void *pNext; VkCommandBufferUsageFlags flags; const
    VkCommandBufferInheritanceInfo *pInheritanceInfo; };
struct VkCommandPoolCreateInfo { VkStructureType sType; const void *pNext; VkCommandPoolCreateFlags flags; uint32_t
    queueFamilyIndex; };
struct VkPipelineShaderStageCreateInfo { VkStructureType sType; const void *pNext; VkPipelineShaderStageCreateFlags
    flags; VkShaderStageFlagBits stage; VkShaderModule module; const char *pName; const VkSpecializationInfo
    *pSpecializationInfo; };
struct VkComputePipelineCreateInfo { VkStructureType sType; const void *pNext; VkPipelineCreateFlags flags;
    VkPipelineShaderStageCreateInfo stage; VkPipelineLayout layout; VkPipeline basePipelineHandle; int32_t
    basePipelineIndex; };
struct VkDescriptorBufferInfo { VkBuffer buffer; VkDeviceSize offset; VkDeviceSize range; };
struct VkDescriptorImageInfo { VkSampler sampler; VkImageView imageView; VkImageLayout imageLayout; };
struct VkDescriptorPoolCreateInfo { VkStructureType sType; const void *pNext; VkDescriptorPoolCreateFlags flags;
    uint32_t maxSets; uint32_t poolSizeCount; const VkDescriptorPoolSize *pPoolSizes; };
struct VkDescriptorPoolSize { VkDescriptorType type; uint32_t descriptorCount; };
struct VkDescriptorSetAllocateInfo { VkStructureType sType; const void *pNext; VkDescriptorPool descriptorPool;
    uint32_t descriptorSetCount; const VkDescriptorSetLayout *pSetLayouts; };
struct VkDescriptorSetLayoutBinding { uint32_t binding; VkDescriptorType descriptorType; uint32_t descriptorCount;
    VkShaderStageFlags stageFlags; const VkSampler *pImmutableSamplers; };
struct VkDescriptorSetLayoutCreateInfo { VkStructureType sType; const void *pNext; VkDescriptorSetLayoutCreateFlags
    flags; uint32_t bindingCount; const VkDescriptorSetLayoutBinding *pBindings; };
struct VkDeviceCreateInfo { VkStructureType sType; const void *pNext; VkDeviceCreateFlags flags; uint32_t
    queueCreateInfoCount; const VkDeviceQueueCreateInfo *pQueueCreateInfos; uint32_t enabledLayerCount; const char
    *const*ppEnabledLayerNames; uint32_t enabledExtensionCount; const char *const*ppEnabledExtensionNames; const
    VkPhysicalDeviceFeatures *pEnabledFeatures; };
struct VkDeviceQueueCreateInfo { VkStructureType sType; const void *pNext; VkDeviceQueueCreateFlags flags; uint32_t
    queueFamilyIndex; uint32_t queueCount; const float *pQueuePriorities; };
struct VkDeviceQueueInfo2 { VkStructureType sType; const void *pNext; VkDeviceQueueCreateFlags flags; uint32_t
    queueFamilyIndex; uint32_t queueIndex; };
struct VkExtensionProperties { char extensionName[VK_MAX_EXTENSION_NAME_SIZE]; uint32_t specVersion; };
struct VkExternalMemoryBufferCreateInfo { VkStructureType sType; const void *pNext; VkExternalMemoryHandleTypeFlags
    handleTypes; };
struct VkFenceCreateInfo { VkStructureType sType; const void *pNext; VkFenceCreateFlags flags; };
struct VkFormatProperties { VkFormatFeatureFlags linearTilingFeatures; VkFormatFeatureFlags optimalTilingFeatures;
    VkFormatFeatureFlags bufferFeatures; };
struct VkImageCopy { VkImageSubresourceLayers srcSubresource; VkOffset3D srcOffset; VkImageSubresourceLayers
    dstSubresource; VkOffset3D dstOffset; VkExtent3D extent; };
struct VkImageCreateInfo { VkStructureType sType; const void *pNext; VkImageCreateFlags flags; VkImageType
    imageType; VkFormat format; VkExtent3D extent; uint32_t mipLevels; uint32_t arrayLayers; VkSampleCountFlagBits
    samples; VkImageTiling tiling; VkImageUsageFlags usage; VkSharingMode sharingMode; uint32_t
    queueFamilyIndexCount; const uint32_t *pQueueFamilyIndices; VkImageLayout initialLayout; };
struct VkImageSubresourceRange { VkImageAspectFlags aspectMask; uint32_t baseMipLevel; uint32_t levelCount;
    uint32_t baseArrayLayer; uint32_t layerCount; };
struct VkImageMemoryBarrier { VkStructureType sType; const void *pNext; VkAccessFlags srcAccessMask; VkAccessFlags
    dstAccessMask; VkImageLayout oldLayout; VkImageLayout newLayout; uint32_t srcQueueFamilyIndex; uint32_t
    dstQueueFamilyIndex; VkImage image; VkImageSubresourceRange subresourceRange; };
struct VkComponentMapping { VkComponentSwizzle r; VkComponentSwizzle g; VkComponentSwizzle b; VkComponentSwizzle a;
    };
struct VkImageViewCreateInfo { VkStructureType sType; const void *pNext; VkImageViewCreateFlags flags; VkImage
    image; VkImageViewType viewType; VkFormat format; VkComponentMapping components; VkImageSubresourceRange
    subresourceRange; };
struct VkImageViewUsageCreateInfo { VkStructureType sType; const void *pNext; VkImageUsageFlags usage; };
struct VkImportMemoryHostPointerInfoEXT { VkStructureType sType; const void *pNext;
    VkExternalMemoryHandleTypeFlagBits handleType; void *pHostPointer; };
struct VkInstanceCreateInfo { VkStructureType sType; const void *pNext; VkInstanceCreateFlags flags; const
    VkApplicationInfo *pApplicationInfo; uint32_t enabledLayerCount; const char *const*ppEnabledLayerNames;
    uint32_t enabledExtensionCount; const char *const*ppEnabledExtensionNames; };
struct VkMappedMemoryRange { VkStructureType sType; const void *pNext; VkDeviceMemory memory; VkDeviceSize offset;
    VkDeviceSize size; };
struct VkMemoryAllocateInfo { VkStructureType sType; const void *pNext; VkDeviceSize allocationSize; uint32_t
    memoryTypeIndex; };
struct VkMemoryHostPointerPropertiesEXT { VkStructureType sType; void *pNext; uint32_t memoryTypeBits; };
struct VkMemoryRequirements { VkDeviceSize size; VkDeviceSize alignment; uint32_t memoryTypeBits; };
struct VkConformanceVersion { uint8_t major; uint8_t minor; uint8_t subminor; uint8_t patch; };
struct VkPhysicalDeviceDriverProperties { VkStructureType sType; void *pNext; VkDriverId driverID; char
    driverName[VK_MAX_DRIVER_NAME_SIZE]; char driverInfo[VK_MAX_DRIVER_INFO_SIZE]; VkConformanceVersion
    conformanceVersion; };
struct VkPhysicalDeviceExternalMemoryHostPropertiesEXT { VkStructureType sType; void *pNext; VkDeviceSize
    minImportedHostPointerAlignment; };
struct VkMemoryType { VkMemoryPropertyFlags propertyFlags; uint32_t heapIndex; };
struct VkMemoryHeap { VkDeviceSize size; VkMemoryHeapFlags flags; };
struct VkPhysicalDeviceMemoryProperties { uint32_t memoryTypeCount; VkMemoryType memoryTypes[VK_MAX_MEMORY_TYPES];
    uint32_t memoryHeapCount; VkMemoryHeap memoryHeaps[VK_MAX_MEMORY_HEAPS]; };
struct VkPhysicalDeviceLimits { uint32_t maxImageDimension1D; uint32_t maxImageDimension2D; uint32_t
    maxImageDimension3D; uint32_t maxImageDimensionCube; uint32_t maxImageArrayLayers; uint32_t
    maxTexelBufferElements; uint32_t maxUniformBufferRange; uint32_t maxStorageBufferRange; uint32_t
    maxPushConstantsSize; uint32_t maxMemoryAllocationCount; uint32_t maxSamplerAllocationCount; VkDeviceSize
    bufferImageGranularity; VkDeviceSize sparseAddressSpaceSize; uint32_t maxBoundDescriptorSets; uint32_t
    maxPerStageDescriptorSamplers; uint32_t maxPerStageDescriptorUniformBuffers; uint32_t
    maxPerStageDescriptorStorageBuffers; uint32_t maxPerStageDescriptorSampledImages; uint32_t
    maxPerStageDescriptorStorageImages; uint32_t maxPerStageDescriptorInputAttachments; uint32_t
    maxPerStageResources; uint32_t maxDescriptorSetSamplers; uint32_t maxDescriptorSetUniformBuffers; uint32_t
    maxDescriptorSetUniformBuffersDynamic; uint32_t maxDescriptorSetStorageBuffers; uint32_t
    maxDescriptorSetStorageBuffersDynamic; uint32_t maxDescriptorSetSampledImages; uint32_t
    maxDescriptorSetStorageImages; uint32_t maxDescriptorSetInputAttachments; uint32_t maxVertexInputAttributes;
    uint32_t maxVertexInputBindings; uint32_t maxVertexInputAttributeOffset; uint32_t maxVertexInputBindingStride;
    uint32_t maxVertexOutputComponents; uint32_t maxTessellationGenerationLevel; uint32_t maxTessellationPatchSize;
    uint32_t maxTessellationControlPerVertexInputComponents; uint32_t
    maxTessellationControlPerVertexOutputComponents; uint32_t maxTessellationControlPerPatchOutputComponents;
    uint32_t maxTessellationControlTotalOutputComponents; uint32_t maxTessellationEvaluationInputComponents;
    uint32_t maxTessellationEvaluationOutputComponents; uint32_t maxGeometryShaderInvocations; uint32_t
    maxGeometryInputComponents; uint32_t maxGeometryOutputComponents; uint32_t maxGeometryOutputVertices; uint32_t
    maxGeometryTotalOutputComponents; uint32_t maxFragmentInputComponents; uint32_t maxFragmentOutputAttachments;
    uint32_t maxFragmentDualSrcAttachments; uint32_t maxFragmentCombinedOutputResources; uint32_t
    maxComputeSharedMemorySize; uint32_t maxComputeWorkGroupCount[3]; uint32_t maxComputeWorkGroupInvocations;
    uint32_t maxComputeWorkGroupSize[3]; uint32_t subPixelPrecisionBits; uint32_t subTexelPrecisionBits; uint32_t
    mipmapPrecisionBits; uint32_t maxDrawIndexedIndexValue; uint32_t maxDrawIndirectCount; float maxSamplerLodBias;
    float maxSamplerAnisotropy; uint32_t maxViewports; uint32_t maxViewportDimensions[2]; float
    viewportBoundsRange[2]; uint32_t viewportSubPixelBits; size_t minMemoryMapAlignment; VkDeviceSize
    minTexelBufferOffsetAlignment; VkDeviceSize minUniformBufferOffsetAlignment; VkDeviceSize
    minStorageBufferOffsetAlignment; int32_t minTexelOffset; uint32_t maxTexelOffset; int32_t minTexelGatherOffset;
    uint32_t maxTexelGatherOffset; float minInterpolationOffset; float maxInterpolationOffset; uint32_t
    subPixelInterpolationOffsetBits; uint32_t maxFramebufferWidth; uint32_t maxFramebufferHeight; uint32_t
    maxFramebufferLayers; VkSampleCountFlags framebufferColorSampleCounts; VkSampleCountFlags
    framebufferDepthSampleCounts; VkSampleCountFlags framebufferStencilSampleCounts; VkSampleCountFlags
    framebufferNoAttachmentsSampleCounts; uint32_t maxColorAttachments; VkSampleCountFlags
    sampledImageColorSampleCounts; VkSampleCountFlags sampledImageIntegerSampleCounts; VkSampleCountFlags
    sampledImageDepthSampleCounts; VkSampleCountFlags sampledImageStencilSampleCounts; VkSampleCountFlags
    storageImageSampleCounts; uint32_t maxSampleMaskWords; VkBool32 timestampComputeAndGraphics; float
    timestampPeriod; uint32_t maxClipDistances; uint32_t maxCullDistances; uint32_t
    maxCombinedClipAndCullDistances; uint32_t discreteQueuePriorities; float pointSizeRange[2]; float
    lineWidthRange[2]; float pointSizeGranularity; float lineWidthGranularity; VkBool32 strictLines; VkBool32
    standardSampleLocations; VkDeviceSize optimalBufferCopyOffsetAlignment; VkDeviceSize
    optimalBufferCopyRowPitchAlignment; VkDeviceSize nonCoherentAtomSize; };
struct VkPhysicalDeviceSparseProperties { VkBool32 residencyStandard2DBlockShape; VkBool32
    residencyStandard2DMultisampleBlockShape; VkBool32 residencyStandard3DBlockShape; VkBool32
    residencyAlignedMipSize; VkBool32 residencyNonResidentStrict; };
struct VkPhysicalDeviceProperties { uint32_t apiVersion; uint32_t driverVersion; uint32_t vendorID; uint32_t
    deviceID; VkPhysicalDeviceType deviceType; char deviceName[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE]; uint8_t
    pipelineCacheUUID[VK_UUID_SIZE]; VkPhysicalDeviceLimits limits; VkPhysicalDeviceSparseProperties
    sparseProperties; };
struct VkPhysicalDeviceProperties2 { VkStructureType sType; void *pNext; VkPhysicalDeviceProperties properties; };
struct VkPipelineLayoutCreateInfo { VkStructureType sType; const void *pNext; VkPipelineLayoutCreateFlags flags;
    uint32_t setLayoutCount; const VkDescriptorSetLayout *pSetLayouts; uint32_t pushConstantRangeCount; const
    VkPushConstantRange *pPushConstantRanges; };
struct VkPresentInfoKHR { VkStructureType sType; const void *pNext; uint32_t waitSemaphoreCount; const VkSemaphore
    *pWaitSemaphores; uint32_t swapchainCount; const VkSwapchainKHR *pSwapchains; const uint32_t *pImageIndices;
    VkResult *pResults; };
struct VkPushConstantRange { VkShaderStageFlags stageFlags; uint32_t offset; uint32_t size; };
struct VkQueueFamilyProperties { VkQueueFlags queueFlags; uint32_t queueCount; uint32_t timestampValidBits;
    VkExtent3D minImageTransferGranularity; };
struct VkSamplerCreateInfo { VkStructureType sType; const void *pNext; VkSamplerCreateFlags flags; VkFilter
    magFilter; VkFilter minFilter; VkSamplerMipmapMode mipmapMode; VkSamplerAddressMode addressModeU;
    VkSamplerAddressMode addressModeV; VkSamplerAddressMode addressModeW; float mipLodBias; VkBool32
    anisotropyEnable; float maxAnisotropy; VkBool32 compareEnable; VkCompareOp compareOp; float minLod; float
    maxLod; VkBorderColor borderColor; VkBool32 unnormalizedCoordinates; };
struct VkSemaphoreCreateInfo { VkStructureType sType; const void *pNext; VkSemaphoreCreateFlags flags; };
struct VkShaderModuleCreateInfo { VkStructureType sType; const void *pNext; VkShaderModuleCreateFlags flags; size_t
    codeSize; const uint32_t *pCode; };
struct VkSpecializationInfo { uint32_t mapEntryCount; const VkSpecializationMapEntry *pMapEntries; size_t dataSize;
    const void *pData; };
struct VkSpecializationMapEntry { uint32_t constantID; uint32_t offset; size_t size; };
struct VkSubmitInfo { VkStructureType sType; const void *pNext; uint32_t waitSemaphoreCount; const VkSemaphore
    *pWaitSemaphores; const VkPipelineStageFlags *pWaitDstStageMask; uint32_t commandBufferCount; const
    VkCommandBuffer *pCommandBuffers; uint32_t signalSemaphoreCount; const VkSemaphore *pSignalSemaphores; };
struct VkExtent2D { uint32_t width; uint32_t height; };
struct VkSurfaceCapabilitiesKHR { uint32_t minImageCount; uint32_t maxImageCount; VkExtent2D currentExtent;
    VkExtent2D minImageExtent; VkExtent2D maxImageExtent; uint32_t maxImageArrayLayers; VkSurfaceTransformFlagsKHR
    supportedTransforms; VkSurfaceTransformFlagBitsKHR currentTransform; VkCompositeAlphaFlagsKHR
    supportedCompositeAlpha; VkImageUsageFlags supportedUsageFlags; };
struct VkSwapchainCreateInfoKHR { VkStructureType sType; const void *pNext; VkSwapchainCreateFlagsKHR flags;
    VkSurfaceKHR surface; uint32_t minImageCount; VkFormat imageFormat; VkColorSpaceKHR imageColorSpace; VkExtent2D
    imageExtent; uint32_t imageArrayLayers; VkImageUsageFlags imageUsage; VkSharingMode imageSharingMode; uint32_t
    queueFamilyIndexCount; const uint32_t *pQueueFamilyIndices; VkSurfaceTransformFlagBitsKHR preTransform;
    VkCompositeAlphaFlagBitsKHR compositeAlpha; VkPresentModeKHR presentMode; VkBool32 clipped; VkSwapchainKHR
    oldSwapchain; };
struct VkWriteDescriptorSet { VkStructureType sType; const void *pNext; VkDescriptorSet dstSet; uint32_t
    dstBinding; uint32_t dstArrayElement; uint32_t descriptorCount; VkDescriptorType descriptorType; const
    VkDescriptorImageInfo *pImageInfo; const VkDescriptorBufferInfo *pBufferInfo; const VkBufferView
    *pTexelBufferView; };
typedef VkResult (VKAPI_CALL *PFN_vkAcquireNextImage2KHR)(VkDevice device, const VkAcquireNextImageInfoKHR
    *pAcquireInfo, uint32_t *pImageIndex);
typedef VkResult (VKAPI_CALL *PFN_vkAcquireNextImageKHR)(VkDevice device, VkSwapchainKHR swapchain, uint64_t
    timeout, VkSemaphore semaphore, VkFence fence, uint32_t *pImageIndex);
typedef VkResult (VKAPI_CALL *PFN_vkAllocateCommandBuffers)(VkDevice device, const VkCommandBufferAllocateInfo
    *pAllocateInfo, VkCommandBuffer *pCommandBuffers);
typedef VkResult (VKAPI_CALL *PFN_vkAllocateDescriptorSets)(VkDevice device, const VkDescriptorSetAllocateInfo
    *pAllocateInfo, VkDescriptorSet *pDescriptorSets);
typedef VkResult (VKAPI_CALL *PFN_vkAllocateMemory)(VkDevice device, const VkMemoryAllocateInfo *pAllocateInfo,
    const VkAllocationCallbacks *pAllocator, VkDeviceMemory *pMemory);
typedef VkResult (VKAPI_CALL *PFN_vkBeginCommandBuffer)(VkCommandBuffer commandBuffer, const
    VkCommandBufferBeginInfo *pBeginInfo);
typedef VkResult (VKAPI_CALL *PFN_vkBindBufferMemory)(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
    VkDeviceSize memoryOffset);
typedef VkResult (VKAPI_CALL *PFN_vkBindImageMemory)(VkDevice device, VkImage image, VkDeviceMemory memory,
    VkDeviceSize memoryOffset);
typedef void (VKAPI_CALL *PFN_vkCmdBindDescriptorSets)(VkCommandBuffer commandBuffer, VkPipelineBindPoint
    pipelineBindPoint, VkPipelineLayout layout, uint32_t firstSet, uint32_t descriptorSetCount, const
    VkDescriptorSet *pDescriptorSets, uint32_t dynamicOffsetCount, const uint32_t *pDynamicOffsets);
typedef void (VKAPI_CALL *PFN_vkCmdBindPipeline)(VkCommandBuffer commandBuffer, VkPipelineBindPoint
    pipelineBindPoint, VkPipeline pipeline);
typedef void (VKAPI_CALL *PFN_vkCmdCopyBufferToImage)(VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkImage
    dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkBufferImageCopy *pRegions);
typedef void (VKAPI_CALL *PFN_vkCmdCopyImage)(VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout
    srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageCopy
    *pRegions);
typedef void (VKAPI_CALL *PFN_vkCmdCopyImageToBuffer)(VkCommandBuffer commandBuffer, VkImage srcImage,
    VkImageLayout srcImageLayout, VkBuffer dstBuffer, uint32_t regionCount, const VkBufferImageCopy *pRegions);
typedef void (VKAPI_CALL *PFN_vkCmdDispatch)(VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t
    groupCountY, uint32_t groupCountZ);
typedef void (VKAPI_CALL *PFN_vkCmdPipelineBarrier)(VkCommandBuffer commandBuffer, VkPipelineStageFlags
    srcStageMask, VkPipelineStageFlags dstStageMask, VkDependencyFlags dependencyFlags, uint32_t
    memoryBarrierCount, const VkMemoryBarrier *pMemoryBarriers, uint32_t bufferMemoryBarrierCount, const
    VkBufferMemoryBarrier *pBufferMemoryBarriers, uint32_t imageMemoryBarrierCount, const VkImageMemoryBarrier
    *pImageMemoryBarriers);
typedef void (VKAPI_CALL *PFN_vkCmdPushConstants)(VkCommandBuffer commandBuffer, VkPipelineLayout layout,
    VkShaderStageFlags stageFlags, uint32_t offset, uint32_t size, const void *pValues);
typedef VkResult (VKAPI_CALL *PFN_vkCreateBuffer)(VkDevice device, const VkBufferCreateInfo *pCreateInfo, const
    VkAllocationCallbacks *pAllocator, VkBuffer *pBuffer);
typedef VkResult (VKAPI_CALL *PFN_vkCreateCommandPool)(VkDevice device, const VkCommandPoolCreateInfo *pCreateInfo,
    const VkAllocationCallbacks *pAllocator, VkCommandPool *pCommandPool);
typedef VkResult (VKAPI_CALL *PFN_vkCreateComputePipelines)(VkDevice device, VkPipelineCache pipelineCache,
    uint32_t createInfoCount, const VkComputePipelineCreateInfo *pCreateInfos, const VkAllocationCallbacks
    *pAllocator, VkPipeline *pPipelines);
typedef VkResult (VKAPI_CALL *PFN_vkCreateDescriptorPool)(VkDevice device, const VkDescriptorPoolCreateInfo
    *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkDescriptorPool *pDescriptorPool);
typedef VkResult (VKAPI_CALL *PFN_vkCreateDescriptorSetLayout)(VkDevice device, const
    VkDescriptorSetLayoutCreateInfo *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkDescriptorSetLayout
    *pSetLayout);
typedef VkResult (VKAPI_CALL *PFN_vkCreateFence)(VkDevice device, const VkFenceCreateInfo *pCreateInfo, const
    VkAllocationCallbacks *pAllocator, VkFence *pFence);
typedef VkResult (VKAPI_CALL *PFN_vkCreateImage)(VkDevice device, const VkImageCreateInfo *pCreateInfo, const
    VkAllocationCallbacks *pAllocator, VkImage *pImage);
typedef VkResult (VKAPI_CALL *PFN_vkCreateImageView)(VkDevice device, const VkImageViewCreateInfo *pCreateInfo,
    const VkAllocationCallbacks *pAllocator, VkImageView *pView);
typedef VkResult (VKAPI_CALL *PFN_vkCreatePipelineLayout)(VkDevice device, const VkPipelineLayoutCreateInfo
    *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkPipelineLayout *pPipelineLayout);
typedef VkResult (VKAPI_CALL *PFN_vkCreateSampler)(VkDevice device, const VkSamplerCreateInfo *pCreateInfo, const
    VkAllocationCallbacks *pAllocator, VkSampler *pSampler);
typedef VkResult (VKAPI_CALL *PFN_vkCreateSemaphore)(VkDevice device, const VkSemaphoreCreateInfo *pCreateInfo,
    const VkAllocationCallbacks *pAllocator, VkSemaphore *pSemaphore);
typedef VkResult (VKAPI_CALL *PFN_vkCreateShaderModule)(VkDevice device, const VkShaderModuleCreateInfo
    *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkShaderModule *pShaderModule);
typedef VkResult (VKAPI_CALL *PFN_vkCreateSwapchainKHR)(VkDevice device, const VkSwapchainCreateInfoKHR
    *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkSwapchainKHR *pSwapchain);
typedef VkResult (VKAPI_CALL *PFN_vkCreateWin32SurfaceKHR)(VkInstance instance, const VkWin32SurfaceCreateInfoKHR
    *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkSurfaceKHR *pSurface);
typedef VkResult (VKAPI_CALL *PFN_vkCreateXcbSurfaceKHR)(VkInstance instance, const VkXcbSurfaceCreateInfoKHR
    *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkSurfaceKHR *pSurface);
typedef VkResult (VKAPI_CALL *PFN_vkCreateXlibSurfaceKHR)(VkInstance instance, const VkXlibSurfaceCreateInfoKHR
    *pCreateInfo, const VkAllocationCallbacks *pAllocator, VkSurfaceKHR *pSurface);
typedef void (VKAPI_CALL *PFN_vkDestroyBuffer)(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks
    *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyCommandPool)(VkDevice device, VkCommandPool commandPool, const
    VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyDescriptorPool)(VkDevice device, VkDescriptorPool descriptorPool, const
    VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyDescriptorSetLayout)(VkDevice device, VkDescriptorSetLayout
    descriptorSetLayout, const VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyDevice)(VkDevice device, const VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyFence)(VkDevice device, VkFence fence, const VkAllocationCallbacks
    *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyImage)(VkDevice device, VkImage image, const VkAllocationCallbacks
    *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyImageView)(VkDevice device, VkImageView imageView, const
    VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyInstance)(VkInstance instance, const VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyPipeline)(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks
    *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyPipelineLayout)(VkDevice device, VkPipelineLayout pipelineLayout, const
    VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroySampler)(VkDevice device, VkSampler sampler, const VkAllocationCallbacks
    *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroySemaphore)(VkDevice device, VkSemaphore semaphore, const
    VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroyShaderModule)(VkDevice device, VkShaderModule shaderModule, const
    VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroySurfaceKHR)(VkInstance instance, VkSurfaceKHR surface, const
    VkAllocationCallbacks *pAllocator);
typedef void (VKAPI_CALL *PFN_vkDestroySwapchainKHR)(VkDevice device, VkSwapchainKHR swapchain, const
    VkAllocationCallbacks *pAllocator);
typedef VkResult (VKAPI_CALL *PFN_vkEndCommandBuffer)(VkCommandBuffer commandBuffer);
typedef VkResult (VKAPI_CALL *PFN_vkEnumerateDeviceExtensionProperties)(VkPhysicalDevice physicalDevice, const char
    *pLayerName, uint32_t *pPropertyCount, VkExtensionProperties *pProperties);
typedef VkResult (VKAPI_CALL *PFN_vkEnumeratePhysicalDevices)(VkInstance instance, uint32_t *pPhysicalDeviceCount,
    VkPhysicalDevice *pPhysicalDevices);
typedef void (VKAPI_CALL *PFN_vkFreeMemory)(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks
    *pAllocator);
typedef void (VKAPI_CALL *PFN_vkGetBufferMemoryRequirements)(VkDevice device, VkBuffer buffer, VkMemoryRequirements
    *pMemoryRequirements);
typedef void (VKAPI_CALL *PFN_vkGetDeviceQueue)(VkDevice device, uint32_t queueFamilyIndex, uint32_t queueIndex,
    VkQueue *pQueue);
typedef void (VKAPI_CALL *PFN_vkGetDeviceQueue2)(VkDevice device, const VkDeviceQueueInfo2 *pQueueInfo, VkQueue
    *pQueue);
typedef void (VKAPI_CALL *PFN_vkGetImageMemoryRequirements)(VkDevice device, VkImage image, VkMemoryRequirements
    *pMemoryRequirements);
typedef void (VKAPI_CALL *PFN_vkGetPhysicalDeviceFormatProperties)(VkPhysicalDevice physicalDevice, VkFormat
    format, VkFormatProperties *pFormatProperties);
typedef void (VKAPI_CALL *PFN_vkGetPhysicalDeviceMemoryProperties)(VkPhysicalDevice physicalDevice,
    VkPhysicalDeviceMemoryProperties *pMemoryProperties);
typedef void (VKAPI_CALL *PFN_vkGetPhysicalDeviceProperties)(VkPhysicalDevice physicalDevice,
    VkPhysicalDeviceProperties *pProperties);
typedef void (VKAPI_CALL *PFN_vkGetPhysicalDeviceQueueFamilyProperties)(VkPhysicalDevice physicalDevice, uint32_t
    *pQueueFamilyPropertyCount, VkQueueFamilyProperties *pQueueFamilyProperties);
typedef VkResult (VKAPI_CALL *PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(VkPhysicalDevice physicalDevice,
    VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR *pSurfaceCapabilities);
typedef VkResult (VKAPI_CALL *PFN_vkGetSwapchainImagesKHR)(VkDevice device, VkSwapchainKHR swapchain, uint32_t
    *pSwapchainImageCount, VkImage *pSwapchainImages);
typedef VkResult (VKAPI_CALL *PFN_vkInvalidateMappedMemoryRanges)(VkDevice device, uint32_t memoryRangeCount, const
    VkMappedMemoryRange *pMemoryRanges);
typedef VkResult (VKAPI_CALL *PFN_vkMapMemory)(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
    VkDeviceSize size, VkMemoryMapFlags flags, void **ppData);
typedef VkResult (VKAPI_CALL *PFN_vkQueuePresentKHR)(VkQueue queue, const VkPresentInfoKHR *pPresentInfo);
typedef VkResult (VKAPI_CALL *PFN_vkQueueSubmit)(VkQueue queue, uint32_t submitCount, const VkSubmitInfo *pSubmits,
    VkFence fence);
typedef VkResult (VKAPI_CALL *PFN_vkResetFences)(VkDevice device, uint32_t fenceCount, const VkFence *pFences);
typedef void (VKAPI_CALL *PFN_vkUpdateDescriptorSets)(VkDevice device, uint32_t descriptorWriteCount, const
    VkWriteDescriptorSet *pDescriptorWrites, uint32_t descriptorCopyCount, const VkCopyDescriptorSet
    *pDescriptorCopies);
typedef VkResult (VKAPI_CALL *PFN_vkWaitForFences)(VkDevice device, uint32_t fenceCount, const VkFence *pFences,
    VkBool32 waitAll, uint64_t timeout);

#endif
