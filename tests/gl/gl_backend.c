/* The conformance suite on OpenGL, with awkward state around every capture:
 *     conformance_gl CONTEXT framebuffer|texture gpu|cpu [full]
 * CONTEXT is as in test_gl_version_named. Mesa's variables can take versions and extensions away first. */
#include "conformance/backend.h"
#include "gl/awkward.h"
#include "gl/headless.h"

typedef struct backend {
    test_gl_version version;
    bool by_texture;
    uint32_t convert;
    crashcam_gl *capture;
    awkward *awkward;
} backend;

static backend the_backend;

static void *open_gl(crashcam *cam, const void *variant)
{
    (void)variant;
    backend *b = &the_backend;
    headless_open(b->version);
    printf("version %s\n", GL(glGetString)(GL_VERSION));
    b->awkward = awkward_create();
    crashcam_gl_options options = {
        .struct_size = sizeof options, .convert = b->convert, .get_proc_address = test_gl_function};
    CHECK(crashcam_gl_create(cam, &options, &b->capture) == CRASHCAM_OK);
    return b;
}

static test_target upload(const backend *b, const conformance_picture *picture, bool top_down)
{
    static const struct {
        GLenum internal, channels, type;
    } formats[] = {[CRASHCAM_FORMAT_BGRA8] = {GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE},
                   [CRASHCAM_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                   [CRASHCAM_FORMAT_RGB10A2] = {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
                   [CRASHCAM_FORMAT_BGR10A2] = {GL_RGB10_A2, GL_BGRA, GL_UNSIGNED_INT_2_10_10_10_REV},
                   [CRASHCAM_FORMAT_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT}};
    const crashcam_pixels *p = &picture->pixels;
    size_t row_bytes = (size_t)p->stride;
    uint8_t *rows = malloc(row_bytes * p->height + 1);
    CHECK(rows);
    for (size_t y = 0; y < p->height; y++) {
        memcpy(rows + (top_down ? y : p->height - 1 - y) * row_bytes, (const uint8_t *)p->data + y * row_bytes,
               row_bytes);
    }
    GLenum internal = picture->srgb_image ? GL_SRGB8_ALPHA8 : formats[p->format].internal;
    test_target target = test_target_make(b->version.es && b->version.number < 30 ? GL_RGBA : internal, p->width,
                                          p->height, formats[p->format].channels, formats[p->format].type, rows);
    free(rows);
    return target;
}

static crashcam_result present(void *self, const conformance_picture *picture)
{
    backend *b = self;
    const crashcam_pixels *p = &picture->pixels;
    /* By size, because the suite shows some pictures twice and wants the very same bytes. */
    bool top_down = (p->width + p->height) % 2;
    test_target target = upload(b, picture, top_down);
    awkward_enter(b->awkward);
    crashcam_result result = crashcam_gl_capture(
        b->capture, &(crashcam_gl_picture){.struct_size = picture->unsized ? 0 : sizeof(crashcam_gl_picture),
                                           .color_space = p->color_space,
                                           .width = p->width,
                                           .height = p->height,
                                           .framebuffer = b->by_texture ? 0 : target.framebuffer,
                                           .texture = b->by_texture ? target.texture : 0,
                                           .top_down = top_down,
                                           .window = p->window,
                                           .window_kind = p->window_kind,
                                           .masks = p->masks,
                                           .mask_count = p->mask_count});
    awkward_leave(b->awkward);
    test_target_delete(target);
    return result;
}

static void finish(void *self)
{
    backend *b = self;
    GL(glFinish)();
    awkward_enter(b->awkward);
    /* A context with no fences hands a frame over two polls later. */
    CHECK(crashcam_gl_poll(b->capture) == CRASHCAM_OK && crashcam_gl_poll(b->capture) == CRASHCAM_OK);
    awkward_leave(b->awkward);
}

static void close_gl(void *self)
{
    backend *b = self;
    awkward_enter(b->awkward);
    crashcam_gl_destroy(b->capture);
    awkward_leave(b->awkward);
    awkward_destroy(b->awkward);
    headless_close();
}

static uint32_t formats_of(test_gl_version v)
{
    uint32_t rgba = CONFORMANCE_FORMAT(CRASHCAM_FORMAT_RGBA8);
    if (!v.es) {
        return CONFORMANCE_ALL_FORMATS;
    }
    return v.number < 30
               ? rgba
               : rgba | CONFORMANCE_FORMAT(CRASHCAM_FORMAT_RGB10A2) | CONFORMANCE_FORMAT(CRASHCAM_FORMAT_RGBA16F);
}

int main(int count, char **arguments)
{
    CHECK_THAT(count >= 4, "usage: conformance_gl CONTEXT framebuffer|texture gpu|cpu [full]");
    test_gl_version version = test_gl_version_named(arguments[1]);
    the_backend =
        (backend){.version = version,
                  .by_texture = strcmp(arguments[2], "texture") == 0,
                  .convert = strcmp(arguments[3], "gpu") == 0 ? CRASHCAM_GL_CONVERT_GPU : CRASHCAM_GL_CONVERT_CPU};
    conformance_backend row = {.name = "gl",
                               .formats = formats_of(version),
                               .has_srgb_images = !version.es || version.number >= 30,
                               .brief = count == 4,
                               .open = open_gl,
                               .present = present,
                               .finish = finish,
                               .close = close_gl};
    return conformance_main(1, arguments, &row, 1);
}
