/* The fake's GPU: the very text of convert.metal, compiled as C++. */
#ifndef CRASHCAM_TESTS_METAL_SHADER_H
#define CRASHCAM_TESTS_METAL_SHADER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fake_object fake_object;
void fake_read_texel(const fake_object *texture, unsigned x, unsigned y, float rgb[3]);

size_t shader_constants_size(void);
void shader_run(const void *constants, void *canvas, const fake_object *texture, unsigned across, unsigned down);

#ifdef __cplusplus
}
#endif

#endif
