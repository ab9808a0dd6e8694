/* A queue of transfers from the GPU, each with a buffer and a fence. */
#include "capture/gl/readback.h"

#include "capture/gl/draws.h"

#include <stdlib.h>

/* With no fence to ask, a transfer counts as done after this many polls; mapping it waits if it is not. */
enum { POLLS_WITHOUT_FENCE = 2 };

bool gl_readback_init(gl_readback *readback, const gl_api *gl, crashcam *cam, bool read_at_once)
{
    bool can_queue = gl_has(gl, HAS_PIXEL_BUFFERS | HAS_MAP) || gl_has(gl, HAS_PIXEL_BUFFERS | HAS_MAP_RANGE);
    readback->cam = cam;
    readback->at_once = read_at_once || !can_queue;
    readback->converter = pixels_converter_create(sink_canvas(cam));
    return readback->converter != NULL;
}

static void deliver(const gl_readback *readback, const gl_transfer *transfer, uint8_t *data)
{
    pixels_source pixels = transfer->pixels;
    if (transfer->cargo == CARGO_CANVAS) {
        sink_deliver(readback->cam, &transfer->frame,
                     canvas_view(sink_canvas(readback->cam), data, transfer->frame.box));
        return;
    }
    if (transfer->cargo == CARGO_PACKED) {
        uint8_t *chroma = data + pixels.stride * transfer->frame.box.height;
        sink_deliver(readback->cam, &transfer->frame, (nv12_view){data, chroma, pixels.stride, pixels.stride});
        return;
    }
    pixels.data = pixels.stride < 0 ? data - pixels.stride * (ptrdiff_t)(pixels.height - 1) : data;
    pixels_capture(readback->converter, readback->cam, &transfer->frame, &pixels);
}

static size_t bytes_of(const gl_transfer *transfer)
{
    ptrdiff_t stride = transfer->pixels.stride;
    return (size_t)(stride < 0 ? -stride : stride) * transfer->pixels.height;
}

static bool reserve_memory(gl_readback *readback, size_t size)
{
    if (size > readback->memory_size) {
        free(readback->memory);
        readback->memory = calloc(size, 1);
        readback->memory_size = readback->memory ? size : 0;
    }
    return readback->memory != NULL;
}

/* Leaves it bound. A mapping that stays lets a poll do without touching any state, but a game that took the
 * buffer's name could not give it new data. */
static bool reserve_buffer(gl_transfer *transfer, const gl_api *gl, GLenum target, size_t size)
{
    if (gl_buffer_bind(gl, target, transfer->buffer, transfer->capacity)) {
        if (size <= transfer->capacity) {
            return true;
        }
        gl->DeleteBuffers(1, &transfer->buffer);
    }
    size = gl_buffer_size(gl, size);
    gl->GenBuffers(1, &transfer->buffer);
    gl->BindBuffer(target, transfer->buffer);
    transfer->capacity = size;
    if (gl_has(gl, HAS_BUFFER_STORAGE | HAS_MAP_RANGE | HAS_FENCES) && !gl_game_may_choose_names(gl)) {
        GLuint access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        gl->BufferStorage(target, (ptrdiff_t)size, NULL, access | GL_CLIENT_STORAGE_BIT);
        transfer->mapping = gl->MapBufferRange(target, 0, (ptrdiff_t)size, access);
        transfer->capacity = transfer->mapping ? size : 0;
    } else {
        gl->BufferData(target, (ptrdiff_t)size, NULL, GL_STREAM_READ);
    }
    return transfer->capacity != 0;
}

static pixels_source layout_of(const gl_source *source, canvas_box box, bool converted)
{
    if (converted) {
        uint32_t width = gl_packed_width(box.width);
        return (pixels_source){
            .stride = 4 * (ptrdiff_t)width, .width = width, .height = gl_packed_height(box.height)};
    }
    ptrdiff_t row_bytes = (ptrdiff_t)source->width * (source->read_as == CRASHCAM_FORMAT_RGBA16F ? 8 : 4);
    return (pixels_source){.stride = source->top_down ? row_bytes : -row_bytes,
                           .width = source->width,
                           .height = source->height,
                           .format = source->read_as,
                           .color_space = source->color_space};
}

static gl_transfer *next_transfer(gl_readback *readback)
{
    return &readback->transfers[(readback->oldest + readback->in_flight) % GL_READBACK_DEPTH];
}

static void put_in_flight(gl_readback *readback, const gl_api *gl)
{
    gl_transfer *transfer = next_transfer(readback);
    transfer->polls = 0;
    transfer->fence = gl_has(gl, HAS_FENCES) ? gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0) : NULL;
    readback->in_flight++;
}

bool gl_readback_read(gl_readback *readback, gl_state *state, const sink_frame *frame, const gl_source *source,
                      gl_cargo cargo)
{
    const gl_api *gl = state->gl;
    bool converted = cargo == CARGO_PACKED;
    gl_transfer *transfer = next_transfer(readback);
    transfer->frame = *frame;
    transfer->cargo = cargo;
    transfer->pixels = layout_of(source, frame->box, converted);

    gl_state_take(state, STATE_PACKING);
    /* Room for any box, so that no resize makes a new buffer. */
    size_t size = converted ? canvas_bytes(sink_canvas(readback->cam)) : bytes_of(transfer);
    if (readback->at_once ? !reserve_memory(readback, size)
                          : !reserve_buffer(transfer, gl, GL_PIXEL_PACK_BUFFER, size)) {
        return false;
    }
    gl_format format = converted ? (gl_format){0, GL_RGBA, GL_UNSIGNED_BYTE} : source->read;
    gl->ReadPixels(0, 0, (GLint)transfer->pixels.width, (GLint)transfer->pixels.height, format.channels,
                   format.type, readback->memory);
    if (readback->at_once) {
        deliver(readback, transfer, readback->memory);
    } else {
        put_in_flight(readback, gl);
    }
    return true;
}

bool gl_readback_bind_canvas(gl_readback *readback, gl_state *state, const sink_frame *frame)
{
    const gl_api *gl = state->gl;
    canvas c = sink_canvas(readback->cam);
    gl_transfer *transfer = next_transfer(readback);
    transfer->frame = *frame;
    transfer->cargo = CARGO_CANVAS;
    transfer->pixels = (pixels_source){.stride = c.stride, .height = gl_packed_height(c.height)};

    gl_state_take(state, STATE_STORAGE);
    if (!reserve_buffer(transfer, gl, GL_SHADER_STORAGE_BUFFER, canvas_bytes(c))) {
        return false;
    }
    gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, gl->storage_binding, transfer->buffer, 0,
                        (ptrdiff_t)canvas_bytes(c));
    return true;
}

void gl_readback_send_canvas(gl_readback *readback, const gl_api *gl)
{
    gl->MemoryBarrier(next_transfer(readback)->mapping ? GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT
                                                       : GL_BUFFER_UPDATE_BARRIER_BIT);
    put_in_flight(readback, gl);
}

static void map_and_deliver(const gl_readback *readback, const gl_api *gl, const gl_transfer *transfer)
{
    GLuint theirs = (GLuint)gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING);
    void *data = NULL;
    if (gl_buffer_bind(gl, GL_PIXEL_PACK_BUFFER, transfer->buffer, transfer->capacity)) {
        data = gl_has(gl, HAS_MAP_RANGE)
                   ? gl->MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, (ptrdiff_t)bytes_of(transfer), GL_MAP_READ_BIT)
                   : gl->MapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY);
    }
    if (data) {
        deliver(readback, transfer, data);
        gl->UnmapBuffer(GL_PIXEL_PACK_BUFFER);
    } else {
        sink_drop(readback->cam);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, theirs);
}

/* As glClientWaitSync would answer. The flush is for a game that renders with no swap. */
static GLenum status_of(const gl_api *gl, const gl_transfer *transfer)
{
    if (!gl_has(gl, HAS_FENCES)) {
        return transfer->polls < POLLS_WITHOUT_FENCE ? GL_TIMEOUT_EXPIRED : GL_ALREADY_SIGNALED;
    }
    return transfer->fence ? gl->ClientWaitSync(transfer->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) : GL_NONE;
}

void gl_readback_poll(gl_readback *readback, const gl_api *gl)
{
    for (uint32_t i = 0; i < readback->in_flight; i++) {
        readback->transfers[(readback->oldest + i) % GL_READBACK_DEPTH].polls++;
    }
    while (readback->in_flight > 0) {
        gl_transfer *transfer = &readback->transfers[readback->oldest];
        GLenum status = status_of(gl, transfer);
        if (status == GL_TIMEOUT_EXPIRED) {
            return;
        }
        if (status != GL_ALREADY_SIGNALED && status != GL_CONDITION_SATISFIED) {
            sink_drop(readback->cam);
        } else if (transfer->mapping) {
            deliver(readback, transfer, transfer->mapping);
        } else {
            map_and_deliver(readback, gl, transfer);
        }
        if (transfer->fence) {
            gl->DeleteSync(transfer->fence);
            transfer->fence = NULL;
        }
        readback->oldest = (readback->oldest + 1) % GL_READBACK_DEPTH;
        readback->in_flight--;
    }
}

void gl_readback_delete_objects(const gl_readback *readback, gl_state *state)
{
    const gl_api *gl = state->gl;
    gl_state_take(state, STATE_PACKING);
    for (const gl_transfer *t = readback->transfers; t < readback->transfers + GL_READBACK_DEPTH; t++) {
        if (t->fence) {
            gl->DeleteSync(t->fence);
        }
        if (gl_buffer_bind(gl, GL_PIXEL_PACK_BUFFER, t->buffer, t->capacity)) {
            gl->DeleteBuffers(1, &t->buffer);
        }
    }
}

void gl_readback_free(gl_readback *readback)
{
    for (; readback->in_flight > 0 && sink_active(readback->cam); readback->in_flight--) {
        sink_drop(readback->cam);
    }
    pixels_converter_destroy(readback->converter);
    free(readback->memory);
}
