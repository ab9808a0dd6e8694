/* The image formats that can be captured. */
#ifndef CRASHCAM_CAPTURE_VULKAN_FORMATS_H
#define CRASHCAM_CAPTURE_VULKAN_FORMATS_H

#include "capture/vulkan/declarations.h"
#include "crashcam.h"

typedef struct vulkan_format {
    VkFormat format;
    VkFormat stored;        /* the same bits, read with no transfer function */
    uint32_t color_space;   /* what CRASHCAM_COLOR_SPACE_DEFAULT means */
    uint32_t pixels_format; /* CRASHCAM_FORMAT_* */
    uint32_t pixel_bytes;   /* 0 if only the shader reads this format */
} vulkan_format;

/* Null for any other. */
const vulkan_format *vulkan_format_find(uint32_t format);

#endif
