/* The programs, targets and draws of the conversion. */
#include "capture/gl/draws.h"

#include "embedded/gl_fit_shader.h"
#include "embedded/gl_pack_shader.h"

enum { MOST_UNROLLED_TAPS = 2 };

/* ---- Programs ---- */

/* `taps` along each axis, or 0 for loops. */
static const gl_program *fit_program(gl_draws *draws, const gl_api *gl, uint32_t color_space, uint32_t taps,
                                     bool decodes, problem *why)
{
    gl_program *program = &draws->fit[((color_space - CRASHCAM_COLOR_SPACE_SRGB) * 3 + taps) * 2 + decodes];
    if (program->name) {
        return program;
    }
    char defines[128];
    text_format(
        defines, sizeof defines, "#define SCRGB %d\n#define PQ %d\n#define SAMPLER_DECODES %d\n#define TAPS %d\n",
        color_space == CRASHCAM_COLOR_SPACE_SCRGB, color_space == CRASHCAM_COLOR_SPACE_PQ, decodes, (int)taps);
    return gl_program_build_draw(gl, program, defines, gl_fit_shader, why) ? program : NULL;
}

static uint32_t taps_for(gl_sampled picture, canvas_box box)
{
    uint32_t across = canvas_reach(picture.width, box.width);
    uint32_t down = canvas_reach(picture.height, box.height);
    uint32_t reach = across > down ? across : down;
    uint32_t taps = picture.decodes_srgb ? reach : (reach + 1) / 2;
    return taps <= MOST_UNROLLED_TAPS ? taps : 0;
}

static bool has_pack_program(gl_draws *draws, const gl_api *gl, problem *why)
{
    return draws->pack.name || gl_program_build_draw(gl, &draws->pack, "", gl_pack_shader, why);
}

bool gl_draws_build(gl_draws *draws, const gl_api *gl, problem *why)
{
    bool built = has_pack_program(draws, gl, why);
    for (uint32_t taps = 0; built && taps <= MOST_UNROLLED_TAPS; taps++) {
        built = fit_program(draws, gl, CRASHCAM_COLOR_SPACE_SRGB, taps, false, why) != NULL;
    }
    draws->failed = !built;
    return built;
}

/* ---- Drawing ---- */

static bool make_target(gl_state *state, gl_target *target, uint32_t width, uint32_t height, problem *why)
{
    const gl_api *gl = state->gl;
    if (target->texture.name) {
        return true;
    }
    if (width > gl->largest_texture || height > gl->largest_texture) {
        return problem_set(why, "the canvas needs a texture of over %u pixels a side",
                           (unsigned)gl->largest_texture);
    }
    GLenum internal = gl_at_least(gl, 10, 30) ? GL_RGBA8 : GL_RGBA;
    gl_input_make_texture(state, &target->texture, width, height,
                          (gl_format){internal, GL_RGBA, GL_UNSIGNED_BYTE});
    gl_framebuffer_bind(gl, &target->framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture.name, 0);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           problem_set(why, "the context cannot draw to an RGBA8 texture");
}

static void bind_triangle(gl_draws *draws, const gl_api *gl)
{
    static const float triangle[] = {-1, -1, 3, -1, -1, 3};
    if (!draws->vertex_array) {
        gl->GenVertexArrays(1, &draws->vertex_array);
        gl->BindVertexArray(draws->vertex_array);
        gl->GenBuffers(1, &draws->vertex_buffer);
        gl->BindBuffer(GL_ARRAY_BUFFER, draws->vertex_buffer);
        gl->BufferData(GL_ARRAY_BUFFER, sizeof triangle, triangle, GL_STATIC_DRAW);
        gl->VertexAttribPointer(0, 2, GL_FLOAT, false, 0, NULL);
        gl->EnableVertexAttribArray(0);
    }
    if (draws->vertex_buffer && gl_game_may_choose_names(gl)) {
        /* A vertex array that is not bound keeps the buffer alive without its name. */
        gl->BindVertexArray(0);
        gl->DeleteBuffers(1, &draws->vertex_buffer);
        draws->vertex_buffer = 0;
    }
    gl->BindVertexArray(draws->vertex_array);
}

static void draw(const gl_api *gl, const gl_program *program, const float given[6], gl_target target,
                 uint32_t width, uint32_t height)
{
    gl->BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    gl_set_viewport(gl, (const float[]){0, 0, (float)width, (float)height});
    gl_program_use(gl, program);
    gl->Uniform2fv(program->given, 3, given);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

static bool draw_both_passes(gl_draws *draws, gl_input *input, gl_state *state, const gl_source *source, canvas c,
                             canvas_box box, problem *why)
{
    const gl_api *gl = state->gl;
    if (!has_pack_program(draws, gl, why) || !make_target(state, &draws->fitted, c.width, c.height, why) ||
        !make_target(state, &draws->packed, gl_packed_width(c.width), gl_packed_height(c.height), why)) {
        return false;
    }
    gl_source_bind(gl, source);
    gl_sampled picture = gl_input_bind(input, state, source, box);
    const gl_program *fit =
        fit_program(draws, gl, source->color_space, taps_for(picture, box), picture.decodes_srgb, why);
    if (!fit) {
        return false;
    }
    float width = (float)picture.width;
    float height = (float)picture.height;
    const float fit_given[6] = {
        width / box.width, height / box.height, picture.rows[0], picture.rows[1], width, height};
    const float pack_given[6] = {1 / (float)c.width, 1 / (float)c.height, box.width, box.height};

    bind_triangle(draws, gl);
    draw(gl, fit, fit_given, draws->fitted, box.width, box.height);
    gl->BindTexture(GL_TEXTURE_2D, draws->fitted.texture.name);
    draw(gl, &draws->pack, pack_given, draws->packed, gl_packed_width(box.width), gl_packed_height(box.height));
    return true;
}

bool gl_draws_convert(gl_draws *draws, gl_input *input, gl_state *state, const gl_source *source, canvas c,
                      canvas_box box, problem *why)
{
    /* With the packing of the read that follows, so that no setting is asked for behind the draws. */
    gl_state_take(state, STATE_FRAMEBUFFERS | STATE_TEXTURE | STATE_BLIT | STATE_TRIANGLE | STATE_PACKING);
    draws->failed = !draw_both_passes(draws, input, state, source, c, box, why);
    if (draws->failed) {
        gl_source_bind(state->gl, source);
    }
    return !draws->failed;
}

/* ---- Letting go ---- */

static void empty_target(const gl_api *gl, gl_target *target)
{
    if (target->texture.name) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
        gl_texture_delete(gl, &target->texture);
    }
}

void gl_draws_rest(gl_draws *draws, const gl_api *gl)
{
    if (gl_game_may_choose_names(gl)) {
        empty_target(gl, &draws->fitted);
        empty_target(gl, &draws->packed);
    }
}

void gl_draws_delete_objects(gl_draws *draws, const gl_api *gl)
{
    empty_target(gl, &draws->fitted);
    empty_target(gl, &draws->packed);
    gl_framebuffer_delete(gl, draws->fitted.framebuffer);
    gl_framebuffer_delete(gl, draws->packed.framebuffer);
    for (size_t i = 0; i < COUNT_OF(draws->fit); i++) {
        gl_program_delete(gl, &draws->fit[i]);
    }
    gl_program_delete(gl, &draws->pack);
    if (draws->vertex_array) {
        gl->DeleteVertexArrays(1, &draws->vertex_array);
        gl->DeleteBuffers(1, &draws->vertex_buffer);
    }
}
