/* A test game that presents through Vulkan. With --dir it captures for itself. Besides game.h's flags:
 *   --api 1.0|1.1        1.1
 *   --validate           any message of the validation layer aborts it
 *   --faults             use the layer of faults_layer.c
 *   --flagged-queue      make the queue with a flag
 *   --offscreen          no window and no present, so that nothing holds the CPU back
 *   --format NAME        unorm, srgb or 10bit
 *   --convert gpu|cpu    when it captures for itself
 *   --leave-to-layer     link, but do not capture
 *   --view               make a view of a swapchain image, as for a framebuffer
 *   --wide-usage 1|2     with --faults: give the usage in a structure at that place of the chain
 *   --say-wayland        with --faults: pass the window off as a Wayland surface
 *   --overdraw N         be slow
 *   --windows            a splash window for 10 frames, then the main one, and a popup from frame 30
 *   --together           present the popup in the same call as the main window
 *   --second-device      a popup from another device on another thread
 *   --churn              a new swapchain on every frame, and a pause begun and ended on most
 *   --hide-at FRAME      unmap the window after that frame */
#include "games/failed_start.h"
#include "os/os.h"
#include "vulkan/window.h"

enum { SPLASH_FRAMES = 10, FIRST_POPUP_FRAME = 30, POPUP_WIDTH = 200, POPUP_HEIGHT = 40, PATIENCE_MS = 20000 };

typedef struct scene {
    game game;
    gpu_wishes gpu_wishes;
    window_wishes window_wishes;
    gpu gpu;
    window main, popup;
    os_thread *second;
    atomic_bool over;
} scene;

static bool has(const scene *s, const char *flag)
{
    return game_option(&s->game, flag, NULL) != NULL;
}

static bool is(const scene *s, const char *flag, const char *value)
{
    return strcmp(game_option(&s->game, flag, ""), value) == 0;
}

static void read_wishes(scene *s)
{
    bool captures = s->game.cam && !has(s, "--leave-to-layer");
    s->gpu_wishes = (gpu_wishes){.api_version = is(s, "--api", "1.0") ? VK_API_VERSION_1_0 : VK_API_VERSION_1_1,
                                 .validate = has(s, "--validate"),
                                 .faults = has(s, "--faults"),
                                 .windows = !has(s, "--offscreen"),
                                 .wayland = has(s, "--say-wayland"),
                                 .host_import = captures,
                                 .flagged_queue = has(s, "--flagged-queue")};
    s->window_wishes =
        (window_wishes){.offscreen = has(s, "--offscreen"),
                        .format = is(s, "--format", "srgb") ? VK_FORMAT_B8G8R8A8_SRGB : VK_FORMAT_B8G8R8A8_UNORM,
                        .usage = captures ? VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT : 0,
                        .says_wayland = has(s, "--say-wayland"),
                        .wide_usage_place = (uint32_t)atoi(game_option(&s->game, "--wide-usage", "0")),
                        .overdraw = (uint32_t)atoi(game_option(&s->game, "--overdraw", "0"))};
    if (has(s, "--view")) {
        s->window_wishes.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    }
    if (is(s, "--format", "10bit")) {
        s->window_wishes.format = VK_FORMAT_A2R10G10B10_UNORM_PACK32;
    }
}

static void start_capture(scene *s)
{
    crashcam_vulkan_options options = gpu_options(&s->gpu, CRASHCAM_VULKAN_CONVERT_AUTO);
    if (has(s, "--convert")) {
        options.convert = is(s, "--convert", "gpu") ? CRASHCAM_VULKAN_CONVERT_GPU : CRASHCAM_VULKAN_CONVERT_CPU;
    }
    CHECK(crashcam_vulkan_create(s->game.cam, &options, &s->window_wishes.vulkan) == CRASHCAM_OK);
}

static void draw_popup(window *popup, const gpu *g, window_wishes wishes)
{
    static const game_block magenta = {0, 0, POPUP_WIDTH, POPUP_HEIGHT, {255, 0, 255}};
    if (!popup->gpu) {
        *popup = window_open(g, wishes, POPUP_WIDTH, POPUP_HEIGHT);
    }
    CHECK_VK(window_draw(popup, &magenta, 1, NULL));
}

static void run_second_device(void *argument)
{
    scene *s = argument;
    gpu g = gpu_open(s->gpu_wishes);
    window popup = {0};
    for (uint32_t frame = 1; frame == 1 || !s->over; frame++) {
        draw_popup(&popup, &g, s->window_wishes);
        CHECK_VK(window_present(&popup, NULL));
        if (frame % 16 == 0) {
            window_resize(&popup, POPUP_WIDTH, POPUP_HEIGHT);
        }
        os_sleep_ms(5);
    }
    window_close(&popup);
    gpu_close(&g);
    printf("second_device done\n");
}

/* Vulkan has no swapchain of size zero; the smallest stands in for it. */
static game sized_for_frame(const scene *s)
{
    game g = s->game;
    bool splash = has(s, "--windows") && g.frame <= SPLASH_FRAMES;
    g.width = splash ? 320 : g.width + !g.width;
    g.height = splash ? 180 : g.height + !g.height;
    return g;
}

static void fit_window(scene *s, const game *g)
{
    if (has(s, "--windows") && g->frame == SPLASH_FRAMES + 1) {
        /* Opened first, so that the X server cannot give it the splash window's id. */
        window next = window_open(&s->gpu, s->window_wishes, g->width, g->height);
        window_close(&s->main);
        s->main = next;
    } else if (!s->main.gpu) {
        s->main = window_open(&s->gpu, s->window_wishes, g->width, g->height);
    } else if (s->main.width != g->width || s->main.height != g->height || has(s, "--churn")) {
        window_resize(&s->main, g->width, g->height);
    }
}

static VkResult present(scene *s)
{
    bool together = has(s, "--together");
    if (s->game.frame < FIRST_POPUP_FRAME || !(together || has(s, "--windows"))) {
        return window_present(&s->main, NULL);
    }
    if (!together) {
        CHECK_VK(window_present(&s->main, NULL));
    }
    draw_popup(&s->popup, &s->gpu, s->window_wishes);
    return window_present(&s->popup, together ? &s->main : NULL);
}

static VkResult play_frame(scene *s)
{
    game g = sized_for_frame(s);
    game_block blocks[GAME_MAX_BLOCKS];
    fit_window(s, &g);
    /* A pause ends three presents late, so some frames must go without one for any to be captured. */
    if (has(s, "--churn") && g.frame % 12 < 6) {
        for (int i = 0; i < 2; i++) {
            crashcam_set_paused(g.cam, true);
            crashcam_set_paused(g.cam, false);
        }
    }
    VkResult result = window_draw(&s->main, blocks, game_picture(&g, blocks), g.mask_count ? &g.mask : NULL);
    result = result == VK_SUCCESS ? present(s) : result;
    if (g.frame == (uint32_t)atoi(game_option(&g, "--hide-at", "0"))) {
        window_hide(&s->main);
    }
    if (g.frame == SPLASH_FRAMES && has(s, "--second-device")) {
        CHECK((s->second = os_thread_start("second", run_second_device, s)) != NULL);
    }
    return result;
}

static void tear_down(scene *s)
{
    s->over = true;
    if (s->second) {
        os_thread_join(s->second);
    }
    if (s->popup.gpu) {
        window_close(&s->popup);
    }
    if (s->main.gpu) {
        window_close(&s->main);
    }
    CHECK(crashcam_vulkan_destroy(s->window_wishes.vulkan, PATIENCE_MS) != CRASHCAM_ERROR_TIMEOUT);
    gpu_close(&s->gpu);
}

int main(int count, char **arguments)
{
    static scene s;
    game_start(&s.game, count, arguments);
    fail_a_start_if_asked(&s.game);
    read_wishes(&s);
    s.gpu = gpu_open(s.gpu_wishes);
    if (s.window_wishes.usage & VK_IMAGE_USAGE_SAMPLED_BIT) {
        start_capture(&s);
    }
    VkResult result = VK_SUCCESS;
    while (result == VK_SUCCESS && game_next_frame(&s.game)) {
        fail_a_start_if_asked(&s.game);
        result = play_frame(&s);
        game_presented(&s.game);
    }
    tear_down(&s);
    if (result != VK_SUCCESS) {
        printf("device_lost %u\n", (unsigned)s.game.frame);
        game_act(&s.game, "stats");
        game_act(&s.game, "abort");
    }
    return game_end(&s.game);
}
