/* The window and the speakers of software_game.c, one file a system. */
#ifndef CRASHCAM_TESTS_OUTSIDE_DESK_H
#define CRASHCAM_TESTS_OUTSIDE_DESK_H

#include "games/game.h"

/* Opens the window, or moves and resizes it. It has no background, so it shows what was there until it is drawn.
 */
void desk_place(int x, int y, uint32_t width, uint32_t height);
/* Draws the top `rows` of a picture of the window's size, in one step. */
void desk_draw(const uint32_t *pixels, uint32_t rows);
/* Whether the window has been asked to draw itself again since the last call. */
bool desk_is_exposed(void);
void desk_set_minimised(bool minimised);

typedef struct speaker speaker;

/* Null if there is no device. */
speaker *speaker_open(uint32_t sample_rate, uint32_t channels);
/* Waits for room, and gives the time until the next sample written will be heard. Negative if the device is lost.
 */
int64_t speaker_await(speaker *s, uint32_t frames);
bool speaker_write(speaker *s, const int16_t *samples, uint32_t frames);
void speaker_close(speaker *s);

#endif
