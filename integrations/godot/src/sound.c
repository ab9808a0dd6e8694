/* AudioEffectCrashcam passes its bus's sound on unchanged, and gives the library a copy.
 *
 * Any change to a bus's effects makes new instances of them all, which strands a script that holds one, such as a
 * spectrum analyser. So the effect is added before any node is ready, and later only where no other is. */
#include "classes.h"
#include "parts.h"

#include <stdatomic.h>
#include <string.h>

enum { MASTER_BUS = 0, CHANNELS = 2 };

/* A bus has an instance for each pair of speakers. This is the front pair's. */
static _Atomic(instance *) listener;
static _Atomic uint32_t sample_rate, latency_us;
static bool is_wanted, is_watched;
static instance *newest;

static void process(void *self, const void *const *arguments, void *result)
{
    (void)result;
    const float *in = *(const float *const *)arguments[0];
    float *out = *(float *const *)arguments[1];
    int64_t frames = *(const int64_t *)arguments[2];
    memcpy(out, in, (size_t)frames * CHANNELS * sizeof *in);
    if (self == listener && sample_rate) {
        crashcam_submit_audio(recording, &(crashcam_audio){.struct_size = sizeof(crashcam_audio),
                                                           .latency_us = latency_us,
                                                           .data = in,
                                                           .frames = (uint32_t)frames,
                                                           .channels = CHANNELS,
                                                           .sample_rate = sample_rate});
    }
}

static void process_silence(void *self, const void *const *arguments, void *result)
{
    (void)arguments;
    *(bool *)result = self == listener;
}

static void instance_created(instance *self)
{
    newest = self;
}

static void instance_freeing(instance *self)
{
    atomic_compare_exchange_strong(&listener, &self, NULL);
}

static const class_kind instance_class = {
    .name = "AudioEffectCrashcamInstance",
    .parent = "AudioEffectInstance",
    .overrides = {{"_process", process}, {"_process_silence", process_silence}},
    .created = instance_created,
    .freeing = instance_freeing};

/* The engine asks once for each pair of speakers, in order, and holds its audio lock meanwhile. */
static void instantiate(void *effect, const void *const *arguments, void *result)
{
    (void)arguments;
    instance *self = effect;
    variant made = of_new(instance_class.name);
    void *object = NULL;
    as_type(copy_of(&made), TYPE_OBJECT, &object);
    godot.ref_set_object(result, object);
    release(made);
    if (self->counter == 0) {
        listener = newest;
    }
    if (++self->counter >= as_int(ASK("AudioServer", "get_bus_channels", of_int(MASTER_BUS)))) {
        self->counter = 0;
    }
    if (is_wanted) {
        sample_rate = (uint32_t)as_int(ASK("AudioServer", "get_mix_rate"));
    }
}

static const class_kind effect_class = {
    .name = "AudioEffectCrashcam", .parent = "AudioEffect", .overrides = {{"_instantiate", instantiate}}};

void sound_register(void)
{
    class_register(&instance_class);
    class_register(&effect_class);
}

static void add_effect(void)
{
    release(ASK("AudioServer", "add_bus_effect", of_int(MASTER_BUS), of_new(effect_class.name)));
}

void sound_start(void)
{
    double latency = as_float(ASK("AudioServer", "get_output_latency"));
    latency_us = latency > 0 && latency <= 1 ? (uint32_t)(latency * 1e6) : 0;
    sample_rate = (uint32_t)as_int(ASK("AudioServer", "get_mix_rate"));
    is_wanted = is_watched = true;
    /* The project's bus layout may have placed one. */
    if (!listener) {
        add_effect();
    }
}

/* No signal tells that a script has set another bus layout. */
void sound_frame(void)
{
    if (listener || !is_watched) {
        return;
    }
    if (as_int(ASK("AudioServer", "get_bus_effect_count", of_int(MASTER_BUS))) == 0) {
        add_effect();
    } else {
        engine_warning("sound is no longer recorded: add an AudioEffectCrashcam to the new layout's Master bus");
        is_watched = false;
    }
}

void sound_unregister(void)
{
    for (int64_t bus = as_int(ASK("AudioServer", "get_bus_count")) - 1; bus >= 0; bus--) {
        for (int64_t i = as_int(ASK("AudioServer", "get_bus_effect_count", of_int(bus))) - 1; i >= 0; i--) {
            variant effect = ASK("AudioServer", "get_bus_effect", of_int(bus), of_int(i));
            if (is_a(&effect, effect_class.name)) {
                release(ASK("AudioServer", "remove_bus_effect", of_int(bus), of_int(i)));
            }
            release(effect);
        }
    }
    class_unregister(&effect_class);
    class_unregister(&instance_class);
}
