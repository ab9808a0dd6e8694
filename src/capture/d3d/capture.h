/* What the two Direct3D backends do alike: judge a texture, queue frames for the GPU, and speak of failures. */
#ifndef CRASHCAM_CAPTURE_D3D_CAPTURE_H
#define CRASHCAM_CAPTURE_D3D_CAPTURE_H

#include "capture/d3d/com.h"
#include "capture/d3d/passes.h"
#include "os/os.h"
#include "sink/sink.h"

#include <dxgi.h>

#define D3D_FLIGHTS 4

typedef struct d3d_capture {
    crashcam *cam;
    canvas canvas;
    const d3d_bytecode *shaders;
    /* Frames `finished` to `started` are on the GPU; frame n is at n % D3D_FLIGHTS. */
    uint64_t started, finished;
    sink_frame frames[D3D_FLIGHTS];
    atomic_bool lost;
    _Atomic int complaint; /* the last result that was logged */
} d3d_capture;

/* `capture` starts zeroed. Call d3d_capture_close whatever this returns. */
crashcam_result d3d_capture_open(d3d_capture *capture, crashcam *cam);
void d3d_capture_close(d3d_capture *capture);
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

crashcam_result d3d_judge_source(d3d_capture *capture, d3d_source *source);

/* Counts the present. If a frame is due and a flight is free, returns that flight's number with the frame in it,
 * and the caller either counts it in `started` or drops it. Otherwise returns -1. */
int d3d_present(d3d_capture *capture, const sink_picture *picture, crashcam_result *result);

/* Calls `collect` until it has nothing more to wait for, or the time is up. It returns CRASHCAM_ERROR_TIMEOUT for
 * as long as the GPU is at work. With a timeout of 0 that is no failure. */
crashcam_result d3d_flush(crashcam_result (*collect)(void *backend), void *backend, uint32_t timeout_ms);

#endif
