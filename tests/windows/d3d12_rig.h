/* A Direct3D 12 device for the tests, with one queue and one list. It loads the libraries at run time. */
#ifndef CRASHCAM_TESTS_WINDOWS_D3D12_RIG_H
#define CRASHCAM_TESTS_WINDOWS_D3D12_RIG_H

#include "crashcam_d3d12.h"
#include "windows/com_check.h"

#include <d3d12.h>

typedef struct d3d12_rig {
    ID3D12Device *device;
    ID3D12CommandQueue *queue;
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *list; /* always open */
    ID3D12DescriptorHeap *target;
    ID3D12Fence *fence;
    uint64_t fence_value;
    crashcam_d3d12 *capture; /* null without a `cam` */
} d3d12_rig;

d3d12_rig d3d12_rig_open(crashcam *cam);
/* Checks that nothing still holds the device. */
void d3d12_rig_close(d3d12_rig *rig);

/* Zero mip levels, slices or samples stand for one. A buffer is made in an upload heap. */
ID3D12Resource *d3d12_rig_resource(const d3d12_rig *rig, D3D12_RESOURCE_DESC wanted, D3D12_RESOURCE_STATES state);
void d3d12_rig_transition(const d3d12_rig *rig, ID3D12Resource *resource, D3D12_RESOURCE_STATES before,
                          D3D12_RESOURCE_STATES after);
/* A null `area` is all of it. */
void d3d12_rig_fill(const d3d12_rig *rig, ID3D12Resource *target, const float rgba[4], const D3D12_RECT *area);

/* Captures into the list, and gives the list to the queue. */
crashcam_result d3d12_rig_submit(d3d12_rig *rig, crashcam_d3d12_picture *picture);
/* Waits until the queue is idle. */
void d3d12_rig_wait(d3d12_rig *rig);

#endif
