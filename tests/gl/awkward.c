/* Each piece of state here would spoil a capture that did not set it aside. */
#include "gl/awkward.h"

#include "gl/snapshot.h"

enum { OBJECTS = 6, SIDE = 4, BUFFER_BYTES = 64, FILLING = 0x5a };

struct awkward {
    test_gl_version version;
    snapshot *snapshot;
    uint32_t presents;
    GLuint textures[OBJECTS], buffers[OBJECTS], framebuffers[OBJECTS], program, vertex_array, sampler;
};

static bool at_least(const awkward *a, int desktop, int es)
{
    int least = a->version.es ? es : desktop;
    return least && a->version.number >= least;
}

static bool is_legacy(const awkward *a)
{
    return !a->version.es && !a->version.core;
}

GLuint awkward_program(void)
{
    test_gl_version v = test_gl_current_version();
    const char *version = v.es ? "#version 100\n" : v.core ? "#version 150\n" : "#version 110\n";
    const char *texts[2][2] = {{version, "void main() { gl_Position = vec4(0.0); }"}, {version, "void main() {}"}};
    GLuint program = GL(glCreateProgram)();
    for (int i = 0; i < 2; i++) {
        GLuint shader = GL(glCreateShader)(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GL(glShaderSource)(shader, 2, texts[i], NULL);
        GL(glCompileShader)(shader);
        GL(glAttachShader)(program, shader);
        GL(glDeleteShader)(shader);
    }
    GL(glLinkProgram)(program);
    return program;
}

awkward *awkward_create(void)
{
    awkward *a = calloc(1, sizeof *a);
    CHECK(a);
    a->version = test_gl_current_version();
    a->snapshot = snapshot_create();
    a->program = awkward_program();
    uint8_t filling[BUFFER_BYTES];
    memset(filling, FILLING, sizeof filling);
    GL(glGenTextures)(OBJECTS, a->textures);
    GL(glGenBuffers)(OBJECTS, a->buffers);
    GL(glGenFramebuffers)(OBJECTS, a->framebuffers);
    for (int i = 0; i < OBJECTS; i++) {
        GL(glBindTexture)(GL_TEXTURE_2D, a->textures[i]);
        GL(glTexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, filling);
        GL(glBindFramebuffer)(GL_FRAMEBUFFER, a->framebuffers[i]);
        GL(glFramebufferTexture2D)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, a->textures[i], 0);
        GL(glBindBuffer)(GL_ARRAY_BUFFER, a->buffers[i]);
        GL(glBufferData)(GL_ARRAY_BUFFER, sizeof filling, filling, GL_STATIC_DRAW);
    }
    GL(glBindFramebuffer)(GL_FRAMEBUFFER, 0);
    if (at_least(a, 33, 30)) {
        GL(glGenVertexArrays)(1, &a->vertex_array);
        GL(glGenSamplers)(1, &a->sampler);
    }
    CHECK(GL(glGetError)() == GL_NO_ERROR);
    return a;
}

static void set_switches(const awkward *a, bool on)
{
    const struct {
        GLenum name;
        bool exists;
    } switches[] = {{GL_BLEND, true},
                    {GL_CULL_FACE, true},
                    {GL_SCISSOR_TEST, true},
                    {GL_DEPTH_TEST, true},
                    {GL_STENCIL_TEST, true},
                    {GL_SAMPLE_COVERAGE, true},
                    {GL_RASTERIZER_DISCARD, at_least(a, 30, 30)},
                    {GL_FRAMEBUFFER_SRGB, at_least(a, 30, 0)},
                    {GL_COLOR_LOGIC_OP, !a->version.es},
                    {GL_CLIP_DISTANCE0, !a->version.es},
                    {GL_ALPHA_TEST, is_legacy(a)},
                    {GL_POLYGON_STIPPLE, is_legacy(a)}};
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (switches[i].exists) {
            (on ? GL(glEnable) : GL(glDisable))(switches[i].name);
        }
    }
}

static void set_drawing(const awkward *a, bool on)
{
    set_switches(a, on);
    GL(glBlendFunc)(GL_ZERO, GL_ONE);
    GL(glCullFace)(GL_FRONT_AND_BACK);
    GL(glDepthFunc)(GL_NEVER);
    GL(glStencilFunc)(GL_NEVER, 0, 0);
    GL(glSampleCoverage)(0, GL_FALSE);
    GL(glScissor)(1, 1, 1, 1);
    GL(glViewport)(3, 5, 7, 11);
    GL(glColorMask)(!on, GL_TRUE, !on, !on);
    if (!a->version.es) {
        GL(glLogicOp)(GL_CLEAR);
        GL(glPolygonMode)(is_legacy(a) ? GL_FRONT : GL_FRONT_AND_BACK, on ? GL_LINE : GL_FILL);
    }
    if (is_legacy(a)) {
        GL(glAlphaFunc)(GL_NEVER, 0);
        GL(glPolygonStipple)((const GLubyte[128]){0});
        GL(glClipPlane)(GL_CLIP_PLANE0, (const GLdouble[]){0, 0, 0, -1});
    }
    if (on && at_least(a, 30, 32)) {
        GL(glDisablei)(GL_BLEND, 1);
        GL(glColorMaski)(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
    }
    if (at_least(a, 45, 0)) {
        GL(glClipControl)(on ? GL_UPPER_LEFT : GL_LOWER_LEFT, on ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    }
    if (on && at_least(a, 41, 0)) {
        GL(glDisablei)(GL_SCISSOR_TEST, 1);
        GL(glViewportIndexedf)(1, 2, 4, 6, 8);
    }
}

static void set_reading(const awkward *a, bool on)
{
    GL(glPixelStorei)(GL_PACK_ALIGNMENT, on ? 8 : 4);
    if (at_least(a, 21, 30)) {
        GL(glPixelStorei)(GL_PACK_ROW_LENGTH, on ? 3 : 0);
        GL(glPixelStorei)(GL_PACK_SKIP_ROWS, on ? 5 : 0);
        GL(glPixelStorei)(GL_PACK_SKIP_PIXELS, on ? 7 : 0);
        GL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, on ? a->buffers[0] : 0);
        GL(glBindBuffer)(GL_PIXEL_UNPACK_BUFFER, on ? a->buffers[1] : 0);
        GL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, 0);
        if (on) {
            GL(glReadBuffer)(GL_NONE);
        }
    }
    if (!a->version.es) {
        GL(glPixelStorei)(GL_PACK_SWAP_BYTES, on);
    }
    if (at_least(a, 30, 0)) {
        GL(glClampColor)(GL_CLAMP_READ_COLOR, on ? GL_TRUE : GL_FIXED_ONLY);
    }
    if (is_legacy(a) && strstr((const char *)GL(glGetString)(GL_EXTENSIONS), "GL_MESA_pack_invert")) {
        GL(glPixelStorei)(GL_PACK_INVERT_MESA, on);
    }
    if (is_legacy(a)) {
        GL(glPixelTransferf)(GL_GREEN_SCALE, on ? .25f : 1);
        GL(glPixelTransferf)(GL_RED_BIAS, on ? .5f : 0);
    }
}

static void set_bindings(const awkward *a, bool on)
{
    GLint units = 0;
    GL(glGetIntegerv)(GL_MAX_TEXTURE_IMAGE_UNITS, &units);
    for (GLuint unit = 0; unit < (GLuint)units; unit++) {
        GL(glActiveTexture)(GL_TEXTURE0 + unit);
        GL(glBindTexture)(GL_TEXTURE_2D, on ? a->textures[unit % OBJECTS] : 0);
        if (a->sampler) {
            GL(glBindSampler)(unit, on ? a->sampler : 0);
        }
    }
    GL(glActiveTexture)(on ? GL_TEXTURE3 : GL_TEXTURE0);
    GL(glUseProgram)(on ? a->program : 0);
    if (a->vertex_array) {
        GL(glBindVertexArray)(on ? a->vertex_array : 0);
    }
    GL(glBindBuffer)(GL_ARRAY_BUFFER, on ? a->buffers[2] : 0);
    GL(glBindFramebuffer)(GL_FRAMEBUFFER, on ? a->framebuffers[0] : 0);
    if (on && at_least(a, 21, 30)) {
        GL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, a->framebuffers[1]);
    }
}

/* In turn whole and in part. */
static void set_storage(const awkward *a, bool on)
{
    for (GLuint index = 0; at_least(a, 43, 31) && index < 8; index++) {
        if (on && a->presents % 2) {
            GL(glBindBufferRange)(GL_SHADER_STORAGE_BUFFER, index, a->buffers[3], 16, 32);
        } else {
            GL(glBindBufferBase)(GL_SHADER_STORAGE_BUFFER, index, on ? a->buffers[4] : 0);
        }
        GL(glBindBuffer)(GL_SHADER_STORAGE_BUFFER, on ? a->buffers[5] : 0);
    }
}

/* On every other present. */
static void fill_attribute_stack(const awkward *a, bool on)
{
    GLint size = 0;
    if (is_legacy(a) && a->presents % 2) {
        GL(glGetIntegerv)(GL_MAX_ATTRIB_STACK_DEPTH, &size);
    }
    for (GLint i = 0; i < size; i++) {
        if (on) {
            GL(glPushAttrib)(GL_HINT_BIT);
        } else {
            GL(glPopAttrib)();
        }
    }
}

/* With an error pending on every present, one of ours could hide behind it. */
static bool leaves_an_error(const awkward *a)
{
    return a->presents % 3 == 0;
}

void awkward_enter(awkward *a)
{
    a->presents++;
    set_drawing(a, true);
    set_reading(a, true);
    set_bindings(a, true);
    set_storage(a, true);
    fill_attribute_stack(a, true);
    snapshot_take(a->snapshot);
    CHECK(GL(glGetError)() == GL_NO_ERROR);
    if (leaves_an_error(a)) {
        GL(glLineWidth)(-1);
    }
}

static void check_objects(const awkward *a)
{
    for (int i = 0; i < OBJECTS; i++) {
        uint8_t bytes[BUFFER_BYTES] = {0};
        GLint size = 0;
        CHECK(GL(glIsTexture)(a->textures[i]) && GL(glIsBuffer)(a->buffers[i]));
        GL(glBindBuffer)(GL_ARRAY_BUFFER, a->buffers[i]);
        GL(glGetBufferParameteriv)(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
        GL(glBindFramebuffer)(GL_FRAMEBUFFER, a->framebuffers[i]);
        GL(glReadPixels)(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
        CHECK(size == BUFFER_BYTES && bytes[0] == FILLING && memcmp(bytes, bytes + 1, sizeof bytes - 1) == 0);
    }
    GL(glBindFramebuffer)(GL_FRAMEBUFFER, 0);
}

void awkward_leave(awkward *a)
{
    GLenum error = GL(glGetError)();
    CHECK_THAT(error == (leaves_an_error(a) ? GL_INVALID_VALUE : GL_NO_ERROR), "the error is 0x%04x", error);
    snapshot_check(a->snapshot);
    set_reading(a, false);
    set_drawing(a, false);
    set_bindings(a, false);
    set_storage(a, false);
    fill_attribute_stack(a, false);
    check_objects(a);
    CHECK(GL(glGetError)() == GL_NO_ERROR);
}

void awkward_destroy(awkward *a)
{
    if (a) {
        snapshot_destroy(a->snapshot);
    }
    free(a);
}
