/* A thread that plays short, fading notes. */
#include "beep.h"

#include <math.h>
#include <pthread.h>
#include <pulse/simple.h>
#include <stdatomic.h>

enum { RATE = 48000, BLOCK = RATE / 100 };

static atomic_int next_hertz;

static void *play(void *stream)
{
    float samples[BLOCK];
    int hertz = 0;
    double seconds = 0;
    do {
        int asked = atomic_exchange(&next_hertz, 0);
        hertz = asked ? asked : hertz;
        seconds = asked ? 0 : seconds;
        for (int i = 0; i < BLOCK; i++, seconds += 1.0 / RATE) {
            samples[i] = (float)(0.3 * exp(-14 * seconds) * sin(2 * M_PI * hertz * seconds));
        }
    } while (pa_simple_write(stream, samples, sizeof samples, NULL) == 0);
    return NULL;
}

void beep_start(void)
{
    const uint32_t any = UINT32_MAX;
    pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, RATE, 1};
    pa_buffer_attr buffer = {any, 5 * sizeof(float[BLOCK]), any, any, any};
    pa_simple *stream =
        pa_simple_new(NULL, "Bricks", PA_STREAM_PLAYBACK, NULL, "game", &format, NULL, &buffer, NULL);
    pthread_t thread;
    if (stream) {
        pthread_create(&thread, NULL, play, stream);
    }
}

void beep(int hertz)
{
    next_hertz = hertz;
}
