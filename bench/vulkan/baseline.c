/* The copy and the draw, and the objects that they need. */
#include "baseline.h"

#include "baseline.frag.h"
#include "baseline.vert.h"

static VkImageView view_of(const gpu *g, const gpu_image *image)
{
    VkImageView view;
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image->handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = (VkFormat)image->picture.format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    CHECK_VK(vkCreateImageView(g->device, &info, NULL, &view));
    return view;
}

static void create_pass(const gpu *g, baseline *b)
{
    const VkImageLayout layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    VkAttachmentDescription attachment = {.format = VK_FORMAT_B8G8R8A8_UNORM,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                          .finalLayout = layout};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &(VkAttachmentReference){0, layout}};
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &attachment,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    CHECK_VK(vkCreateRenderPass(g->device, &pass, NULL, &b->pass));
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = b->pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &b->target_view,
                                           .width = b->target.picture.width,
                                           .height = b->target.picture.height,
                                           .layers = 1};
    CHECK_VK(vkCreateFramebuffer(g->device, &framebuffer, NULL, &b->framebuffer));
}

static void create_set(const gpu *g, baseline *b)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 1,
                                              &binding};
    CHECK_VK(vkCreateDescriptorSetLayout(g->device, &layout, NULL, &b->set_layout));
    VkDescriptorPoolSize size = {type, 1};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 1, &size};
    CHECK_VK(vkCreateDescriptorPool(g->device, &pool, NULL, &b->pool));
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, b->pool, 1,
                                       &b->set_layout};
    CHECK_VK(vkAllocateDescriptorSets(g->device, &set, &b->set));
    VkDescriptorImageInfo image = {VK_NULL_HANDLE, b->scratch_view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, b->set, 0, 0, 1, type, &image, NULL, NULL};
    vkUpdateDescriptorSets(g->device, 1, &write, 0, NULL);
    VkPipelineLayoutCreateInfo whole = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &b->set_layout, 0, NULL};
    CHECK_VK(vkCreatePipelineLayout(g->device, &whole, NULL, &b->layout));
}

static VkPipelineShaderStageCreateInfo stage_of(const gpu *g, VkShaderStageFlagBits kind, const uint32_t *code,
                                                size_t size)
{
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size, code};
    CHECK_VK(vkCreateShaderModule(g->device, &info, NULL, &stage.module));
    return stage;
}

static void create_pipeline(const gpu *g, baseline *b)
{
    VkExtent2D size = {b->target.picture.width, b->target.picture.height};
    VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(g, VK_SHADER_STAGE_VERTEX_BIT, baseline_vert, sizeof baseline_vert),
        stage_of(g, VK_SHADER_STAGE_FRAGMENT_BIT, baseline_frag, sizeof baseline_frag)};
    VkPipelineVertexInputStateCreateInfo input = {.sType =
                                                      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkViewport whole = {0, 0, (float)size.width, (float)size.height, 0, 1};
    VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1, &whole, 1, &(VkRect2D){.extent = size}};
    VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {.sType =
                                                        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendAttachmentState replace = {.colorWriteMask = 0xf};
    VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &replace};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = COUNT_OF(stages),
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pColorBlendState = &blend,
                                         .layout = b->layout,
                                         .renderPass = b->pass};
    CHECK_VK(vkCreateGraphicsPipelines(g->device, VK_NULL_HANDLE, 1, &info, NULL, &b->pipeline));
    vkDestroyShaderModule(g->device, stages[0].module, NULL);
    vkDestroyShaderModule(g->device, stages[1].module, NULL);
}

baseline baseline_create(const gpu *g, const crashcam_vulkan_picture *source)
{
    crashcam_vulkan_picture like = *source;
    like.usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    baseline b = {.scratch = gpu_image_create(g, like)};
    like.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    like.format = VK_FORMAT_B8G8R8A8_UNORM;
    b.target = gpu_image_create(g, like);
    b.scratch_view = view_of(g, &b.scratch);
    b.target_view = view_of(g, &b.target);
    create_pass(g, &b);
    create_set(g, &b);
    create_pipeline(g, &b);
    return b;
}

void baseline_record(const baseline *b, VkCommandBuffer commands, const crashcam_vulkan_picture *source)
{
    const VkImageLayout from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageLayout to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImageCopy region = {
        .srcSubresource = colour, .dstSubresource = colour, .extent = {source->width, source->height, 1}};
    gpu_barrier(commands, source->image, (VkImageLayout)source->layout, from);
    gpu_barrier(commands, b->scratch.handle, VK_IMAGE_LAYOUT_UNDEFINED, to);
    vkCmdCopyImage(commands, source->image, from, b->scratch.handle, to, 1, &region);
    gpu_barrier(commands, source->image, from, (VkImageLayout)source->layout);
    gpu_barrier(commands, b->scratch.handle, to, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);

    VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = b->pass,
                                  .framebuffer = b->framebuffer,
                                  .renderArea.extent = {source->width, source->height}};
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, b->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, b->layout, 0, 1, &b->set, 0, NULL);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
}

void baseline_free(const gpu *g, const baseline *b)
{
    vkDestroyPipeline(g->device, b->pipeline, NULL);
    vkDestroyPipelineLayout(g->device, b->layout, NULL);
    vkDestroyDescriptorPool(g->device, b->pool, NULL);
    vkDestroyDescriptorSetLayout(g->device, b->set_layout, NULL);
    vkDestroyFramebuffer(g->device, b->framebuffer, NULL);
    vkDestroyRenderPass(g->device, b->pass, NULL);
    vkDestroyImageView(g->device, b->scratch_view, NULL);
    vkDestroyImageView(g->device, b->target_view, NULL);
    gpu_image_free(g, &b->scratch);
    gpu_image_free(g, &b->target);
}
