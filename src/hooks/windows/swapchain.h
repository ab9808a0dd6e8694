/* What we keep for one swapchain. It hangs on the swapchain as private data, and so dies with it; it holds no
 * reference to the swapchain or its buffers. */
#ifndef CRASHCAM_HOOKS_WINDOWS_SWAPCHAIN_H
#define CRASHCAM_HOOKS_WINDOWS_SWAPCHAIN_H

#include "hooks/windows/detour.h"

#include <dxgi1_4.h>
#include <stdbool.h>

typedef struct companion companion;

/* `maker` is the device or the queue that the swapchain was made with. */
void companion_attach(IDXGISwapChain *swapchain, IUnknown *maker);
/* Null for a swapchain that has none; the calls below accept that. Valid while the caller holds the swapchain. */
companion *companion_of(IDXGISwapChain *swapchain);

/* Around the real present. Pairs may nest, as when Present calls Present1. `entry` is the method as the
 * swapchain's table has it. */
void companion_begin_present(companion *c, IDXGISwapChain *swapchain, UINT flags, function entry,
                             function replacement);
void companion_end_present(companion *c);

/* Waits until no command of ours uses the buffers. */
void companion_before_resize(companion *c);
/* A Direct3D 12 swapchain can be given a queue for each buffer. */
void companion_set_queues(companion *c, IUnknown *const *queues, UINT count);
void companion_set_color_space(companion *c, DXGI_COLOR_SPACE_TYPE space);

#endif
