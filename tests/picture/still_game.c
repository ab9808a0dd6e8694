/* A test game whose picture stops changing while it goes on presenting. Besides game.h's flags:
 *   --still-from N  from that frame on, it draws frame N again and again */
#include "games/game.h"

int main(int count, char **arguments)
{
    game g;
    game_start(&g, count, arguments);
    uint32_t still_from = (uint32_t)atoi(game_option(&g, "--still-from", "1"));
    uint8_t(*pixels)[4] = calloc((size_t)g.width * g.height, sizeof *pixels);
    CHECK(pixels);
    while (game_next_frame(&g)) {
        game_block blocks[GAME_MAX_BLOCKS];
        size_t block_count = g.frame <= still_from ? game_picture(&g, blocks) : 0;
        for (const game_block *b = blocks; b < blocks + block_count; b++) {
            for (size_t i = 0; i < (size_t)b->width * b->height; i++) {
                memcpy(pixels[(b->y + i / b->width) * g.width + b->x + i % b->width], b->rgb, sizeof b->rgb);
            }
        }
        crashcam_submit_pixels(g.cam, &(crashcam_pixels){.struct_size = sizeof(crashcam_pixels),
                                                         .data = pixels,
                                                         .format = CRASHCAM_FORMAT_RGBA8,
                                                         .width = g.width,
                                                         .height = g.height});
        game_presented(&g);
    }
    free(pixels);
    return game_end(&g);
}
