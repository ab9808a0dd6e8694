/* The EGL attributes that ask for a version. */
#ifndef CRASHCAM_TESTS_GL_EGL_CONTEXT_H
#define CRASHCAM_TESTS_GL_EGL_CONTEXT_H

#include "gl/calls.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

typedef struct egl_request {
    EGLenum api;
    EGLint renderable;
    EGLint attributes[7];
} egl_request;

static inline egl_request egl_request_for(test_gl_version v)
{
    return (egl_request){
        v.es ? EGL_OPENGL_ES_API : EGL_OPENGL_API,
        v.es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
        {EGL_CONTEXT_MAJOR_VERSION, v.number / 10, EGL_CONTEXT_MINOR_VERSION, v.number % 10,
         v.es ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
         v.core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT, EGL_NONE}};
}

#endif
