/* All that the test games share, whatever they draw with: the picture, the pace, and a script of things to do.
 *
 *   --size WxH           the window; 640x360
 *   --fps N              0 for as fast as it can; 60
 *   --frames N           then do --end; 120
 *   --end ACTION         segv
 *   --at FRAME:ACTION    before that frame is drawn; any number of times
 *   --journal FILE       a line "NUMBER TIME_NS" for each frame, written just after its present
 *   --dir DIR            link: call crashcam_start. Without it the game never calls the library
 *   --set NAME=VALUE     a field of crashcam_options
 *   --secret             draw a magenta block that moves every frame, and give the picture a mask for it
 *
 * The actions are the table in actions.c. What they learn goes to stdout as lines of "name value". */
#ifndef CRASHCAM_TESTS_GAME_H
#define CRASHCAM_TESTS_GAME_H

#include "crashcam.h"
#include "support/check.h"

typedef struct game {
    crashcam *cam;          /* null unless linked */
    uint32_t frame;         /* from 1 */
    uint32_t width, height; /* the script can change them between frames */
    crashcam_rect mask;     /* this picture's own */
    uint32_t mask_count;

    int count;
    char **arguments;
    uint32_t fps, frames;
    int64_t deadline_ns;
    os_file *journal;
    uint64_t journal_size;
} game;

/* A flat rectangle in pixels from the top left, as an sRGB screen shows it. Never empty. */
typedef struct game_block {
    uint32_t x, y, width, height;
    uint8_t rgb[3];
} game_block;

#define GAME_MAX_BLOCKS 40

void game_start(game *g, int count, char **arguments);
/* A flag's value, "" for a flag that is last, or `fallback`. Games add flags of their own this way. */
const char *game_option(const game *g, const char *name, const char *fallback);

/* Waits for the next frame's time and runs its actions. After the last it runs --end, and returns false if the
 * game is still alive; the game then frees what it has and returns game_end(). */
bool game_next_frame(game *g);
/* This frame's picture, back to front; the first block fills it. support/clip.py reads it back. */
size_t game_picture(const game *g, game_block blocks[GAME_MAX_BLOCKS]);
void game_presented(game *g);
int game_end(game *g);

void game_act(game *g, const char *action);
/* A game may set it, for the actions that the table lacks. False for one that it does not know either. */
extern bool (*game_own_actions)(game *g, const char *action);

#endif
