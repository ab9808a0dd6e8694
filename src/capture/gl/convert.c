/* The programs, textures and draws of the conversion. Each object is made when it is first needed. */
#include "capture/gl/convert.h"

#include "capture/gl/state.h"
#include "embedded/gl_fit_shader.h"
#include "embedded/gl_pack_shader.h"

/* ---- Programs ---- */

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

static bool build_program(const gl_api *gl, gl_program *program, const char *defines, const unsigned char *text,
                          problem *why)
{
    dialect d = dialect_of(gl);
    const char *vertex[] = {d.version, d.vertex, "", "void main() { gl_Position = vec4(corner, 0.0, 1.0); }\n"};
    const char *fragment[] = {d.version, d.fragment, defines, (const char *)text};
    program->name = gl->CreateProgram();
    if (!attach_shader(gl, program->name, GL_VERTEX_SHADER, vertex, why) ||
        !attach_shader(gl, program->name, GL_FRAGMENT_SHADER, fragment, why)) {
        return false;
    }
    GLint linked = 0;
    char log[256] = "";
    gl->BindAttribLocation(program->name, 0, "corner");
    gl->LinkProgram(program->name);
    gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
    return linked || problem_set(why, "a program did not link: %s", log);
}

static bool prepare_program(const gl_api *gl, gl_program *program, GLuint unit, const char *defines,
                            const unsigned char *text, problem *why)
{
    if (!build_program(gl, program, defines, text, why)) {
        return false;
    }
    gl->UseProgram(program->name);
    gl->Uniform1i(gl->GetUniformLocation(program->name, "picture"), (GLint)unit);
    program->given = gl->GetUniformLocation(program->name, "given");
    return true;
}

/* The most picture pixels that one canvas pixel touches along an axis. */
static uint32_t pixels_touched(uint32_t picture, uint32_t box)
{
    return picture % box == 0 ? picture / box : picture / box + 2;
}

static const gl_program *fit_program(gl_converter *converter, const gl_api *gl, const gl_source *source,
                                     canvas_box box, bool decodes, problem *why)
{
    uint32_t across = pixels_touched(source->width, box.width);
    uint32_t down = pixels_touched(source->height, box.height);
    uint32_t taps = across > down ? across : down;
    taps = decodes ? taps : (taps + 1) / 2;
    taps = taps <= 2 ? taps : 0;
    gl_program *program =
        &converter->fit[((source->color_space - CRASHCAM_COLOR_SPACE_SRGB) * 3 + taps) * 2 + decodes];
    if (program->name) {
        return program;
    }
    char defines[128];
    text_format(defines, sizeof defines,
                "#define SCRGB %d\n#define PQ %d\n#define SAMPLER_DECODES %d\n#define TAPS %d\n",
                source->color_space == CRASHCAM_COLOR_SPACE_SCRGB, source->color_space == CRASHCAM_COLOR_SPACE_PQ,
                decodes, (int)taps);
    return prepare_program(gl, program, converter->unit, defines, gl_fit_shader, why) ? program : NULL;
}

/* ---- Textures ---- */

static const struct {
    GLenum name;
    GLint value;
    uint32_t needs;
} sampling[] = {{GL_TEXTURE_MIN_FILTER, GL_LINEAR, HAS_BASICS},
                {GL_TEXTURE_MAG_FILTER, GL_LINEAR, HAS_BASICS},
                {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE, HAS_BASICS},
                {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE, HAS_BASICS},
                {GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT, HAS_SRGB_SKIP}};

/* Leaves it bound. */
static void make_texture(const gl_api *gl, gl_texture *texture, uint32_t width, uint32_t height, gl_format format)
{
    gl_texture_make(gl, texture);
    for (size_t i = 0; i < COUNT_OF(sampling); i++) {
        if (gl_has(gl, sampling[i].needs)) {
            gl->TexParameteri(GL_TEXTURE_2D, sampling[i].name, sampling[i].value);
        }
    }
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format.internal, (GLint)width, (GLint)height, 0, format.channels,
                   format.type, NULL);
}

static GLuint make_sampler(const gl_api *gl)
{
    GLuint sampler = 0;
    gl->GenSamplers(1, &sampler);
    for (size_t i = 0; i < COUNT_OF(sampling); i++) {
        if (gl_has(gl, sampling[i].needs)) {
            gl->SamplerParameteri(sampler, sampling[i].name, sampling[i].value);
        }
    }
    return sampler;
}

static bool make_target(const gl_api *gl, gl_target *target, uint32_t width, uint32_t height, problem *why)
{
    if (target->texture.name) {
        return true;
    }
    GLint most = gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    if ((GLint)width > most || (GLint)height > most) {
        return problem_set(why, "the canvas needs a texture of over %d pixels a side", (int)most);
    }
    GLenum internal = gl_at_least(gl, 10, 30) ? GL_RGBA8 : GL_RGBA;
    make_texture(gl, &target->texture, width, height, (gl_format){internal, GL_RGBA, GL_UNSIGNED_BYTE});
    gl_framebuffer_bind(gl, &target->framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture.name, 0);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           problem_set(why, "the context cannot draw to an RGBA8 texture");
}

/* The picture may be smaller than the game's texture, whose size only the newer shader dialect can ask for. */
static bool samples_directly(const gl_api *gl, const gl_source *source)
{
    return source->filterable && gl_has(gl, HAS_SAMPLERS | HAS_VERSION_3);
}

/* Copying from a window also resolves its samples, in every version and whatever the scissor. */
static void bind_picture(gl_converter *converter, const gl_api *gl, const gl_source *source)
{
    if (samples_directly(gl, source)) {
        converter->sampler = converter->sampler ? converter->sampler : make_sampler(gl);
        gl->BindSampler(converter->unit, converter->sampler);
        gl->BindTexture(GL_TEXTURE_2D, source->texture);
        return;
    }
    if (!converter->scratch.name || converter->scratch_width != source->width ||
        converter->scratch_height != source->height || converter->scratch_format != source->copy.internal) {
        gl_texture_delete(gl, &converter->scratch);
        make_texture(gl, &converter->scratch, source->width, source->height, source->copy);
        converter->scratch_width = source->width;
        converter->scratch_height = source->height;
        converter->scratch_format = source->copy.internal;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, source->framebuffer);
    gl->BindTexture(GL_TEXTURE_2D, converter->scratch.name);
    gl->CopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, (GLint)source->width, (GLint)source->height);
}

/* ---- Drawing ---- */

static bool prepare(gl_converter *converter, const gl_api *gl, problem *why)
{
    static const float triangle[] = {-1, -1, 3, -1, -1, 3};
    gl->GenVertexArrays(1, &converter->vertex_array);
    gl->BindVertexArray(converter->vertex_array);
    gl->GenBuffers(1, &converter->vertex_buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, converter->vertex_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, sizeof triangle, triangle, GL_STATIC_DRAW);
    gl->VertexAttribPointer(0, 2, GL_FLOAT, false, 0, NULL);
    gl->EnableVertexAttribArray(0);
    if (gl_game_may_choose_names(gl)) {
        /* A vertex array that is not bound keeps the buffer alive without its name. */
        gl->BindVertexArray(0);
        gl->DeleteBuffers(1, &converter->vertex_buffer);
        converter->vertex_buffer = 0;
    }
    return prepare_program(gl, &converter->pack, converter->unit, "", gl_pack_shader, why);
}

static void draw(const gl_api *gl, const gl_program *program, const float given[6], gl_target target,
                 uint32_t width, uint32_t height)
{
    gl->BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    gl_set_viewport(gl, (const float[]){0, 0, (float)width, (float)height});
    gl->UseProgram(program->name);
    gl->Uniform2fv(program->given, 3, given);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

static bool draw_both_passes(gl_converter *converter, const gl_api *gl, const gl_source *source, canvas c,
                             canvas_box box, problem *why)
{
    bool srgb_texture = source->srgb && (samples_directly(gl, source) || !gl_has(gl, HAS_DESKTOP));
    const gl_program *fit =
        fit_program(converter, gl, source, box, srgb_texture && !gl_has(gl, HAS_SRGB_SKIP), why);
    if (!fit || (!converter->vertex_array && !prepare(converter, gl, why)) ||
        !make_target(gl, &converter->fitted, c.width, c.height, why) ||
        !make_target(gl, &converter->packed, gl_packed_width(c.width), gl_packed_height(c.height), why)) {
        return false;
    }
    float width = (float)source->width;
    float height = (float)source->height;
    const float fit_given[6] = {width / box.width,
                                height / box.height,
                                source->top_down ? 0 : height,
                                source->top_down ? 1 : -1,
                                width,
                                height};
    const float pack_given[6] = {1 / (float)c.width, 1 / (float)c.height, box.width, box.height};

    gl->BindVertexArray(converter->vertex_array);
    bind_picture(converter, gl, source);
    draw(gl, fit, fit_given, converter->fitted, box.width, box.height);
    gl->BindTexture(GL_TEXTURE_2D, converter->fitted.texture.name);
    draw(gl, &converter->pack, pack_given, converter->packed, gl_packed_width(box.width),
         gl_packed_height(box.height));
    return true;
}

bool gl_converter_accepts(const gl_converter *converter, const gl_api *gl, const gl_source *source)
{
    if (converter->failed || !gl_has(gl, HAS_SHADERS | HAS_FRAMEBUFFERS | HAS_VERTEX_ARRAYS)) {
        return false;
    }
    uint32_t most = (uint32_t)gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    return source->width <= most && source->height <= most && !gl_drawing_would_disturb(gl);
}

bool gl_convert(gl_converter *converter, const gl_api *gl, const gl_source *source, canvas c, canvas_box box,
                problem *why)
{
    /* The last unit is the least likely to hold a texture that another context has deleted, which could not be
     * bound again. */
    converter->unit = (GLuint)gl_integer(gl, GL_MAX_TEXTURE_IMAGE_UNITS) - 1;
    gl_draw_state saved;
    gl_draw_state_enter(gl, converter->unit, &saved);
    converter->failed = !draw_both_passes(converter, gl, source, c, box, why);
    gl_draw_state_leave(gl, converter->unit, &saved);
    if (converter->failed) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, source->framebuffer);
    }
    return !converter->failed;
}

static void empty_target(const gl_api *gl, gl_target *target)
{
    if (target->texture.name) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
        gl_texture_delete(gl, &target->texture);
    }
}

static void delete_textures(gl_converter *converter, const gl_api *gl)
{
    empty_target(gl, &converter->fitted);
    empty_target(gl, &converter->packed);
    gl_texture_delete(gl, &converter->scratch);
}

void gl_converter_rest(gl_converter *converter, const gl_api *gl)
{
    if (gl_game_may_choose_names(gl)) {
        delete_textures(converter, gl);
    }
}

void gl_converter_delete_objects(gl_converter *converter, const gl_api *gl)
{
    delete_textures(converter, gl);
    gl_framebuffer_delete(gl, converter->fitted.framebuffer);
    gl_framebuffer_delete(gl, converter->packed.framebuffer);
    for (size_t i = 0; i < GL_FIT_VARIANTS; i++) {
        if (converter->fit[i].name) {
            gl->DeleteProgram(converter->fit[i].name);
        }
    }
    if (converter->vertex_array) {
        gl->DeleteProgram(converter->pack.name);
        gl->DeleteVertexArrays(1, &converter->vertex_array);
        gl->DeleteBuffers(1, &converter->vertex_buffer);
    }
    if (converter->sampler) {
        gl->DeleteSamplers(1, &converter->sampler);
    }
}
