/* The Direct3D 12 objects that convert a picture, and the commands that use them. */
#ifndef CRASHCAM_CAPTURE_D3D12_DRAW_H
#define CRASHCAM_CAPTURE_D3D12_DRAW_H

#include "capture/d3d/capture.h"

#include <d3d12.h>

typedef struct d3d12_texture {
    ID3D12Resource *resource;
    d3d_extent size;
    DXGI_FORMAT format;
} d3d12_texture;

/* What one flight's commands use. A texture that is replaced meanwhile lives on through `held`. */
typedef struct d3d12_cargo {
    ID3D12Resource *readback; /* its rows are the canvas's stride apart */
    ID3D12Resource *held[D3D_TEXTURES];
} d3d12_cargo;

typedef struct d3d12_drawer {
    ID3D12Device *device;
    ID3D12RootSignature *root;
    ID3D12PipelineState *pipelines[D3D_PIXEL_SHADERS];
    ID3D12DescriptorHeap *views, *targets; /* each has a descriptor for every texture of every flight */
    d3d12_texture textures[D3D_TEXTURES];
    d3d12_cargo cargo[D3D_FLIGHTS];
    canvas canvas;
} d3d12_drawer;

/* `drawer` starts zeroed. Call d3d12_drawer_close whatever this returns. */
HRESULT d3d12_drawer_open(d3d12_drawer *drawer, ID3D12Device *device, const d3d_capture *capture);
void d3d12_drawer_close(d3d12_drawer *drawer);

typedef struct d3d12_job {
    ID3D12GraphicsCommandList *list;
    ID3D12Resource *picture;
    D3D12_RESOURCE_STATES state; /* the picture's, before and after */
    d3d_source source;
    canvas_box box;
    int flight; /* whose last commands have run, or never will */
} d3d12_job;

/* Records everything, or on failure nothing. */
HRESULT d3d12_draw(d3d12_drawer *drawer, const d3d12_job *job);
/* Lets go of the textures that a finished flight held. */
void d3d12_unload(d3d12_cargo *cargo);

#endif
