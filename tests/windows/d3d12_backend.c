/* Direct3D 12 in the conformance suite. */
#include "windows/backend_rows.h"
#include "windows/d3d12_rig.h"

static d3d12_rig rig;

/* What the GPU may still be using. */
static ID3D12Resource *spent[32];
static size_t spent_count;
static uint64_t forgotten[CONFORMANCE_IN_FLIGHT];
static size_t forgotten_count;

static void *open_rig(crashcam *cam, const void *kind)
{
    rig = d3d12_rig_open(cam);
    return (void *)kind;
}

static ID3D12Resource *make(D3D12_RESOURCE_DESC wanted, D3D12_RESOURCE_STATES state)
{
    CHECK(spent_count < COUNT_OF(spent));
    return spent[spent_count++] = d3d12_rig_resource(&rig, wanted, state);
}

static ID3D12Resource *upload(const crashcam_pixels *pixels, DXGI_FORMAT format, const texture_kind *kind)
{
    UINT pitch = ((UINT)pixels->stride + 255) / 256 * 256;
    ID3D12Resource *buffer = make((D3D12_RESOURCE_DESC){.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                                        .Width = (uint64_t)pitch * pixels->height,
                                                        .Height = 1,
                                                        .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR},
                                  D3D12_RESOURCE_STATE_GENERIC_READ);
    char *rows;
    MUST(ID3D12Resource_Map(buffer, 0, NULL, (void **)&rows));
    for (size_t y = 0; y < pixels->height; y++) {
        memcpy(rows + y * pitch, (const char *)pixels->data + y * pixels->stride, pixels->stride);
    }
    ID3D12Resource_Unmap(buffer, 0, NULL);

    D3D12_TEXTURE_COPY_LOCATION from = {
        .pResource = buffer,
        .Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
        .PlacedFootprint.Footprint = {format, pixels->width, pixels->height, 1, pitch}};
    D3D12_TEXTURE_COPY_LOCATION to = {.SubresourceIndex = kind->slice * kind->mip_levels};
    to.pResource = make((D3D12_RESOURCE_DESC){.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                              .Width = pixels->width + kind->margin,
                                              .Height = pixels->height + kind->margin,
                                              .DepthOrArraySize = (UINT16)(kind->slice + 1),
                                              .MipLevels = (UINT16)kind->mip_levels,
                                              .Format = format},
                        D3D12_RESOURCE_STATE_COPY_DEST);
    ID3D12GraphicsCommandList_CopyTextureRegion(rig.list, &to, 0, 0, 0, &from, NULL);
    return to.pResource;
}

static crashcam_result present(void *self, const conformance_picture *given)
{
    const texture_kind *kind = self;
    const crashcam_pixels *pixels = &given->pixels;
    crashcam_d3d12_picture picture = {
        PICTURE_FROM(pixels, kind), .state = D3D12_RESOURCE_STATE_COPY_DEST, .sampleable = kind->sampleable,
        .texture = pixels->data ? upload(pixels, dxgi_format_of(pixels->format, given->srgb_image), kind) : NULL};
    if (!given->unsized && !given->forgotten) {
        return d3d12_rig_submit(&rig, &picture);
    }
    uint64_t ticket;
    picture.struct_size = given->unsized ? 0 : sizeof picture;
    picture.command_list = rig.list;
    crashcam_result result = crashcam_d3d12_capture(rig.capture, &picture, &ticket);
    if (ticket) {
        forgotten[forgotten_count++] = ticket;
    }
    return result;
}

static void give_up(void *self)
{
    (void)self;
    while (forgotten_count > 0) {
        CHECK(crashcam_d3d12_cancel(rig.capture, forgotten[--forgotten_count]) == CRASHCAM_OK);
    }
}

static void finish(void *self)
{
    (void)self;
    CHECK(crashcam_d3d12_flush(rig.capture, 60000) == CRASHCAM_OK);
    d3d12_rig_wait(&rig);
    for (; spent_count > 0; spent_count--) {
        CHECK(ID3D12Resource_Release(spent[spent_count - 1]) == 0);
    }
}

static void close_rig(void *self)
{
    finish(self);
    d3d12_rig_close(&rig);
}

int main(int count, char **arguments)
{
    return run_rows(
        count, arguments,
        (conformance_backend){
            .open = open_rig, .present = present, .finish = finish, .give_up = give_up, .close = close_rig});
}
