/* The calls of crashcam_gl.h: the choice between converting on the GPU and on the CPU. */
#include "capture/front.h"
#include "capture/gl/convert.h"
#include "capture/gl/readback.h"
#include "capture/gl/state.h"

#include <stdlib.h>

struct crashcam_gl {
    capture_front front;
    bool prefers_cpu;
    crashcam_result last_logged; /* so that a fault of every frame is told once */
    gl_api api;
    GLuint texture_framebuffer;
    gl_converter converter;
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

static crashcam_result start_transfer(crashcam_gl *gl, const gl_source *source, const sink_frame *frame,
                                      problem *why)
{
    bool readable = source->read.channels != 0;
    bool converted = !(gl->prefers_cpu && readable) && gl_converter_accepts(&gl->converter, &gl->api, source);
    if (converted && !gl_convert(&gl->converter, &gl->api, source, sink_canvas(gl->front.cam), frame->box, why)) {
        sink_log(gl->front.cam, CRASHCAM_LOG_WARNING, "OpenGL pictures will be converted on the CPU: %s",
                 why->text);
        converted = false;
    }
    if (!converted && !readable) {
        problem_set(why, "this context can neither convert nor read the picture's floating-point format");
        return CRASHCAM_ERROR_FORMAT;
    }
    if (!gl_readback_start(&gl->readback, &gl->api, frame, source, converted)) {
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
    gl_read_state saved;
    gl_source source;
    gl_read_state_enter(&gl->api, &saved);
    crashcam_result result = gl_source_open(&gl->api, picture, &gl->texture_framebuffer, &source, &why);
    if (result == CRASHCAM_OK) {
        result = start_transfer(gl, &source, frame, &why);
    }
    gl_converter_rest(&gl->converter, &gl->api);
    gl_source_close(&gl->api, &source);
    gl_read_state_leave(&gl->api, &saved);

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
        gl_read_state saved;
        gl_read_state_enter(&gl->api, &saved);
        gl_readback_delete_objects(&gl->readback, &gl->api);
        gl_converter_delete_objects(&gl->converter, &gl->api);
        gl_framebuffer_delete(&gl->api, gl->texture_framebuffer);
        gl_read_state_leave(&gl->api, &saved);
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
