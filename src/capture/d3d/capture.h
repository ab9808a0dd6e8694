/* What the two Direct3D backends do alike: judge a texture and speak of failures. */
#ifndef CRASHCAM_CAPTURE_D3D_CAPTURE_H
#define CRASHCAM_CAPTURE_D3D_CAPTURE_H

#include "capture/d3d/com.h"
#include "capture/d3d/passes.h"
#include "capture/front.h"
#include "os/os.h"

#include <dxgi.h>

#define D3D_FLIGHTS 4

typedef struct d3d_capture {
    capture_front front;
    canvas canvas;
    const d3d_bytecode *shaders;
    atomic_bool lost;
    _Atomic int complaint; /* the last result that was logged */
} d3d_capture;

/* `capture` starts zeroed. Call front_close whatever this returns. */
crashcam_result d3d_capture_open(d3d_capture *capture, const capture_api *api, crashcam *cam);
void d3d_name_adapter(const d3d_capture *capture, IDXGIAdapter *adapter);

/* Logs a failure, unless it repeats the last one, and returns `result`. */
crashcam_result d3d_complain(d3d_capture *capture, crashcam_result result, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* The same for a call that failed while we tried to `act`. */
crashcam_result d3d_fail(d3d_capture *capture, HRESULT error, const char *act);

/* The game's texture, and the part of it that is the picture. */
typedef struct d3d_source {
    d3d_extent picture, size;
    DXGI_FORMAT format;
    uint32_t samples, slices, mip_levels, slice;
    uint32_t color_space;
    bool sampleable;

    /* The rest is set by d3d_judge_source, which also replaces a default `color_space`. */
    bool needs_copy;
    uint32_t subresource;
    DXGI_FORMAT copy_format;    /* typeless */
    DXGI_FORMAT view_format;    /* gives the stored values: never sRGB */
    DXGI_FORMAT resolve_format; /* for a multisampled one */
} d3d_source;

crashcam_result d3d_judge_source(d3d_source *source, problem *why);

#endif
