/* Makes the capture's pipelines on the best device, and nothing else: for a driver that prints their statistics.
 */
#include "vulkan/gpu.h"

#include "capture/vulkan/pipeline.h"

int main(void)
{
    gpu g = gpu_open((gpu_wishes){.hardware = true});
    crashcam_vulkan_options options = gpu_options(&g, CRASHCAM_VULKAN_CONVERT_GPU);
    vulkan_device device;
    vulkan_pipeline pipeline = {0};
    problem why = {""};
    CHECK_THAT(vulkan_device_open(&device, &options, &why), "%s", why.text);
    CHECK_VK(vulkan_pipeline_create(&device, &pipeline, false));
    vulkan_pipeline_free(&device, &pipeline);
    gpu_close(&g);
    return 0;
}
