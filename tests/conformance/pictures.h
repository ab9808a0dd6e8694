/* The pictures of the conformance suite, in any format. */
#ifndef CRASHCAM_TESTS_CONFORMANCE_PICTURES_H
#define CRASHCAM_TESTS_CONFORMANCE_PICTURES_H

#include "conformance/backend.h"

/* Gives the stored values of a pixel: 0 to 1, or any light for a floating-point format. */
typedef void painter(const crashcam_pixels *picture, uint32_t x, uint32_t y, double rgb[3]);

/* Eight upright bars of these colours. */
#define PICTURE_PATCHES 8
extern const uint8_t picture_patches[PICTURE_PATCHES][3];
painter paint_patches;
/* Every pixel on its own, so that any error of weight or position shows. */
painter paint_noise;
/* Smooth colours, no two corners alike, over the whole range of the colour space. */
painter paint_gradients;
/* Grey, from black on the left to 1,000 nits on the right, for an HDR colour space. */
painter paint_ramp;
/* Text at 200 nits on the right, and its background at 5 on the left. */
painter paint_menu;

/* Alpha is noise. With no painter the picture is black. The memory is reused by the next call. */
conformance_picture picture_make(uint32_t format, uint32_t color_space, uint32_t width, uint32_t height,
                                 painter *paint);
/* Paints every pixel that the area touches. */
void picture_fill(const conformance_picture *picture, crashcam_rect area, const double rgb[3]);
/* The same, in whole pixels. */
void picture_fill_pixels(const conformance_picture *picture, uint32_t left, uint32_t top, uint32_t right,
                         uint32_t bottom, const double rgb[3]);
void picture_free_memory(void);

#endif
