/* The conformance suite over each route of the Vulkan capture, with the validation layer listening. */
#include "conformance/backend.h"
#include "vulkan/gpu.h"

enum { PATIENCE_MS = 60000 };

typedef struct route {
    uint32_t convert;
    bool host_import;
    crashcam_vulkan_picture image; /* its usage, layout, level and layer */
} route;

typedef struct backend {
    const route *route;
    gpu gpu;
    crashcam_vulkan *vulkan;
    VkFence forgotten[CONFORMANCE_IN_FLIGHT];
    size_t forgotten_count;
} backend;

static void *open_backend(crashcam *cam, const void *variant)
{
    backend *b = calloc(1, sizeof *b);
    CHECK(b);
    b->route = variant;
    b->gpu = gpu_open((gpu_wishes){.validate = true, .host_import = b->route->host_import});
    crashcam_vulkan_options options = gpu_options(&b->gpu, b->route->convert);
    CHECK(crashcam_vulkan_create(cam, &options, &b->vulkan) == CRASHCAM_OK);
    return b;
}

static crashcam_vulkan_picture describe(const backend *b, const conformance_picture *given)
{
    static const VkFormat formats[][2] = {
        [CRASHCAM_FORMAT_BGRA8] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB},
        [CRASHCAM_FORMAT_RGBA8] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB},
        [CRASHCAM_FORMAT_RGB10A2] = {VK_FORMAT_A2B10G10R10_UNORM_PACK32},
        [CRASHCAM_FORMAT_BGR10A2] = {VK_FORMAT_A2R10G10B10_UNORM_PACK32},
        [CRASHCAM_FORMAT_RGBA16F] = {VK_FORMAT_R16G16B16A16_SFLOAT}};
    const crashcam_pixels *pixels = &given->pixels;
    crashcam_vulkan_picture picture = b->route->image;
    picture.format = formats[pixels->format][given->srgb_image];
    picture.window = pixels->window;
    picture.window_kind = pixels->window_kind;
    picture.color_space = pixels->color_space;
    picture.width = pixels->width;
    picture.height = pixels->height;
    picture.masks = pixels->masks;
    picture.mask_count = pixels->mask_count;
    return picture;
}

static crashcam_result present(void *self, const conformance_picture *given)
{
    backend *b = self;
    gpu_image image = {.picture = describe(b, given)};
    if (given->pixels.data) {
        image = gpu_image_create(&b->gpu, image.picture);
        gpu_image_upload(&b->gpu, &image, given->pixels.data, (size_t)given->pixels.stride * given->pixels.height);
    }
    image.picture.struct_size = given->unsized ? 0 : sizeof image.picture;
    VkFence fence;
    VkCommandBuffer commands = image.picture.command_buffer = gpu_commands(&b->gpu);
    gpu_begin(commands);
    crashcam_result result = crashcam_vulkan_capture(b->vulkan, &image.picture, &fence);
    if (image.handle) {
        /* The validation layer objects to this unless the image is back in its layout. */
        gpu_barrier(commands, image.handle, (VkImageLayout)image.picture.layout, VK_IMAGE_LAYOUT_GENERAL);
    }
    if (given->forgotten) {
        b->forgotten[b->forgotten_count++] = fence;
        fence = VK_NULL_HANDLE;
    }
    gpu_submit(&b->gpu, commands, fence);
    CHECK(crashcam_vulkan_submitted(b->vulkan, fence) == CRASHCAM_OK);
    gpu_finish(&b->gpu, commands);
    gpu_image_free(&b->gpu, &image);
    return result;
}

static void finish(void *self)
{
    CHECK(crashcam_vulkan_flush(((backend *)self)->vulkan, PATIENCE_MS) == CRASHCAM_OK);
}

static void give_up(void *self)
{
    backend *b = self;
    while (b->forgotten_count > 0) {
        CHECK(crashcam_vulkan_cancel(b->vulkan, b->forgotten[--b->forgotten_count]) == CRASHCAM_OK);
    }
}

static void close_backend(void *self)
{
    backend *b = self;
    CHECK(crashcam_vulkan_destroy(b->vulkan, PATIENCE_MS) == CRASHCAM_OK);
    gpu_close(&b->gpu);
    free(b);
}

static conformance_backend row(const char *name, const route *variant, bool brief)
{
    return (conformance_backend){.name = name,
                                 .variant = variant,
                                 .formats = CONFORMANCE_ALL_FORMATS,
                                 .has_srgb_images = true,
                                 .brief = brief,
                                 .open = open_backend,
                                 .present = present,
                                 .finish = finish,
                                 .give_up = give_up,
                                 .close = close_backend};
}

int main(int count, char **arguments)
{
    enum { SAMPLED = VK_IMAGE_USAGE_SAMPLED_BIT, COPIED = VK_IMAGE_USAGE_TRANSFER_SRC_BIT };
    static const route direct = {
        CRASHCAM_VULKAN_CONVERT_GPU, true, {.usage = SAMPLED, .layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL}};
    static const route readback = {
        CRASHCAM_VULKAN_CONVERT_GPU,
        false,
        {.usage = SAMPLED, .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, .mip_level = 1, .array_layer = 1}};
    static const route scratch = {
        CRASHCAM_VULKAN_CONVERT_GPU,
        true,
        {.usage = COPIED, .layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, .mip_level = 1, .array_layer = 1}};
    static const route cpu = {CRASHCAM_VULKAN_CONVERT_CPU,
                              false,
                              {.usage = COPIED, .layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, .array_layer = 2}};
    const conformance_backend rows[] = {row("direct", &direct, false), row("readback", &readback, true),
                                        row("scratch", &scratch, true), row("cpu", &cpu, true)};
    return conformance_main(count, arguments, rows, COUNT_OF(rows));
}
