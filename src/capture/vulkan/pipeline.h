/* The compute pass of convert.comp. */
#ifndef CRASHCAM_CAPTURE_VULKAN_PIPELINE_H
#define CRASHCAM_CAPTURE_VULKAN_PIPELINE_H

#include "capture/vulkan/device.h"

/* Each is compiled at the start, so that no picture can cause a compilation. */
typedef enum vulkan_variant {
    VULKAN_FILTER_SDR,
    VULKAN_FILTER_HDR,
    VULKAN_FETCH, /* texel by texel, for any picture */
    VULKAN_VARIANTS
} vulkan_variant;

/* All zero is an empty one. */
typedef struct vulkan_pipeline {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkSampler sampler;
    VkPipeline variants[VULKAN_VARIANTS];
    VkDescriptorPool pool;
    VkDescriptorSet sets[CRASHCAM_VULKAN_MAX_IN_FLIGHT];
} vulkan_pipeline;

/* Free it after a failure too. One that is `seldom_used` has only VULKAN_FETCH, and is made sooner. */
VkResult vulkan_pipeline_create(const vulkan_device *device, vulkan_pipeline *pipeline, bool seldom_used);
void vulkan_pipeline_free(const vulkan_device *device, vulkan_pipeline *pipeline);

typedef struct vulkan_conversion {
    VkDescriptorImageInfo picture;
    VkDescriptorBufferInfo target; /* a whole canvas */
    uint32_t width, height;        /* of the picture */
    uint32_t color_space;          /* not the default */
    bool decodes_srgb;
    bool filters; /* a bilinear tap gives the mean of stored values; never with `decodes_srgb` */
    canvas canvas;
    canvas_box box;
} vulkan_conversion;

/* Records no barrier. The GPU must be done with the last commands that used this `set_index`. */
void vulkan_pipeline_dispatch(const vulkan_device *device, const vulkan_pipeline *pipeline,
                              VkCommandBuffer commands, size_t set_index, const vulkan_conversion *conversion);

#endif
