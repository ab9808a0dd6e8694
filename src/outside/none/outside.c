/* Where `crashcam run` cannot record, no helper is started, and nothing can call the rest. */
#include "outside/parts.h"
#include "outside/viewer.h"

#include <stdlib.h>

const uint32_t viewer_window_kind = CRASHCAM_WINDOW_OTHER;

uint64_t kin_mark(void)
{
    return 0;
}

bool window_capture_needs_helper(problem *why)
{
    return problem_set(why, "this system has no window capture");
}

bool sound_capture_needs_helper(problem *why)
{
    return problem_set(why, "there is no sound: this system has no sound capture");
}

/* clang-format off */
void sound_capture_run(channel *c, uint64_t kin_mark) { (void)c; (void)kin_mark; abort(); }
viewer *viewer_open(const kin *k, problem *why) { (void)k; (void)why; abort(); }
void viewer_close(viewer *v) { (void)v; abort(); }
bool viewer_update(viewer *v, bool *changed) { (void)v; (void)changed; abort(); }
void viewer_list(viewer *v, window_list *list) { (void)v; (void)list; abort(); }
bool viewer_is_minimised(viewer *v, uint64_t window) { (void)v; (void)window; abort(); }
const char *viewer_why_none(void) { abort(); }
view_result viewer_read(viewer *v, uint64_t window, pixels_source *picture, problem *why)
{ (void)v; (void)window; (void)picture; (void)why; abort(); }
/* clang-format on */
