/* The sound clock against simulated games. It sees no samples, so hours take a moment. */
#include "encode/sound_clock.h"
#include "support/check.h"

#include <math.h>

enum { MS = SOUND_RATE / 1000 };

typedef struct simulation {
    int block_ms;
    int burst;     /* blocks submitted together, when the first is heard; 1 */
    int jitter_ms; /* each call is up to this late */
    int spike_ms;  /* and one in 500 is this late */
    double drift;  /* how much longer than stated a block lasts */

    sound_clock clock;
    uint64_t chance;
    double heard, position; /* of the next block: the truth, and where it is in the stream */
    int64_t call_time, blocks;
    int steps;
    double worst_error_ms, worst_stretch; /* of the blocks that did not have to wait */
    double error_ms;                      /* of the latest of them */
} simulation;

static void submit(simulation *s)
{
    if (s->burst < 2 || s->blocks % s->burst == 0) {
        bool spike = s->blocks > 0 && chance_between(&s->chance, 1, 500) == 1;
        int64_t late = spike ? s->spike_ms * MS : (int64_t)chance_between(&s->chance, 0, s->jitter_ms * MS);
        int64_t time = 1000000 + llround(s->heard) + late;
        s->call_time = time > s->call_time ? time : s->call_time;
    }
    s->call_time += 3;
    s->blocks++;
    sound_claim claim = {.position = llround(s->position), .time = s->call_time};
    CHECK(sound_clock_admit(&s->clock, claim, s->block_ms * MS));
    double stretch = sound_clock_stretch(&s->clock);
    s->position += s->block_ms * MS * (1 + stretch);
    s->heard += s->block_ms * MS * (1 + s->drift);

    int64_t until;
    int64_t origin;
    while (sound_clock_settle(&s->clock, llround(s->position), false, &until, &origin)) {
        s->steps++;
    }
    CHECK(llround(s->position) - until <= SOUND_CLOCK_MAX_LEAD);
    if (until == llround(s->position)) {
        s->error_ms = ((double)origin + s->position - 1000000 - s->heard) / MS;
        s->worst_error_ms = fmax(s->worst_error_ms, fabs(s->error_ms));
        s->worst_stretch = fmax(s->worst_stretch, fabs(stretch));
    }
}

static void play(simulation *s, int seconds)
{
    for (int i = 0; i < seconds * 1000 / s->block_ms; i++) {
        submit(s);
    }
}

static void expect(const simulation *s, int steps, double error_ms)
{
    CHECK_THAT(s->steps == steps && s->worst_error_ms <= error_ms && s->worst_stretch <= .0051,
               "%d steps, off by %.1f ms, stretched by %f", s->steps, s->worst_error_ms, s->worst_stretch);
}

static void two_hours_of_drift_are_followed_without_a_break(void)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        simulation s = {.block_ms = 10, .jitter_ms = 4, .drift = sign * .001};
        play(&s, 2 * 3600);
        expect(&s, 0, 8);
    }
}

static void late_calls_do_not_break_the_sound(void)
{
    simulation s = {.block_ms = 10, .jitter_ms = 25, .spike_ms = 200, .drift = .0005};
    play(&s, 600);
    expect(&s, 0, 25);
}

static void bursts_of_calls_do_not_break_the_sound(void)
{
    static const int shapes[][2] = {{5, 3}, {10, 10}, {20, 25}, {100, 2}, {1000, 1}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        simulation s = {.block_ms = shapes[i][0], .burst = shapes[i][1], .jitter_ms = 4, .drift = -.001};
        play(&s, 300);
        expect(&s, 0, 12);
    }
}

static void each_gap_is_one_step_of_its_own_length(void)
{
    static const int gaps_ms[] = {30, 100, 3000, 3600000, -60, -500};
    simulation s = {.block_ms = 10, .jitter_ms = 4};
    for (size_t i = 0; i < COUNT_OF(gaps_ms); i++) {
        play(&s, 5);
        s.heard += (double)gaps_ms[i] * MS;
        s.call_time = 0;
    }
    play(&s, 5);
    expect(&s, COUNT_OF(gaps_ms), 5);
}

static void a_late_first_call_is_soon_forgotten(void)
{
    simulation s = {.block_ms = 10, .jitter_ms = 1, .heard = 80 * MS};
    submit(&s);
    s.heard = 10 * MS;
    play(&s, 1);
    CHECK_THAT(s.steps == 1 && fabs(s.error_ms) < 2, "%d steps, off by %.1f ms", s.steps, s.error_ms);
}

static void a_clock_too_far_off_to_stretch_is_kept_near_by_steps(void)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        simulation s = {.block_ms = 10, .drift = sign * .02};
        play(&s, 60);
        CHECK_THAT(s.steps > 0 && s.worst_error_ms <= 30, "off by %.1f ms", s.worst_error_ms);
    }
}

static void sound_given_all_at_once_is_cut_off(void)
{
    sound_clock clock = {0};
    int64_t position = 0;
    for (int64_t call = 0; call < 10000; call++) {
        position += sound_clock_admit(&clock, (sound_claim){position, call / 10}, 10 * MS) ? 10 * MS : 0;
        int64_t until;
        int64_t origin;
        CHECK(!sound_clock_settle(&clock, position, false, &until, &origin));
    }
    CHECK(position >= SOUND_RATE && position <= SOUND_CLOCK_MAX_LEAD + 40 * MS);
}

int main(void)
{
    RUN(two_hours_of_drift_are_followed_without_a_break);
    RUN(late_calls_do_not_break_the_sound);
    RUN(bursts_of_calls_do_not_break_the_sound);
    RUN(each_gap_is_one_step_of_its_own_length);
    RUN(a_late_first_call_is_soon_forgotten);
    RUN(a_clock_too_far_off_to_stretch_is_kept_near_by_steps);
    RUN(sound_given_all_at_once_is_cut_off);
    return 0;
}
