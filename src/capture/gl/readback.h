/* Brings pixels from the GPU to the sink: through buffers that are polled, or else at once. */
#ifndef CRASHCAM_CAPTURE_GL_READBACK_H
#define CRASHCAM_CAPTURE_GL_READBACK_H

#include "capture/gl/source.h"
#include "capture/pixels/pixels.h"

#define GL_READBACK_DEPTH 3

typedef enum gl_cargo {
    CARGO_PICTURE, /* the source's own pixels, for the CPU to convert */
    CARGO_PACKED,  /* NV12 of the box alone, from gl_draws_convert */
    CARGO_CANVAS   /* NV12 at its place in a whole canvas, from gl_compute_convert */
} gl_cargo;

typedef struct gl_transfer {
    sink_frame frame;
    gl_cargo cargo;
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

/* Each of the two ways below starts a transfer, so neither may be taken when it is full. */

/* Reads the bound framebuffer. False if there was no memory for it. */
bool gl_readback_read(gl_readback *readback, gl_state *state, const sink_frame *frame, const gl_source *source,
                      gl_cargo cargo);

/* Binds a storage buffer for a canvas, or finds no memory. The second follows the dispatch that fills it. */
bool gl_readback_bind_canvas(gl_readback *readback, gl_state *state, const sink_frame *frame);
void gl_readback_send_canvas(gl_readback *readback, const gl_api *gl);

/* Delivers what has arrived, oldest first. */
void gl_readback_poll(gl_readback *readback, const gl_api *gl);

void gl_readback_delete_objects(const gl_readback *readback, gl_state *state);
/* Counts what is still in flight as dropped. */
void gl_readback_free(gl_readback *readback);

#endif
