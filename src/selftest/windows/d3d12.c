/* The scene in a Direct3D 12 texture, through crashcam_d3d12.h. */
#include "crashcam_d3d12.h"
#include "selftest/windows/adapter.h"

#include <d3d12.h>
#include <string.h>

#define DIRECT D3D12_COMMAND_LIST_TYPE_DIRECT
#define CALL(name, ...) adapter_accepts(ID3D12Device_##name(device, __VA_ARGS__), #name, why)

static ID3D12Device *device;
static ID3D12CommandQueue *queue;
static ID3D12CommandAllocator *allocator; /* never reset: there are few frames */
static ID3D12Resource *first_frame;
static crashcam_d3d12 *capture;
static crashcam_d3d12_picture picture;

static bool open_device(painter_route route, painter_gpu *gpu, problem *why)
{
    (void)route;
    typedef HRESULT(WINAPI * device_maker)(IUnknown *, D3D_FEATURE_LEVEL, const IID *, void **);
    device_maker make = (device_maker)adapter_function("d3d12.dll", "D3D12CreateDevice", why);
    IUnknown *adapter = make ? (IUnknown *)adapter_open(gpu, why) : NULL;
    return adapter && adapter_accepts(make(adapter, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device),
                                      "D3D12CreateDevice", why);
}

static bool make_resource(D3D12_RESOURCE_DESC shape, D3D12_HEAP_TYPE heap, D3D12_RESOURCE_STATES state,
                          ID3D12Resource **resource, problem *why)
{
    const D3D12_HEAP_PROPERTIES properties = {.Type = heap};
    shape.DepthOrArraySize = 1;
    shape.MipLevels = 1;
    shape.SampleDesc.Count = 1;
    return CALL(CreateCommittedResource, &properties, 0, &shape, state, NULL, &IID_ID3D12Resource,
                (void **)resource);
}

static bool make_first_frame(const uint8_t *source, problem *why)
{
    const D3D12_RESOURCE_DESC buffer = {.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                        .Width = SCENE_BYTES,
                                        .Height = 1,
                                        .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    void *mapped = NULL;
    if (!make_resource(buffer, D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_GENERIC_READ, &first_frame, why) ||
        !adapter_accepts(ID3D12Resource_Map(first_frame, 0, NULL, &mapped), "Map", why)) {
        return false;
    }
    memcpy(mapped, source, SCENE_BYTES);
    ID3D12Resource_Unmap(first_frame, 0, NULL);
    return true;
}

static bool prepare(crashcam *cam, painter_route route, const uint8_t *source, problem *why)
{
    const D3D12_COMMAND_QUEUE_DESC kind = {.Type = DIRECT};
    const D3D12_RESOURCE_DESC texture = {.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                         .Width = SCENE_WIDTH,
                                         .Height = SCENE_HEIGHT,
                                         .Format = DXGI_FORMAT_R8G8B8A8_UNORM};
    const crashcam_d3d12_options options = {.struct_size = sizeof options, .device = device};
    picture = (crashcam_d3d12_picture){.struct_size = sizeof picture,
                                       .width = SCENE_WIDTH,
                                       .height = SCENE_HEIGHT,
                                       .state = D3D12_RESOURCE_STATE_COPY_DEST,
                                       .sampleable = route == ROUTE_SHADER};
    return CALL(CreateCommandQueue, &kind, &IID_ID3D12CommandQueue, (void **)&queue) &&
           CALL(CreateCommandAllocator, DIRECT, &IID_ID3D12CommandAllocator, (void **)&allocator) &&
           make_first_frame(source, why) &&
           make_resource(texture, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COPY_DEST, &picture.texture,
                         why) &&
           painter_accepts(crashcam_d3d12_create(cam, &options, &capture), "crashcam_d3d12_create", why);
}

static void record_stroke(const scene_stroke *stroke)
{
    _Static_assert(SCENE_STRIDE % D3D12_TEXTURE_DATA_PITCH_ALIGNMENT == 0, "the rows need no padding");
    const scene_area *area = &stroke->from;
    const D3D12_BOX box = {area->x, area->y, 0, area->x + area->width, area->y + area->height, 1};
    const D3D12_TEXTURE_COPY_LOCATION to = {.pResource = picture.texture,
                                            .Type = D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
    const D3D12_TEXTURE_COPY_LOCATION from = {
        .pResource = first_frame,
        .Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
        .PlacedFootprint.Footprint = {DXGI_FORMAT_R8G8B8A8_UNORM, SCENE_WIDTH, SCENE_HEIGHT, 1, SCENE_STRIDE}};
    ID3D12GraphicsCommandList_CopyTextureRegion(picture.command_list, &to, stroke->x, stroke->y, 0, &from, &box);
}

static bool present(painter_frame *frame, problem *why)
{
    if (!CALL(CreateCommandList, 0, DIRECT, allocator, NULL, &IID_ID3D12GraphicsCommandList,
              (void **)&picture.command_list)) {
        return false;
    }
    record_stroke(&frame->stroke);
    picture.masks = frame->masks;
    picture.mask_count = frame->mask_count;
    uint64_t ticket;
    crashcam_result result;
    PAINTER_TIMED(frame, result = crashcam_d3d12_capture(capture, &picture, &ticket));
    if (!painter_accepts(result, "crashcam_d3d12_capture", why) ||
        !adapter_accepts(ID3D12GraphicsCommandList_Close(picture.command_list), "Close", why)) {
        return false;
    }
    ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&picture.command_list);
    PAINTER_TIMED(frame, result = crashcam_d3d12_submitted(capture, ticket, queue));
    return painter_accepts(result, "crashcam_d3d12_submitted", why);
}

static bool finish(problem *why)
{
    return painter_accepts(crashcam_d3d12_flush(capture, PAINTER_ENDLESS_MS), "crashcam_d3d12_flush", why);
}

const painter painter_d3d12 = {open_device, prepare, present, finish};
