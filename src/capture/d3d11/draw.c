/* The Direct3D 11 objects that convert a picture, and the draws that use them. */
#include "capture/d3d11/draw.h"

static HRESULT make_state(d3d11_drawer *d)
{
    D3D_FEATURE_LEVEL level = ID3D11Device1_GetFeatureLevel(d->device);
    bool one_thread = ID3D11Device1_GetCreationFlags(d->device) & D3D11_CREATE_DEVICE_SINGLETHREADED;
    return ID3D11Device1_CreateDeviceContextState(
        d->device, one_thread ? D3D11_1_CREATE_DEVICE_CONTEXT_STATE_SINGLETHREADED : 0, &level, 1,
        D3D11_SDK_VERSION, &IID_ID3D11Device, NULL, &d->state);
}

static HRESULT make_shaders(d3d11_drawer *d, const d3d_bytecode *code)
{
    HRESULT result = ID3D11Device1_CreateVertexShader(d->device, code[D3D_SHADER_TRIANGLE].data,
                                                      code[D3D_SHADER_TRIANGLE].size, NULL, &d->triangle);
    for (int i = 0; SUCCEEDED(result) && i < D3D_PIXEL_SHADERS; i++) {
        result = ID3D11Device1_CreatePixelShader(d->device, code[i].data, code[i].size, NULL, &d->shaders[i]);
    }
    return result;
}

static void free_texture(d3d11_texture *texture)
{
    com_release(texture->target);
    com_release(texture->view);
    com_release(texture->resource);
    *texture = (d3d11_texture){0};
}

void d3d11_drawer_close(d3d11_drawer *d)
{
    com_release(d->state);
    for (int i = 0; i < D3D_TEXTURES; i++) {
        free_texture(&d->textures[i]);
    }
    for (int i = 0; i < D3D_PIXEL_SHADERS; i++) {
        com_release(d->shaders[i]);
    }
    com_release(d->triangle);
    com_release(d->bilinear);
    com_release(d->constants);
    com_release(d->context);
    com_release(d->device);
}

/* With no bind flags it is a staging texture. */
static HRESULT make_resource(const d3d11_drawer *d, d3d_extent size, DXGI_FORMAT format, UINT bind_flags,
                             ID3D11Resource **resource)
{
    D3D11_TEXTURE2D_DESC wanted = {.Width = size.width,
                                   .Height = size.height,
                                   .MipLevels = 1,
                                   .ArraySize = 1,
                                   .Format = format,
                                   .SampleDesc.Count = 1,
                                   .Usage = bind_flags ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING,
                                   .BindFlags = bind_flags,
                                   .CPUAccessFlags = bind_flags ? 0 : D3D11_CPU_ACCESS_READ};
    ID3D11Texture2D *texture = NULL;
    HRESULT result = ID3D11Device1_CreateTexture2D(d->device, &wanted, NULL, &texture);
    *resource = (ID3D11Resource *)texture;
    return result;
}

HRESULT d3d11_make_readback(const d3d11_drawer *d, ID3D11Resource **readback)
{
    return make_resource(d, d3d_fixed_size(D3D_PACKED, d->canvas), d3d_format_of_target(D3D_PACKED), 0, readback);
}

static HRESULT make_view(const d3d11_drawer *d, ID3D11Resource *resource, DXGI_FORMAT format,
                         ID3D11ShaderResourceView **view)
{
    D3D11_SHADER_RESOURCE_VIEW_DESC wanted = {
        .Format = format, .ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2D, .Texture2D.MipLevels = 1};
    return ID3D11Device1_CreateShaderResourceView(d->device, resource, &wanted, view);
}

static HRESULT provide_texture(d3d11_drawer *d, int index, d3d_extent size, DXGI_FORMAT format,
                               DXGI_FORMAT view_format)
{
    d3d11_texture *t = &d->textures[index];
    if (t->size.width == size.width && t->size.height == size.height && t->format == format) {
        return S_OK;
    }
    free_texture(t);
    UINT bind_flags = D3D11_BIND_SHADER_RESOURCE | (index == D3D_PICTURE ? 0 : D3D11_BIND_RENDER_TARGET);
    HRESULT result = make_resource(d, size, format, bind_flags, &t->resource);
    result = FAILED(result) ? result : make_view(d, t->resource, view_format, &t->view);
    if (SUCCEEDED(result) && index != D3D_PICTURE) {
        result = ID3D11Device1_CreateRenderTargetView(d->device, t->resource, NULL, &t->target);
    }
    if (SUCCEEDED(result)) {
        t->size = size;
        t->format = format;
    }
    return result;
}

HRESULT d3d11_drawer_open(d3d11_drawer *d, ID3D11DeviceContext *context, const d3d_capture *capture)
{
    static const D3D11_SAMPLER_DESC bilinear = {.Filter = D3D11_FILTER_MIN_MAG_LINEAR_MIP_POINT,
                                                .AddressU = D3D11_TEXTURE_ADDRESS_CLAMP,
                                                .AddressV = D3D11_TEXTURE_ADDRESS_CLAMP,
                                                .AddressW = D3D11_TEXTURE_ADDRESS_CLAMP,
                                                .ComparisonFunc = D3D11_COMPARISON_NEVER};
    static const D3D11_BUFFER_DESC constants = {
        .ByteWidth = sizeof(d3d_constants), .Usage = D3D11_USAGE_DEFAULT, .BindFlags = D3D11_BIND_CONSTANT_BUFFER};
    ID3D11Device *device = NULL;
    ID3D11DeviceContext_GetDevice(context, &device);
    d->device = com_query(device, &IID_ID3D11Device1);
    d->context = com_query(context, &IID_ID3D11DeviceContext1);
    d->canvas = capture->canvas;
    com_release(device);
    HRESULT result = d->device && d->context ? make_state(d) : E_NOINTERFACE;
    result = FAILED(result) ? result : make_shaders(d, capture->shaders);
    result = FAILED(result) ? result : ID3D11Device1_CreateSamplerState(d->device, &bilinear, &d->bilinear);
    for (int i = D3D_PACKED; SUCCEEDED(result) && d3d_is_fixed(i); i++) {
        result =
            provide_texture(d, i, d3d_fixed_size(i, d->canvas), d3d_format_of_target(i), d3d_format_of_target(i));
    }
    return FAILED(result) ? result : ID3D11Device1_CreateBuffer(d->device, &constants, NULL, &d->constants);
}

static HRESULT provide_textures(d3d11_drawer *d, const d3d_source *source, const d3d_plan *plan)
{
    HRESULT result = source->needs_copy
                         ? provide_texture(d, D3D_PICTURE, source->size, source->copy_format, source->view_format)
                         : S_OK;
    for (const d3d_pass *pass = plan->passes; SUCCEEDED(result) && !d3d_is_fixed(pass->target); pass++) {
        DXGI_FORMAT format = d3d_format_of_target(pass->target);
        result = provide_texture(d, pass->target, pass->to, format, format);
    }
    return result;
}

static void copy_picture(const d3d11_drawer *d, ID3D11Resource *picture, const d3d_source *source)
{
    ID3D11Resource *copy = d->textures[D3D_PICTURE].resource;
    if (source->samples > 1) {
        ID3D11DeviceContext1_ResolveSubresource(d->context, copy, 0, picture, source->subresource,
                                                source->resolve_format);
    } else {
        ID3D11DeviceContext1_CopySubresourceRegion(d->context, copy, 0, 0, 0, 0, picture, source->subresource,
                                                   NULL);
    }
}

static void draw_pass(const d3d11_drawer *d, const d3d_pass *pass, const d3d11_texture *source)
{
    d3d_constants constants = d3d_constants_for(pass, source->size);
    D3D11_VIEWPORT viewport = {0, (float)pass->top, (float)pass->to.width, (float)pass->to.height, 0, 1};
    ID3D11ShaderResourceView *nothing = NULL;
    ID3D11DeviceContext1_UpdateSubresource(d->context, (ID3D11Resource *)d->constants, 0, NULL, &constants, 0, 0);
    ID3D11DeviceContext1_OMSetRenderTargets(d->context, 1, &d->textures[pass->target].target, NULL);
    ID3D11DeviceContext1_RSSetViewports(d->context, 1, &viewport);
    ID3D11DeviceContext1_PSSetShader(d->context, d->shaders[pass->shader], NULL, 0);
    ID3D11DeviceContext1_PSSetShaderResources(d->context, 0, 1, &source->view);
    ID3D11DeviceContext1_Draw(d->context, 3, 0);
    /* Left bound, a view of the back buffer would make the game's ResizeBuffers fail. */
    ID3D11DeviceContext1_PSSetShaderResources(d->context, 0, 1, &nothing);
}

static void draw_passes(const d3d11_drawer *d, const d3d_plan *plan, const d3d11_texture *picture)
{
    ID3D11DeviceContext1_IASetPrimitiveTopology(d->context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext1_VSSetShader(d->context, d->triangle, NULL, 0);
    ID3D11DeviceContext1_PSSetSamplers(d->context, 0, 1, &d->bilinear);
    ID3D11DeviceContext1_PSSetConstantBuffers(d->context, 0, 1, &d->constants);
    for (const d3d_pass *pass = plan->passes; pass < plan->passes + plan->count; pass++) {
        draw_pass(d, pass, pass->source == D3D_PICTURE ? picture : &d->textures[pass->source]);
    }
    ID3D11DeviceContext1_OMSetRenderTargets(d->context, 0, NULL, NULL);
}

HRESULT d3d11_draw(d3d11_drawer *d, ID3D11Resource *picture, const d3d_source *source, canvas_box box,
                   ID3D11Resource *readback)
{
    d3d_plan plan = d3d_plan_for(source->picture, source->color_space, box);
    HRESULT result = provide_textures(d, source, &plan);
    /* This view is made anew each time, since to keep it would be to keep the game's texture. */
    d3d11_texture direct = {.size = source->size};
    if (SUCCEEDED(result) && !source->needs_copy) {
        result = make_view(d, picture, source->view_format, &direct.view);
    }
    if (FAILED(result)) {
        return result;
    }
    ID3DDeviceContextState *games = NULL;
    ID3D11DeviceContext1_SwapDeviceContextState(d->context, d->state, &games);
    if (source->needs_copy) {
        copy_picture(d, picture, source);
    }
    draw_passes(d, &plan, source->needs_copy ? &d->textures[D3D_PICTURE] : &direct);
    D3D11_BOX used = {0, 0, 0, plan.packed.width, plan.packed.height, 1};
    ID3D11DeviceContext1_CopySubresourceRegion(d->context, readback, 0, 0, 0, 0, d->textures[D3D_PACKED].resource,
                                               0, &used);
    ID3D11DeviceContext1_SwapDeviceContextState(d->context, games, NULL);
    com_release(games);
    com_release(direct.view);
    return S_OK;
}
