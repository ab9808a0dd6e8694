/* Capture from OpenGL and OpenGL ES, in the game's own context. Needs no GL header and links no GL library.
 * SPDX-License-Identifier: MIT
 *
 * The rules of crashcam.h hold. Make one crashcam_gl for each context that presents, and make every call with
 * that context current. No call changes the context's state, raises a GL error or reads one. With a null `gl`,
 * a call does nothing and returns CRASHCAM_OFF. */
#ifndef CRASHCAM_GL_H
#define CRASHCAM_GL_H

#include "crashcam.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct crashcam_gl crashcam_gl;

/* The shape of glfwGetProcAddress, eglGetProcAddress and SDL_GL_GetProcAddress. On Windows, the functions that
 * wglGetProcAddress does not give are taken from opengl32.dll. */
typedef void (*crashcam_gl_function)(void);
typedef crashcam_gl_function (*crashcam_gl_loader)(const char *name);

/* Where a picture is shrunk and converted. */
enum {
    CRASHCAM_GL_CONVERT_AUTO = 0, /* on the CPU for a software renderer, else on the GPU */
    CRASHCAM_GL_CONVERT_GPU = 1,  /* in a shader, wherever the context can run it */
    CRASHCAM_GL_CONVERT_CPU = 2   /* read the whole picture back */
};

typedef struct crashcam_gl_options {
    uint32_t struct_size;
    uint32_t convert;                    /* CRASHCAM_GL_CONVERT_* */
    crashcam_gl_loader get_proc_address; /* required; used only during crashcam_gl_create */
} crashcam_gl_options;

/* Unless the result is CRASHCAM_OK, *gl is null, and the game can go on calling with it. It compiles
 * shaders, so call it while loading. It and crashcam_stop may end in either order. */
CRASHCAM_API crashcam_result crashcam_gl_create(crashcam *cam, const crashcam_gl_options *options,
                                                crashcam_gl **gl);

/* With neither `framebuffer` nor `texture`, the picture is the window's back buffer, multisampled or not.
 * The game's own must have one sample a pixel. The picture starts at pixel (0, 0) and must fit its source. */
typedef struct crashcam_gl_picture {
    uint32_t struct_size;
    uint32_t color_space;       /* CRASHCAM_COLOR_SPACE_* */
    uint32_t width, height;     /* in pixels; a side of 0 or 1 means minimised: the frame is skipped */
    uint32_t framebuffer;       /* a framebuffer object, whose GL_COLOR_ATTACHMENT0 is the picture */
    uint32_t texture;           /* or level 0 of a GL_TEXTURE_2D that can be rendered to; this saves a copy */
    uint32_t top_down;          /* non-zero: row 0 is the top of the picture, not the bottom */
    uint32_t reserved;          /* zero */
    const crashcam_rect *masks; /* areas to black out in this picture alone */
    uint32_t mask_count;
    uint32_t window_kind; /* CRASHCAM_WINDOW_* */
    uint64_t window;      /* needed only with several windows: the main one is followed */
} crashcam_gl_picture;

/* Call on every frame, after its last draw and before the swap; it paces itself. A frame that is not due, or is
 * dropped, still gives CRASHCAM_OK. Bad masks give CRASHCAM_ERROR_MASKS and a black picture.
 * It does not wait for the GPU in a context that has fences and pixel buffers: GL 3.2, GLES 3, or ARB_sync. */
CRASHCAM_API crashcam_result crashcam_gl_capture(crashcam_gl *gl, const crashcam_gl_picture *picture);

/* Hands over the frames that the GPU has finished, as crashcam_gl_capture does first. Call it after every swap,
 * since that frame may be the last, and now and then in a long time without frames. It never waits. */
CRASHCAM_API crashcam_result crashcam_gl_poll(crashcam_gl *gl);

/* Deletes its GL objects and frees `gl`. Frames still on the GPU are dropped. */
CRASHCAM_API void crashcam_gl_destroy(crashcam_gl *gl);

/* Frees `gl` with no GL call, for a context that is lost, destroyed or not current. Any thread. */
CRASHCAM_API void crashcam_gl_abandon(crashcam_gl *gl);

#ifdef CRASHCAM_DISABLED
/* clang-format off */
CRASHCAM_API crashcam_result crashcam_gl_create(crashcam *cam, const crashcam_gl_options *options,
                                                crashcam_gl **gl)
{ (void)cam; (void)options; if (gl) { *gl = NULL; } return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_gl_capture(crashcam_gl *gl, const crashcam_gl_picture *picture)
{ (void)gl; (void)picture; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_gl_poll(crashcam_gl *gl)
{ (void)gl; return CRASHCAM_OFF; }
CRASHCAM_API void crashcam_gl_destroy(crashcam_gl *gl)
{ (void)gl; }
CRASHCAM_API void crashcam_gl_abandon(crashcam_gl *gl)
{ (void)gl; }
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
