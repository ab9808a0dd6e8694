/* `--sound` on Windows needs no helper: the hook taps each stream inside the game (hooks/windows/wasapi.c). */
#include "outside/parts.h"

/* The hook takes this note back with its first sound. */
bool sound_capture_needs_helper(problem *why)
{
    return problem_set(why,
                       "there is no sound: the game has played none through WASAPI, or runs without the hook");
}

void sound_capture_run(channel *c, uint64_t kin_mark)
{
    (void)c;
    (void)kin_mark;
}
