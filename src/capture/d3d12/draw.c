/* The Direct3D 12 objects that convert a picture, and the commands that use them.
 * Methods that return a struct are called through the table: only there do all SDKs declare them alike. */
#include "capture/d3d12/draw.h"

enum { ROOT_CONSTANTS, ROOT_SOURCE, CONSTANT_WORDS = sizeof(d3d_constants) / 4 };

/* Every list leaves our textures in this state, so one that is cancelled changes nothing. */
#define AT_REST D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE

static HRESULT make_root(d3d12_drawer *d)
{
    static const D3D12_DESCRIPTOR_RANGE source = {.RangeType = D3D12_DESCRIPTOR_RANGE_TYPE_SRV,
                                                  .NumDescriptors = 1};
    static const D3D12_ROOT_PARAMETER parameters[] = {
        [ROOT_CONSTANTS] = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS,
                            .Constants.Num32BitValues = CONSTANT_WORDS},
        [ROOT_SOURCE] = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                         .DescriptorTable = {1, &source},
                         .ShaderVisibility = D3D12_SHADER_VISIBILITY_PIXEL}};
    static const D3D12_STATIC_SAMPLER_DESC bilinear = {.Filter = D3D12_FILTER_MIN_MAG_LINEAR_MIP_POINT,
                                                       .AddressU = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
                                                       .AddressV = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
                                                       .AddressW = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
                                                       .ComparisonFunc = D3D12_COMPARISON_FUNC_NEVER,
                                                       .ShaderVisibility = D3D12_SHADER_VISIBILITY_PIXEL};
    static const D3D12_ROOT_SIGNATURE_DESC root = {COUNT_OF(parameters), parameters, 1, &bilinear, 0};
    typedef HRESULT(WINAPI * serializer)(const D3D12_ROOT_SIGNATURE_DESC *, D3D_ROOT_SIGNATURE_VERSION,
                                         ID3DBlob **, ID3DBlob **);
    void *library = os_library_open("d3d12.dll");
    serializer serialize =
        library ? (serializer)os_library_function(library, "D3D12SerializeRootSignature") : NULL;
    ID3DBlob *blob = NULL;
    HRESULT result = serialize ? serialize(&root, D3D_ROOT_SIGNATURE_VERSION_1, &blob, NULL) : E_NOINTERFACE;
    if (SUCCEEDED(result)) {
        result = ID3D12Device_CreateRootSignature(d->device, 0, ID3D10Blob_GetBufferPointer(blob),
                                                  ID3D10Blob_GetBufferSize(blob), &IID_ID3D12RootSignature,
                                                  (void **)&d->root);
    }
    com_release(blob);
    os_library_close(library);
    return result;
}

static HRESULT make_pipeline(d3d12_drawer *d, const d3d_bytecode *code, d3d_shader shader)
{
    int target = shader == D3D_SHADER_SHRINK ? D3D_FIRST_HALF
                 : shader >= D3D_SHADER_LUMA ? D3D_PACKED
                                             : D3D_SIGNAL;
    D3D12_GRAPHICS_PIPELINE_STATE_DESC wanted = {
        .pRootSignature = d->root,
        .VS = {code[D3D_SHADER_TRIANGLE].data, code[D3D_SHADER_TRIANGLE].size},
        .PS = {code[shader].data, code[shader].size},
        .BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
        .SampleMask = UINT32_MAX,
        .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                            .CullMode = D3D12_CULL_MODE_NONE,
                            .DepthClipEnable = TRUE},
        .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        .NumRenderTargets = 1,
        .RTVFormats = {d3d_format_of_target(target)},
        .SampleDesc.Count = 1};
    return ID3D12Device_CreateGraphicsPipelineState(d->device, &wanted, &IID_ID3D12PipelineState,
                                                    (void **)&d->pipelines[shader]);
}

static HRESULT make_heap(const d3d12_drawer *d, D3D12_DESCRIPTOR_HEAP_TYPE type, ID3D12DescriptorHeap **heap)
{
    D3D12_DESCRIPTOR_HEAP_DESC wanted = {.Type = type, .NumDescriptors = D3D_FLIGHTS * D3D_TEXTURES};
    if (type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV) {
        wanted.Flags = D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE;
    }
    return ID3D12Device_CreateDescriptorHeap(d->device, &wanted, &IID_ID3D12DescriptorHeap, (void **)heap);
}

void d3d12_unload(d3d12_cargo *cargo)
{
    for (int i = 0; i < D3D_TEXTURES; i++) {
        com_release(cargo->held[i]);
        cargo->held[i] = NULL;
    }
}

void d3d12_drawer_close(d3d12_drawer *d)
{
    for (int i = 0; i < D3D_FLIGHTS; i++) {
        d3d12_unload(&d->cargo[i]);
        com_release(d->cargo[i].readback);
    }
    for (int i = 0; i < D3D_TEXTURES; i++) {
        com_release(d->textures[i].resource);
    }
    for (int i = 0; i < D3D_PIXEL_SHADERS; i++) {
        com_release(d->pipelines[i]);
    }
    com_release(d->views);
    com_release(d->targets);
    com_release(d->root);
    com_release(d->device);
}

static HRESULT make_resource(const d3d12_drawer *d, D3D12_RESOURCE_DESC wanted, ID3D12Resource **resource)
{
    bool is_readback = wanted.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER;
    D3D12_HEAP_PROPERTIES heap = {.Type = is_readback ? D3D12_HEAP_TYPE_READBACK : D3D12_HEAP_TYPE_DEFAULT};
    wanted.DepthOrArraySize = wanted.MipLevels = 1;
    wanted.SampleDesc.Count = 1;
    return ID3D12Device_CreateCommittedResource(d->device, &heap, D3D12_HEAP_FLAG_NONE, &wanted,
                                                is_readback ? D3D12_RESOURCE_STATE_COPY_DEST : AT_REST, NULL,
                                                &IID_ID3D12Resource, (void **)resource);
}

static HRESULT provide_texture(d3d12_drawer *d, int index, d3d_extent size, DXGI_FORMAT format)
{
    d3d12_texture *t = &d->textures[index];
    if (t->resource && t->size.width == size.width && t->size.height == size.height && t->format == format) {
        return S_OK;
    }
    D3D12_RESOURCE_DESC wanted = {.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                  .Width = size.width,
                                  .Height = size.height,
                                  .Format = format,
                                  .Flags = index == D3D_PICTURE ? 0 : D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET};
    com_release(t->resource);
    *t = (d3d12_texture){.size = size, .format = format};
    return make_resource(d, wanted, &t->resource);
}

static HRESULT hold_texture(d3d12_drawer *d, d3d12_cargo *cargo, int index, d3d_extent size, DXGI_FORMAT format)
{
    HRESULT result = provide_texture(d, index, size, format);
    cargo->held[index] = com_retain(d->textures[index].resource);
    return result;
}

static HRESULT load(d3d12_drawer *d, d3d12_cargo *cargo, const d3d_source *source, const d3d_plan *plan)
{
    d3d12_unload(cargo);
    HRESULT result =
        source->needs_copy ? hold_texture(d, cargo, D3D_PICTURE, source->size, source->copy_format) : S_OK;
    for (const d3d_pass *pass = plan->passes; SUCCEEDED(result) && !d3d_is_fixed(pass->target); pass++) {
        result = hold_texture(d, cargo, pass->target, pass->to, d3d_format_of_target(pass->target));
    }
    return result;
}

static void transition(const d3d12_job *job, ID3D12Resource *resource, D3D12_RESOURCE_STATES before,
                       D3D12_RESOURCE_STATES after)
{
    UINT subresource = resource == job->picture ? job->source.subresource : 0;
    D3D12_RESOURCE_BARRIER barrier = {.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
                                      .Transition = {resource, subresource, before, after}};
    if (before != after) {
        ID3D12GraphicsCommandList_ResourceBarrier(job->list, 1, &barrier);
    }
}

static D3D12_TEXTURE_COPY_LOCATION whole(ID3D12Resource *resource, UINT subresource)
{
    return (D3D12_TEXTURE_COPY_LOCATION){
        .pResource = resource, .Type = D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX, .SubresourceIndex = subresource};
}

static void copy_picture(const d3d12_job *job, ID3D12Resource *copy)
{
    const d3d_source *source = &job->source;
    bool resolve = source->samples > 1;
    D3D12_RESOURCE_STATES reading =
        resolve ? D3D12_RESOURCE_STATE_RESOLVE_SOURCE : D3D12_RESOURCE_STATE_COPY_SOURCE;
    D3D12_RESOURCE_STATES writing = resolve ? D3D12_RESOURCE_STATE_RESOLVE_DEST : D3D12_RESOURCE_STATE_COPY_DEST;
    transition(job, job->picture, job->state, reading);
    transition(job, copy, AT_REST, writing);
    if (resolve) {
        ID3D12GraphicsCommandList_ResolveSubresource(job->list, copy, 0, job->picture, source->subresource,
                                                     source->resolve_format);
    } else {
        D3D12_TEXTURE_COPY_LOCATION to = whole(copy, 0);
        D3D12_TEXTURE_COPY_LOCATION from = whole(job->picture, source->subresource);
        ID3D12GraphicsCommandList_CopyTextureRegion(job->list, &to, 0, 0, 0, &from, NULL);
    }
    transition(job, copy, writing, AT_REST);
    transition(job, job->picture, reading, job->state);
}

/* All flights share the descriptors of a texture that never changes. */
static size_t descriptor_offset(const d3d12_drawer *d, D3D12_DESCRIPTOR_HEAP_TYPE type, int flight, int texture)
{
    return (size_t)ID3D12Device_GetDescriptorHandleIncrementSize(d->device, type) *
           ((d3d_is_fixed(texture) ? 0 : flight) * D3D_TEXTURES + texture);
}

static D3D12_CPU_DESCRIPTOR_HANDLE target_of(const d3d12_drawer *d, int flight, int index)
{
    D3D12_CPU_DESCRIPTOR_HANDLE target;
    d->targets->lpVtbl->GetCPUDescriptorHandleForHeapStart(d->targets, &target);
    target.ptr += descriptor_offset(d, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, flight, index);
    return target;
}

static void describe_source(const d3d12_drawer *d, int flight, int index, ID3D12Resource *resource,
                            DXGI_FORMAT format)
{
    D3D12_SHADER_RESOURCE_VIEW_DESC view = {.Format = format,
                                            .ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2D,
                                            .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
                                            .Texture2D.MipLevels = 1};
    D3D12_CPU_DESCRIPTOR_HANDLE place;
    d->views->lpVtbl->GetCPUDescriptorHandleForHeapStart(d->views, &place);
    place.ptr += descriptor_offset(d, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, flight, index);
    ID3D12Device_CreateShaderResourceView(d->device, resource, &view, place);
}

static void describe_target(const d3d12_drawer *d, int flight, int index)
{
    const d3d12_texture *texture = &d->textures[index];
    ID3D12Device_CreateRenderTargetView(d->device, texture->resource, NULL, target_of(d, flight, index));
    describe_source(d, flight, index, texture->resource, texture->format);
}

static void bind_textures(const d3d12_drawer *d, const d3d12_job *job, const d3d_pass *pass)
{
    if (!d3d_is_fixed(pass->target)) {
        describe_target(d, job->flight, pass->target);
    }
    D3D12_CPU_DESCRIPTOR_HANDLE target = target_of(d, job->flight, pass->target);
    D3D12_GPU_DESCRIPTOR_HANDLE source;
    d->views->lpVtbl->GetGPUDescriptorHandleForHeapStart(d->views, &source);
    source.ptr += descriptor_offset(d, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, job->flight, pass->source);
    ID3D12GraphicsCommandList_SetGraphicsRootDescriptorTable(job->list, ROOT_SOURCE, source);
    ID3D12GraphicsCommandList_OMSetRenderTargets(job->list, 1, &target, FALSE, NULL);
}

static void draw_pass(const d3d12_drawer *d, const d3d12_job *job, const d3d_pass *pass,
                      const d3d12_texture *source)
{
    /* Chroma goes on where luma left off, with the same source and target. */
    if (pass->shader != D3D_SHADER_CHROMA) {
        transition(job, d->textures[pass->target].resource, AT_REST, D3D12_RESOURCE_STATE_RENDER_TARGET);
        bind_textures(d, job, pass);
    }
    d3d_constants constants = d3d_constants_for(pass, source->size);
    D3D12_VIEWPORT viewport = {0, (float)pass->top, (float)pass->to.width, (float)pass->to.height, 0, 1};
    D3D12_RECT scissor = {0, (LONG)pass->top, (LONG)pass->to.width, (LONG)(pass->top + pass->to.height)};
    ID3D12GraphicsCommandList_SetPipelineState(job->list, d->pipelines[pass->shader]);
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(job->list, ROOT_CONSTANTS, CONSTANT_WORDS, &constants,
                                                            0);
    ID3D12GraphicsCommandList_RSSetViewports(job->list, 1, &viewport);
    ID3D12GraphicsCommandList_RSSetScissorRects(job->list, 1, &scissor);
    ID3D12GraphicsCommandList_DrawInstanced(job->list, 3, 1, 0, 0);
    if (pass->target != D3D_PACKED) {
        transition(job, d->textures[pass->target].resource, D3D12_RESOURCE_STATE_RENDER_TARGET, AT_REST);
    }
}

static void read_back(const d3d12_drawer *d, const d3d12_job *job, d3d_extent used)
{
    const d3d12_texture *packed = &d->textures[D3D_PACKED];
    D3D12_TEXTURE_COPY_LOCATION from = whole(packed->resource, 0);
    D3D12_TEXTURE_COPY_LOCATION to = {
        .pResource = d->cargo[job->flight].readback,
        .Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
        .PlacedFootprint.Footprint = {packed->format, used.width, used.height, 1, d->canvas.stride}};
    D3D12_BOX box = {0, 0, 0, used.width, used.height, 1};
    transition(job, packed->resource, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COPY_SOURCE);
    ID3D12GraphicsCommandList_CopyTextureRegion(job->list, &to, 0, 0, 0, &from, &box);
    transition(job, packed->resource, D3D12_RESOURCE_STATE_COPY_SOURCE, AT_REST);
}

/* All that the canvas alone decides is made here, so that no frame pays for it. */
static HRESULT make_fixed_resources(d3d12_drawer *d)
{
    D3D12_RESOURCE_DESC readback = {.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                    .Width = canvas_bytes(d->canvas),
                                    .Height = 1,
                                    .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    HRESULT result = S_OK;
    for (int i = 0; SUCCEEDED(result) && i < D3D_FLIGHTS; i++) {
        result = make_resource(d, readback, &d->cargo[i].readback);
    }
    for (int i = D3D_PACKED; SUCCEEDED(result) && d3d_is_fixed(i); i++) {
        result = provide_texture(d, i, d3d_fixed_size(i, d->canvas), d3d_format_of_target(i));
        if (SUCCEEDED(result)) {
            describe_target(d, 0, i);
        }
    }
    return result;
}

HRESULT d3d12_drawer_open(d3d12_drawer *d, ID3D12Device *device, const d3d_capture *capture)
{
    d->device = com_retain(device);
    d->canvas = capture->canvas;
    HRESULT result = make_root(d);
    for (int shader = 0; SUCCEEDED(result) && shader < D3D_PIXEL_SHADERS; shader++) {
        result = make_pipeline(d, capture->shaders, shader);
    }
    result = FAILED(result) ? result : make_heap(d, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, &d->views);
    result = FAILED(result) ? result : make_heap(d, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, &d->targets);
    return FAILED(result) ? result : make_fixed_resources(d);
}

HRESULT d3d12_draw(d3d12_drawer *d, const d3d12_job *job)
{
    const d3d_source *source = &job->source;
    d3d_plan plan = d3d_plan_for(source->picture, source->color_space, job->box);
    HRESULT result = load(d, &d->cargo[job->flight], source, &plan);
    if (FAILED(result)) {
        return result;
    }
    d3d12_texture direct = {job->picture, source->size, source->format};
    const d3d12_texture *picture = source->needs_copy ? &d->textures[D3D_PICTURE] : &direct;
    D3D12_RESOURCE_STATES sampled = source->needs_copy || job->state & AT_REST ? job->state : AT_REST;
    if (source->needs_copy) {
        copy_picture(job, picture->resource);
    }
    transition(job, job->picture, job->state, sampled);
    describe_source(d, job->flight, D3D_PICTURE, picture->resource, source->view_format);
    ID3D12GraphicsCommandList_SetDescriptorHeaps(job->list, 1, &d->views);
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(job->list, d->root);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(job->list, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    for (const d3d_pass *pass = plan.passes; pass < plan.passes + plan.count; pass++) {
        draw_pass(d, job, pass, pass->source == D3D_PICTURE ? picture : &d->textures[pass->source]);
    }
    transition(job, job->picture, sampled, job->state);
    read_back(d, job, plan.packed);
    return S_OK;
}
