/* A game that chooses the names of its objects itself, and so may choose ours. */
#include "conformance/tap.h"
#include "gl/headless.h"

enum { SIDE = 128, NAMES = 24, WHITE_LUMA = 235 };

static crashcam *cam;
static crashcam_gl *gl;
static test_target target;

static void capture(bool by_texture)
{
    tap_make_due(cam);
    crashcam_gl_picture picture = {.struct_size = sizeof picture,
                                   .width = SIDE,
                                   .height = SIDE,
                                   .texture = by_texture ? target.texture : 0,
                                   .framebuffer = by_texture ? 0 : target.framebuffer};
    CHECK(crashcam_gl_capture(gl, &picture) == CRASHCAM_OK && GL(glGetError)() == GL_NO_ERROR);
}

static int take_white_frames(void)
{
    static uint8_t frame[256 * SIDE * 3 / 2];
    GL(glFinish)();
    CHECK(crashcam_gl_poll(gl) == CRASHCAM_OK);
    int count = 0;
    for (; tap_take(cam, frame); count++) {
        CHECK(frame[0] == WHITE_LUMA && frame[256 * (SIDE - 1) + SIDE - 1] == WHITE_LUMA);
    }
    return count;
}

/* A texture of a kind that ours are not, in a framebuffer, and a buffer, each holding its own name. */
static void take_name(GLuint name)
{
    GL(glBindTexture)(GL_TEXTURE_1D, name);
    GL(glTexImage1D)(GL_TEXTURE_1D, 0, GL_RGBA8, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &name);
    GL(glBindFramebufferEXT)(GL_FRAMEBUFFER, name);
    GL(glFramebufferTexture1DEXT)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_1D, name, 0);
    GL(glBindBuffer)(GL_ARRAY_BUFFER, name);
    GL(glBufferData)(GL_ARRAY_BUFFER, sizeof name, &name, GL_STATIC_DRAW);
    CHECK_THAT(GL(glGetError)() == GL_NO_ERROR, "name %u", name);
}

static void check_name(GLuint name)
{
    GLuint pixel = 0;
    GLuint word = 0;
    GL(glBindFramebufferEXT)(GL_FRAMEBUFFER, name);
    GL(glReadPixels)(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    GL(glBindBuffer)(GL_ARRAY_BUFFER, name);
    GL(glGetBufferSubData)(GL_ARRAY_BUFFER, 0, sizeof word, &word);
    CHECK_THAT(pixel == name && word == name && GL(glIsTexture)(name) && GL(glGetError)() == GL_NO_ERROR,
               "name %u", name);
}

static void begin(uint32_t convert)
{
    headless_open(test_gl_version_named("gl21"));
    cam = tap_open(SIDE, SIDE);
    target = test_target_make(GL_RGBA8, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    CHECK(target.texture == 1 && target.framebuffer == 1);
    GL(glClearColor)(1, 1, 1, 1);
    GL(glClear)(GL_COLOR_BUFFER_BIT);
    crashcam_gl_options options = {
        .struct_size = sizeof options, .convert = convert, .get_proc_address = test_gl_function};
    CHECK(crashcam_gl_create(cam, &options, &gl) == CRASHCAM_OK);
}

static void the_game_keeps_every_name_that_it_takes(void)
{
    for (int captures_after = 0; captures_after <= 6; captures_after += 6) {
        begin(CRASHCAM_GL_CONVERT_GPU);
        for (int i = 0; i < 4; i++) {
            capture(i % 2);
            CHECK(i == 3 || take_white_frames() == 1);
        }
        for (GLuint name = 2; name <= NAMES; name++) {
            take_name(name);
        }
        take_white_frames();
        for (int i = 0; i < captures_after; i++) {
            capture(i % 2);
            CHECK(take_white_frames() == 1);
        }
        crashcam_gl_destroy(gl);
        for (GLuint name = 2; name <= NAMES; name++) {
            check_name(name);
        }
        crashcam_stop(cam);
        headless_close();
    }
}

static void capturing_does_not_drive_the_games_names_up(void)
{
    begin(CRASHCAM_GL_CONVERT_GPU);
    for (int i = 0; i < 2 * NAMES; i++) {
        capture(i % 2);
        CHECK(take_white_frames() == 1);
    }
    GLuint names[3];
    GL(glGenTextures)(1, &names[0]);
    GL(glGenBuffers)(1, &names[1]);
    GL(glGenFramebuffers)(1, &names[2]);
    CHECK(names[0] < NAMES && names[1] < NAMES && names[2] < NAMES);
    crashcam_gl_destroy(gl);
    crashcam_stop(cam);
    headless_close();
}

int main(void)
{
    RUN(the_game_keeps_every_name_that_it_takes);
    RUN(capturing_does_not_drive_the_games_names_up);
    return 0;
}
