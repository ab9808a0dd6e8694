/* Tells our objects from those of a game that chooses its own names. */
#include "capture/gl/names.h"

void gl_texture_make(const gl_api *gl, gl_texture *texture)
{
    texture->name = texture->spare_name;
    if (!texture->name || gl->IsTexture(texture->name)) {
        gl->GenTextures(1, &texture->name);
    }
    gl->BindTexture(GL_TEXTURE_2D, texture->name);
}

void gl_texture_delete(const gl_api *gl, gl_texture *texture)
{
    if (!texture->name) {
        return;
    }
    gl->DeleteTextures(1, &texture->name);
    /* Some drivers never hand a name out twice. Asking anew for every capture would drive their names up, past
     * what a game's tables hold. The other drivers may have reserved our old name for the game. */
    if (texture->name != texture->spare_name && gl_game_may_choose_names(gl)) {
        GLuint next = 0;
        gl->GenTextures(1, &next);
        gl->DeleteTextures(1, &next);
        texture->spare_name = next > texture->name ? texture->name : 0;
    }
    texture->name = 0;
}

static bool bind_if_ours(const gl_api *gl, GLuint framebuffer)
{
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    bool checked = gl_game_may_choose_names(gl);
    if (!framebuffer || (checked && !gl->IsFramebuffer(framebuffer))) {
        return false;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    GLint attached = 0;
    for (size_t i = 0; checked && !attached && i < COUNT_OF(attachments); i++) {
        gl->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachments[i],
                                                GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &attached);
    }
    return !attached;
}

void gl_framebuffer_bind(const gl_api *gl, GLuint *name)
{
    if (!bind_if_ours(gl, *name)) {
        gl->GenFramebuffers(1, name);
        gl->BindFramebuffer(GL_FRAMEBUFFER, *name);
    }
}

void gl_framebuffer_delete(const gl_api *gl, GLuint name)
{
    if (bind_if_ours(gl, name)) {
        gl->DeleteFramebuffers(1, &name);
    }
}

size_t gl_buffer_size(const gl_api *gl, size_t size)
{
    return gl_game_may_choose_names(gl) ? size | 1 : size;
}

bool gl_buffer_bind(const gl_api *gl, GLenum target, GLuint name, size_t size)
{
    if (!name) {
        return false;
    }
    /* Where names can be chosen any may be bound, and one that the game has deleted is then an empty buffer. */
    gl->BindBuffer(target, name);
    GLint found_size = (GLint)size;
    if (gl_game_may_choose_names(gl)) {
        gl->GetBufferParameteriv(target, GL_BUFFER_SIZE, &found_size);
    }
    return found_size == (GLint)size;
}
