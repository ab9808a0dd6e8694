/* A game that draws in memory and links crashcam: pixels, marks and tags. It crashes after some seconds.
 * Usage: example_pixels [DIRECTORY] */
#include "bricks.h"

#include <crashcam.h>
#include <stdio.h>

static uint32_t screen[BRICKS_HEIGHT][BRICKS_WIDTH];

static void draw(const bricks *game)
{
    bricks_box boxes[BRICKS_MOST_BOXES];
    size_t count = bricks_draw(game, boxes);
    for (const bricks_box *box = boxes; box < boxes + count; box++) {
        for (int y = box->y; y < box->y + box->height; y++) {
            for (int x = box->x; x < box->x + box->width; x++) {
                screen[y][x] = box->rgb;
            }
        }
    }
}

int main(int count, char **arguments)
{
    crashcam *cam;
    crashcam_options options = {.struct_size = sizeof options,
                                .directory = count > 1 ? arguments[1] : "crashcam-out",
                                .program = "Bricks",
                                .release = "bricks@1.4.2",
                                .stacks = 1};
    crashcam_result result = crashcam_start(&options, &cam);
    if (result != CRASHCAM_OK) {
        /* `cam` is null and every call does nothing, so the game goes on as it is. */
        fprintf(stderr, "not recording: %s\n", crashcam_result_string(result));
    }
    crashcam_set_tag(cam, "level", "1");
    crashcam_mark(cam, "level", "level 1 started");

    for (bricks game = bricks_start(); game.frame < 3600;) {
        const char *event = bricks_play(&game);
        if (event) {
            crashcam_mark(cam, "game", event);
        }
        draw(&game);
        crashcam_submit_pixels(cam, &(crashcam_pixels){.struct_size = sizeof(crashcam_pixels),
                                                       .data = screen,
                                                       .width = BRICKS_WIDTH,
                                                       .height = BRICKS_HEIGHT,
                                                       .stride = sizeof screen[0],
                                                       .format = CRASHCAM_FORMAT_BGRA8});
    }
    crashcam_stop(cam);
    return 0;
}
