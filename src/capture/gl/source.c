/* Binds the game's picture, and chooses formats for it that cannot raise an error. */
#include "capture/gl/source.h"

typedef struct storage {
    GLint bits; /* of blue, which a picture of fewer than three channels lacks */
    bool alpha, floating, integer, srgb;
} storage;

static GLint attachment_fact(const gl_api *gl, GLenum attachment, GLenum fact)
{
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, fact, &value);
    return value;
}

static storage describe(const gl_api *gl, const gl_source *source, GLenum attachment)
{
    if (source->framebuffer && !attachment_fact(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)) {
        return (storage){0};
    }
    if (!gl_has(gl, HAS_VERSION_3)) {
        /* Nothing says how the bits are used, but 16 are floats in every context of this age. */
        GLint bits = gl_integer(gl, GL_BLUE_BITS);
        return (storage){.bits = bits, .alpha = gl_integer(gl, GL_ALPHA_BITS) > 0, .floating = bits >= 16};
    }
    GLint type = attachment_fact(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    return (storage){.bits = attachment_fact(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE),
                     .alpha = attachment_fact(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) > 0,
                     .floating = type == GL_FLOAT,
                     .integer = type != GL_FLOAT && type != GL_UNSIGNED_NORMALIZED,
                     .srgb = attachment_fact(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB};
}

/* GLES makes up no alpha in a copy, and never changes an encoding; desktop GL does either. */
static gl_format copy_format(const gl_api *gl, storage s)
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
    return (gl_format){desktop ? GL_RGBA8 : channels, channels, GL_UNSIGNED_BYTE};
}

/* Desktop GL reads in any format. GLES reads in a few fixed ones, and in one more that it names. */
static void choose_read_format(const gl_api *gl, storage s, gl_source *source)
{
    bool desktop = gl_has(gl, HAS_DESKTOP);
    bool names_one = gl_has(gl, HAS_READ_FORMAT);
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
}

static bool bind_source(const gl_api *gl, const crashcam_gl_picture *picture, GLuint *texture_framebuffer,
                        gl_source *source, problem *why)
{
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
        gl_framebuffer_bind(gl, texture_framebuffer);
    }
    source->texture = picture->texture;
    source->framebuffer = picture->texture ? *texture_framebuffer : picture->framebuffer;
    gl->BindFramebuffer(GL_FRAMEBUFFER, source->framebuffer);
    if (source->texture) {
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, source->texture, 0);
    }
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           problem_set(why, "the picture's framebuffer is not complete, or the context has no window");
}

/* Chooses the colour buffer to read, and returns its name as an attachment. */
static GLenum select_buffer(const gl_api *gl, gl_source *source)
{
    GLenum buffer = source->framebuffer ? GL_COLOR_ATTACHMENT0 : GL_BACK;
    if (!source->framebuffer && gl_has(gl, HAS_DESKTOP)) {
        buffer = gl_integer(gl, GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT;
    }
    if (gl_has(gl, HAS_READ_BUFFER)) {
        GLenum theirs = (GLenum)gl_integer(gl, GL_READ_BUFFER);
        /* A single buffer can be reported as the back one, a name that glReadBuffer would then refuse. */
        if (theirs != buffer && (theirs != GL_BACK || source->framebuffer)) {
            source->their_read_buffer = theirs;
            source->our_read_buffer = buffer;
            gl->ReadBuffer(buffer);
        }
    }
    return buffer;
}

crashcam_result gl_source_open(const gl_api *gl, const crashcam_gl_picture *picture, GLuint *texture_framebuffer,
                               gl_source *source, problem *why)
{
    *source = (gl_source){.width = picture->width, .height = picture->height, .top_down = picture->top_down != 0};
    if (!bind_source(gl, picture, texture_framebuffer, source, why)) {
        return CRASHCAM_ERROR_GRAPHICS;
    }
    if (source->framebuffer && gl_integer(gl, GL_SAMPLE_BUFFERS)) {
        problem_set(why, "the picture's framebuffer is multisampled: capture the one that it is resolved into");
        return CRASHCAM_ERROR_FORMAT;
    }
    storage s = describe(gl, source, select_buffer(gl, source));
    if (s.bits == 0 || s.integer || (s.floating && !gl_has(gl, HAS_FLOAT_PICTURES))) {
        problem_set(why,
                    "the picture is not RGB in a normalised or floating-point format that this context can read");
        return CRASHCAM_ERROR_FORMAT;
    }
    source->srgb = s.srgb;
    source->filterable = source->texture && s.bits <= 16;
    source->copy = copy_format(gl, s);
    choose_read_format(gl, s, source);
    source->color_space = picture->color_space;
    if (source->color_space == CRASHCAM_COLOR_SPACE_DEFAULT) {
        source->color_space = s.floating ? CRASHCAM_COLOR_SPACE_SCRGB : CRASHCAM_COLOR_SPACE_SRGB;
    }
    return CRASHCAM_OK;
}

void gl_source_close(const gl_api *gl, const gl_source *source)
{
    if (gl_has(gl, HAS_FRAMEBUFFERS) && (source->our_read_buffer || source->texture)) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, source->framebuffer);
    }
    if (source->our_read_buffer) {
        gl->ReadBuffer(source->their_read_buffer);
    }
    /* An attachment would keep the game's texture alive after the game deletes it. */
    if (source->texture) {
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    }
}
