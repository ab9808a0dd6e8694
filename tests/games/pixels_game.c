/* A test game with no window, which hands its pixels to crashcam_submit_pixels. Besides game.h's flags:
 *   --noise    fill the bottom third with noise, so that the encoder spends its whole bitrate
 *   --ask      call crashcam_wants_frame first
 *   --windows  a splash window for 10 frames, then the main one, and from frame 30 a magenta popup too */
#include "games/game.h"

static void paint(const game *g, uint32_t *pixels)
{
    game_block blocks[GAME_MAX_BLOCKS];
    size_t count = game_picture(g, blocks);
    for (const game_block *b = blocks; b < blocks + count; b++) {
        uint32_t *first = pixels + (size_t)b->y * g->width + b->x;
        for (uint32_t x = 0; x < b->width; x++) {
            first[x] = (uint32_t)b->rgb[0] << 16 | (uint32_t)b->rgb[1] << 8 | b->rgb[2];
        }
        for (size_t y = 1; y < b->height; y++) {
            memcpy(first + y * g->width, first, b->width * sizeof *first);
        }
    }
    if (game_option(g, "--noise", NULL)) {
        uint64_t chance = g->frame;
        for (size_t i = (size_t)g->width * (g->height * 2 / 3); i < (size_t)g->width * g->height; i++) {
            pixels[i] = (64 + (uint32_t)(chance_next(&chance) & 127)) * 0x010101;
        }
    }
}

static void submit(const game *g, const uint32_t *pixels, uint64_t window, uint32_t width, uint32_t height)
{
    crashcam_submit_pixels(g->cam, &(crashcam_pixels){.struct_size = sizeof(crashcam_pixels),
                                                      .data = pixels,
                                                      .window = window,
                                                      .width = width,
                                                      .height = height,
                                                      .masks = &g->mask,
                                                      .mask_count = g->mask_count});
}

static void show_popup(const game *g)
{
    static uint32_t popup[200 * 40];
    for (size_t i = 0; i < COUNT_OF(popup); i++) {
        popup[i] = 0xff00ff;
    }
    submit(g, popup, 3, 200, 40);
}

int main(int count, char **arguments)
{
    game g;
    game_start(&g, count, arguments);
    bool windows = game_option(&g, "--windows", NULL);
    uint32_t *pixels = NULL;
    size_t capacity = 0;
    while (game_next_frame(&g)) {
        game shown = g;
        bool splash = windows && g.frame <= 10;
        shown.width = splash ? 320 : g.width;
        shown.height = splash ? 180 : g.height;
        if (!pixels || capacity < (size_t)shown.width * shown.height) {
            capacity = (size_t)shown.width * shown.height + 1;
            free(pixels);
            pixels = calloc(capacity, sizeof *pixels);
            CHECK(pixels);
        }
        if (!game_option(&g, "--ask", NULL) || crashcam_wants_frame(g.cam)) {
            paint(&shown, pixels);
            submit(&g, pixels, splash ? 1 : 2, shown.width, shown.height);
        }
        if (windows && g.frame >= 30) {
            show_popup(&g);
        }
        game_presented(&g);
    }
    free(pixels);
    return game_end(&g);
}
