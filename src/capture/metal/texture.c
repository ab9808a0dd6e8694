/* The textures that can be captured. */
#include "capture/metal/texture.h"

enum { TEXTURE_TYPE_2D = 2, USAGE_UNKNOWN = 0, USAGE_SHADER_READ = 1, STORAGE_MODE_MEMORYLESS = 3 };
enum { SDR = CRASHCAM_COLOR_SPACE_SRGB, LINEAR = CRASHCAM_COLOR_SPACE_SCRGB };

typedef struct format {
    uint32_t value;       /* MTLPixelFormat */
    uint32_t color_space; /* what CRASHCAM_COLOR_SPACE_DEFAULT means */
    bool decodes_srgb;
} format;

static const format formats[] = {
    {40, SDR, false},     /* B5G6R5Unorm */
    {70, SDR, false},     /* RGBA8Unorm */
    {71, SDR, true},      /* RGBA8Unorm_sRGB */
    {80, SDR, false},     /* BGRA8Unorm */
    {81, SDR, true},      /* BGRA8Unorm_sRGB */
    {90, SDR, false},     /* RGB10A2Unorm */
    {92, LINEAR, false},  /* RG11B10Float */
    {93, LINEAR, false},  /* RGB9E5Float */
    {94, SDR, false},     /* BGR10A2Unorm */
    {110, SDR, false},    /* RGBA16Unorm */
    {115, LINEAR, false}, /* RGBA16Float */
    {125, LINEAR, false}, /* RGBA32Float */
    {552, SDR, false},    /* BGRA10_XR */
    {553, SDR, true},     /* BGRA10_XR_sRGB */
    {554, SDR, false},    /* BGR10_XR */
    {555, SDR, true},     /* BGR10_XR_sRGB */
};

static const format *find_format(metal_uint value)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].value == value) {
            return &formats[i];
        }
    }
    return NULL;
}

static const char *why_unreadable(metal_id device, metal_id texture)
{
    if (METAL_GET(bool, texture, METAL_FRAMEBUFFER_ONLY)) {
        return "it is framebuffer-only: set the layer's framebufferOnly to NO";
    }
    if (METAL_GET(metal_uint, texture, METAL_TEXTURE_TYPE) != TEXTURE_TYPE_2D) {
        return "it is not plain 2D: resolve it, or pass a view of one slice";
    }
    metal_uint usage = METAL_GET(metal_uint, texture, METAL_USAGE);
    if (usage != USAGE_UNKNOWN && !(usage & USAGE_SHADER_READ)) {
        return "its usage lacks MTLTextureUsageShaderRead";
    }
    if (METAL_GET(metal_uint, texture, METAL_STORAGE_MODE) == STORAGE_MODE_MEMORYLESS) {
        return "it is memoryless";
    }
    return metal_same_device(texture, device) ? NULL : "it belongs to another device";
}

crashcam_result metal_judge_texture(metal_id device, const crashcam_metal_picture *picture, metal_source *source,
                                    problem *why)
{
    metal_id texture = picture->texture;
    metal_uint value = METAL_GET(metal_uint, texture, METAL_PIXEL_FORMAT);
    const format *found = find_format(value);
    if (!found) {
        problem_set(why, "MTLPixelFormat %lu cannot be captured", value);
        return CRASHCAM_ERROR_FORMAT;
    }
    const char *reason = why_unreadable(device, texture);
    if (reason) {
        problem_set(why, "the texture cannot be read: %s", reason);
        return CRASHCAM_ERROR_FORMAT;
    }
    uint32_t width = (uint32_t)METAL_GET(metal_uint, texture, METAL_WIDTH);
    uint32_t height = (uint32_t)METAL_GET(metal_uint, texture, METAL_HEIGHT);
    if (picture->width > width || picture->height > height) {
        problem_set(why, "a picture of %ux%u is not inside its texture of %ux%u", picture->width, picture->height,
                    width, height);
        return CRASHCAM_ERROR_PICTURE_SIZE;
    }
    *source = (metal_source){.texture = texture,
                             .width = picture->width ? picture->width : width,
                             .height = picture->height ? picture->height : height,
                             .color_space = picture->color_space ? picture->color_space : found->color_space,
                             .decodes_srgb = found->decodes_srgb};
    return CRASHCAM_OK;
}
