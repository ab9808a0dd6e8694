/* Finds and reads a game's windows, one folder a window system. One thread. */
#ifndef CRASHCAM_OUTSIDE_VIEWER_H
#define CRASHCAM_OUTSIDE_VIEWER_H

#include "capture/pixels/pixels.h"
#include "outside/kin.h"

enum { VIEWER_MOST_WINDOWS = 16 };

/* A top-level window of the game's that is on the screen. */
typedef struct game_window {
    uint64_t id; /* 0: none */
    uint32_t width, height;
    member_identity owner;
} game_window;

typedef struct window_list {
    game_window windows[VIEWER_MOST_WINDOWS];
    size_t count;
} window_list;

typedef struct viewer viewer;

/* A CRASHCAM_WINDOW_* value. */
extern const uint32_t viewer_window_kind;

viewer *viewer_open(const kin *k, problem *why);
void viewer_close(viewer *v); /* accepts null */

/* Takes the window system's news. False if the viewer is of no more use. `changed`: the list may be another. */
bool viewer_update(viewer *v, bool *changed);
void viewer_list(viewer *v, window_list *list);
bool viewer_is_minimised(viewer *v, uint64_t window);
/* Why a game may have no window in the list. */
const char *viewer_why_none(void);

typedef enum view_result { VIEW_NONE, VIEW_SAME, VIEW_NEW } view_result;

/* What this window itself has drawn, whatever lies over it. `picture` lasts until the next call. `why` is set for
 * VIEW_NONE. */
view_result viewer_read(viewer *v, uint64_t window, pixels_source *picture, problem *why);

#endif
