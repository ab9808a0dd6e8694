/* A Direct3D 11 device for the tests. */
#ifndef CRASHCAM_TESTS_WINDOWS_D3D11_RIG_H
#define CRASHCAM_TESTS_WINDOWS_D3D11_RIG_H

#include "crashcam_d3d11.h"
#include "windows/com_check.h"

#include <d3d11_4.h>

typedef struct d3d11_rig {
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    crashcam_d3d11 *capture; /* null without a `cam` */
} d3d11_rig;

/* With `wanted`, it makes a swapchain in the same call, as old games do. */
d3d11_rig d3d11_rig_open(crashcam *cam, const DXGI_SWAP_CHAIN_DESC *wanted, IDXGISwapChain **swapchain);
/* Checks that nothing still holds the device. */
void d3d11_rig_close(d3d11_rig *rig);

/* Zero mip levels, slices or samples stand for one. */
ID3D11Texture2D *d3d11_rig_texture(const d3d11_rig *rig, D3D11_TEXTURE2D_DESC wanted);

#endif
