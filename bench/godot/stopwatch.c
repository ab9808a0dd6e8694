/* Times all that the extension does from one captured frame to the next, and the library's share of that.
 * The linker puts these functions in front of the real ones. All runs on the main thread. */
#include "capture/pixels/pixels.h"
#include "crashcam_gl.h"
#include "measure.h"
#include "parts.h"

#include <stdlib.h>

#define MAX_SAMPLES 4096
#define WRAPPED(result, name, parameters) \
    result __real_##name parameters;      \
    result __wrap_##name parameters;      \
    result __wrap_##name parameters

typedef struct stopwatch {
    int depth;
    int64_t sum_ns;
    double samples_ms[MAX_SAMPLES];
} stopwatch;

static stopwatch whole, library;
static size_t sample_count;
static uint64_t frames_captured;
static callable_info real_callable;
static void (*real_create)(void *, callable_info *);

static void enter(stopwatch *watch)
{
    watch->sum_ns -= watch->depth++ == 0 ? measure_thread_ns() : 0;
}

static void leave(stopwatch *watch)
{
    watch->sum_ns += --watch->depth == 0 ? measure_thread_ns() : 0;
}

static void timed_call(void *data, const variant *const *arguments, int64_t count, variant *result,
                       call_error *error)
{
    enter(&whole);
    real_callable.call(data, arguments, count, result, error);
    leave(&whole);
}

/* All of the extension's Callables share one function. */
static void create_timed(void *out, callable_info *info)
{
    real_callable = *info;
    info->call = timed_call;
    real_create(out, info);
}

WRAPPED(bool, engine_open, (interface_lookup lookup, void *token))
{
    bool opened = __real_engine_open(lookup, token);
    real_create = godot.callable_custom_create2;
    godot.callable_custom_create2 = create_timed;
    return opened;
}

WRAPPED(crashcam_result, crashcam_gl_capture, (crashcam_gl * gl, const crashcam_gl_picture *picture))
{
    enter(&library);
    crashcam_result result = __real_crashcam_gl_capture(gl, picture);
    leave(&library);
    return result;
}

WRAPPED(crashcam_result, sink_present, (crashcam * cam, const sink_picture *picture, sink_frame *frame))
{
    enter(&library);
    crashcam_result result = __real_sink_present(cam, picture, frame);
    leave(&library);
    return result;
}

WRAPPED(void, pixels_capture,
        (pixels_converter * converter, crashcam *cam, const sink_frame *frame, const pixels_source *source))
{
    enter(&library);
    __real_pixels_capture(converter, cam, frame, source);
    leave(&library);
}

WRAPPED(void, picture_frame, (void))
{
    enter(&whole);
    __real_picture_frame();
    leave(&whole);
    crashcam_stats stats = {.struct_size = sizeof stats};
    crashcam_get_stats(recording, &stats);
    if (stats.frames_captured > frames_captured && sample_count < MAX_SAMPLES) {
        whole.samples_ms[sample_count] = (double)whole.sum_ns / 1e6;
        library.samples_ms[sample_count++] = (double)library.sum_ns / 1e6;
        whole.sum_ns = library.sum_ns = 0;
        frames_captured = stats.frames_captured;
    }
}

WRAPPED(void, picture_stop, (void))
{
    char renderer[32];
    char what[128];
    const char *mask = getenv("BENCH_MASK");
    as_text(ASK("RenderingServer", "get_current_rendering_method"), renderer, sizeof renderer);
    text_format(what, sizeof what, "Godot, %s%s: the extension's CPU time for a captured frame", renderer,
                mask ? mask : "");
    if (sample_count > 0) {
        measure_print(&(measure_row){.what = what,
                                     .peer_name = "the library's calls alone",
                                     .unit = "ms",
                                     .device = measure_cpu_name(),
                                     .target = mask ? 0 : 1.1,
                                     .ours = measure_summarise(whole.samples_ms, sample_count),
                                     .peer = measure_summarise(library.samples_ms, sample_count)});
    }
    __real_picture_stop();
}
