/* Captures a Direct3D 12 texture by recording into the game's own command list. Needs no Direct3D header or
 * library. SPDX-License-Identifier: MIT
 *
 *     uint64_t ticket;
 *     crashcam_d3d12_capture(d3d12, &picture, &ticket);       every frame; it paces itself
 *     list->Close();
 *     queue->ExecuteCommandLists(1, &list);
 *     crashcam_d3d12_submitted(d3d12, ticket, queue);
 *
 * The rules of crashcam.h hold. No call keeps a reference to a texture of the game's. With a null `d3d12`, a call
 * does nothing and returns CRASHCAM_OFF. Windows only. */
#ifndef CRASHCAM_D3D12_H
#define CRASHCAM_D3D12_H

#include "crashcam.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ID3D12CommandQueue;
struct ID3D12Device;
struct ID3D12GraphicsCommandList;
struct ID3D12Resource;

/* When a ticket is given, the list of the one this many before it has run, or was cancelled. A ticket that is
 * neither submitted nor cancelled is left out of that count, and no later one has its remainder by this number. */
#define CRASHCAM_D3D12_MAX_IN_FLIGHT 4

/* Capture on one direct queue. */
typedef struct crashcam_d3d12 crashcam_d3d12;

typedef struct crashcam_d3d12_options {
    uint32_t struct_size;
    uint32_t reserved; /* zero */
    struct ID3D12Device *device;
} crashcam_d3d12_options;

/* Compiles shaders and starts a thread, so call it while loading. Unless the result is CRASHCAM_OK, *d3d12 is
 * null, and the game can go on calling with it. It holds the device until crashcam_d3d12_destroy. */
CRASHCAM_API crashcam_result crashcam_d3d12_create(crashcam *cam, const crashcam_d3d12_options *options,
                                                   crashcam_d3d12 **d3d12);

/* The formats are R8G8B8A8, B8G8R8A8 and B8G8R8X8 (UNORM or sRGB), R10G10B10A2_UNORM, R16G16B16A16_FLOAT and
 * R11G11B10_FLOAT, or their typeless forms. */
typedef struct crashcam_d3d12_picture {
    uint32_t struct_size;
    uint32_t reserved;                              /* zero */
    struct ID3D12GraphicsCommandList *command_list; /* direct, open, outside a render pass; null drops the frame */
    struct ID3D12Resource *texture;                 /* it must live until the list has run */
    uint32_t width, height;     /* the part to capture, from the top left; a side of 0 or 1 means minimised */
    uint32_t color_space;       /* CRASHCAM_COLOR_SPACE_* */
    uint32_t array_slice;       /* its largest mip level is the picture */
    uint32_t state;             /* its D3D12_RESOURCE_STATES here, PRESENT by default; it is left in the same */
    uint32_t sampleable;        /* non-zero: a shader may read it, which saves a copy (DXGI_USAGE_SHADER_INPUT) */
    void *reserved_pointer;     /* null */
    const crashcam_rect *masks; /* areas to black out in this picture alone */
    uint32_t mask_count;
    uint32_t window_kind; /* CRASHCAM_WINDOW_* */
    uint64_t window;      /* the HWND; needed only with several windows, or to excuse a hang while minimised */
} crashcam_d3d12_picture;

/* Call on every frame, once the picture is complete. If it is due, this
 * records draws with the barriers that they need; our thread takes the result to the recorder. Direct3D 12 cannot
 * read a list's bindings back, so these replace its pipeline, graphics root signature, descriptor heaps, render
 * targets, topology, viewport and scissor: make the call last in a list, or give it a list of its own.
 *
 * *ticket is 0 if nothing was recorded. A frame that is not due, or is dropped, still gives CRASHCAM_OK. Bad masks
 * give CRASHCAM_ERROR_MASKS, a ticket and a black picture.
 * After CRASHCAM_ERROR_DEVICE_LOST, destroy `d3d12` and make another with the new device; the recording goes on.
 */
CRASHCAM_API crashcam_result crashcam_d3d12_capture(crashcam_d3d12 *d3d12, const crashcam_d3d12_picture *picture,
                                                    uint64_t *ticket);

/* Say one or the other of every ticket: that `queue` has been given the list, or that the list will never run. The
 * first puts one fence signal on the queue. Both accept 0, and may come from another thread while later frames are
 * captured. A frame that a later one has overtaken is dropped. If forgotten tickets leave no room, capture ends
 * up giving CRASHCAM_ERROR_GRAPHICS. */
CRASHCAM_API crashcam_result crashcam_d3d12_submitted(crashcam_d3d12 *d3d12, uint64_t ticket,
                                                      struct ID3D12CommandQueue *queue);
CRASHCAM_API crashcam_result crashcam_d3d12_cancel(crashcam_d3d12 *d3d12, uint64_t ticket);

/* Waits for the submitted frames, until the recorder has them: for a game that is about to
 * save. With a timeout of 0 it waits only for the copy of what the GPU has finished, and gives CRASHCAM_OK even if
 * work is left; any other gives CRASHCAM_ERROR_TIMEOUT if it runs out. It must not overlap crashcam_d3d12_capture.
 */
CRASHCAM_API crashcam_result crashcam_d3d12_flush(crashcam_d3d12 *d3d12, uint32_t timeout_ms);

/* Flushes, ends the thread and frees, before or after crashcam_stop; not from DllMain. Lists not yet submitted
 * must never be. On CRASHCAM_ERROR_TIMEOUT the GPU is still at work: nothing is freed, and you may call again. */
CRASHCAM_API crashcam_result crashcam_d3d12_destroy(crashcam_d3d12 *d3d12, uint32_t timeout_ms);

#ifdef CRASHCAM_DISABLED
/* clang-format off */
CRASHCAM_API crashcam_result crashcam_d3d12_create(crashcam *cam, const crashcam_d3d12_options *options,
                                                   crashcam_d3d12 **d3d12)
{ (void)cam; (void)options; if (d3d12) { *d3d12 = NULL; } return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_d3d12_capture(crashcam_d3d12 *d3d12, const crashcam_d3d12_picture *picture,
                                                    uint64_t *ticket)
{ (void)d3d12; (void)picture; if (ticket) { *ticket = 0; } return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_d3d12_submitted(crashcam_d3d12 *d3d12, uint64_t ticket,
                                                      struct ID3D12CommandQueue *queue)
{ (void)d3d12; (void)ticket; (void)queue; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_d3d12_cancel(crashcam_d3d12 *d3d12, uint64_t ticket)
{ (void)d3d12; (void)ticket; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_d3d12_flush(crashcam_d3d12 *d3d12, uint32_t timeout_ms)
{ (void)d3d12; (void)timeout_ms; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_d3d12_destroy(crashcam_d3d12 *d3d12, uint32_t timeout_ms)
{ (void)d3d12; (void)timeout_ms; return CRASHCAM_OFF; }
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
