/* Bricks: a small game that plays itself, and has a bug. It knows nothing of crashcam or of any graphics API. */
#ifndef BRICKS_H
#define BRICKS_H

#include <stddef.h>
#include <stdint.h>

enum { BRICKS_WIDTH = 1280, BRICKS_HEIGHT = 720, BRICKS_COLUMNS = 12, BRICKS_ROWS = 5, BRICKS_MOST_BOXES = 128 };

typedef struct bricks {
    uint32_t frame, broken;
    int x, y, dx, dy;
    int trail[8][2];
    uint8_t gone[BRICKS_ROWS][BRICKS_COLUMNS];
    void (*on_gold_brick)(struct bricks *game); /* the bug: nobody sets it */
} bricks;

typedef struct bricks_box {
    int x, y, width, height;
    uint32_t rgb;
} bricks_box;

bricks bricks_start(void);
/* Waits for the next frame, at 60 a second, and plays it. Returns what happened, or null. */
const char *bricks_play(bricks *game);
/* The picture, back to front, all of it on the screen. */
size_t bricks_draw(const bricks *game, bricks_box boxes[BRICKS_MOST_BOXES]);

#endif
