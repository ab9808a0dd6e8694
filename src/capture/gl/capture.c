/* The calls of crashcam_gl.h: the choice between a dispatch, two draws and the CPU. */
#include "capture/front.h"
#include "capture/gl/compute.h"
#include "capture/gl/draws.h"
#include "capture/gl/readback.h"

#include <stdlib.h>

struct crashcam_gl {
    capture_front front;
    bool prefers_cpu;
    crashcam_result last_logged; /* so that a fault of every frame is told once */
    gl_api api;
    gl_source_memory sources;
    gl_input input;
    gl_compute compute;
    gl_draws draws;
    gl_readback readback;
};

/* ---- Every frame ---- */

static crashcam_result collect(void *backend, uint32_t timeout_ms)
{
    (void)timeout_ms;
    crashcam_gl *gl = backend;
    gl_readback_poll(&gl->readback, &gl->api);
    return CRASHCAM_OK;
}

static crashcam_result judge(void *backend, void *request, front_picture *picture, problem *why)
{
    (void)backend;
    const crashcam_gl_picture *given = request;
    *picture = FRONT_PICTURE_OF(given);
    if (given->framebuffer && given->texture) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT, "a picture names a framebuffer or a texture, not both");
    }
    return CRASHCAM_OK;
}

typedef enum route { ROUTE_NONE, ROUTE_COMPUTE, ROUTE_DRAWS, ROUTE_CPU } route;

/* A shader's route is taken only if, as things stand now, the game could never know. */
static route choose_route(crashcam_gl *gl, gl_state *state, gl_source *source)
{
    const gl_api *calls = &gl->api;
    if (gl->prefers_cpu && gl_source_choose_read_format(calls, source)) {
        return ROUTE_CPU;
    }
    bool fits = source->width <= calls->largest_texture && source->height <= calls->largest_texture;
    if (fits && (gl->compute.ready || (gl_draws_are_possible(&gl->draws, calls) && !gl_is_counting(calls))) &&
        gl_state_take_program(state)) {
        return gl->compute.ready ? ROUTE_COMPUTE : ROUTE_DRAWS;
    }
    return gl_source_choose_read_format(calls, source) ? ROUTE_CPU : ROUTE_NONE;
}

static void warn_of_the_cpu(const crashcam_gl *gl, const problem *why)
{
    sink_log(gl->front.cam, CRASHCAM_LOG_WARNING, "OpenGL pictures will be converted on the CPU: %s", why->text);
}

static bool dispatch(crashcam_gl *gl, gl_state *state, const gl_source *source, const sink_frame *frame)
{
    if (!gl_readback_bind_canvas(&gl->readback, state, frame)) {
        return false;
    }
    gl_compute_convert(&gl->compute, &gl->input, state, source, sink_canvas(gl->front.cam), frame->box);
    gl_readback_send_canvas(&gl->readback, &gl->api);
    return true;
}

static crashcam_result start_transfer(crashcam_gl *gl, gl_state *state, gl_source *source, const sink_frame *frame,
                                      problem *why)
{
    route way = choose_route(gl, state, source);
    if (way == ROUTE_DRAWS &&
        !gl_draws_convert(&gl->draws, &gl->input, state, source, sink_canvas(gl->front.cam), frame->box, why)) {
        warn_of_the_cpu(gl, why);
        way = gl_source_choose_read_format(&gl->api, source) ? ROUTE_CPU : ROUTE_NONE;
    }
    if (way == ROUTE_NONE) {
        problem_set(why, "this context can neither convert nor read the picture's floating-point format");
        return CRASHCAM_ERROR_FORMAT;
    }
    gl_cargo cargo = way == ROUTE_DRAWS ? CARGO_PACKED : CARGO_PICTURE;
    if (way == ROUTE_COMPUTE ? !dispatch(gl, state, source, frame)
                             : !gl_readback_read(&gl->readback, state, frame, source, cargo)) {
        problem_set(why, "there is no memory to read the picture into");
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    return CRASHCAM_OK;
}

static crashcam_result start(void *backend, void *picture, const sink_frame *frame)
{
    crashcam_gl *gl = backend;
    if (gl_readback_is_full(&gl->readback)) {
        return front_no_room(&gl->front);
    }
    problem why;
    gl_state state;
    gl_source source;
    gl_state_begin(&state, &gl->api);
    crashcam_result result = gl_source_open(&state, picture, &gl->sources, &source, &why);
    if (result == CRASHCAM_OK) {
        result = start_transfer(gl, &state, &source, frame, &why);
    }
    gl_draws_rest(&gl->draws, &gl->api);
    gl_input_rest(&gl->input, &gl->api);
    gl_source_close(&gl->api, &source);
    gl_state_end(&state);
    /* Such a renderer has mostly done the work by now, and a game need not poll after its swap. */
    if (gl->api.software && gl_has(&gl->api, HAS_FENCES)) {
        gl_readback_poll(&gl->readback, &gl->api);
    }

    if (result != CRASHCAM_OK) {
        sink_drop(gl->front.cam);
        if (result != gl->last_logged) {
            sink_log(gl->front.cam, CRASHCAM_LOG_ERROR, "cannot capture OpenGL: %s", why.text);
        }
    }
    gl->last_logged = result;
    return result;
}

static const capture_api api = {.capture_call = "crashcam_gl_capture",
                                .options = {STRUCT_SIZES(crashcam_gl_options, get_proc_address)},
                                .picture = {STRUCT_SIZES(crashcam_gl_picture, window),
                                            .reserved = {STRUCT_FIELD(crashcam_gl_picture, reserved)}},
                                .collect = collect,
                                .judge = judge,
                                .start = start};

/* ---- The calls ---- */

/* Here, so that no later frame waits for the compiler. */
static void build_programs(crashcam_gl *gl)
{
    problem why;
    if (gl_has(&gl->api, HAS_COMPUTE) && gl_compute_build(&gl->compute, &gl->api, &why)) {
        return;
    }
    if (gl_has(&gl->api, HAS_COMPUTE)) {
        sink_log(gl->front.cam, CRASHCAM_LOG_WARNING, "OpenGL capture does without compute shaders: %s", why.text);
    }
    if (gl_draws_are_possible(&gl->draws, &gl->api) && !gl_draws_build(&gl->draws, &gl->api, &why)) {
        warn_of_the_cpu(gl, &why);
    }
}

static crashcam_result load(crashcam_gl *gl, const crashcam_gl_options *options)
{
    problem why;
    if (!gl_api_load(&gl->api, options->get_proc_address, &why)) {
        sink_log(gl->front.cam, CRASHCAM_LOG_ERROR, "cannot capture OpenGL: %s", why.text);
        return CRASHCAM_ERROR_GRAPHICS;
    }
    gl->prefers_cpu = options->convert == CRASHCAM_GL_CONVERT_CPU ||
                      (options->convert == CRASHCAM_GL_CONVERT_AUTO && gl->api.software);
    if (!gl_readback_init(&gl->readback, &gl->api, gl->front.cam, gl->prefers_cpu && gl->api.software)) {
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    if (!gl->prefers_cpu) {
        build_programs(gl);
    }
    sink_set_gpu(gl->front.cam, gl->api.vendor_id, gl->api.renderer);
    return CRASHCAM_OK;
}

crashcam_result crashcam_gl_create(crashcam *cam, const crashcam_gl_options *options, crashcam_gl **gl)
{
    crashcam_gl_options ours;
    crashcam_result result = front_read_options(&api, cam, gl, &ours, options);
    if (result != CRASHCAM_OK) {
        return result;
    }
    if (!ours.get_proc_address || ours.convert > CRASHCAM_GL_CONVERT_CPU) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    crashcam_gl *made = calloc(1, sizeof *made);
    if (!made) {
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    made->front = front_open(&api, cam);
    result = load(made, &ours);
    if (result == CRASHCAM_OK) {
        *gl = made;
    } else {
        crashcam_gl_abandon(made);
    }
    return result;
}

crashcam_result crashcam_gl_poll(crashcam_gl *gl)
{
    return front_is_active(gl) ? front_flush(gl, 0) : CRASHCAM_OFF;
}

crashcam_result crashcam_gl_capture(crashcam_gl *gl, const crashcam_gl_picture *picture)
{
    crashcam_gl_picture ours;
    return front_capture(gl, &ours, picture);
}

void crashcam_gl_destroy(crashcam_gl *gl)
{
    if (front_is_ours(gl)) {
        crashcam_gl_poll(gl);
        gl_state state;
        gl_state_begin(&state, &gl->api);
        gl_state_take(&state, STATE_FRAMEBUFFERS);
        gl_readback_delete_objects(&gl->readback, &state);
        gl_compute_delete_objects(&gl->compute, &gl->api);
        gl_draws_delete_objects(&gl->draws, &gl->api);
        gl_input_delete_objects(&gl->input, &gl->api);
        gl_framebuffer_delete(&gl->api, gl->sources.texture_framebuffer);
        gl_state_end(&state);
    }
    crashcam_gl_abandon(gl);
}

void crashcam_gl_abandon(crashcam_gl *gl)
{
    if (front_is_ours(gl)) {
        gl_readback_free(&gl->readback);
        front_close(&gl->front);
        free(gl);
    }
}
