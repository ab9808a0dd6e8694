/* Works out when each sample is heard, from the times of the game's calls.
 *
 * The samples are a far better clock than the calls, so the stream runs on unbroken and is stretched a little
 * towards them. A call far off the stream is either late or the first after a gap. Only the calls that follow can
 * tell which: after a late one they are back in step. So its samples wait for them. */
#include "encode/sound_clock.h"

#include <stdlib.h>
#include <string.h>

#define TOLERANCE (SOUND_RATE * 20 / 1000)
#define PATIENCE (SOUND_RATE * 300 / 1000)
/* At 1 to 4 the loop is critically damped. A drift of 0.1% leaves a lag of 4 ms, and a lag of the whole tolerance
 * bends the pitch by 0.5%, a twelfth of a semitone. */
#define SMOOTHING (1.0 * SOUND_RATE)
#define CATCH_UP (4.0 * SOUND_RATE)

static int64_t error_of(const sound_clock *clock, sound_claim claim)
{
    return claim.time - (clock->origin + claim.position);
}

bool sound_clock_admit(sound_clock *clock, sound_claim block, int64_t length)
{
    if (!clock->running) {
        *clock = (sound_clock){.running = true, .origin = block.time - block.position, .lag_time = block.time};
        clock->call_time = clock->call_end = block.time;
    }
    /* A long call, of up to a second, arrives as blocks whose times follow, but for rounding. */
    int64_t previous_length = clock->call_end - clock->call_time;
    bool same_call =
        llabs(block.time - clock->call_end) <= 2 && previous_length > 0 && previous_length < SOUND_RATE;
    if (!same_call) {
        /* Of a burst of calls, only the first comes at the time of its sound. */
        clock->call_is_timely = llabs(block.time - clock->call_time) >= previous_length / 2;
        clock->call_time = block.time;
    }
    clock->call_end = block.time + length;
    if (!clock->call_is_timely) {
        return error_of(clock, block) > -SOUND_CLOCK_MAX_LEAD;
    }
    if (!same_call || clock->doubt_count == 0) {
        clock->doubts[clock->doubt_count++] = block;
    }
    return true;
}

static void follow(sound_clock *clock, sound_claim claim)
{
    double weight = (double)llabs(claim.time - clock->lag_time) / SMOOTHING;
    clock->lag += ((double)error_of(clock, claim) - clock->lag) * (weight < 1 ? weight : 1);
    clock->lag_time = claim.time;
}

/* The part of the oldest claim's error that every later claim bears out. */
static int64_t agreed_error(const sound_clock *clock)
{
    int64_t agreed = error_of(clock, clock->doubts[0]);
    for (size_t i = 1; i < clock->doubt_count; i++) {
        int64_t error = error_of(clock, clock->doubts[i]);
        if ((error < 0) != (agreed < 0)) {
            return 0;
        }
        agreed = llabs(error) < llabs(agreed) ? error : agreed;
    }
    return agreed;
}

static bool may_wait(const sound_clock *clock, int64_t end)
{
    sound_claim oldest = clock->doubts[0];
    sound_claim newest = clock->doubts[clock->doubt_count - 1];
    return newest.time - oldest.time < PATIENCE && end - oldest.position < SOUND_CLOCK_MAX_LEAD &&
           clock->doubt_count < SOUND_CLOCK_MAX_DOUBTS;
}

static void forget_oldest(sound_clock *clock)
{
    memmove(clock->doubts, clock->doubts + 1, --clock->doubt_count * sizeof clock->doubts[0]);
}

bool sound_clock_settle(sound_clock *clock, int64_t end, bool final, int64_t *until, int64_t *origin)
{
    *origin = clock->origin;
    for (; clock->doubt_count > 0; forget_oldest(clock)) {
        sound_claim oldest = clock->doubts[0];
        int64_t step = agreed_error(clock);
        if (llabs(error_of(clock, oldest)) <= TOLERANCE) {
            follow(clock, oldest);
        } else if (llabs(step) > TOLERANCE) {
            *until = oldest.position < end ? oldest.position : end;
            if (!final && may_wait(clock, end)) {
                return false;
            }
            clock->origin += step;
            clock->lag = 0;
            clock->lag_time = oldest.time;
            forget_oldest(clock);
            return true;
        }
    }
    *until = end;
    return false;
}

double sound_clock_stretch(const sound_clock *clock)
{
    return clock->lag / CATCH_UP;
}
