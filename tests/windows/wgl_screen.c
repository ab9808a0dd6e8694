/* The OpenGL test game for Windows. It never calls the library, and has one context for each window. With
 * --swap-layers it swaps by wglSwapLayerBuffers. */
#include "windows/screen.h"

#include <GL/gl.h>

void screen_open(const game *g, view *v)
{
    (void)g;
    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                          .cColorBits = 24};
    HDC surface = GetDC(v->window);
    CHECK(GetPixelFormat(surface) || SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format));
    HGLRC context = wglCreateContext(surface);
    CHECK(context);
    SetWindowLongPtrW(v->window, GWLP_USERDATA, (LONG_PTR)context);
}

void screen_resize(view *v)
{
    (void)v;
}

void screen_show(const game *g, const view *v, const scene *s)
{
    HDC surface = GetDC(v->window);
    CHECK(wglMakeCurrent(surface, (HGLRC)GetWindowLongPtrW(v->window, GWLP_USERDATA)));
    glEnable(GL_SCISSOR_TEST);
    for (const game_block *b = s->blocks; b < s->blocks + s->count; b++) {
        glScissor((GLint)b->x, (GLint)(v->height - b->y - b->height), (GLsizei)b->width, (GLsizei)b->height);
        glClearColor(b->rgb[0] / 255.f, b->rgb[1] / 255.f, b->rgb[2] / 255.f, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    CHECK(game_option(g, "--swap-layers", NULL) ? wglSwapLayerBuffers(surface, WGL_SWAP_MAIN_PLANE)
                                                : SwapBuffers(surface));
    CHECK(glIsEnabled(GL_SCISSOR_TEST) && glGetError() == GL_NO_ERROR);
    glFinish();
}

void screen_close(view *v)
{
    CHECK(wglDeleteContext((HGLRC)GetWindowLongPtrW(v->window, GWLP_USERDATA)));
}

void screen_end(void)
{
}
