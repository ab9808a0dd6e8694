/* The calls of crashcam_gl.h: validation, and the choice between converting on the GPU and on the CPU. */
#include "capture/gl/convert.h"
#include "capture/gl/readback.h"
#include "capture/gl/state.h"
#include "os/os.h"

#include <stdlib.h>

#define FIRST_OPTIONS_SIZE (offsetof(crashcam_gl_options, get_proc_address) + sizeof(crashcam_gl_loader))
#define FIRST_PICTURE_SIZE (offsetof(crashcam_gl_picture, window) + sizeof(uint64_t))

struct crashcam_gl {
    crashcam *cam;
    uint32_t fork_count;
    bool prefers_cpu;
    crashcam_result last_logged; /* so that a fault of every frame is told once */
    gl_api api;
    GLuint texture_holder;
    gl_converter converter;
    gl_readback readback;
    sink_frame frame;
};

static crashcam_result load(crashcam_gl *gl, const crashcam_gl_options *options)
{
    problem why;
    if (!gl_api_load(&gl->api, options->get_proc_address, &why)) {
        sink_log(gl->cam, CRASHCAM_LOG_ERROR, "cannot capture OpenGL: %s", why.text);
        return CRASHCAM_ERROR_GRAPHICS;
    }
    gl->prefers_cpu = options->convert == CRASHCAM_GL_CONVERT_CPU ||
                      (options->convert == CRASHCAM_GL_CONVERT_AUTO && gl->api.software);
    if (!gl_readback_init(&gl->readback, &gl->api, gl->cam, gl->prefers_cpu && gl->api.software)) {
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    sink_set_gpu(gl->cam, gl->api.vendor_id, gl->api.renderer);
    return CRASHCAM_OK;
}

crashcam_result crashcam_gl_create(crashcam *cam, const crashcam_gl_options *options, crashcam_gl **gl)
{
    if (gl) {
        *gl = NULL;
    }
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    crashcam_gl_options ours;
    crashcam_result result =
        gl ? sink_read_struct(&ours, sizeof ours, FIRST_OPTIONS_SIZE, options) : CRASHCAM_ERROR_ARGUMENT;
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
    sink_retain(cam);
    made->cam = cam;
    made->fork_count = os_fork_count();
    result = load(made, &ours);
    if (result == CRASHCAM_OK) {
        *gl = made;
    } else {
        crashcam_gl_abandon(made);
    }
    return result;
}

static crashcam_result read_picture(crashcam_gl_picture *ours, const crashcam_gl_picture *theirs)
{
    crashcam_result result = sink_read_struct(ours, sizeof *ours, FIRST_PICTURE_SIZE, theirs);
    if (result != CRASHCAM_OK) {
        return result;
    }
    if (ours->reserved) {
        return CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    if (ours->color_space > CRASHCAM_COLOR_SPACE_PQ) {
        return CRASHCAM_ERROR_FORMAT;
    }
    return ours->framebuffer && ours->texture ? CRASHCAM_ERROR_ARGUMENT : CRASHCAM_OK;
}

static crashcam_result start_transfer(crashcam_gl *gl, const gl_source *source, problem *why)
{
    bool readable = source->read.channels != 0;
    bool converted = !(gl->prefers_cpu && readable) && gl_converter_accepts(&gl->converter, &gl->api, source);
    if (converted && !gl_convert(&gl->converter, &gl->api, source, sink_canvas(gl->cam), gl->frame.box, why)) {
        sink_log(gl->cam, CRASHCAM_LOG_WARNING, "OpenGL pictures will be converted on the CPU: %s", why->text);
        converted = false;
    }
    if (!converted && !readable) {
        problem_set(why, "this context can neither convert nor read the picture's floating-point format");
        return CRASHCAM_ERROR_FORMAT;
    }
    if (!gl_readback_start(&gl->readback, &gl->api, &gl->frame, source, converted)) {
        problem_set(why, "there is no memory to read the picture into");
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    return CRASHCAM_OK;
}

static crashcam_result capture_due_frame(crashcam_gl *gl, const crashcam_gl_picture *picture)
{
    if (gl_readback_is_full(&gl->readback)) {
        sink_drop(gl->cam);
        return CRASHCAM_OK;
    }
    problem why;
    gl_read_state saved;
    gl_source source;
    gl_read_state_enter(&gl->api, &saved);
    crashcam_result result = gl_source_open(&gl->api, picture, &gl->texture_holder, &source, &why);
    if (result == CRASHCAM_OK) {
        result = start_transfer(gl, &source, &why);
    }
    gl_source_close(&gl->api, &source);
    gl_read_state_leave(&gl->api, &saved);

    if (result != CRASHCAM_OK) {
        sink_drop(gl->cam);
        if (result != gl->last_logged) {
            sink_log(gl->cam, CRASHCAM_LOG_ERROR, "cannot capture OpenGL: %s", why.text);
        }
    }
    gl->last_logged = result;
    return result;
}

crashcam_result crashcam_gl_poll(crashcam_gl *gl)
{
    if (!gl || !sink_active(gl->cam)) {
        return CRASHCAM_OFF;
    }
    gl_readback_poll(&gl->readback, &gl->api);
    return CRASHCAM_OK;
}

crashcam_result crashcam_gl_capture(crashcam_gl *gl, const crashcam_gl_picture *picture)
{
    if (crashcam_gl_poll(gl) == CRASHCAM_OFF) {
        return CRASHCAM_OFF;
    }
    crashcam_gl_picture ours;
    crashcam_result result = read_picture(&ours, picture);
    if (result != CRASHCAM_OK) {
        /* No picture, but no hang either. */
        crashcam_heartbeat(gl->cam);
        return result;
    }
    sink_picture presented = {.width = ours.width,
                              .height = ours.height,
                              .window = ours.window,
                              .window_kind = ours.window_kind,
                              .mask_count = ours.mask_count,
                              .masks = ours.masks};
    result = sink_present(gl->cam, &presented, &gl->frame);
    crashcam_result captured = gl->frame.due ? capture_due_frame(gl, &ours) : CRASHCAM_OK;
    return captured != CRASHCAM_OK ? captured : result;
}

void crashcam_gl_destroy(crashcam_gl *gl)
{
    if (gl && gl->fork_count == os_fork_count()) {
        crashcam_gl_poll(gl);
        gl_readback_delete_objects(&gl->readback, &gl->api);
        gl_converter_delete_objects(&gl->converter, &gl->api);
        if (gl->texture_holder) {
            gl->api.DeleteFramebuffers(1, &gl->texture_holder);
        }
    }
    crashcam_gl_abandon(gl);
}

void crashcam_gl_abandon(crashcam_gl *gl)
{
    if (gl && gl->fork_count == os_fork_count()) {
        gl_readback_free(&gl->readback);
        sink_release(gl->cam);
        free(gl);
    }
}
