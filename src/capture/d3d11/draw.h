/* The Direct3D 11 objects that convert a picture, and the draws that use them. */
#ifndef CRASHCAM_CAPTURE_D3D11_DRAW_H
#define CRASHCAM_CAPTURE_D3D11_DRAW_H

#include "capture/d3d/capture.h"

#include <d3d11_4.h>

typedef struct d3d11_texture {
    ID3D11Resource *resource;
    ID3D11ShaderResourceView *view;
    ID3D11RenderTargetView *target;
    d3d_extent size;
    DXGI_FORMAT format;
} d3d11_texture;

typedef struct d3d11_drawer {
    ID3D11Device1 *device;
    ID3D11DeviceContext1 *context;
    ID3DDeviceContextState *state; /* ours, swapped for the game's while we draw */
    ID3D11VertexShader *triangle;
    ID3D11PixelShader *shaders[D3D_PIXEL_SHADERS];
    ID3D11SamplerState *bilinear;
    ID3D11Buffer *constants;
    d3d11_texture textures[D3D_TEXTURES];
    canvas canvas;
} d3d11_drawer;

/* `drawer` starts zeroed. Call d3d11_drawer_close whatever this returns. */
HRESULT d3d11_drawer_open(d3d11_drawer *drawer, ID3D11DeviceContext *context, const d3d_capture *capture);
void d3d11_drawer_close(d3d11_drawer *drawer);

/* A texture for d3d11_draw to copy its result into. */
HRESULT d3d11_make_readback(const d3d11_drawer *drawer, ID3D11Resource **readback);
HRESULT d3d11_draw(d3d11_drawer *drawer, ID3D11Resource *picture, const d3d_source *source, canvas_box box,
                   ID3D11Resource *readback);

#endif
