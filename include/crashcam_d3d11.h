/* Capture from Direct3D 11, on the game's own immediate context. Needs no Direct3D header or library.
 * SPDX-License-Identifier: MIT
 *
 * The rules of crashcam.h hold. Make these calls where the game may use that context. None changes the context's
 * state or keeps a reference to a texture of the game's. With a null `d3d11`, a call does nothing and returns
 * CRASHCAM_OFF. Windows only. */
#ifndef CRASHCAM_D3D11_H
#define CRASHCAM_D3D11_H

#include "crashcam.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ID3D11DeviceContext;
struct ID3D11Texture2D;

typedef struct crashcam_d3d11 crashcam_d3d11;

typedef struct crashcam_d3d11_options {
    uint32_t struct_size;
    uint32_t reserved;                   /* zero */
    struct ID3D11DeviceContext *context; /* the immediate one, of feature level 10.0 or higher */
} crashcam_d3d11_options;

/* Compiles shaders, so call it while loading. Unless the result is CRASHCAM_OK, *d3d11 is null, and the game can
 * go on calling with it. It holds the device until crashcam_d3d11_destroy. */
CRASHCAM_API crashcam_result crashcam_d3d11_create(crashcam *cam, const crashcam_d3d11_options *options,
                                                   crashcam_d3d11 **d3d11);

/* The formats are R8G8B8A8, B8G8R8A8 and B8G8R8X8 (UNORM or sRGB), R10G10B10A2_UNORM, R16G16B16A16_FLOAT and
 * R11G11B10_FLOAT, or their typeless forms. */
typedef struct crashcam_d3d11_picture {
    uint32_t struct_size;
    uint32_t reserved;               /* zero */
    struct ID3D11Texture2D *texture; /* such as the back buffer; D3D11_BIND_SHADER_RESOURCE saves a copy */
    uint32_t width, height;          /* the part to capture, from the top left; a side of 0 or 1 means minimised */
    uint32_t color_space;            /* CRASHCAM_COLOR_SPACE_* */
    uint32_t array_slice;            /* its largest mip level is the picture */
    const crashcam_rect *masks;      /* areas to black out in this picture alone */
    uint32_t mask_count;
    uint32_t window_kind; /* CRASHCAM_WINDOW_* */
    uint64_t window;      /* the HWND; needed only with several windows, or to excuse a hang while minimised */
} crashcam_d3d11_picture;

/* Call on every frame, after its last draw and before Present; it paces itself and never waits for the GPU. A
 * frame that is not due, or is dropped, still gives CRASHCAM_OK. Bad masks give CRASHCAM_ERROR_MASKS and a black
 * picture. A query that the game has begun and not ended counts our draws too. After CRASHCAM_ERROR_DEVICE_LOST,
 * destroy `d3d11` and make another with the new device; the recording goes on. */
CRASHCAM_API crashcam_result crashcam_d3d11_capture(crashcam_d3d11 *d3d11, const crashcam_d3d11_picture *picture);

/* Hands over the frames that the GPU has finished, as crashcam_d3d11_capture does first. Call it with a timeout of
 * 0 after Present, so that a crash in the next frame loses less. With a timeout it waits for the rest: for a game
 * that stops presenting, or is about to save. CRASHCAM_ERROR_TIMEOUT if that time runs out; a timeout of 0 gives
 * CRASHCAM_OK even if work is left. */
CRASHCAM_API crashcam_result crashcam_d3d11_flush(crashcam_d3d11 *d3d11, uint32_t timeout_ms);

/* Before or after crashcam_stop. It gives the context no command, and drops the frames still on the GPU. */
CRASHCAM_API void crashcam_d3d11_destroy(crashcam_d3d11 *d3d11);

#ifdef CRASHCAM_DISABLED
/* clang-format off */
CRASHCAM_API crashcam_result crashcam_d3d11_create(crashcam *cam, const crashcam_d3d11_options *options,
                                                   crashcam_d3d11 **d3d11)
{ (void)cam; (void)options; if (d3d11) { *d3d11 = NULL; } return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_d3d11_capture(crashcam_d3d11 *d3d11, const crashcam_d3d11_picture *picture)
{ (void)d3d11; (void)picture; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_d3d11_flush(crashcam_d3d11 *d3d11, uint32_t timeout_ms)
{ (void)d3d11; (void)timeout_ms; return CRASHCAM_OFF; }
CRASHCAM_API void crashcam_d3d11_destroy(crashcam_d3d11 *d3d11)
{ (void)d3d11; }
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
