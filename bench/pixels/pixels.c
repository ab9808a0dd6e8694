/* What crashcam_submit_pixels costs the calling thread, beside a plain read, libyuv, the reference and the clock.
 * Frames go into a real channel; no recorder runs. Usage: bench_pixels [TEXT], for the rows that contain TEXT. */
#include "capture/pixels/kernels.h"
#include "conformance/tap.h"
#include "measure.h"
#include "plain_read.h"
#include "support/check.h"

#include <libyuv.h>

enum { SAMPLES = 200, REFERENCE_SAMPLES = 5, CALLS_IN_A_SAMPLE = 10000, WIDTH = 1280, HEIGHT = 720 };

typedef struct scene {
    crashcam *cam;
    crashcam_pixels pixels;
    canvas_box box;
    uint8_t *narrowed, *scaled; /* libyuv's pictures between its steps */
    nv12_view out;
} scene;

static double ms_since(int64_t start_ns)
{
    return (double)(measure_thread_ns() - start_ns) / NS_PER_MS;
}

static double submit_ms(void *context)
{
    const scene *s = context;
    tap_make_due(s->cam);
    int64_t start_ns = measure_thread_ns();
    crashcam_result result = crashcam_submit_pixels(s->cam, &s->pixels);
    double ms = ms_since(start_ns);
    CHECK(result == CRASHCAM_OK && tap_take(s->cam, NULL));
    return ms;
}

/* For ARGB, libyuv's box filter is an area filter only at 2:1; elsewhere it samples two rows and two columns. */
static double libyuv_ms(void *context)
{
    const scene *s = context;
    const uint8_t *argb = s->pixels.data;
    int width = (int)s->pixels.width;
    int height = (int)s->pixels.height;
    int64_t start_ns = measure_thread_ns();
    if (s->pixels.format == CRASHCAM_FORMAT_BGR10A2) {
        CHECK(AR30ToARGB(argb, 4 * width, s->narrowed, 4 * width, width, height) == 0);
        argb = s->narrowed;
    }
    if (width != s->box.width || height != s->box.height) {
        CHECK(ARGBScale(argb, 4 * width, width, height, s->scaled, 4 * s->box.width, s->box.width, s->box.height,
                        kFilterBox) == 0);
        argb = s->scaled;
    }
    CHECK(ARGBToNV12(argb, 4 * s->box.width, s->out.luma, WIDTH, s->out.chroma, WIDTH, s->box.width,
                     s->box.height) == 0);
    return ms_since(start_ns);
}

static double reference_ms(void *context)
{
    const scene *s = context;
    const crashcam_pixels *p = &s->pixels;
    pixels_source source = {p->data, (ptrdiff_t)p->stride, p->width, p->height, p->format, p->color_space};
    int64_t start_ns = measure_thread_ns();
    pixels_convert_reference(&source, s->out, s->box.width, s->box.height);
    return ms_since(start_ns);
}

static double not_due_ns(void *context)
{
    const scene *s = context;
    tap_make_not_due(s->cam);
    int64_t start_ns = measure_thread_ns();
    for (int i = 0; i < CALLS_IN_A_SAMPLE; i++) {
        crashcam_submit_pixels(s->cam, &s->pixels);
    }
    return (double)(measure_thread_ns() - start_ns) / CALLS_IN_A_SAMPLE;
}

static double clock_read_ns(void *context)
{
    (void)context;
    int64_t start_ns = measure_thread_ns();
    for (int i = 0; i < CALLS_IN_A_SAMPLE; i++) {
        os_now_ns();
    }
    return (double)(measure_thread_ns() - start_ns) / CALLS_IN_A_SAMPLE;
}

typedef struct contest {
    const char *peer_name, *unit;
    double (*ours)(void *context), (*peer)(void *context);
    size_t samples;
} contest;

static const contest with_read = {"the fastest plain read", "ms", submit_ms, plain_read_ms, SAMPLES};
static const contest with_libyuv = {"libyuv", "ms", submit_ms, libyuv_ms, SAMPLES};
static const contest with_reference = {"the C reference", "ms", submit_ms, reference_ms, REFERENCE_SAMPLES};
static const contest with_clock = {"one clock read", "ns", not_due_ns, clock_read_ns, SAMPLES};

typedef struct kind {
    const char *name;
    uint32_t format, color_space;
} kind;

static const kind bgra8 = {"BGRA8", CRASHCAM_FORMAT_BGRA8, CRASHCAM_COLOR_SPACE_SRGB};
static const kind ten_bit = {"10-bit", CRASHCAM_FORMAT_BGR10A2, CRASHCAM_COLOR_SPACE_SRGB};
static const kind pq = {"10-bit PQ", CRASHCAM_FORMAT_RGB10A2, CRASHCAM_COLOR_SPACE_PQ};
static const kind scrgb = {"FP16 scRGB", CRASHCAM_FORMAT_RGBA16F, CRASHCAM_COLOR_SPACE_SCRGB};

typedef struct plan {
    uint32_t width, height;
    const kind *kind;
    const contest *contest;
    double target;
} plan;

static const plan plans[] = {
    {3840, 2160, &bgra8, &with_read, 1.25},      {2560, 1440, &bgra8, &with_libyuv, 1 / 1.3},
    {1920, 1080, &bgra8, &with_libyuv, 1 / 1.3}, {1280, 720, &bgra8, &with_libyuv, 1},
    {800, 600, &bgra8, &with_libyuv, 1},         {1366, 768, &bgra8, &with_libyuv, 1},
    {1600, 900, &bgra8, &with_libyuv, 1},        {2560, 1600, &bgra8, &with_libyuv, 1},
    {3440, 1440, &bgra8, &with_libyuv, 1},       {1920, 1080, &ten_bit, &with_libyuv, 1},
    {3840, 2160, &ten_bit, &with_libyuv, 1},     {1920, 1080, &pq, &with_reference, 0.25},
    {3840, 2160, &pq, &with_reference, 0.25},    {1920, 1080, &scrgb, &with_reference, 0.25},
    {3840, 2160, &scrgb, &with_reference, 0.25}, {1920, 1080, &bgra8, &with_clock, 3},
};

static uint8_t *allocate(size_t size)
{
    uint8_t *memory = aligned_alloc(64, (size + 63) / 64 * 64);
    CHECK(memory);
    return memory;
}

/* Noise, which gives the tables of the HDR formats no locality. As halves it spans 0.0005 to 32. */
static uint8_t *noise(size_t size, bool halves)
{
    uint8_t *memory = allocate(size);
    uint64_t seed = 1;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = chance_next(&seed);
        word = halves ? (word & UINT64_C(0x3fff3fff3fff3fff)) + UINT64_C(0x1000100010001000) : word;
        memcpy(memory + at, &word, sizeof word);
    }
    return memory;
}

static void measure(scene *s, const plan *p, const char *wanted)
{
    char what[128];
    char device[160];
    s->box = canvas_fit(sink_canvas(s->cam), p->width, p->height);
    text_format(what, sizeof what, "crashcam_submit_pixels, %s, %ux%u to %ux%u%s", p->kind->name, p->width,
                p->height, s->box.width, s->box.height, p->contest == &with_clock ? ", not due" : "");
    text_format(device, sizeof device, "%s (%s)", measure_cpu_name(), pixels_kernels_at(0)->name);
    if (!strstr(what, wanted)) {
        return;
    }
    const pixels_layout *layout = pixels_layout_of(p->kind->format);
    size_t size = (size_t)p->width * p->height * layout->bytes;
    uint8_t *picture = noise(size, layout->bits == 16);
    s->narrowed = allocate(size);
    s->pixels = (crashcam_pixels){.struct_size = sizeof s->pixels,
                                  .format = p->kind->format,
                                  .color_space = p->kind->color_space,
                                  .stride = (int64_t)p->width * layout->bytes,
                                  .width = p->width,
                                  .height = p->height,
                                  .data = picture};
    measure_work peer = {p->contest->peer, s};
    plain_read fastest;
    if (p->contest == &with_read) {
        fastest = plain_read_fastest(picture, size);
        peer.context = &fastest;
    }
    measure_row row = {.what = what,
                       .peer_name = p->contest->peer_name,
                       .unit = p->contest->unit,
                       .device = device,
                       .target = p->target};
    measure_alternating(&row, (measure_work){p->contest->ours, s}, peer, p->contest->samples);
    measure_print(&row);
    free(s->narrowed);
    free(picture);
}

int main(int count, char **arguments)
{
    const size_t area = (size_t)WIDTH * HEIGHT;
    uint8_t *nv12 = allocate(area * 3 / 2);
    scene s = {
        .cam = tap_open(WIDTH, HEIGHT), .scaled = allocate(4 * area), .out = {nv12, nv12 + area, WIDTH, WIDTH}};
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++) {
        measure(&s, &plans[i], count > 1 ? arguments[1] : "");
    }
    crashcam_stop(s.cam);
    free(s.scaled);
    free(nv12);
    return 0;
}
