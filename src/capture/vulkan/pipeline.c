/* Builds the compute pipeline, and feeds it. */
#include "capture/vulkan/pipeline.h"

#include "capture/compute.h"
#include "capture/vulkan/convert_spirv.h"

/* These mirror convert.comp. */
enum { PICTURE_BINDING, CANVAS_BINDING, SAMPLER_BINDING };

typedef struct specialisation {
    VkBool32 filters, tone_maps;
} specialisation;

static const specialisation specialisations[VULKAN_VARIANTS] = {
    [VULKAN_FILTER_SDR] = {true, false}, [VULKAN_FILTER_HDR] = {true, true}, [VULKAN_FETCH] = {false, true}};

static VkResult create_sampler(const vulkan_device *device, vulkan_pipeline *pipeline)
{
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = VK_FILTER_LINEAR,
                                .minFilter = VK_FILTER_LINEAR,
                                .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                .unnormalizedCoordinates = VK_TRUE};
    return vulkan_created(&pipeline->sampler,
                          device->vkCreateSampler(device->handle, &info, NULL, &pipeline->sampler));
}

static VkResult create_layouts(const vulkan_device *device, vulkan_pipeline *pipeline)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {PICTURE_BINDING, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {CANVAS_BINDING, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {SAMPLER_BINDING, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT, &pipeline->sampler}};
    VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = COUNT_OF(bindings),
                                           .pBindings = bindings};
    VkResult result =
        vulkan_created(&pipeline->set_layout,
                       device->vkCreateDescriptorSetLayout(device->handle, &set, NULL, &pipeline->set_layout));
    if (result != VK_SUCCESS) {
        return result;
    }
    VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(convert_constants)};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &pipeline->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    return vulkan_created(&pipeline->layout,
                          device->vkCreatePipelineLayout(device->handle, &layout, NULL, &pipeline->layout));
}

static VkResult compile_variant(const vulkan_device *device, vulkan_pipeline *pipeline, VkShaderModule module,
                                vulkan_variant variant)
{
    static const VkSpecializationMapEntry entries[] = {{0, offsetof(specialisation, filters), sizeof(VkBool32)},
                                                       {1, offsetof(specialisation, tone_maps), sizeof(VkBool32)}};
    VkSpecializationInfo values = {COUNT_OF(entries), entries, sizeof(specialisation), &specialisations[variant]};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .module = module,
                                                  .pName = "main",
                                                  .pSpecializationInfo = &values},
                                        .layout = pipeline->layout};
    VkPipeline *made = &pipeline->variants[variant];
    return vulkan_created(made,
                          device->vkCreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, made));
}

static VkResult compile(const vulkan_device *device, vulkan_pipeline *pipeline, vulkan_variant first)
{
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = sizeof convert_spirv,
                                     .pCode = convert_spirv};
    VkShaderModule module;
    VkResult result = vulkan_created(&module, device->vkCreateShaderModule(device->handle, &code, NULL, &module));
    for (vulkan_variant variant = first; variant < VULKAN_VARIANTS && result == VK_SUCCESS; variant++) {
        result = compile_variant(device, pipeline, module, variant);
    }
    device->vkDestroyShaderModule(device->handle, module, NULL);
    return result;
}

static VkResult create_sets(const vulkan_device *device, vulkan_pipeline *pipeline)
{
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, COUNT_OF(pipeline->sets)},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, COUNT_OF(pipeline->sets)},
                                          {VK_DESCRIPTOR_TYPE_SAMPLER, COUNT_OF(pipeline->sets)}};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = COUNT_OF(pipeline->sets),
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    VkResult result = vulkan_created(&pipeline->pool,
                                     device->vkCreateDescriptorPool(device->handle, &pool, NULL, &pipeline->pool));
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = pipeline->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &pipeline->set_layout};
    for (size_t i = 0; i < CRASHCAM_VULKAN_MAX_IN_FLIGHT && result == VK_SUCCESS; i++) {
        result = device->vkAllocateDescriptorSets(device->handle, &set, &pipeline->sets[i]);
    }
    return result;
}

VkResult vulkan_pipeline_create(const vulkan_device *device, vulkan_pipeline *pipeline, bool seldom_used)
{
    VkResult result = create_sampler(device, pipeline);
    if (result == VK_SUCCESS) {
        result = create_layouts(device, pipeline);
    }
    if (result == VK_SUCCESS) {
        result = compile(device, pipeline, seldom_used ? VULKAN_FETCH : VULKAN_FILTER_SDR);
    }
    return result == VK_SUCCESS ? create_sets(device, pipeline) : result;
}

void vulkan_pipeline_free(const vulkan_device *device, vulkan_pipeline *pipeline)
{
    device->vkDestroyDescriptorPool(device->handle, pipeline->pool, NULL);
    for (size_t i = 0; i < VULKAN_VARIANTS; i++) {
        device->vkDestroyPipeline(device->handle, pipeline->variants[i], NULL);
    }
    device->vkDestroyPipelineLayout(device->handle, pipeline->layout, NULL);
    device->vkDestroyDescriptorSetLayout(device->handle, pipeline->set_layout, NULL);
    device->vkDestroySampler(device->handle, pipeline->sampler, NULL);
    *pipeline = (vulkan_pipeline){0};
}

static void point_set_at(const vulkan_device *device, VkDescriptorSet set, const vulkan_conversion *conversion)
{
    const VkWriteDescriptorSet writes[] = {{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set,
                                            .dstBinding = PICTURE_BINDING,
                                            .descriptorCount = 1,
                                            .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                            .pImageInfo = &conversion->picture},
                                           {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set,
                                            .dstBinding = CANVAS_BINDING,
                                            .descriptorCount = 1,
                                            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            .pBufferInfo = &conversion->target}};
    device->vkUpdateDescriptorSets(device->handle, COUNT_OF(writes), writes, 0, NULL);
}

void vulkan_pipeline_dispatch(const vulkan_device *device, const vulkan_pipeline *pipeline,
                              VkCommandBuffer commands, size_t set_index, const vulkan_conversion *conversion)
{
    compute_plan plan = compute_plan_for(conversion->canvas, conversion->box, conversion->width,
                                         conversion->height, conversion->color_space, conversion->decodes_srgb);
    vulkan_variant filtering =
        conversion->color_space == CRASHCAM_COLOR_SPACE_SRGB ? VULKAN_FILTER_SDR : VULKAN_FILTER_HDR;
    bool filters = conversion->filters && pipeline->variants[filtering];
    point_set_at(device, pipeline->sets[set_index], conversion);
    device->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                              pipeline->variants[filters ? filtering : VULKAN_FETCH]);
    device->vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout, 0, 1,
                                    &pipeline->sets[set_index], 0, NULL);
    device->vkCmdPushConstants(commands, pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof plan.constants,
                               &plan.constants);
    device->vkCmdDispatch(commands, plan.groups_across, plan.groups_down, 1);
}
