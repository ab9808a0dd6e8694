/* GL for the tests: GL(glClear)(...) looks the function up on first use, so that nothing links a GL library. */
#ifndef CRASHCAM_TESTS_GL_CALLS_H
#define CRASHCAM_TESTS_GL_CALLS_H

#include "crashcam_gl.h"
#include "support/check.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

/* Each way of making a context defines it. */
crashcam_gl_function test_gl_function(const char *name);

#define GL(name)                                                            \
    __extension__({                                                         \
        static crashcam_gl_function found;                                  \
        found = found ? found : test_gl_function(#name);                    \
        (__typeof__(name) *)found; /* NOLINT(bugprone-macro-parentheses) */ \
    })

typedef struct test_gl_version {
    bool es, core;
    int number; /* 33 for 3.3 */
} test_gl_version;

/* From "gl21", "core33" or "es30". */
static inline test_gl_version test_gl_version_named(const char *name)
{
    return (test_gl_version){name[0] == 'e', name[0] == 'c', atoi(name + strcspn(name, "123456789"))};
}

static inline test_gl_version test_gl_current_version(void)
{
    const char *text = (const char *)GL(glGetString)(GL_VERSION);
    CHECK(text);
    const char *digits = text + strcspn(text, "123456789");
    return (test_gl_version){text_starts_with(text, "OpenGL ES"), strstr(text, "Core Profile") != NULL,
                             (digits[0] - '0') * 10 + digits[2] - '0'};
}

#endif
