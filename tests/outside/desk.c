/* A plain X11 window, and PulseAudio's simple interface. */
#include "outside/desk.h"

#include <X11/Xutil.h>
#include <pulse/simple.h>

static Display *display;
static Window window;
static Pixmap back;
static uint32_t window_width, window_height;

static void await_event(int type)
{
    XEvent event = {0};
    while (event.type != type) {
        XWindowEvent(display, window, StructureNotifyMask, &event);
    }
}

void desk_place(int x, int y, uint32_t width, uint32_t height)
{
    if (!display) {
        display = XOpenDisplay(NULL);
        CHECK(display);
        window = XCreateWindow(display, DefaultRootWindow(display), x, y, width, height, 0, CopyFromParent,
                               InputOutput, CopyFromParent, 0, NULL);
        XSelectInput(display, window, ExposureMask | StructureNotifyMask);
        XMapWindow(display, window);
        await_event(MapNotify);
    } else {
        XMoveResizeWindow(display, window, x, y, width, height);
        XFreePixmap(display, back);
    }
    back = XCreatePixmap(display, window, width, height, (unsigned)DefaultDepth(display, 0));
    window_width = width;
    window_height = height;
    XSync(display, False);
}

void desk_draw(const uint32_t *pixels, uint32_t rows)
{
    XImage *image = XCreateImage(display, DefaultVisual(display, 0), (unsigned)DefaultDepth(display, 0), ZPixmap,
                                 0, (char *)pixels, window_width, window_height, 32, 0);
    CHECK(image);
    XSetGraphicsExposures(display, DefaultGC(display, 0), False);
    XPutImage(display, back, DefaultGC(display, 0), image, 0, 0, 0, 0, window_width, rows);
    XCopyArea(display, back, window, DefaultGC(display, 0), 0, 0, window_width, rows, 0, 0);
    XSync(display, False);
    image->data = NULL;
    XDestroyImage(image);
}

bool desk_is_exposed(void)
{
    bool exposed = false;
    for (XEvent event; XCheckTypedEvent(display, Expose, &event);) {
        exposed = true;
    }
    return exposed;
}

void desk_set_minimised(bool minimised)
{
    if (minimised) {
        XIconifyWindow(display, window, 0);
    } else {
        XMapWindow(display, window);
    }
    await_event(minimised ? UnmapNotify : MapNotify);
}

struct speaker {
    pa_simple *stream;
    uint32_t frame_bytes;
};

speaker *speaker_open(uint32_t sample_rate, uint32_t channels)
{
    pa_sample_spec spec = {PA_SAMPLE_S16LE, sample_rate, (uint8_t)channels};
    pa_buffer_attr tenth_of_a_second = {UINT32_MAX, sample_rate / 10 * channels * 2, UINT32_MAX, UINT32_MAX,
                                        UINT32_MAX};
    pa_simple *stream =
        pa_simple_new(NULL, "game", PA_STREAM_PLAYBACK, NULL, "sound", &spec, NULL, &tenth_of_a_second, NULL);
    speaker *s = stream ? malloc(sizeof *s) : NULL;
    if (s) {
        *s = (speaker){stream, channels * 2};
    }
    return s;
}

int64_t speaker_await(speaker *s, uint32_t frames)
{
    (void)frames;
    pa_usec_t latency = pa_simple_get_latency(s->stream, NULL);
    return latency == (pa_usec_t)-1 ? -1 : (int64_t)latency * 1000;
}

bool speaker_write(speaker *s, const int16_t *samples, uint32_t frames)
{
    return pa_simple_write(s->stream, samples, (size_t)frames * s->frame_bytes, NULL) == 0;
}

void speaker_close(speaker *s)
{
    pa_simple_free(s->stream);
    free(s);
}
