/* The window of the game that the tests play, on each system. */
#ifndef CRASHCAM_TESTS_INPUT_WINDOW_H
#define CRASHCAM_TESTS_INPUT_WINDOW_H

#include "crashcam.h"

enum { WINDOW_WIDTH = 400, WINDOW_HEIGHT = 300 };

/* Opens it at the top left of the screen, with the focus, and sets the picture's window. `way` is how events are
 * read. */
void window_open(const char *way, crashcam_pixels *picture);
/* Calls game_take_key for each key that has been pressed. */
void window_pump(void);

/* `function_key` is 1 for F1 and so on, and 0 for any other key. */
void game_take_key(int function_key);

#endif
