/* Binds the game's picture, and chooses formats for it that cannot raise an error. */
#include "capture/gl/source.h"

static GLenum read_target(const gl_api *gl)
{
    return gl_has(gl, HAS_READ_FRAMEBUFFER) ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER;
}

static GLint attachment_fact(const gl_api *gl, GLenum attachment, GLenum fact)
{
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(read_target(gl), attachment, fact, &value);
    return value;
}

/* Whether `describe` asks what only the framebuffer that is bound for drawing can tell. */
static bool asks_the_draw_side(const gl_api *gl, const gl_source *source)
{
    return source->framebuffer || gl_has(gl, HAS_DESKTOP) || !gl_has(gl, HAS_VERSION_3);
}

static gl_storage describe(const gl_api *gl, const gl_source *source)
{
    gl_storage s = {.buffer = source->framebuffer ? GL_COLOR_ATTACHMENT0 : GL_BACK};
    if (!source->framebuffer && gl_has(gl, HAS_DESKTOP)) {
        s.buffer = gl_integer(gl, GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT;
    }
    s.multisampled = !asks_the_draw_side(gl, source) || gl_integer(gl, GL_SAMPLE_BUFFERS);
    if (source->framebuffer && !attachment_fact(gl, s.buffer, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)) {
        return s;
    }
    if (!gl_has(gl, HAS_VERSION_3)) {
        s.bits = gl_integer(gl, GL_BLUE_BITS);
        s.alpha = gl_integer(gl, GL_ALPHA_BITS) > 0;
        /* Nothing says how the bits are used, but 16 are floats in every context of this age. */
        s.floating = s.bits >= 16;
        return s;
    }
    GLint type = attachment_fact(gl, s.buffer, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    s.bits = attachment_fact(gl, s.buffer, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE);
    s.alpha = attachment_fact(gl, s.buffer, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) > 0;
    s.floating = type == GL_FLOAT;
    s.integer = type != GL_FLOAT && type != GL_UNSIGNED_NORMALIZED;
    s.srgb = attachment_fact(gl, s.buffer, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
    return s;
}

/* GLES makes up no alpha in a copy, and never changes an encoding; desktop GL does either. */
static gl_format copy_format(const gl_api *gl, gl_storage s)
{
    bool desktop = gl_has(gl, HAS_DESKTOP);
    bool alpha = desktop || s.alpha;
    GLenum channels = alpha ? GL_RGBA : GL_RGB;
    if (s.floating) {
        return (gl_format){alpha ? GL_RGBA16F : GL_RGB16F, channels, GL_HALF_FLOAT};
    }
    if (s.bits > 8 && (desktop || (alpha && gl_has(gl, HAS_VERSION_3)))) {
        return (gl_format){GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
    }
    if (s.srgb && !desktop) {
        return (gl_format){alpha ? GL_SRGB8_ALPHA8 : GL_SRGB8, channels, GL_UNSIGNED_BYTE};
    }
    GLenum sized = alpha ? GL_RGBA8 : GL_RGB8;
    return (gl_format){gl_at_least(gl, 10, 30) ? sized : channels, channels, GL_UNSIGNED_BYTE};
}

/* Desktop GL reads in any format. GLES reads in a few fixed ones, and in one more that it names. */
bool gl_source_choose_read_format(const gl_api *gl, gl_source *source)
{
    gl_storage s = source->storage;
    bool desktop = gl_has(gl, HAS_DESKTOP);
    bool names_one = gl_has(gl, HAS_READ_FORMAT) && (!desktop || source->framebuffer);
    GLint channels = names_one ? gl_integer(gl, GL_IMPLEMENTATION_COLOR_READ_FORMAT) : 0;
    GLint type = names_one ? gl_integer(gl, GL_IMPLEMENTATION_COLOR_READ_TYPE) : 0;
    if (s.floating) {
        bool readable = desktop || (channels == GL_RGBA && type == GL_HALF_FLOAT);
        source->read = (gl_format){0, readable ? GL_RGBA : 0, GL_HALF_FLOAT};
        source->read_as = CRASHCAM_FORMAT_RGBA16F;
    } else if (s.bits > 8 && (desktop || (channels == GL_RGBA && type == GL_UNSIGNED_INT_2_10_10_10_REV))) {
        source->read = (gl_format){0, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
        source->read_as = CRASHCAM_FORMAT_RGB10A2;
    } else {
        /* A desktop window is BGRA whatever the driver names. */
        bool bgra =
            (channels == GL_BGRA && (desktop || type == GL_UNSIGNED_BYTE)) || (desktop && !source->framebuffer);
        source->read = (gl_format){0, bgra ? GL_BGRA : GL_RGBA, GL_UNSIGNED_BYTE};
        source->read_as = bgra ? CRASHCAM_FORMAT_BGRA8 : CRASHCAM_FORMAT_RGBA8;
    }
    return source->read.channels != 0;
}

void gl_source_bind(const gl_api *gl, const gl_source *source)
{
    if (gl_has(gl, HAS_FRAMEBUFFERS)) {
        gl->BindFramebuffer(read_target(gl), source->framebuffer);
    }
}

static bool bind_and_check(gl_state *state, const crashcam_gl_picture *picture, GLuint *texture_framebuffer,
                           gl_source *source, problem *why)
{
    const gl_api *gl = state->gl;
    if (!gl_has(gl, HAS_FRAMEBUFFERS)) {
        return !(picture->framebuffer || picture->texture) ||
               problem_set(why, "this context has no framebuffer objects: capture its back buffer");
    }
    if (picture->framebuffer && !gl->IsFramebuffer(picture->framebuffer)) {
        return problem_set(why, "%u is not a framebuffer of this context", (unsigned)picture->framebuffer);
    }
    if (picture->texture && !gl->IsTexture(picture->texture)) {
        return problem_set(why, "%u is not a texture of this context", (unsigned)picture->texture);
    }
    if (picture->texture) {
        gl_state_take(state, STATE_FRAMEBUFFERS);
        gl_framebuffer_bind(gl, texture_framebuffer);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, picture->texture, 0);
    }
    source->texture = picture->texture;
    source->framebuffer = picture->texture ? *texture_framebuffer : picture->framebuffer;
    bool both = asks_the_draw_side(gl, source);
    GLenum target = both ? GL_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
    gl_state_take(state, both ? STATE_FRAMEBUFFERS : STATE_READ_FRAMEBUFFER);
    gl->BindFramebuffer(target, source->framebuffer);
    return gl->CheckFramebufferStatus(target) == GL_FRAMEBUFFER_COMPLETE ||
           problem_set(why, "the picture's framebuffer is not complete, or the context has no window");
}

/* A window keeps its format. Only desktop GL may go by that: should the game make another surface for the same
 * window, a copy in GLES would raise an error. */
static bool is_remembered(const gl_api *gl, const crashcam_gl_picture *picture, const gl_source_memory *memory)
{
    return gl_has(gl, HAS_DESKTOP) && !picture->framebuffer && !picture->texture && picture->window &&
           picture->window == memory->window && picture->width == memory->width &&
           picture->height == memory->height;
}

static bool bind_and_describe(gl_state *state, const crashcam_gl_picture *picture, gl_source_memory *memory,
                              gl_source *source, problem *why)
{
    const gl_api *gl = state->gl;
    if (is_remembered(gl, picture, memory)) {
        gl_state_take(state, gl_has(gl, HAS_READ_FRAMEBUFFER) ? STATE_READ_FRAMEBUFFER : STATE_FRAMEBUFFERS);
        gl_source_bind(gl, source);
        source->storage = memory->storage;
        return true;
    }
    if (!bind_and_check(state, picture, &memory->texture_framebuffer, source, why)) {
        return false;
    }
    source->storage = describe(gl, source);
    if (!source->framebuffer) {
        *memory = (gl_source_memory){memory->texture_framebuffer, picture->window, picture->width, picture->height,
                                     source->storage};
    }
    return true;
}

static void select_buffer(const gl_api *gl, gl_source *source)
{
    if (gl_has(gl, HAS_READ_BUFFER)) {
        GLenum theirs = (GLenum)gl_integer(gl, GL_READ_BUFFER);
        /* A single buffer can be reported as the back one, a name that glReadBuffer would then refuse. */
        if (theirs != source->storage.buffer && (theirs != GL_BACK || source->framebuffer)) {
            source->their_read_buffer = theirs;
            source->our_read_buffer = source->storage.buffer;
            gl->ReadBuffer(source->our_read_buffer);
        }
    }
}

crashcam_result gl_source_open(gl_state *state, const crashcam_gl_picture *picture, gl_source_memory *memory,
                               gl_source *source, problem *why)
{
    const gl_api *gl = state->gl;
    *source = (gl_source){.width = picture->width, .height = picture->height, .top_down = picture->top_down != 0};
    if (!bind_and_describe(state, picture, memory, source, why)) {
        return CRASHCAM_ERROR_GRAPHICS;
    }
    gl_storage s = source->storage;
    if (source->framebuffer && s.multisampled) {
        problem_set(why, "the picture's framebuffer is multisampled: capture the one that it is resolved into");
        return CRASHCAM_ERROR_FORMAT;
    }
    if (s.bits == 0 || s.integer || (s.floating && !gl_has(gl, HAS_FLOAT_PICTURES))) {
        problem_set(why,
                    "the picture is not RGB in a normalised or floating-point format that this context can read");
        return CRASHCAM_ERROR_FORMAT;
    }
    select_buffer(gl, source);
    source->copy = copy_format(gl, s);
    source->color_space = picture->color_space;
    if (source->color_space == CRASHCAM_COLOR_SPACE_DEFAULT) {
        source->color_space = s.floating ? CRASHCAM_COLOR_SPACE_SCRGB : CRASHCAM_COLOR_SPACE_SRGB;
    }
    return CRASHCAM_OK;
}

void gl_source_close(const gl_api *gl, const gl_source *source)
{
    if (source->our_read_buffer || source->texture) {
        gl_source_bind(gl, source);
    }
    if (source->our_read_buffer) {
        gl->ReadBuffer(source->their_read_buffer);
    }
    /* An attachment would keep the game's texture alive after the game deletes it. */
    if (source->texture) {
        gl->FramebufferTexture2D(read_target(gl), GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    }
}
