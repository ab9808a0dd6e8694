/* A Direct3D 11 device for the tests. */
#include "windows/d3d11_rig.h"

d3d11_rig d3d11_rig_open(crashcam *cam, const DXGI_SWAP_CHAIN_DESC *wanted, IDXGISwapChain **swapchain)
{
    d3d11_rig rig = {0};
    D3D_DRIVER_TYPE kind = wants_warp() ? D3D_DRIVER_TYPE_WARP : D3D_DRIVER_TYPE_HARDWARE;
    MUST(D3D11CreateDeviceAndSwapChain(NULL, kind, NULL, 0, NULL, 0, D3D11_SDK_VERSION, wanted, swapchain,
                                       &rig.device, NULL, &rig.context));
    crashcam_d3d11_options options = {.struct_size = sizeof options, .context = rig.context};
    CHECK(crashcam_d3d11_create(cam, &options, &rig.capture) == (cam ? CRASHCAM_OK : CRASHCAM_OFF));
    return rig;
}

void d3d11_rig_close(d3d11_rig *rig)
{
    crashcam_d3d11_destroy(rig->capture);
    ID3D11DeviceContext_ClearState(rig->context);
    com_release(rig->context);
    CHECK(ID3D11Device_Release(rig->device) == 0);
}

ID3D11Texture2D *d3d11_rig_texture(const d3d11_rig *rig, D3D11_TEXTURE2D_DESC wanted)
{
    ID3D11Texture2D *texture;
    wanted.MipLevels += !wanted.MipLevels;
    wanted.ArraySize += !wanted.ArraySize;
    wanted.SampleDesc.Count += !wanted.SampleDesc.Count;
    MUST(ID3D11Device_CreateTexture2D(rig->device, &wanted, NULL, &texture));
    return texture;
}
