/* Captures a Metal texture by encoding into the game's own command buffer. For macOS 11 and later.
 * SPDX-License-Identifier: MIT
 *
 *     layer.framebufferOnly = NO;                             once, so that a drawable can be read
 *     [encoder endEncoding];
 *     crashcam_metal_capture(metal, &picture);                every frame; it paces itself
 *     [commands presentDrawable:drawable];
 *     [commands commit];
 *
 * Metal's objects are passed as plain pointers: with (__bridge void *) under ARC, and as they are from metal-cpp.
 * The library never commits or waits for a command buffer. The rules at the top of crashcam.h hold here too. */
#ifndef CRASHCAM_METAL_H
#define CRASHCAM_METAL_H

#include "crashcam.h"

#ifdef __cplusplus
extern "C" {
#endif

/* At most this many pictures are on their way at once. One more is dropped. */
#define CRASHCAM_METAL_MAX_IN_FLIGHT 4

/* Capture on one device. */
typedef struct crashcam_metal crashcam_metal;

typedef struct crashcam_metal_options {
    uint32_t struct_size;
    uint32_t reserved; /* zero */
    void *device;      /* id<MTLDevice>; it is retained */
} crashcam_metal_options;

/* Compiles a shader, so call it while loading. Unless the result is CRASHCAM_OK, *metal is null, and the game
 * can go on calling with it. */
CRASHCAM_API crashcam_result crashcam_metal_create(crashcam *cam, const crashcam_metal_options *options,
                                                   crashcam_metal **metal);

typedef struct crashcam_metal_picture {
    uint32_t struct_size;
    uint32_t color_space;       /* CRASHCAM_COLOR_SPACE_* */
    void *command_buffer;       /* id<MTLCommandBuffer>: not yet committed, and with no encoder open */
    void *texture;              /* id<MTLTexture>: 2D, one sample, readable by a shader; null means minimised */
    uint32_t width, height;     /* the part to capture, from the top left; the whole texture */
    const crashcam_rect *masks; /* areas to black out in this picture alone */
    uint32_t mask_count;
    uint32_t window_kind; /* CRASHCAM_WINDOW_* */
    uint64_t window;      /* needed only with several windows: the main one is followed */
} crashcam_metal_picture;

/* Call on every frame, once the picture is complete. If this one is due, it encodes one compute pass and adds a
 * completion handler, which hands the frame to the recorder. If the command buffer fails, or is released without
 * a commit, the frame counts as dropped. Metal orders the pass after the texture's writers unless it is untracked.
 *
 * A frame that is not due, or is dropped, still gives CRASHCAM_OK. Bad masks give CRASHCAM_ERROR_MASKS and a
 * black picture. */
CRASHCAM_API crashcam_result crashcam_metal_capture(crashcam_metal *metal, const crashcam_metal_picture *picture);

/* Waits until every captured frame is with the recorder or dropped: for a game that is about to save, or to
 * unload the library. Commit the command buffers first. CRASHCAM_ERROR_TIMEOUT if one is left, even with a
 * timeout of 0. */
CRASHCAM_API crashcam_result crashcam_metal_flush(crashcam_metal *metal, uint32_t timeout_ms);

/* Before or after crashcam_stop, and beside no other call on `metal`. It never waits: frames on their way are
 * still delivered, and the last of them frees what they use. */
CRASHCAM_API void crashcam_metal_destroy(crashcam_metal *metal);

#ifdef CRASHCAM_DISABLED
/* clang-format off */
CRASHCAM_API crashcam_result crashcam_metal_create(crashcam *cam, const crashcam_metal_options *options,
                                                   crashcam_metal **metal)
{ (void)cam; (void)options; if (metal) { *metal = NULL; } return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_metal_capture(crashcam_metal *metal, const crashcam_metal_picture *picture)
{ (void)metal; (void)picture; return CRASHCAM_OFF; }
CRASHCAM_API crashcam_result crashcam_metal_flush(crashcam_metal *metal, uint32_t timeout_ms)
{ (void)metal; (void)timeout_ms; return CRASHCAM_OFF; }
CRASHCAM_API void crashcam_metal_destroy(crashcam_metal *metal)
{ (void)metal; }
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
