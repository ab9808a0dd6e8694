/* Bricks: a small game that plays itself, and has a bug. */
#include "bricks.h"

#include <time.h>

#ifdef _WIN32
#include <windows.h>
#endif

enum { BALL = 20, BRICK_WIDTH = 100, BRICK_HEIGHT = 40, LEFT = 40, TOP = 100, PADDLE = 160, PADDLE_Y = 660 };
enum { GOLD_AFTER = 7 };

static void sleep_ms(long ms)
{
#ifdef _WIN32
    Sleep((DWORD)ms);
#else
    nanosleep(&(struct timespec){.tv_nsec = ms * 1000000}, NULL);
#endif
}

bricks bricks_start(void)
{
    return (bricks){.x = 300, .y = 600, .dx = 11, .dy = -15};
}

static const char *hit_brick(bricks *game)
{
    int column = (game->x + BALL / 2 - LEFT) / BRICK_WIDTH;
    int row = game->y < TOP ? -1 : (game->y - TOP) / BRICK_HEIGHT;
    if (row < 0 || row >= BRICKS_ROWS || column < 0 || column >= BRICKS_COLUMNS || game->gone[row][column]) {
        return NULL;
    }
    if (game->broken >= GOLD_AFTER) {
        game->on_gold_brick(game);
    }
    game->gone[row][column] = 1;
    game->dy = -game->dy;
    if (++game->broken == GOLD_AFTER) {
        sleep_ms(120);
        return "bonus round: the bricks turn to gold";
    }
    return "a brick broke";
}

const char *bricks_play(bricks *game)
{
    sleep_ms(15);
    game->trail[game->frame % 8][0] = game->x;
    game->trail[game->frame++ % 8][1] = game->y;
    game->dx = game->x + game->dx < LEFT || game->x + game->dx > BRICKS_WIDTH - LEFT - BALL ? -game->dx : game->dx;
    game->dy = game->y + game->dy < 0 || game->y + game->dy > PADDLE_Y - BALL ? -game->dy : game->dy;
    game->x += game->dx;
    game->y += game->dy;
    return hit_brick(game);
}

size_t bricks_draw(const bricks *game, bricks_box boxes[BRICKS_MOST_BOXES])
{
    static const uint32_t colours[BRICKS_ROWS] = {0xe5484d, 0xf76b15, 0x46a758, 0x0090ff, 0x8e4ec6};
    size_t count = 0;
    boxes[count++] = (bricks_box){0, 0, BRICKS_WIDTH, BRICKS_HEIGHT, 0x161b2e};
    for (int row = 0; row < BRICKS_ROWS; row++) {
        for (int column = 0; column < BRICKS_COLUMNS; column++) {
            uint32_t gold = (row + column) % 2 ? 0xffc53d : 0xe2a336;
            boxes[count] =
                (bricks_box){LEFT + column * BRICK_WIDTH + 3, TOP + row * BRICK_HEIGHT + 3, BRICK_WIDTH - 6,
                             BRICK_HEIGHT - 6, game->broken >= GOLD_AFTER ? gold : colours[row]};
            count += !game->gone[row][column];
        }
    }
    for (uint32_t point = 0; point < game->broken; point++) {
        boxes[count++] = (bricks_box){LEFT + 3 + (int)point * 28, 40, 20, 20, 0xedeef0};
    }
    for (uint32_t age = 1; age < 8 && age <= game->frame; age++) {
        const int *at = game->trail[(game->frame - age) % 8];
        boxes[count++] =
            (bricks_box){at[0] + (int)age, at[1] + (int)age, BALL - 2 * (int)age, BALL - 2 * (int)age, 0x5b6694};
    }
    int paddle = (game->x - LEFT) * (BRICKS_WIDTH - PADDLE - 2 * LEFT) / (BRICKS_WIDTH - BALL - 2 * LEFT) + LEFT;
    boxes[count++] = (bricks_box){paddle, PADDLE_Y, PADDLE, 18, 0xedeef0};
    boxes[count++] = (bricks_box){game->x, game->y, BALL, BALL, 0xffffff};
    return count;
}
