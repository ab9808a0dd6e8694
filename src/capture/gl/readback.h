/* Brings the bound framebuffer's pixels to the sink: through pixel buffers that are polled, or else at once. */
#ifndef CRASHCAM_CAPTURE_GL_READBACK_H
#define CRASHCAM_CAPTURE_GL_READBACK_H

#include "capture/gl/source.h"
#include "capture/pixels/pixels.h"

#define GL_READBACK_DEPTH 3

typedef struct gl_transfer {
    sink_frame frame;
    bool converted;       /* NV12 from gl_convert; else the source's own pixels, for the CPU to convert */
    pixels_source pixels; /* all but `data` */
    size_t capacity;
    GLuint buffer;
    void *mapping; /* where the context can keep one */
    GLsync fence;
    uint32_t polls;
} gl_transfer;

typedef struct gl_readback {
    crashcam *cam;
    pixels_converter *converter;
    bool at_once; /* into `memory`, waiting for the renderer */
    void *memory;
    size_t memory_size;
    gl_transfer transfers[GL_READBACK_DEPTH];
    uint32_t oldest, in_flight;
} gl_readback;

/* `read_at_once` is for a software renderer, where a pixel buffer would only add a copy and a frame's delay. */
bool gl_readback_init(gl_readback *readback, const gl_api *gl, crashcam *cam, bool read_at_once);

static inline bool gl_readback_is_full(const gl_readback *readback)
{
    return readback->in_flight == GL_READBACK_DEPTH;
}

/* Between gl_read_state_enter and leave, and not when full. False if there was no memory for it. */
bool gl_readback_start(gl_readback *readback, const gl_api *gl, const sink_frame *frame, const gl_source *source,
                       bool converted);
/* Delivers what has arrived, oldest first. */
void gl_readback_poll(gl_readback *readback, const gl_api *gl);

/* Between gl_read_state_enter and leave. */
void gl_readback_delete_objects(const gl_readback *readback, const gl_api *gl);
/* Counts what is still in flight as dropped. */
void gl_readback_free(gl_readback *readback);

#endif
