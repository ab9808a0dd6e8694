/* The method of Sentry's recorder for Unreal: a full-size copy to scratch, then a full-size draw to BGRA8.
 * Its encoder then reads that image; that is left out, in the baseline's favour. */
#ifndef CRASHCAM_BENCH_VULKAN_BASELINE_H
#define CRASHCAM_BENCH_VULKAN_BASELINE_H

#include "vulkan/gpu.h"

typedef struct baseline {
    gpu_image scratch, target;
    VkImageView scratch_view, target_view;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} baseline;

baseline baseline_create(const gpu *g, const crashcam_vulkan_picture *source);
void baseline_record(const baseline *b, VkCommandBuffer commands, const crashcam_vulkan_picture *source);
void baseline_free(const gpu *g, const baseline *b);

#endif
