/* The bytecode of convert.hlsl, made by the system's own compiler. */
#ifndef CRASHCAM_CAPTURE_D3D_SHADERS_H
#define CRASHCAM_CAPTURE_D3D_SHADERS_H

#include "os/text.h"

typedef enum d3d_shader {
    D3D_SHADER_SHRINK,
    D3D_SHADER_FROM_SRGB,
    D3D_SHADER_FROM_SCRGB,
    D3D_SHADER_FROM_PQ,
    D3D_SHADER_LUMA,
    D3D_SHADER_CHROMA,
    D3D_PIXEL_SHADERS,
    D3D_SHADER_TRIANGLE = D3D_PIXEL_SHADERS, /* the vertex shader */
    D3D_SHADERS
} d3d_shader;

typedef struct d3d_bytecode {
    const void *data;
    size_t size;
} d3d_bytecode;

/* D3D_SHADERS of them, compiled once and kept until the process ends; or null. Any thread. */
const d3d_bytecode *d3d_shaders(problem *why);

#endif
