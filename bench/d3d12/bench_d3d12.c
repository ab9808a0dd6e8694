/* What a Direct3D 12 capture costs the render thread, from 4K to 720p with a mask. It is wall-clock time, since
 * Windows counts a thread's time in ticks of 16 ms. */
#include "conformance/tap.h"
#include "measure.h"
#include "os/os.h"
#include "windows/d3d12_rig.h"

enum { WIDTH = 3840, HEIGHT = 2160, WARM_UP = 4, SAMPLES = 40, PATIENCE_MS = 60000 };

static crashcam *cam;
static d3d12_rig rig;
static crashcam_d3d12_picture picture;

static double ms_since(int64_t start_ns)
{
    return (double)(os_now_ns() - start_ns) / NS_PER_MS;
}

typedef struct costs {
    double capture[SAMPLES], unrecorded[SAMPLES], submitted[SAMPLES], signal[SAMPLES];
} costs;

/* Stands for every method of a list. Zero is also the type of a direct one. */
static int STDMETHODCALLTYPE do_nothing(void)
{
    return 0;
}

/* Our own share: the capture call without the driver's work on each command. */
static double capture_into_nothing(void)
{
    static any_method table[sizeof(ID3D12GraphicsCommandListVtbl) / sizeof(any_method)];
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        table[i] = (any_method)do_nothing;
    }
    crashcam_d3d12_picture unrecorded = picture;
    unrecorded.command_list = &(ID3D12GraphicsCommandList){(ID3D12GraphicsCommandListVtbl *)table};
    uint64_t ticket;
    tap_make_due(cam);
    int64_t start_ns = os_now_ns();
    CHECK(crashcam_d3d12_capture(rig.capture, &unrecorded, &ticket) == CRASHCAM_OK && ticket);
    double ms = ms_since(start_ns);
    CHECK(crashcam_d3d12_cancel(rig.capture, ticket) == CRASHCAM_OK);
    return ms;
}

static void run_frame(costs *c, size_t sample)
{
    static const float red[4] = {1, 0, 0, 1};
    uint64_t ticket;
    d3d12_rig_fill(&rig, picture.texture, red, &(D3D12_RECT){0, 0, 64, 64});
    tap_make_due(cam);
    int64_t start_ns = os_now_ns();
    CHECK(crashcam_d3d12_capture(rig.capture, &picture, &ticket) == CRASHCAM_OK && ticket);
    c->capture[sample] = ms_since(start_ns);

    MUST(ID3D12GraphicsCommandList_Close(rig.list));
    ID3D12CommandQueue_ExecuteCommandLists(rig.queue, 1, (ID3D12CommandList **)&rig.list);
    MUST(ID3D12GraphicsCommandList_Reset(rig.list, rig.allocator, NULL));
    /* A software renderer would take this thread's core, so it finishes first. */
    d3d12_rig_wait(&rig);
    start_ns = os_now_ns();
    MUST(ID3D12CommandQueue_Signal(rig.queue, rig.fence, ++rig.fence_value));
    c->signal[sample] = ms_since(start_ns);
    d3d12_rig_wait(&rig);
    start_ns = os_now_ns();
    CHECK(crashcam_d3d12_submitted(rig.capture, ticket, rig.queue) == CRASHCAM_OK);
    c->submitted[sample] = ms_since(start_ns);
    CHECK(crashcam_d3d12_flush(rig.capture, PATIENCE_MS) == CRASHCAM_OK && tap_take(cam, NULL));
    c->unrecorded[sample] = capture_into_nothing();
}

int main(void)
{
    static const crashcam_rect mask = {.25f, .25f, .5f, .5f};
    static costs c;
    cam = tap_open(1280, 720);
    rig = d3d12_rig_open(cam);
    picture = (crashcam_d3d12_picture){.struct_size = sizeof picture,
                                       .command_list = rig.list,
                                       .width = WIDTH,
                                       .height = HEIGHT,
                                       .state = D3D12_RESOURCE_STATE_RENDER_TARGET,
                                       .sampleable = true,
                                       .masks = &mask,
                                       .mask_count = 1};
    picture.texture = d3d12_rig_resource(&rig,
                                         (D3D12_RESOURCE_DESC){.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                                               .Width = WIDTH,
                                                               .Height = HEIGHT,
                                                               .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                                               .Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET},
                                         picture.state);
    for (size_t i = 0; i < WARM_UP + SAMPLES; i++) {
        run_frame(&c, i < WARM_UP ? 0 : i - WARM_UP);
    }
    measure_print(&(measure_row){"Direct3D 12, 4K to 720p with a mask: the capture call",
                                 "the limit",
                                 "ms",
                                 measure_cpu_name(),
                                 1,
                                 measure_summarise(c.capture, SAMPLES),
                                 {.05, .05}});
    measure_print(&(measure_row){"The same into a list that does nothing",
                                 "the limit",
                                 "ms",
                                 measure_cpu_name(),
                                 0,
                                 measure_summarise(c.unrecorded, SAMPLES),
                                 {.05, .05}});
    measure_print(&(measure_row){"Direct3D 12: the submitted call", "the queue's Signal alone", "ms",
                                 measure_cpu_name(), 0, measure_summarise(c.submitted, SAMPLES),
                                 measure_summarise(c.signal, SAMPLES)});
    com_release(picture.texture);
    d3d12_rig_close(&rig);
    crashcam_stop(cam);
    return 0;
}
