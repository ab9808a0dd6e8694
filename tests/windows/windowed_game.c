/* The main of the test games that have a window. Besides the flags of game.h and screen.h:
 *   --windows        a splash, the main window and a popup, as support/picture_cases.py describes
 *   --remake N       on every Nth frame, release the swapchain and make another for the same window
 *   --filter         call crashcam_report_crash from an unhandled-exception filter
 *   --fast-fail N    end by a fast-fail before frame N */
#include "games/failed_start.h"
#include "windows/screen.h"

static uint32_t number_of(const game *g, const char *flag, const char *fallback)
{
    return (uint32_t)atoi(game_option(g, flag, fallback));
}

DXGI_SWAP_CHAIN_DESC swapchain_wanted(const game *g, const view *v)
{
    bool blt = game_option(g, "--blt", NULL);
    return (DXGI_SWAP_CHAIN_DESC){
        .BufferDesc = {.Width = v->width, .Height = v->height, .Format = number_of(g, "--format", "87")},
        .SampleDesc.Count = number_of(g, "--samples", "1"),
        .BufferUsage =
            DXGI_USAGE_RENDER_TARGET_OUTPUT | (game_option(g, "--sampleable", NULL) ? DXGI_USAGE_SHADER_INPUT : 0),
        .BufferCount = blt ? 1 : 3,
        .OutputWindow = v->window,
        .Windowed = TRUE,
        .SwapEffect = blt ? DXGI_SWAP_EFFECT_DISCARD : DXGI_SWAP_EFFECT_FLIP_DISCARD};
}

void swapchain_make(const game *g, view *v, IDXGIFactory2 *factory, void *device_or_queue)
{
    DXGI_SWAP_CHAIN_DESC old = swapchain_wanted(g, v);
    DXGI_SWAP_CHAIN_DESC1 wanted = {
        v->width,       v->height,       old.BufferDesc.Format, FALSE,
        old.SampleDesc, old.BufferUsage, old.BufferCount,       .SwapEffect = old.SwapEffect};
    MUST(game_option(g, "--present1", NULL)
             ? IDXGIFactory2_CreateSwapChainForHwnd(factory, device_or_queue, v->window, &wanted, NULL, NULL,
                                                    (IDXGISwapChain1 **)&v->swapchain)
             : IDXGIFactory2_CreateSwapChain(factory, device_or_queue, &old, &v->swapchain));
    com_release(factory);
}

void swapchain_present(const game *g, const view *v)
{
    const DXGI_PRESENT_PARAMETERS everything = {0};
    MUST(game_option(g, "--present1", NULL)
             ? IDXGISwapChain1_Present1((IDXGISwapChain1 *)v->swapchain, 0, 0, &everything)
             : IDXGISwapChain_Present(v->swapchain, 0, 0));
}

/* A popup, because with no window manager Wine waits two seconds whenever it hides any other kind. */
static view open_view(const game *g, uint32_t width, uint32_t height)
{
    view v = {.width = width, .height = height};
    v.window = CreateWindowExW(WS_EX_TOOLWINDOW, L"game", L"game", WS_POPUP, 0, 0, (int)width, (int)height, NULL,
                               NULL, NULL, NULL);
    CHECK(v.window);
    ShowWindow(v.window, SW_SHOWNOACTIVATE);
    screen_open(g, &v);
    return v;
}

static void close_view(view *v)
{
    if (v->window) {
        screen_close(v);
        DestroyWindow(v->window);
    }
    *v = (view){0};
}

/* A size of zero minimises the window, which leaves its buffers as they are. */
static void follow_size(view *v, uint32_t width, uint32_t height)
{
    if ((width == 0) != (IsIconic(v->window) != 0)) {
        ShowWindow(v->window, width == 0 ? SW_SHOWMINNOACTIVE : SW_SHOWNOACTIVATE);
    }
    if (width > 0 && (width != v->width || height != v->height)) {
        SetWindowPos(v->window, NULL, 0, 0, (int)width, (int)height, SWP_NOZORDER | SWP_NOACTIVATE);
        v->width = width;
        v->height = height;
        screen_resize(v);
    }
}

static void show_game(const game *g, const view *v, bool minimised)
{
    game sized = *g;
    sized.width = v->width;
    sized.height = v->height;
    scene s = {.width = minimised ? 0 : v->width,
               .height = minimised ? 0 : v->height,
               .masks = &g->mask,
               .mask_count = g->mask_count};
    s.count = game_picture(&sized, s.blocks);
    screen_show(g, v, &s);
}

static void show_frame(const game *g, view *first, view *popup)
{
    bool several = game_option(g, "--windows", NULL);
    uint32_t remake = number_of(g, "--remake", "0");
    uint32_t width = several && g->frame <= 10 ? 320 : g->width;
    uint32_t height = several && g->frame <= 10 ? 180 : g->height;
    if (several && g->frame == 11) {
        close_view(first);
    }
    if (!first->window) {
        *first = open_view(g, width, height);
    } else if (remake && g->frame % remake == 0) {
        screen_close(first);
        screen_open(g, first);
    }
    follow_size(first, width, height);
    show_game(g, first, width == 0);
    if (several && g->frame >= 30) {
        *popup = popup->window ? *popup : open_view(g, 200, 40);
        screen_show(g, popup, &(scene){{{0, 0, 200, 40, {255, 0, 255}}}, .count = 1, .width = 200, .height = 40});
    }
}

static void fail_fast(void)
{
#ifdef _MSC_VER
    __fastfail(FAST_FAIL_FATAL_APP_EXIT);
#else
    __asm__ volatile("int $0x29" : : "c"(FAST_FAIL_FATAL_APP_EXIT));
#endif
}

static game the_game;

static LONG WINAPI report(EXCEPTION_POINTERS *exception)
{
    char path[CRASHCAM_PATH_SIZE];
    crashcam_note_fault(the_game.cam, exception->ExceptionRecord->ExceptionCode);
    crashcam_result result = crashcam_report_crash(the_game.cam, 30000, path, sizeof path);
    os_file_facts clip = {0};
    os_path_facts(path, &clip);
    printf("filter %d %lu %s\n", result, (unsigned long)clip.size, path);
    fflush(stdout);
    return EXCEPTION_EXECUTE_HANDLER;
}

int main(int count, char **arguments)
{
    game *g = &the_game;
    game_start(g, count, arguments);
    fail_a_start_if_asked(g);
    CHECK(
        RegisterClassW(&(WNDCLASSW){.style = CS_OWNDC, .lpfnWndProc = DefWindowProcW, .lpszClassName = L"game"}));
    if (game_option(g, "--filter", NULL)) {
        SetUnhandledExceptionFilter(report);
    }
    view first = {0};
    view popup = {0};
    while (game_next_frame(g)) {
        fail_a_start_if_asked(g);
        if (g->frame == number_of(g, "--fast-fail", "0")) {
            fail_fast();
        }
        for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);) {
            DispatchMessageW(&message);
        }
        show_frame(g, &first, &popup);
        game_presented(g);
    }
    close_view(&popup);
    close_view(&first);
    screen_end();
    return game_end(g);
}
