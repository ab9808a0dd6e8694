/* The promises of crashcam_d3d12.h that the conformance suite cannot see. */
#include "windows/d3d12_rig.h"
#include "windows/flat.h"

static crashcam *cam;
static d3d12_rig rig;
static crashcam_d3d12_picture picture;

static void paint(DXGI_FORMAT format, UINT samples)
{
    d3d12_rig_wait(&rig);
    CHECK(!picture.texture || ID3D12Resource_Release(picture.texture) == 0);
    picture = (crashcam_d3d12_picture){.struct_size = sizeof picture,
                                       .color_space = CRASHCAM_COLOR_SPACE_SRGB,
                                       .width = SIDE,
                                       .height = SIDE,
                                       .state = D3D12_RESOURCE_STATE_RENDER_TARGET};
    picture.texture = d3d12_rig_resource(&rig,
                                         (D3D12_RESOURCE_DESC){.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                                               .Width = SIDE,
                                                               .Height = SIDE,
                                                               .Format = format,
                                                               .SampleDesc.Count = samples,
                                                               .Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET},
                                         picture.state);
    d3d12_rig_fill(&rig, picture.texture, red, NULL);
}

static crashcam_result present(void)
{
    tap_make_due(cam);
    return d3d12_rig_submit(&rig, &picture);
}

static int finish(void)
{
    CHECK(crashcam_d3d12_flush(rig.capture, PATIENCE_MS) == CRASHCAM_OK);
    return take_red_frames(cam);
}

/* Not sRGB: Wine 8 cannot resolve that into a typeless texture. */
static void multisampled_textures_are_resolved(void)
{
    static const DXGI_FORMAT formats[] = {DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM,
                                          DXGI_FORMAT_R10G10B10A2_UNORM, DXGI_FORMAT_R16G16B16A16_FLOAT};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        paint(formats[i], 4);
        CHECK(present() == CRASHCAM_OK && finish() == 1);
    }
}

/* Wine has no debug layer, so this follows the barriers itself: each starts where the last left its resource. */
static struct {
    ID3D12Resource *resource;
    D3D12_RESOURCE_STATES first, now;
} followed[16];
static any_method real_barrier;

static void STDMETHODCALLTYPE follow_barriers(ID3D12GraphicsCommandList *list, UINT count,
                                              const D3D12_RESOURCE_BARRIER *barriers)
{
    for (const D3D12_RESOURCE_BARRIER *b = barriers; b < barriers + count; b++) {
        size_t i = 0;
        while (followed[i].resource && followed[i].resource != b->Transition.pResource) {
            CHECK(++i < COUNT_OF(followed));
        }
        if (!followed[i].resource) {
            followed[i].resource = b->Transition.pResource;
            followed[i].first = followed[i].now = b->Transition.StateBefore;
        }
        CHECK(b->Transition.StateBefore == followed[i].now && b->Transition.StateAfter != followed[i].now);
        followed[i].now = b->Transition.StateAfter;
    }
    ((void(STDMETHODCALLTYPE *)(void *, UINT, const void *))real_barrier)(list, count, barriers);
}

static void every_resource_is_left_in_the_state_it_was_in(void)
{
    static const D3D12_RESOURCE_STATES states[] = {D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_COPY_SOURCE,
                                                   D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE,
                                                   D3D12_RESOURCE_STATE_RENDER_TARGET};
    paint(DXGI_FORMAT_R8G8B8A8_UNORM, 1);
    for (size_t i = 0; i < 2 * COUNT_OF(states); i++) {
        d3d12_rig_transition(&rig, picture.texture, picture.state, states[i % COUNT_OF(states)]);
        picture.state = states[i % COUNT_OF(states)];
        picture.sampleable = i < COUNT_OF(states);
        memset(followed, 0, sizeof followed);
        followed[0].resource = picture.texture;
        followed[0].first = followed[0].now = picture.state;
        real_barrier = swap_method(&rig.list->lpVtbl->ResourceBarrier, (any_method)follow_barriers);
        CHECK(present() == CRASHCAM_OK && finish() == 1);
        swap_method(&rig.list->lpVtbl->ResourceBarrier, real_barrier);
        CHECK(followed[2].resource);
        for (size_t r = 0; r < COUNT_OF(followed); r++) {
            CHECK(followed[r].now == followed[r].first);
        }
    }
}

static void make_capture_anew(void)
{
    d3d12_rig_wait(&rig);
    crashcam_d3d12_options options = {.struct_size = sizeof options, .device = rig.device};
    CHECK(crashcam_d3d12_destroy(rig.capture, 0) == CRASHCAM_OK);
    CHECK(crashcam_d3d12_create(cam, &options, &rig.capture) == CRASHCAM_OK);
}

static uint64_t fence_reading;

static UINT64 STDMETHODCALLTYPE give_reading(void)
{
    return fence_reading;
}

static any_method fake_fences(uint64_t reading)
{
    fence_reading = reading;
    return swap_method(&rig.fence->lpVtbl->GetCompletedValue, (any_method)give_reading);
}

static void a_slow_gpu_costs_frames_and_never_a_wait(void)
{
    uint64_t dropped = tap_dropped(cam);
    any_method real = fake_fences(0);
    for (int frame = 0; frame < CRASHCAM_D3D12_MAX_IN_FLIGHT + 3; frame++) {
        CHECK(present() == CRASHCAM_OK);
    }
    CHECK(crashcam_d3d12_flush(rig.capture, 0) == CRASHCAM_OK);
    CHECK(crashcam_d3d12_flush(rig.capture, 1) == CRASHCAM_ERROR_TIMEOUT);
    CHECK(crashcam_d3d12_destroy(rig.capture, 20) == CRASHCAM_ERROR_TIMEOUT && take_red_frames(cam) == 0);
    swap_method(&rig.fence->lpVtbl->GetCompletedValue, real);
    CHECK(finish() == CRASHCAM_D3D12_MAX_IN_FLIGHT && tap_dropped(cam) == dropped + 3);
    /* A destroy that timed out has ended the thread. */
    make_capture_anew();
}

/* Into a list that d3d12_rig_wait then throws away. */
static uint64_t record_only(void)
{
    uint64_t ticket;
    picture.command_list = rig.list;
    tap_make_due(cam);
    CHECK(crashcam_d3d12_capture(rig.capture, &picture, &ticket) == CRASHCAM_OK);
    d3d12_rig_wait(&rig);
    return ticket;
}

static void a_cancelled_list_is_a_dropped_frame(void)
{
    uint64_t dropped = tap_dropped(cam);
    uint64_t ticket = record_only();
    CHECK(ticket && crashcam_d3d12_cancel(rig.capture, ticket) == CRASHCAM_OK);
    CHECK(crashcam_d3d12_submitted(rig.capture, ticket, rig.queue) == CRASHCAM_ERROR_ARGUMENT);
    CHECK(present() == CRASHCAM_OK && finish() == 1 && tap_dropped(cam) == dropped + 1);
}

static void an_open_ticket_keeps_its_remainder_to_itself(void)
{
    uint64_t open = record_only();
    for (int frame = 0; frame < 2 * CRASHCAM_D3D12_MAX_IN_FLIGHT; frame++) {
        uint64_t ticket = record_only();
        CHECK(ticket > open && (ticket - open) % CRASHCAM_D3D12_MAX_IN_FLIGHT != 0);
        CHECK(crashcam_d3d12_cancel(rig.capture, ticket) == CRASHCAM_OK);
    }
    CHECK(present() == CRASHCAM_OK && finish() == 1);
    CHECK(crashcam_d3d12_submitted(rig.capture, open, rig.queue) == CRASHCAM_OK);
    CHECK_THAT(finish() == 0, "a frame that was overtaken is dropped");
}

static void without_a_list_the_frame_is_dropped(void)
{
    uint64_t dropped = tap_dropped(cam);
    uint64_t ticket = 1;
    picture.command_list = NULL;
    tap_make_due(cam);
    CHECK(crashcam_d3d12_capture(rig.capture, &picture, &ticket) == CRASHCAM_OK && ticket == 0);
    CHECK(tap_dropped(cam) == dropped + 1);
}

static DWORD render_thread;
static any_method real_map;
static _Atomic int maps;

static HRESULT STDMETHODCALLTYPE map_elsewhere(void *self, UINT part, const void *range, void **memory)
{
    CHECK(GetCurrentThreadId() != render_thread);
    maps++;
    return ((HRESULT(STDMETHODCALLTYPE *)(void *, UINT, const void *, void **))real_map)(self, part, range,
                                                                                         memory);
}

static void a_late_frame_arrives_with_no_further_call_and_is_read_on_another_thread(void)
{
    static const crashcam_rect mask = {0, 0, .25f, .25f};
    ID3D12Fence *gate;
    MUST(ID3D12Device_CreateFence(rig.device, 0, 0, &IID_ID3D12Fence, (void **)&gate));
    paint(DXGI_FORMAT_R8G8B8A8_UNORM, 1);
    picture.sampleable = true;
    picture.masks = &mask;
    picture.mask_count = 1;
    render_thread = GetCurrentThreadId();
    real_map = swap_method(&picture.texture->lpVtbl->Map, (any_method)map_elsewhere);
    MUST(ID3D12CommandQueue_Wait(rig.queue, gate, 1));
    CHECK(present() == CRASHCAM_OK);
    os_sleep_ms(50);
    CHECK(take_red_frames(cam) == 0);
    MUST(ID3D12Fence_Signal(gate, 1));
    for (int64_t deadline_ns = os_now_ns() + PATIENCE_MS * NS_PER_MS; take_red_frames(cam) == 0; os_sleep_ms(1)) {
        CHECK(os_now_ns() < deadline_ns);
    }
    CHECK(finish() == 0 && maps == 1);
    swap_method(&picture.texture->lpVtbl->Map, real_map);
    picture.mask_count = 0;
    d3d12_rig_wait(&rig);
    com_release(gate);
}

static void the_first_frames_make_no_pipeline_and_no_resource(void)
{
    const ID3D12DeviceVtbl *device = rig.device->lpVtbl;
    paint(DXGI_FORMAT_R8G8B8A8_UNORM, 1);
    picture.sampleable = true;
    any_method pipeline = swap_method(&device->CreateGraphicsPipelineState, forbidden_method);
    any_method resource = swap_method(&device->CreateCommittedResource, forbidden_method);
    for (int frame = 0; frame < CRASHCAM_D3D12_MAX_IN_FLIGHT; frame++) {
        CHECK(present() == CRASHCAM_OK && finish() == 1);
    }
    swap_method(&device->CreateGraphicsPipelineState, pipeline);
    swap_method(&device->CreateCommittedResource, resource);
}

static void nothing_is_read_from_a_removed_device(void)
{
    any_method real = fake_fences(UINT64_MAX);
    CHECK(present() == CRASHCAM_OK);
    CHECK(crashcam_d3d12_flush(rig.capture, PATIENCE_MS) == CRASHCAM_ERROR_DEVICE_LOST);
    CHECK(present() == CRASHCAM_ERROR_DEVICE_LOST && last_error_has(cam, "removed"));
    swap_method(&rig.fence->lpVtbl->GetCompletedValue, real);
    CHECK(present() == CRASHCAM_ERROR_DEVICE_LOST && take_red_frames(cam) == 0);

    make_capture_anew();
    CHECK(present() == CRASHCAM_OK && finish() == 1);
}

static void it_can_outlive_the_recording(void)
{
    CHECK(present() == CRASHCAM_OK);
    crashcam_stop(cam);
    CHECK(d3d12_rig_submit(&rig, &picture) == CRASHCAM_OFF);
    d3d12_rig_wait(&rig);
    com_release(picture.texture);
    d3d12_rig_close(&rig);
}

int main(void)
{
    cam = tap_open(SIDE, SIDE);
    rig = d3d12_rig_open(cam);
    RUN(the_first_frames_make_no_pipeline_and_no_resource);
    RUN(multisampled_textures_are_resolved);
    RUN(every_resource_is_left_in_the_state_it_was_in);
    RUN(a_slow_gpu_costs_frames_and_never_a_wait);
    RUN(a_cancelled_list_is_a_dropped_frame);
    RUN(an_open_ticket_keeps_its_remainder_to_itself);
    RUN(without_a_list_the_frame_is_dropped);
    RUN(a_late_frame_arrives_with_no_further_call_and_is_read_on_another_thread);
    RUN(nothing_is_read_from_a_removed_device);
    RUN(it_can_outlive_the_recording);
    return 0;
}
