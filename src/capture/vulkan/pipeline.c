/* Builds the compute pipeline, and feeds it. */
#include "capture/vulkan/pipeline.h"

#include "capture/compute.h"
#include "capture/vulkan/convert_spirv.h"

/* These mirror convert.comp. */
enum { PICTURE_BINDING, CANVAS_BINDING };

static VkResult create_layouts(const vulkan_device *device, vulkan_pipeline *pipeline)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {PICTURE_BINDING, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {CANVAS_BINDING, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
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

static VkResult compile(const vulkan_device *device, vulkan_pipeline *pipeline)
{
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = sizeof convert_spirv,
                                     .pCode = convert_spirv};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = "main"},
                                        .layout = pipeline->layout};
    VkResult result = device->vkCreateShaderModule(device->handle, &code, NULL, &info.stage.module);
    if (result != VK_SUCCESS) {
        return result;
    }
    result = vulkan_created(&pipeline->handle, device->vkCreateComputePipelines(device->handle, VK_NULL_HANDLE, 1,
                                                                                &info, NULL, &pipeline->handle));
    device->vkDestroyShaderModule(device->handle, info.stage.module, NULL);
    return result;
}

static VkResult create_sets(const vulkan_device *device, vulkan_pipeline *pipeline)
{
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, COUNT_OF(pipeline->sets)},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, COUNT_OF(pipeline->sets)}};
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

VkResult vulkan_pipeline_create(const vulkan_device *device, vulkan_pipeline *pipeline)
{
    VkResult result = create_layouts(device, pipeline);
    if (result == VK_SUCCESS) {
        result = compile(device, pipeline);
    }
    return result == VK_SUCCESS ? create_sets(device, pipeline) : result;
}

void vulkan_pipeline_free(const vulkan_device *device, vulkan_pipeline *pipeline)
{
    device->vkDestroyDescriptorPool(device->handle, pipeline->pool, NULL);
    device->vkDestroyPipeline(device->handle, pipeline->handle, NULL);
    device->vkDestroyPipelineLayout(device->handle, pipeline->layout, NULL);
    device->vkDestroyDescriptorSetLayout(device->handle, pipeline->set_layout, NULL);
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
    point_set_at(device, pipeline->sets[set_index], conversion);
    device->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    device->vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout, 0, 1,
                                    &pipeline->sets[set_index], 0, NULL);
    device->vkCmdPushConstants(commands, pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof plan.constants,
                               &plan.constants);
    device->vkCmdDispatch(commands, plan.groups_across, plan.groups_down, 1);
}
