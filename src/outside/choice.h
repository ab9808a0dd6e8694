/* Decides which of the game's windows is read. */
#ifndef CRASHCAM_OUTSIDE_CHOICE_H
#define CRASHCAM_OUTSIDE_CHOICE_H

#include "outside/viewer.h"

/* Pure. One of the list, or null. `current` has an id of 0 before the first. */
const game_window *choose_window(const window_list *list, const game_window *current, bool current_is_minimised);

#endif
