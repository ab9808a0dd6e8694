/* A Direct3D 11 game that links crashcam. It crashes after some seconds.
 * Usage: example_d3d11 [DIRECTORY] */
#define COBJMACROS
#include "bricks.h"

#include <crashcam_d3d11.h>
#include <d3d11.h>
#include <stdio.h>

/* Stands for a real renderer. */
static void draw(const bricks *game, ID3D11DeviceContext *context, ID3D11Texture2D *back_buffer)
{
    static uint32_t paint[BRICKS_WIDTH * BRICKS_HEIGHT];
    bricks_box boxes[BRICKS_MOST_BOXES];
    size_t count = bricks_draw(game, boxes);
    for (const bricks_box *box = boxes; box < boxes + count; box++) {
        for (int i = 0; i < box->width * box->height; i++) {
            paint[i] = box->rgb;
        }
        D3D11_BOX area = {box->x, box->y, 0, box->x + box->width, box->y + box->height, 1};
        ID3D11DeviceContext_UpdateSubresource(context, (ID3D11Resource *)back_buffer, 0, &area, paint,
                                              4 * box->width, 0);
    }
}

int main(int count, char **arguments)
{
    HWND window =
        CreateWindowW(L"STATIC", L"", WS_POPUP | WS_VISIBLE, 0, 0, BRICKS_WIDTH, BRICKS_HEIGHT, 0, 0, 0, 0);
    DXGI_SWAP_CHAIN_DESC wanted = {.BufferDesc.Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                   .SampleDesc.Count = 1,
                                   .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT | DXGI_USAGE_SHADER_INPUT,
                                   .BufferCount = 2,
                                   .OutputWindow = window,
                                   .Windowed = TRUE,
                                   .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    IDXGISwapChain *swapchain;
    ID3D11DeviceContext *context;
    ID3D11Texture2D *back_buffer;
    if (FAILED(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION,
                                             &wanted, &swapchain, NULL, NULL, &context)) ||
        FAILED(IDXGISwapChain_GetBuffer(swapchain, 0, &IID_ID3D11Texture2D, (void **)&back_buffer))) {
        fprintf(stderr, "there is no Direct3D 11 here\n");
        return 1;
    }

    /* If either call fails its object is null, and every later call does nothing. */
    crashcam *cam;
    crashcam_d3d11 *capture;
    crashcam_options options = {.struct_size = sizeof options,
                                .directory = count > 1 ? arguments[1] : "crashcam-out"};
    crashcam_result result = crashcam_start(&options, &cam);
    if (result != CRASHCAM_OK) {
        fprintf(stderr, "not recording: %s\n", crashcam_result_string(result));
    }
    crashcam_d3d11_create(
        cam, &(crashcam_d3d11_options){.struct_size = sizeof(crashcam_d3d11_options), .context = context},
        &capture);

    for (bricks game = bricks_start(); game.frame < 3600;) {
        for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);) {
            DispatchMessageW(&message);
        }
        bricks_play(&game);
        draw(&game, context, back_buffer);
        crashcam_d3d11_capture(capture, &(crashcam_d3d11_picture){.struct_size = sizeof(crashcam_d3d11_picture),
                                                                  .texture = back_buffer,
                                                                  .width = BRICKS_WIDTH,
                                                                  .height = BRICKS_HEIGHT});
        IDXGISwapChain_Present(swapchain, 0, 0);
        crashcam_d3d11_flush(capture, 0);
    }
    crashcam_d3d11_destroy(capture);
    crashcam_stop(cam);
    return 0;
}
