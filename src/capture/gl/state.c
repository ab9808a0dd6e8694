/* The list of the game's state that capture depends on or changes. */
#include "capture/gl/state.h"

typedef enum setting_kind { SWITCH, PIXEL_STORE, PIXEL_TRANSFER, CLAMP } setting_kind;

typedef struct setting {
    GLenum name;
    setting_kind kind;
    uint32_t needs;
    float ours;
} setting;

static const setting read_settings[] = {
    {GL_FRAMEBUFFER_SRGB, SWITCH, HAS_SRGB_SWITCH, 0},
    {GL_CLAMP_READ_COLOR, CLAMP, HAS_READ_CLAMP, GL_FIXED_ONLY},
    {GL_PACK_ALIGNMENT, PIXEL_STORE, HAS_BASICS, 4},
    {GL_PACK_ROW_LENGTH, PIXEL_STORE, HAS_PACK_ROWS, 0},
    {GL_PACK_SKIP_ROWS, PIXEL_STORE, HAS_PACK_ROWS, 0},
    {GL_PACK_SKIP_PIXELS, PIXEL_STORE, HAS_PACK_ROWS, 0},
    {GL_PACK_SWAP_BYTES, PIXEL_STORE, HAS_DESKTOP, 0},
    {GL_PACK_INVERT_MESA, PIXEL_STORE, HAS_PACK_INVERT, 0},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, PIXEL_STORE, HAS_PACK_REVERSE, 0},
    {GL_MAP_COLOR, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
    {GL_RED_SCALE, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 1},
    {GL_GREEN_SCALE, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 1},
    {GL_BLUE_SCALE, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 1},
    {GL_ALPHA_SCALE, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 1},
    {GL_RED_BIAS, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
    {GL_GREEN_BIAS, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
    {GL_BLUE_BIAS, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
    {GL_ALPHA_BIAS, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
};

static const setting draw_settings[] = {
    {GL_BLEND, SWITCH, HAS_BASICS, 0},
    {GL_CULL_FACE, SWITCH, HAS_BASICS, 0},
    {GL_DITHER, SWITCH, HAS_BASICS, 0},
    {GL_SCISSOR_TEST, SWITCH, HAS_BASICS, 0},
    {GL_RASTERIZER_DISCARD, SWITCH, HAS_VERSION_3, 0},
    {GL_COLOR_LOGIC_OP, SWITCH, HAS_DESKTOP, 0},
    {GL_POLYGON_SMOOTH, SWITCH, HAS_DESKTOP, 0},
    {GL_POLYGON_STIPPLE, SWITCH, HAS_FIXED_FUNCTION, 0},
    {GL_ALPHA_TEST, SWITCH, HAS_FIXED_FUNCTION, 0},
    {GL_CLIP_DISTANCE0, SWITCH, HAS_CLIP_DISTANCES, 0},
    {GL_CLIP_DISTANCE0 + 1, SWITCH, HAS_CLIP_DISTANCES, 0},
    {GL_CLIP_DISTANCE0 + 2, SWITCH, HAS_CLIP_DISTANCES, 0},
    {GL_CLIP_DISTANCE0 + 3, SWITCH, HAS_CLIP_DISTANCES, 0},
    {GL_CLIP_DISTANCE0 + 4, SWITCH, HAS_CLIP_DISTANCES, 0},
    {GL_CLIP_DISTANCE0 + 5, SWITCH, HAS_CLIP_DISTANCES, 0},
    {GL_CLIP_DISTANCE0 + 6, SWITCH, HAS_CLIP_DISTANCES | HAS_VERSION_3, 0},
    {GL_CLIP_DISTANCE0 + 7, SWITCH, HAS_CLIP_DISTANCES | HAS_VERSION_3, 0},
};

_Static_assert(COUNT_OF(read_settings) <= GL_STATE_MAX_SETTINGS &&
                   COUNT_OF(draw_settings) <= GL_STATE_MAX_SETTINGS,
               "room to save every setting");

/* glEnable would set these for every draw buffer or viewport, while a plain query answers for the first. */
static bool is_indexed(const gl_api *gl, GLenum name)
{
    return gl_has(gl, HAS_INDEXED_STATE) &&
           (name == GL_BLEND || (name == GL_SCISSOR_TEST && gl_has(gl, HAS_VIEWPORT_ARRAY)));
}

static void apply(const gl_api *gl, const setting *s, float value)
{
    if (s->kind == PIXEL_STORE) {
        gl->PixelStorei(s->name, (GLint)value);
    } else if (s->kind == PIXEL_TRANSFER) {
        gl->PixelTransferf(s->name, value);
    } else if (s->kind == CLAMP) {
        gl->ClampColor(s->name, (GLenum)value);
    } else if (is_indexed(gl, s->name)) {
        (value != 0 ? gl->Enablei : gl->Disablei)(s->name, 0);
    } else {
        (value != 0 ? gl->Enable : gl->Disable)(s->name);
    }
}

static void enter_settings(const gl_api *gl, const setting *settings, size_t count, float *saved)
{
    for (size_t i = 0; i < count; i++) {
        saved[i] = settings[i].ours;
        if (!gl_has(gl, settings[i].needs)) {
            continue;
        }
        if (settings[i].kind == SWITCH) {
            saved[i] = gl->IsEnabled(settings[i].name);
        } else {
            gl->GetFloatv(settings[i].name, &saved[i]);
        }
        if (saved[i] != settings[i].ours) {
            apply(gl, &settings[i], settings[i].ours);
        }
    }
}

static void leave_settings(const gl_api *gl, const setting *settings, size_t count, const float *saved)
{
    for (size_t i = 0; i < count; i++) {
        if (saved[i] != settings[i].ours) {
            apply(gl, &settings[i], saved[i]);
        }
    }
}

static GLuint binding(const gl_api *gl, uint32_t needs, GLenum name)
{
    return gl_has(gl, needs) ? (GLuint)gl_integer(gl, name) : 0;
}

void gl_read_state_enter(const gl_api *gl, gl_read_state *saved)
{
    saved->draw_framebuffer = binding(gl, HAS_FRAMEBUFFERS, GL_FRAMEBUFFER_BINDING);
    saved->read_framebuffer = binding(gl, HAS_FRAMEBUFFERS | HAS_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING);
    saved->pack_buffer = binding(gl, HAS_PIXEL_BUFFERS, GL_PIXEL_PACK_BUFFER_BINDING);
    if (saved->pack_buffer) {
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    enter_settings(gl, read_settings, COUNT_OF(read_settings), saved->settings);
}

void gl_read_state_leave(const gl_api *gl, const gl_read_state *saved)
{
    leave_settings(gl, read_settings, COUNT_OF(read_settings), saved->settings);
    if (gl_has(gl, HAS_PIXEL_BUFFERS)) {
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, saved->pack_buffer);
    }
    if (gl_has(gl, HAS_FRAMEBUFFERS | HAS_READ_FRAMEBUFFER)) {
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, saved->draw_framebuffer);
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, saved->read_framebuffer);
    } else if (gl_has(gl, HAS_FRAMEBUFFERS)) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, saved->draw_framebuffer);
    }
}

static bool is_counting(const gl_api *gl)
{
    static const struct {
        GLenum target;
        uint8_t desktop_version, es_version;
    } queries[] = {{GL_SAMPLES_PASSED, 15, 0},
                   {GL_ANY_SAMPLES_PASSED, 33, 30},
                   {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, 43, 30},
                   {GL_PRIMITIVES_GENERATED, 30, 32}};
    GLint query = 0;
    for (size_t i = 0; i < COUNT_OF(queries) && !query; i++) {
        if (gl_at_least(gl, queries[i].desktop_version, queries[i].es_version)) {
            gl->GetQueryiv(queries[i].target, GL_CURRENT_QUERY, &query);
        }
    }
    return query != 0;
}

/* A deleted program lives only while it is in use, one whose relinking failed cannot be used anew, and using
 * one anew resets its choice of subroutines. */
static bool can_be_used_again(const gl_api *gl, GLuint program)
{
    static const GLenum stages[] = {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    GLint deleted = 0;
    GLint linked = 0;
    GLint subroutines = 0;
    gl->GetProgramiv(program, GL_DELETE_STATUS, &deleted);
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    for (size_t i = 0; linked && gl_has(gl, HAS_SUBROUTINES) && i < COUNT_OF(stages) && !subroutines; i++) {
        gl->GetProgramStageiv(program, stages[i], GL_ACTIVE_SUBROUTINE_UNIFORMS, &subroutines);
    }
    return linked && !deleted && !subroutines;
}

bool gl_drawing_would_disturb(const gl_api *gl)
{
    GLuint program = binding(gl, HAS_SHADERS, GL_CURRENT_PROGRAM);
    return is_counting(gl) || binding(gl, HAS_FEEDBACK_QUERY, GL_TRANSFORM_FEEDBACK_ACTIVE) ||
           (program && !can_be_used_again(gl, program));
}

void gl_set_viewport(const gl_api *gl, const float area[4])
{
    if (gl_has(gl, HAS_VIEWPORT_ARRAY)) {
        gl->ViewportIndexedfv(0, area);
    } else {
        gl->Viewport((GLint)area[0], (GLint)area[1], (GLint)area[2], (GLint)area[3]);
    }
}

static void set_color_mask(const gl_api *gl, const GLint mask[4])
{
    if (gl_has(gl, HAS_INDEXED_STATE)) {
        gl->ColorMaski(0, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    } else {
        gl->ColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    }
}

static void set_polygon_mode(const gl_api *gl, const GLint mode[2])
{
    if (gl_has(gl, HAS_FIXED_FUNCTION)) {
        gl->PolygonMode(GL_FRONT, (GLenum)mode[0]);
        gl->PolygonMode(GL_BACK, (GLenum)mode[1]);
    } else if (gl_has(gl, HAS_DESKTOP)) {
        gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)mode[0]);
    }
}

void gl_draw_state_enter(const gl_api *gl, GLuint unit, gl_draw_state *saved)
{
    *saved = (gl_draw_state){.program = binding(gl, HAS_SHADERS, GL_CURRENT_PROGRAM),
                             .vertex_array = binding(gl, HAS_VERTEX_ARRAYS, GL_VERTEX_ARRAY_BINDING),
                             .array_buffer = binding(gl, HAS_SHADERS, GL_ARRAY_BUFFER_BINDING),
                             .unpack_buffer = binding(gl, HAS_PIXEL_BUFFERS, GL_PIXEL_UNPACK_BUFFER_BINDING),
                             .active_texture = binding(gl, HAS_SHADERS, GL_ACTIVE_TEXTURE)};
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    saved->texture = binding(gl, HAS_BASICS, GL_TEXTURE_BINDING_2D);
    saved->sampler = binding(gl, HAS_SAMPLERS, GL_SAMPLER_BINDING);
    gl->GetFloatv(GL_VIEWPORT, saved->viewport);
    gl->GetIntegerv(GL_COLOR_WRITEMASK, saved->color_mask);
    if (gl_has(gl, HAS_DESKTOP)) {
        gl->GetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
    }

    if (saved->sampler) {
        gl->BindSampler(unit, 0);
    }
    if (saved->unpack_buffer) {
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }
    set_color_mask(gl, (const GLint[]){1, 1, 1, 1});
    set_polygon_mode(gl, (const GLint[]){GL_FILL, GL_FILL});
    enter_settings(gl, draw_settings, COUNT_OF(draw_settings), saved->settings);
}

void gl_draw_state_leave(const gl_api *gl, GLuint unit, const gl_draw_state *saved)
{
    leave_settings(gl, draw_settings, COUNT_OF(draw_settings), saved->settings);
    set_polygon_mode(gl, saved->polygon_mode);
    set_color_mask(gl, saved->color_mask);
    gl_set_viewport(gl, saved->viewport);
    if (saved->unpack_buffer) {
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, saved->unpack_buffer);
    }
    if (gl_has(gl, HAS_SAMPLERS)) {
        gl->BindSampler(unit, saved->sampler);
    }
    gl->BindTexture(GL_TEXTURE_2D, saved->texture);
    gl->ActiveTexture(saved->active_texture);
    gl->BindBuffer(GL_ARRAY_BUFFER, saved->array_buffer);
    gl->BindVertexArray(saved->vertex_array);
    gl->UseProgram(saved->program);
}
