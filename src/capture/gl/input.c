/* Samples the game's texture in place, or copies the picture, halving it on the way where that is exact. */
#include "capture/gl/input.h"

static const struct {
    GLenum name;
    GLint nearest, bilinear;
    uint32_t needs;
} sampling[] = {{GL_TEXTURE_MIN_FILTER, GL_NEAREST, GL_LINEAR, HAS_BASICS},
                {GL_TEXTURE_MAG_FILTER, GL_NEAREST, GL_LINEAR, HAS_BASICS},
                {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, HAS_BASICS},
                {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, HAS_BASICS},
                {GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT, GL_SKIP_DECODE_EXT, HAS_SRGB_SKIP}};

void gl_input_make_texture(gl_state *state, gl_texture *texture, uint32_t width, uint32_t height, gl_format format)
{
    const gl_api *gl = state->gl;
    gl_state_take(state, STATE_TEXTURE);
    gl_texture_make(gl, texture);
    for (size_t i = 0; i < COUNT_OF(sampling); i++) {
        if (gl_has(gl, sampling[i].needs)) {
            gl->TexParameteri(GL_TEXTURE_2D, sampling[i].name, sampling[i].bilinear);
        }
    }
    if (gl_has(gl, HAS_COMPUTE)) {
        gl->TexStorage2D(GL_TEXTURE_2D, 1, format.internal, (GLint)width, (GLint)height);
        return;
    }
    gl_state_take(state, STATE_UNPACKING);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format.internal, (GLint)width, (GLint)height, 0, format.channels,
                   format.type, NULL);
}

void gl_input_set_filter(gl_input *input, const gl_api *gl, bool bilinear)
{
    GLuint *sampler = &input->samplers[bilinear];
    if (!*sampler) {
        gl->GenSamplers(1, sampler);
        for (size_t i = 0; i < COUNT_OF(sampling); i++) {
            if (gl_has(gl, sampling[i].needs)) {
                gl->SamplerParameteri(*sampler, sampling[i].name,
                                      bilinear ? sampling[i].bilinear : sampling[i].nearest);
            }
        }
    }
    gl->BindSampler(gl->texture_unit, *sampler);
}

/* The picture may be smaller than the game's texture, whose size only the newer shader dialect can ask for. */
static bool samples_directly(const gl_api *gl, const gl_source *source)
{
    return source->texture && source->storage.bits <= 16 && gl_has(gl, HAS_SAMPLERS | HAS_VERSION_3);
}

/* A linear blit to half the size gives the means of 2 by 2 pixels, which serve only if none lies across two canvas
 * pixels. Before GL 4.4 it may blend an sRGB picture's light, and it cannot scale a multisampled one. Where the
 * game may choose names, checking the framebuffer for it takes more queries than the blit is worth. */
static bool can_halve(const gl_api *gl, const gl_source *source, canvas_box box)
{
    gl_storage s = source->storage;
    return source->width % (2u * box.width) == 0 && source->height % (2u * box.height) == 0 &&
           (!s.srgb || gl_at_least(gl, 44, 0)) && !s.floating && !s.multisampled && gl_has(gl, HAS_BLIT) &&
           !gl_game_may_choose_names(gl);
}

static void bind_copy(gl_input *input, gl_state *state, uint32_t width, uint32_t height, gl_format format)
{
    if (input->copy.name && input->width == width && input->height == height && input->format == format.internal) {
        state->gl->BindTexture(GL_TEXTURE_2D, input->copy.name);
        return;
    }
    gl_texture_delete(state->gl, &input->copy);
    gl_input_make_texture(state, &input->copy, width, height, format);
    input->width = width;
    input->height = height;
    input->format = format.internal;
}

static void halve(gl_input *input, gl_state *state, const gl_source *source)
{
    const gl_api *gl = state->gl;
    gl_state_take(state, STATE_FRAMEBUFFERS | STATE_BLIT);
    gl_framebuffer_bind(gl, &input->framebuffer);
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, input->copy.name, 0);
    gl_source_bind(gl, source);
    gl->BlitFramebuffer(0, 0, (GLint)source->width, (GLint)source->height, 0, 0, (GLint)input->width,
                        (GLint)input->height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    /* An attachment would keep the copy alive when the size changes. */
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
}

gl_sampled gl_input_bind(gl_input *input, gl_state *state, const gl_source *source, canvas_box box)
{
    const gl_api *gl = state->gl;
    bool direct = samples_directly(gl, source);
    bool halves = !direct && can_halve(gl, source, box);
    uint32_t width = source->width >> halves;
    uint32_t height = source->height >> halves;
    gl_state_take(state, STATE_TEXTURE);
    if (direct) {
        gl_input_set_filter(input, gl, true);
        gl->BindTexture(GL_TEXTURE_2D, source->texture);
    } else {
        bind_copy(input, state, width, height, source->copy);
    }
    if (halves) {
        halve(input, state, source);
    } else if (!direct) {
        /* This also resolves a window's samples, in every version and whatever the scissor. */
        gl->CopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, (GLint)width, (GLint)height);
    }
    bool is_srgb = source->storage.srgb && (direct || !gl_has(gl, HAS_DESKTOP));
    return (gl_sampled){.width = width,
                        .height = height,
                        .decodes_srgb = is_srgb && !gl_has(gl, HAS_SRGB_SKIP),
                        .rows = {source->top_down ? 0 : (float)height, source->top_down ? 1 : -1}};
}

void gl_input_rest(gl_input *input, const gl_api *gl)
{
    if (gl_game_may_choose_names(gl)) {
        gl_texture_delete(gl, &input->copy);
    }
}

void gl_input_delete_objects(gl_input *input, const gl_api *gl)
{
    gl_texture_delete(gl, &input->copy);
    gl_framebuffer_delete(gl, input->framebuffer);
    for (size_t i = 0; i < COUNT_OF(input->samplers); i++) {
        if (input->samplers[i]) {
            gl->DeleteSamplers(1, &input->samplers[i]);
        }
    }
}
