/* Submits sound from a timer's signal handler, in the middle of every other kind of call, where any lock that they
 * share would deadlock. The linker routes the library's allocations and waits through here, to be counted. */
#include "games/game.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

#define CALLS 2000

static crashcam *cam;
static _Thread_local volatile sig_atomic_t forbidden_calls;
static volatile sig_atomic_t calls, accepted, violations;

#define WRAP(type, name, parameters, arguments) \
    type __real_##name parameters;              \
    type __wrap_##name parameters;              \
    type __wrap_##name parameters               \
    {                                           \
        forbidden_calls++;                      \
        return __real_##name arguments;         \
    }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *old, size_t size), (old, size))
WRAP(void, free, (void *old), (old))
WRAP(int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))
WRAP(int, sched_yield, (void), ())

static void on_timer(int number)
{
    static const float samples[2 * 4096];
    (void)number;
    if (calls == CALLS) {
        return;
    }
    int before = forbidden_calls;
    crashcam_audio audio = {.struct_size = sizeof audio, .data = samples, .frames = calls % 50 ? 16 : 4096};
    accepted += crashcam_submit_audio(cam, &audio) == CRASHCAM_OK;
    violations += forbidden_calls - before;
    calls++;
}

int main(int count, char **arguments)
{
    static const uint32_t pixels[128 * 128];
    game g;
    game_start(&g, count, arguments);
    cam = g.cam;
    printf("counted_in_start %d\n", (int)forbidden_calls);
    game_act(&g, "ready");

    CHECK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL) == 0);
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 150}, {0, 150}}, NULL) == 0);
    while (calls < CALLS) {
        crashcam_mark(cam, "test", "a mark");
        crashcam_set_tag(cam, "key", "value");
        crashcam_set_masks(cam, &(crashcam_rect){0, 0, .5f, .5f}, 1);
        crashcam_get_stats(cam, &(crashcam_stats){.struct_size = sizeof(crashcam_stats)});
        crashcam_submit_pixels(
            cam, &(crashcam_pixels){
                     .struct_size = sizeof(crashcam_pixels), .data = pixels, .width = 128, .height = 128});
    }
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL) == 0);
    printf("accepted %d\nviolations %d\n", (int)accepted, (int)violations);
    return game_end(&g);
}
