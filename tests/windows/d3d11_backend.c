/* Direct3D 11 in the conformance suite. */
#include "windows/backend_rows.h"
#include "windows/d3d11_rig.h"

static d3d11_rig rig;

static void *open_rig(crashcam *cam, const void *kind)
{
    rig = d3d11_rig_open(cam, NULL, NULL);
    return (void *)kind;
}

static crashcam_result present(void *self, const conformance_picture *given)
{
    const texture_kind *kind = self;
    const crashcam_pixels *pixels = &given->pixels;
    crashcam_d3d11_picture picture = {.struct_size = given->unsized ? 0 : sizeof picture,
                                      PICTURE_FROM(pixels, kind)};
    if (pixels->data) {
        D3D11_BOX area = {0, 0, 0, pixels->width, pixels->height, 1};
        picture.texture = d3d11_rig_texture(
            &rig, (D3D11_TEXTURE2D_DESC){.Width = pixels->width + kind->margin,
                                         .Height = pixels->height + kind->margin,
                                         .MipLevels = kind->mip_levels,
                                         .ArraySize = kind->slice + 1,
                                         .Format = dxgi_format_of(pixels->format, given->srgb_image),
                                         .BindFlags = kind->sampleable ? D3D11_BIND_SHADER_RESOURCE
                                                                       : D3D11_BIND_RENDER_TARGET});
        ID3D11DeviceContext_UpdateSubresource(rig.context, (ID3D11Resource *)picture.texture,
                                              kind->slice * kind->mip_levels, &area, pixels->data,
                                              (UINT)pixels->stride, 0);
    }
    crashcam_result result = crashcam_d3d11_capture(rig.capture, &picture);
    CHECK(!picture.texture || ID3D11Texture2D_Release(picture.texture) == 0);
    return result;
}

static void finish(void *self)
{
    (void)self;
    CHECK(crashcam_d3d11_flush(rig.capture, 60000) == CRASHCAM_OK);
}

static void close_rig(void *self)
{
    (void)self;
    d3d11_rig_close(&rig);
}

int main(int count, char **arguments)
{
    return run_rows(
        count, arguments,
        (conformance_backend){.open = open_rig, .present = present, .finish = finish, .close = close_rig});
}
