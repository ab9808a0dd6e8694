/* Decides which of the game's windows is read: the largest, of one process at a time. */
#include "outside/choice.h"

static const game_window *largest(const window_list *list, const game_window *current, bool of_its_process)
{
    const game_window *best = NULL;
    uint64_t best_rank = 0;
    for (const game_window *w = list->windows; w < list->windows + list->count; w++) {
        uint64_t rank = 2 * (uint64_t)w->width * w->height + (w->id == current->id);
        bool may_be_read = !of_its_process || w->owner.process.pid == current->owner.process.pid;
        if (may_be_read && w->width > 1 && w->height > 1 && rank > best_rank) {
            best = w;
            best_rank = rank;
        }
    }
    return best;
}

const game_window *choose_window(const window_list *list, const game_window *current, bool current_is_minimised)
{
    /* A browser that the game opens is its descendant too. So another process gets its turn only when this one
     * has put its windows away, as a launcher does. */
    const game_window *own = current->id ? largest(list, current, true) : NULL;
    return own || current_is_minimised ? own : largest(list, current, false);
}
