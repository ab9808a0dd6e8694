/* What each graphics API gives windowed_game.c. */
#ifndef CRASHCAM_TESTS_WINDOWS_SCREEN_H
#define CRASHCAM_TESTS_WINDOWS_SCREEN_H

#include "games/game.h"
#include "windows/com_check.h"

typedef struct view {
    HWND window;
    uint32_t width, height; /* of its buffers */
    IDXGISwapChain *swapchain;
} view;

typedef struct scene {
    game_block blocks[GAME_MAX_BLOCKS];
    size_t count;
    uint32_t width, height; /* what a linked game says: zero while minimised */
    const crashcam_rect *masks;
    uint32_t mask_count;
} scene;

/* `v` has its window and its size. */
void screen_open(const game *g, view *v);
/* `v` has its new size. */
void screen_resize(view *v);
/* Draws, captures if the game is linked, and presents. */
void screen_show(const game *g, const view *v, const scene *s);
void screen_close(view *v);
/* After the last screen_close. */
void screen_end(void);

/* For both Direct3D games, by the flags --format, --samples, --blt and --sampleable. */
DXGI_SWAP_CHAIN_DESC swapchain_wanted(const game *g, const view *v);
/* With --present1 these two use the calls of DXGI 1.2. */
void swapchain_make(const game *g, view *v, IDXGIFactory2 *factory, void *device_or_queue);
void swapchain_present(const game *g, const view *v);

#endif
