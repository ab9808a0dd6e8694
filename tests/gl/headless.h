/* A current context with no window to see: EGL, or WGL on Windows. One at a time. */
#ifndef CRASHCAM_TESTS_GL_HEADLESS_H
#define CRASHCAM_TESTS_GL_HEADLESS_H

#include "gl/calls.h"

/* The driver may give a later version. */
void headless_open(test_gl_version version);
void headless_close(void);

/* A texture with one level, left bound, and a framebuffer around it, left bound too. */
typedef struct test_target {
    GLuint texture, framebuffer;
} test_target;

static inline test_target test_target_make(GLenum internal, uint32_t width, uint32_t height, GLenum channels,
                                           GLenum type, const void *data)
{
    test_target target;
    GL(glGenTextures)(1, &target.texture);
    GL(glBindTexture)(GL_TEXTURE_2D, target.texture);
    GL(glTexImage2D)(GL_TEXTURE_2D, 0, (GLint)internal, (GLsizei)width, (GLsizei)height, 0, channels, type, data);
    GL(glGenFramebuffers)(1, &target.framebuffer);
    GL(glBindFramebuffer)(GL_FRAMEBUFFER, target.framebuffer);
    GL(glFramebufferTexture2D)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    CHECK(GL(glGetError)() == GL_NO_ERROR);
    return target;
}

static inline void test_target_delete(test_target target)
{
    GL(glDeleteFramebuffers)(1, &target.framebuffer);
    GL(glDeleteTextures)(1, &target.texture);
}

#endif
