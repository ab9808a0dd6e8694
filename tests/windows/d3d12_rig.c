/* A Direct3D 12 device for the tests. */
#include "windows/d3d12_rig.h"

static IUnknown *warp_adapter(void)
{
    typedef HRESULT(WINAPI * maker)(const IID *, void **);
    IDXGIFactory4 *factory;
    IUnknown *adapter;
    MUST(((maker)os_library_function(LoadLibraryW(L"dxgi.dll"), "CreateDXGIFactory1"))(&IID_IDXGIFactory4,
                                                                                       (void **)&factory));
    MUST(IDXGIFactory4_EnumWarpAdapter(factory, &IID_IDXGIAdapter, (void **)&adapter));
    com_release(factory);
    return adapter;
}

d3d12_rig d3d12_rig_open(crashcam *cam)
{
    typedef HRESULT(WINAPI * maker)(IUnknown *, D3D_FEATURE_LEVEL, const IID *, void **);
    const D3D12_COMMAND_LIST_TYPE direct = D3D12_COMMAND_LIST_TYPE_DIRECT;
    const D3D12_COMMAND_QUEUE_DESC queue = {.Type = direct};
    const D3D12_DESCRIPTOR_HEAP_DESC target = {.Type = D3D12_DESCRIPTOR_HEAP_TYPE_RTV, .NumDescriptors = 1};
    maker make = (maker)os_library_function(LoadLibraryW(L"d3d12.dll"), "D3D12CreateDevice");
    d3d12_rig rig = {0};
    IUnknown *adapter = wants_warp() ? warp_adapter() : NULL;
    MUST(make(adapter, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&rig.device));
    com_release(adapter);
    MUST(ID3D12Device_CreateCommandQueue(rig.device, &queue, &IID_ID3D12CommandQueue, (void **)&rig.queue));
    MUST(ID3D12Device_CreateCommandAllocator(rig.device, direct, &IID_ID3D12CommandAllocator,
                                             (void **)&rig.allocator));
    MUST(ID3D12Device_CreateCommandList(rig.device, 0, direct, rig.allocator, NULL, &IID_ID3D12GraphicsCommandList,
                                        (void **)&rig.list));
    MUST(ID3D12Device_CreateDescriptorHeap(rig.device, &target, &IID_ID3D12DescriptorHeap, (void **)&rig.target));
    MUST(ID3D12Device_CreateFence(rig.device, 0, 0, &IID_ID3D12Fence, (void **)&rig.fence));
    crashcam_d3d12_options options = {.struct_size = sizeof options, .device = rig.device};
    CHECK(crashcam_d3d12_create(cam, &options, &rig.capture) == (cam ? CRASHCAM_OK : CRASHCAM_OFF));
    return rig;
}

void d3d12_rig_close(d3d12_rig *rig)
{
    d3d12_rig_wait(rig);
    CHECK(crashcam_d3d12_destroy(rig->capture, 20000) == (rig->capture ? CRASHCAM_OK : CRASHCAM_OFF));
    com_release(rig->fence);
    com_release(rig->target);
    com_release(rig->list);
    com_release(rig->allocator);
    com_release(rig->queue);
    CHECK(ID3D12Device_Release(rig->device) == 0);
}

ID3D12Resource *d3d12_rig_resource(const d3d12_rig *rig, D3D12_RESOURCE_DESC wanted, D3D12_RESOURCE_STATES state)
{
    bool is_buffer = wanted.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER;
    D3D12_HEAP_PROPERTIES heap = {.Type = is_buffer ? D3D12_HEAP_TYPE_UPLOAD : D3D12_HEAP_TYPE_DEFAULT};
    ID3D12Resource *resource;
    wanted.MipLevels += !wanted.MipLevels;
    wanted.DepthOrArraySize += !wanted.DepthOrArraySize;
    wanted.SampleDesc.Count += !wanted.SampleDesc.Count;
    MUST(ID3D12Device_CreateCommittedResource(rig->device, &heap, 0, &wanted, state, NULL, &IID_ID3D12Resource,
                                              (void **)&resource));
    return resource;
}

void d3d12_rig_transition(const d3d12_rig *rig, ID3D12Resource *resource, D3D12_RESOURCE_STATES before,
                          D3D12_RESOURCE_STATES after)
{
    D3D12_RESOURCE_BARRIER barrier = {
        .Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, before, after}};
    ID3D12GraphicsCommandList_ResourceBarrier(rig->list, 1, &barrier);
}

void d3d12_rig_fill(const d3d12_rig *rig, ID3D12Resource *target, const float rgba[4], const D3D12_RECT *area)
{
    D3D12_CPU_DESCRIPTOR_HANDLE view;
    rig->target->lpVtbl->GetCPUDescriptorHandleForHeapStart(rig->target, &view);
    ID3D12Device_CreateRenderTargetView(rig->device, target, NULL, view);
    ID3D12GraphicsCommandList_ClearRenderTargetView(rig->list, view, rgba, area != NULL, area);
}

crashcam_result d3d12_rig_submit(d3d12_rig *rig, crashcam_d3d12_picture *picture)
{
    uint64_t ticket;
    picture->struct_size = sizeof *picture;
    picture->command_list = rig->list;
    crashcam_result result = crashcam_d3d12_capture(rig->capture, picture, &ticket);
    MUST(ID3D12GraphicsCommandList_Close(rig->list));
    ID3D12CommandQueue_ExecuteCommandLists(rig->queue, 1, (ID3D12CommandList **)&rig->list);
    CHECK(crashcam_d3d12_submitted(rig->capture, ticket, rig->queue) ==
          (rig->capture ? CRASHCAM_OK : CRASHCAM_OFF));
    MUST(ID3D12GraphicsCommandList_Reset(rig->list, rig->allocator, NULL));
    return result;
}

void d3d12_rig_wait(d3d12_rig *rig)
{
    HANDLE idle = CreateEventW(NULL, FALSE, FALSE, NULL);
    MUST(ID3D12CommandQueue_Signal(rig->queue, rig->fence, ++rig->fence_value));
    MUST(ID3D12Fence_SetEventOnCompletion(rig->fence, rig->fence_value, idle));
    CHECK(WaitForSingleObject(idle, 60000) == WAIT_OBJECT_0 && CloseHandle(idle));
    MUST(ID3D12GraphicsCommandList_Close(rig->list));
    MUST(ID3D12CommandAllocator_Reset(rig->allocator));
    MUST(ID3D12GraphicsCommandList_Reset(rig->list, rig->allocator, NULL));
}
