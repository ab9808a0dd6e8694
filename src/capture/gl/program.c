/* The dialects of GLSL, and the steps from a text to a program. */
#include "capture/gl/program.h"

typedef struct dialect {
    const char *version, *vertex, *fragment;
} dialect;

#define ES_PRECISION "precision highp float;\nprecision highp sampler2D;\n"
#define OLD_VERTEX "attribute vec2 corner;\n"
#define NEW_VERTEX "in vec2 corner;\n"
#define OLD_FRAGMENT                                                        \
    "#define RESULT gl_FragColor\n#define SAMPLE(t, at) texture2D(t, at)\n" \
    "#define TEXTURE_SIZE(t, size) size\n"
#define NEW_FRAGMENT                                                   \
    "out vec4 RESULT;\n#define SAMPLE(t, at) textureLod(t, at, 0.0)\n" \
    "#define TEXTURE_SIZE(t, size) vec2(textureSize(t, 0))\n"

static dialect dialect_of(const gl_api *gl)
{
    if (!gl_has(gl, HAS_DESKTOP)) {
        return gl_has(gl, HAS_VERSION_3) ? (dialect){"#version 300 es\n" ES_PRECISION, NEW_VERTEX, NEW_FRAGMENT}
                                         : (dialect){"#version 100\n" ES_PRECISION, OLD_VERTEX, OLD_FRAGMENT};
    }
    if (!gl_has(gl, HAS_VERSION_3)) {
        return (dialect){"#version 110\n", OLD_VERTEX, OLD_FRAGMENT};
    }
    const char *version = gl->version >= 32   ? "#version 150\n"
                          : gl->version == 31 ? "#version 140\n"
                                              : "#version 130\n";
    return (dialect){version, NEW_VERTEX, NEW_FRAGMENT};
}

static bool attach_shader(const gl_api *gl, GLuint program, GLenum stage, const char *const parts[4], problem *why)
{
    GLint compiled = 0;
    char log[256] = "";
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 4, parts, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled || problem_set(why, "a shader did not compile: %s", log);
}

static const char *compute_version(const gl_api *gl)
{
    if (!gl_has(gl, HAS_DESKTOP)) {
        return "#version 310 es\n" ES_PRECISION;
    }
    return gl->version >= 43 ? "#version 430\n"
                             : "#version 330\n#extension GL_ARB_compute_shader : require\n"
                               "#extension GL_ARB_shader_storage_buffer_object : require\n"
                               "#extension GL_ARB_shading_language_420pack : require\n";
}

static bool link_program(const gl_api *gl, gl_program *program, problem *why)
{
    GLint linked = 0;
    char log[256] = "";
    gl->LinkProgram(program->name);
    gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
        return problem_set(why, "a program did not link: %s", log);
    }
    program->picture = gl->GetUniformLocation(program->name, "picture");
    program->given = gl->GetUniformLocation(program->name, "given");
    return true;
}

bool gl_program_build_draw(const gl_api *gl, gl_program *program, const char *defines, const unsigned char *text,
                           problem *why)
{
    dialect d = dialect_of(gl);
    const char *vertex[] = {d.version, d.vertex, "", "void main() { gl_Position = vec4(corner, 0.0, 1.0); }\n"};
    const char *fragment[] = {d.version, d.fragment, defines, (const char *)text};
    program->name = gl->CreateProgram();
    gl->BindAttribLocation(program->name, 0, "corner");
    return attach_shader(gl, program->name, GL_VERTEX_SHADER, vertex, why) &&
           attach_shader(gl, program->name, GL_FRAGMENT_SHADER, fragment, why) && link_program(gl, program, why);
}

bool gl_program_build_compute(const gl_api *gl, gl_program *program, const char *defines,
                              const unsigned char *text, problem *why)
{
    char binding[32];
    text_format(binding, sizeof binding, "#define BINDING %u\n", (unsigned)gl->storage_binding);
    const char *parts[] = {compute_version(gl), binding, defines, (const char *)text};
    program->name = gl->CreateProgram();
    return attach_shader(gl, program->name, GL_COMPUTE_SHADER, parts, why) && link_program(gl, program, why);
}

void gl_program_use(const gl_api *gl, const gl_program *program)
{
    gl->UseProgram(program->name);
    gl->Uniform1i(program->picture, (GLint)gl->texture_unit);
}

void gl_program_delete(const gl_api *gl, gl_program *program)
{
    if (program->name) {
        gl->DeleteProgram(program->name);
    }
    *program = (gl_program){0};
}
