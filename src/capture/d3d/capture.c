/* What the two Direct3D backends do alike. */
#include "capture/d3d/capture.h"

#include "os/windows/win32.h"

crashcam_result d3d_capture_open(d3d_capture *capture, const capture_api *api, crashcam *cam)
{
    problem why;
    capture->front = front_open(api, cam);
    capture->canvas = sink_canvas(cam);
    capture->shaders = d3d_shaders(&why);
    return capture->shaders ? CRASHCAM_OK : d3d_complain(capture, CRASHCAM_ERROR_GRAPHICS, "%s", why.text);
}

void d3d_name_adapter(const d3d_capture *capture, IDXGIAdapter *adapter)
{
    DXGI_ADAPTER_DESC facts;
    char name[3 * COUNT_OF(facts.Description)];
    if (adapter && SUCCEEDED(IDXGIAdapter_GetDesc(adapter, &facts)) &&
        win_narrow(facts.Description, name, sizeof name)) {
        sink_set_gpu(capture->front.cam, facts.VendorId, name);
    }
}

crashcam_result d3d_complain(d3d_capture *capture, crashcam_result result, const char *format, ...)
{
    if (atomic_exchange(&capture->complaint, result) != (int)result) {
        problem why;
        va_list arguments;
        va_start(arguments, format);
        text_vformat(why.text, sizeof why.text, format, arguments);
        va_end(arguments);
        sink_log(capture->front.cam, CRASHCAM_LOG_ERROR, "Direct3D capture: %s", why.text);
    }
    return result;
}

crashcam_result d3d_fail(d3d_capture *capture, HRESULT error, const char *act)
{
    if (error == DXGI_ERROR_DEVICE_REMOVED || error == DXGI_ERROR_DEVICE_RESET ||
        error == DXGI_ERROR_DEVICE_HUNG) {
        atomic_store(&capture->lost, true);
        return d3d_complain(capture, CRASHCAM_ERROR_DEVICE_LOST, "the device was removed");
    }
    return d3d_complain(capture, error == E_OUTOFMEMORY ? CRASHCAM_ERROR_OUT_OF_MEMORY : CRASHCAM_ERROR_GRAPHICS,
                        "cannot %s (0x%08lx)", act, (unsigned long)error);
}

typedef struct format_family {
    DXGI_FORMAT typeless, plain, srgb;
    uint32_t usual_space;
} format_family;

static const format_family *family_of(DXGI_FORMAT format)
{
    /* clang-format off */
#define EIGHT_BITS(name) \
    {DXGI_FORMAT_##name##_TYPELESS, DXGI_FORMAT_##name##_UNORM, DXGI_FORMAT_##name##_UNORM_SRGB, CRASHCAM_COLOR_SPACE_SRGB}
    static const format_family families[] = {
        EIGHT_BITS(R8G8B8A8),
        EIGHT_BITS(B8G8R8A8),
        EIGHT_BITS(B8G8R8X8),
        {DXGI_FORMAT_R10G10B10A2_TYPELESS,  DXGI_FORMAT_R10G10B10A2_UNORM,  0, CRASHCAM_COLOR_SPACE_SRGB},
        {DXGI_FORMAT_R16G16B16A16_TYPELESS, DXGI_FORMAT_R16G16B16A16_FLOAT, 0, CRASHCAM_COLOR_SPACE_SCRGB},
        {DXGI_FORMAT_R11G11B10_FLOAT,       DXGI_FORMAT_R11G11B10_FLOAT,    0, CRASHCAM_COLOR_SPACE_SCRGB},
    };
    /* clang-format on */
    for (const format_family *f = families; format && f < families + COUNT_OF(families); f++) {
        if (format == f->typeless || format == f->plain || format == f->srgb) {
            return f;
        }
    }
    return NULL;
}

crashcam_result d3d_judge_source(d3d_source *source, problem *why)
{
    const format_family *family = family_of(source->format);
    if (!family) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_FORMAT, "DXGI_FORMAT %d is not supported", (int)source->format);
    }
    if (source->picture.width > source->size.width || source->picture.height > source->size.height ||
        source->slice >= source->slices) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_PICTURE_SIZE,
                            "a picture of %ux%u in slice %u is not inside its texture", source->picture.width,
                            source->picture.height, source->slice);
    }
    source->color_space = source->color_space ? source->color_space : family->usual_space;
    source->needs_copy =
        !source->sampleable || source->samples > 1 || source->slices > 1 || source->format == family->srgb;
    source->subresource = source->slice * source->mip_levels;
    source->copy_format = family->typeless;
    source->view_format = family->plain;
    source->resolve_format = source->format == family->typeless ? family->plain : source->format;
    return CRASHCAM_OK;
}
