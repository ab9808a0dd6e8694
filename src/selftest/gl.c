/* The scene in a texture of OpenGL or OpenGL ES, through crashcam_gl.h. */
#include "selftest/painter.h"
#include "selftest/system.h"

#include <string.h>

enum {
    GL_UNPACK_ROW_LENGTH = 0x0cf2,
    GL_TEXTURE_2D = 0x0de1,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_RGBA = 0x1908,
    GL_RENDERER = 0x1f01,
    GL_VERSION = 0x1f02,
    GL_RGBA8 = 0x8058,
    GL_COLOR_ATTACHMENT0 = 0x8ce0,
    GL_FRAMEBUFFER = 0x8d40
};

#ifdef _WIN32
#define GL_CALL __stdcall
#else
#define GL_CALL
#endif

/* clang-format off */
#define FUNCTIONS(X) \
    X(const char *, GetString, (unsigned name)) \
    X(unsigned, GetError, (void)) \
    X(void, Flush, (void)) \
    X(void, Finish, (void)) \
    X(void, PixelStorei, (unsigned name, int value)) \
    X(void, GenTextures, (int count, unsigned *names)) \
    X(void, BindTexture, (unsigned target, unsigned name)) \
    X(void, TexImage2D, (unsigned target, int level, int stored, int width, int height, int border, unsigned format, \
                         unsigned type, const void *data)) \
    X(void, TexSubImage2D, (unsigned target, int level, int x, int y, int width, int height, unsigned format, \
                            unsigned type, const void *data)) \
    X(void, GenFramebuffers, (int count, unsigned *names)) \
    X(void, BindFramebuffer, (unsigned target, unsigned name)) \
    X(void, FramebufferTexture2D, (unsigned target, unsigned attachment, unsigned kind, unsigned texture, int level))
/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DECLARE(result, name, parameters) static result(GL_CALL *gl##name) parameters;
#define LOAD(result, name, parameters)                         \
    gl##name = (result(GL_CALL *) parameters)find("gl" #name); \
    missing = gl##name ? missing : "gl" #name;
/* NOLINTEND(bugprone-macro-parentheses) */

FUNCTIONS(DECLARE)
static crashcam_gl_loader find;
static crashcam_gl *capture;
static crashcam_gl_picture picture;
static const uint8_t *first_frame;

static bool open_context(bool es, painter_gpu *gpu, problem *why)
{
    find = system_open_gl(es, why);
    if (!find) {
        return false;
    }
    const char *missing = NULL;
    FUNCTIONS(LOAD)
    if (missing) {
        return problem_set(why, "the driver is older than OpenGL 3: it lacks %s", missing);
    }
    text_copy(gpu->name, sizeof gpu->name, glGetString(GL_RENDERER));
    text_copy(gpu->driver, sizeof gpu->driver, glGetString(GL_VERSION));
    return true;
}

static bool open_gl(painter_route route, painter_gpu *gpu, problem *why)
{
    (void)route;
    return open_context(false, gpu, why);
}

static bool open_gles(painter_route route, painter_gpu *gpu, problem *why)
{
    (void)route;
    return open_context(true, gpu, why);
}

static const char *GL_CALL get_string_of_3_3(unsigned name)
{
    return name == GL_VERSION ? "3.3" : glGetString(name);
}

/* Makes the context look like one from before compute shaders, in which the capture draws instead. */
static crashcam_gl_function find_all_but_compute(const char *name)
{
    if (strcmp(name, "glGetString") == 0) {
        return strcmp(glGetString(GL_VERSION), "3.3") > 0 ? (crashcam_gl_function)get_string_of_3_3 : find(name);
    }
    return strcmp(name, "glDispatchCompute") == 0 ? NULL : find(name);
}

static bool has_no_error(problem *why)
{
    unsigned error = glGetError();
    return !error || problem_set(why, "OpenGL error 0x%x", error);
}

static bool prepare(crashcam *cam, painter_route route, const uint8_t *source, problem *why)
{
    unsigned texture;
    unsigned framebuffer;
    first_frame = source;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, SCENE_WIDTH);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SCENE_WIDTH, SCENE_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    picture = (crashcam_gl_picture){.struct_size = sizeof picture,
                                    .width = SCENE_WIDTH,
                                    .height = SCENE_HEIGHT,
                                    .texture = route == ROUTE_COPY ? 0 : texture,
                                    .framebuffer = route == ROUTE_COPY ? framebuffer : 0,
                                    .top_down = 1};
    crashcam_gl_options options = {.struct_size = sizeof options,
                                   .convert =
                                       route == ROUTE_CPU ? CRASHCAM_GL_CONVERT_CPU : CRASHCAM_GL_CONVERT_GPU,
                                   .get_proc_address = route == ROUTE_DRAWS ? find_all_but_compute : find};
    return has_no_error(why) &&
           painter_accepts(crashcam_gl_create(cam, &options, &capture), "crashcam_gl_create", why);
}

static bool present(painter_frame *frame, problem *why)
{
    const scene_stroke *stroke = &frame->stroke;
    glTexSubImage2D(GL_TEXTURE_2D, 0, (int)stroke->x, (int)stroke->y, (int)stroke->from.width,
                    (int)stroke->from.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    first_frame + stroke->from.y * SCENE_STRIDE + stroke->from.x * 4);
    picture.masks = frame->masks;
    picture.mask_count = frame->mask_count;
    crashcam_result result;
    PAINTER_TIMED(frame, result = crashcam_gl_capture(capture, &picture));
    glFlush(); /* in place of a swap */
    return painter_accepts(result, "crashcam_gl_capture", why);
}

static bool finish(problem *why)
{
    glFinish();
    return painter_accepts(crashcam_gl_poll(capture), "crashcam_gl_poll", why) && has_no_error(why);
}

const painter painter_gl = {open_gl, prepare, present, finish};
const painter painter_gles = {open_gles, prepare, present, finish};
