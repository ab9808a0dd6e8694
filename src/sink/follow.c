/* Decides which window is the game's main one. */
#include "sink/follow.h"

bool follow_challenger_wins(const follow_contest *contest)
{
    /* More than a few windows presented in turn, so that a hitch between two of them changes nothing. */
    enum { UNANSWERED_PRESENTS = 4, LARGEST_POPUP = 256 * 192 };
    const followed_window *followed = &contest->followed;
    const followed_window *challenger = &contest->challenger;
    if (challenger->minimised) {
        return false;
    }
    if (!contest->followed_is_there) {
        return true;
    }
    /* A game that captures for itself knows its masks; a hook must never show what it leaves out. */
    if (challenger->passive != followed->passive) {
        return followed->passive;
    }
    if (challenger->area > followed->area) {
        return true;
    }
    if (contest->unanswered < UNANSWERED_PRESENTS) {
        return false;
    }
    if (challenger->area == followed->area) {
        return contest->followed_idle_ns >= 100 * NS_PER_MS;
    }
    /* A smaller window can be the game after a change of mode, or a tool window beside a game that is loading. */
    return challenger->area > LARGEST_POPUP && contest->followed_idle_ns >= 500 * NS_PER_MS;
}
