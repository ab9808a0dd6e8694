/* The list of the game's state that capture depends on or changes. */
#include "capture/gl/state.h"

typedef enum setting_kind { SWITCH, PIXEL_STORE, PIXEL_TRANSFER, CLAMP } setting_kind;

/* The part that gl_state_begin takes. */
enum { ALWAYS = STATE_PROGRAM << 1 };

typedef struct setting {
    uint32_t part;
    GLenum name;
    setting_kind kind;
    uint32_t needs;
    float ours;
} setting;

static const setting settings[] = {
    {ALWAYS, GL_FRAMEBUFFER_SRGB, SWITCH, HAS_SRGB_SWITCH, 0},
    {ALWAYS, GL_MAP_COLOR, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
    {ALWAYS, GL_RED_SCALE, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 1},
    {ALWAYS, GL_GREEN_SCALE, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 1},
    {ALWAYS, GL_BLUE_SCALE, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 1},
    {ALWAYS, GL_ALPHA_SCALE, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 1},
    {ALWAYS, GL_RED_BIAS, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
    {ALWAYS, GL_GREEN_BIAS, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
    {ALWAYS, GL_BLUE_BIAS, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
    {ALWAYS, GL_ALPHA_BIAS, PIXEL_TRANSFER, HAS_FIXED_FUNCTION, 0},
    {STATE_PACKING, GL_CLAMP_READ_COLOR, CLAMP, HAS_READ_CLAMP, GL_FIXED_ONLY},
    {STATE_PACKING, GL_PACK_ALIGNMENT, PIXEL_STORE, HAS_BASICS, 4},
    {STATE_PACKING, GL_PACK_ROW_LENGTH, PIXEL_STORE, HAS_PACK_ROWS, 0},
    {STATE_PACKING, GL_PACK_SKIP_ROWS, PIXEL_STORE, HAS_PACK_ROWS, 0},
    {STATE_PACKING, GL_PACK_SKIP_PIXELS, PIXEL_STORE, HAS_PACK_ROWS, 0},
    {STATE_PACKING, GL_PACK_SWAP_BYTES, PIXEL_STORE, HAS_DESKTOP, 0},
    {STATE_PACKING, GL_PACK_INVERT_MESA, PIXEL_STORE, HAS_PACK_INVERT, 0},
    {STATE_PACKING, GL_PACK_REVERSE_ROW_ORDER_ANGLE, PIXEL_STORE, HAS_PACK_REVERSE, 0},
    {STATE_BLIT, GL_SCISSOR_TEST, SWITCH, HAS_BASICS, 0},
    {STATE_BLIT, GL_RASTERIZER_DISCARD, SWITCH, HAS_VERSION_3, 0},
    {STATE_TRIANGLE, GL_BLEND, SWITCH, HAS_BASICS, 0},
    {STATE_TRIANGLE, GL_CULL_FACE, SWITCH, HAS_BASICS, 0},
    {STATE_TRIANGLE, GL_DITHER, SWITCH, HAS_BASICS, 0},
    {STATE_TRIANGLE, GL_COLOR_LOGIC_OP, SWITCH, HAS_DESKTOP, 0},
    {STATE_TRIANGLE, GL_POLYGON_SMOOTH, SWITCH, HAS_DESKTOP, 0},
    {STATE_TRIANGLE, GL_POLYGON_STIPPLE, SWITCH, HAS_FIXED_FUNCTION, 0},
    {STATE_TRIANGLE, GL_ALPHA_TEST, SWITCH, HAS_FIXED_FUNCTION, 0},
    {STATE_TRIANGLE, GL_CLIP_DISTANCE0, SWITCH, HAS_CLIP_DISTANCES, 0},
    {STATE_TRIANGLE, GL_CLIP_DISTANCE0 + 1, SWITCH, HAS_CLIP_DISTANCES, 0},
    {STATE_TRIANGLE, GL_CLIP_DISTANCE0 + 2, SWITCH, HAS_CLIP_DISTANCES, 0},
    {STATE_TRIANGLE, GL_CLIP_DISTANCE0 + 3, SWITCH, HAS_CLIP_DISTANCES, 0},
    {STATE_TRIANGLE, GL_CLIP_DISTANCE0 + 4, SWITCH, HAS_CLIP_DISTANCES, 0},
    {STATE_TRIANGLE, GL_CLIP_DISTANCE0 + 5, SWITCH, HAS_CLIP_DISTANCES, 0},
    {STATE_TRIANGLE, GL_CLIP_DISTANCE0 + 6, SWITCH, HAS_CLIP_DISTANCES | HAS_VERSION_3, 0},
    {STATE_TRIANGLE, GL_CLIP_DISTANCE0 + 7, SWITCH, HAS_CLIP_DISTANCES | HAS_VERSION_3, 0},
};

_Static_assert(COUNT_OF(settings) <= GL_STATE_MAX_SETTINGS, "room to save every setting");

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

static void take_settings(gl_state *state, uint32_t parts)
{
    const gl_api *gl = state->gl;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const setting *s = &settings[i];
        if (!(s->part & parts)) {
            continue;
        }
        state->settings[i] = s->ours;
        bool is_pushed = s->kind == PIXEL_TRANSFER && state->pushed;
        if (gl_has(gl, s->needs) && s->kind == SWITCH) {
            state->settings[i] = gl->IsEnabled(s->name);
        } else if (gl_has(gl, s->needs) && !is_pushed) {
            gl->GetFloatv(s->name, &state->settings[i]);
        }
        if (is_pushed || state->settings[i] != s->ours) {
            apply(gl, s, s->ours);
        }
    }
}

static void put_back_settings(const gl_state *state)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if ((settings[i].part & state->taken) && state->settings[i] != settings[i].ours) {
            apply(state->gl, &settings[i], state->settings[i]);
        }
    }
}

static GLuint binding(const gl_api *gl, uint32_t needs, GLenum name)
{
    return gl_has(gl, needs) ? (GLuint)gl_integer(gl, name) : 0;
}

bool gl_is_counting(const gl_api *gl)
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

bool gl_state_take_program(gl_state *state)
{
    const gl_api *gl = state->gl;
    state->program = binding(gl, HAS_SHADERS, GL_CURRENT_PROGRAM);
    bool can = !binding(gl, HAS_FEEDBACK_QUERY, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
               (!state->program || can_be_used_again(gl, state->program));
    state->taken |= can ? STATE_PROGRAM : 0;
    return can;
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

/* ---- The parts that are more than settings ---- */

static GLuint unbind_buffer(const gl_api *gl, GLenum target, GLenum name)
{
    GLuint buffer = binding(gl, HAS_PIXEL_BUFFERS, name);
    if (buffer) {
        gl->BindBuffer(target, 0);
    }
    return buffer;
}

static void take_texture(gl_state *state, const gl_api *gl)
{
    state->active_texture = binding(gl, HAS_SHADERS, GL_ACTIVE_TEXTURE);
    gl->ActiveTexture(GL_TEXTURE0 + gl->texture_unit);
    state->texture = binding(gl, HAS_BASICS, GL_TEXTURE_BINDING_2D);
    state->sampler = binding(gl, HAS_SAMPLERS, GL_SAMPLER_BINDING);
    if (state->sampler) {
        gl->BindSampler(gl->texture_unit, 0);
    }
}

static void put_back_texture(const gl_state *state, const gl_api *gl)
{
    if (gl_has(gl, HAS_SAMPLERS)) {
        gl->BindSampler(gl->texture_unit, state->sampler);
    }
    gl->BindTexture(GL_TEXTURE_2D, state->texture);
    gl->ActiveTexture(state->active_texture);
}

static void take_storage(gl_state *state, const gl_api *gl)
{
    GLint indexed = 0;
    state->storage_buffer = binding(gl, HAS_COMPUTE, GL_SHADER_STORAGE_BUFFER_BINDING);
    gl->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, gl->storage_binding, &indexed);
    state->indexed_buffer = (GLuint)indexed;
    if (indexed) {
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, gl->storage_binding, &state->indexed_start);
        gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, gl->storage_binding, &state->indexed_size);
    }
}

static void put_back_storage(const gl_state *state, const gl_api *gl)
{
    if (state->indexed_size > 0) {
        gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, gl->storage_binding, state->indexed_buffer,
                            (ptrdiff_t)state->indexed_start, (ptrdiff_t)state->indexed_size);
    } else {
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, gl->storage_binding, state->indexed_buffer);
    }
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, state->storage_buffer);
}

static void take_triangle(gl_state *state, const gl_api *gl)
{
    state->vertex_array = binding(gl, HAS_VERTEX_ARRAYS, GL_VERTEX_ARRAY_BINDING);
    state->array_buffer = binding(gl, HAS_SHADERS, GL_ARRAY_BUFFER_BINDING);
    gl->GetFloatv(GL_VIEWPORT, state->viewport);
    gl->GetIntegerv(GL_COLOR_WRITEMASK, state->color_mask);
    if (gl_has(gl, HAS_DESKTOP)) {
        gl->GetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
    }
    set_color_mask(gl, (const GLint[]){1, 1, 1, 1});
    set_polygon_mode(gl, (const GLint[]){GL_FILL, GL_FILL});
}

static void put_back_triangle(const gl_state *state, const gl_api *gl)
{
    set_polygon_mode(gl, state->polygon_mode);
    set_color_mask(gl, state->color_mask);
    gl_set_viewport(gl, state->viewport);
    gl->BindBuffer(GL_ARRAY_BUFFER, state->array_buffer);
    gl->BindVertexArray(state->vertex_array);
}

static void put_back_framebuffers(const gl_state *state, const gl_api *gl)
{
    bool apart = gl_has(gl, HAS_FRAMEBUFFERS | HAS_READ_FRAMEBUFFER);
    if (gl_has(gl, HAS_FRAMEBUFFERS) && (state->taken & STATE_DRAW_FRAMEBUFFER)) {
        gl->BindFramebuffer(apart ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER, state->draw_framebuffer);
    }
    if (apart && (state->taken & STATE_READ_FRAMEBUFFER)) {
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, state->read_framebuffer);
    }
}

/* ---- All of it ---- */

void gl_state_begin(gl_state *state, const gl_api *gl)
{
    *state = (gl_state){.gl = gl};
    /* One query in place of nine. The group holds the bound framebuffer's read buffer too, so it is pushed before
     * that binding changes and popped after it is back. */
    state->pushed = gl_has(gl, HAS_FIXED_FUNCTION) &&
                    binding(gl, HAS_BASICS, GL_ATTRIB_STACK_DEPTH) < gl->attribute_stack_size;
    if (state->pushed) {
        gl->PushAttrib(GL_PIXEL_MODE_BIT);
    }
    gl_state_take(state, ALWAYS);
}

void gl_state_take(gl_state *state, uint32_t parts)
{
    const gl_api *gl = state->gl;
    parts &= ~state->taken;
    state->taken |= parts;
    if (parts & STATE_READ_FRAMEBUFFER) {
        state->read_framebuffer =
            binding(gl, HAS_FRAMEBUFFERS | HAS_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING);
    }
    if (parts & STATE_DRAW_FRAMEBUFFER) {
        state->draw_framebuffer = binding(gl, HAS_FRAMEBUFFERS, GL_FRAMEBUFFER_BINDING);
    }
    if (parts & STATE_PACKING) {
        state->pack_buffer = unbind_buffer(gl, GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING);
    }
    if (parts & STATE_UNPACKING) {
        state->unpack_buffer = unbind_buffer(gl, GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING);
    }
    if (parts & STATE_TEXTURE) {
        take_texture(state, gl);
    }
    if (parts & STATE_STORAGE) {
        take_storage(state, gl);
    }
    if (parts & STATE_TRIANGLE) {
        take_triangle(state, gl);
    }
    take_settings(state, parts);
}

void gl_state_end(const gl_state *state)
{
    const gl_api *gl = state->gl;
    put_back_settings(state);
    if ((state->taken & STATE_PACKING) && gl_has(gl, HAS_PIXEL_BUFFERS)) {
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, state->pack_buffer);
    }
    if (state->unpack_buffer) {
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, state->unpack_buffer);
    }
    if (state->taken & STATE_TEXTURE) {
        put_back_texture(state, gl);
    }
    if (state->taken & STATE_STORAGE) {
        put_back_storage(state, gl);
    }
    if (state->taken & STATE_TRIANGLE) {
        put_back_triangle(state, gl);
    }
    if (state->taken & STATE_PROGRAM) {
        gl->UseProgram(state->program);
    }
    put_back_framebuffers(state, gl);
    if (state->pushed) {
        gl->PopAttrib();
    }
}
