/* A Metal with no GPU, behind capture/metal/runtime.h. It ends the test wherever Metal would end the game: at a
 * message to the wrong object, a bad binding or a use of what is freed. Its command buffers retain nothing. */
#ifndef CRASHCAM_TESTS_METAL_FAKE_H
#define CRASHCAM_TESTS_METAL_FAKE_H

#include "capture/metal/runtime.h"
#include "crashcam_metal.h"
#include "metal/shader.h"

typedef enum fake_kind {
    FAKE_CLASS,
    FAKE_STRING,
    FAKE_ERROR,
    FAKE_DEVICE,
    FAKE_LIBRARY,
    FAKE_FUNCTION,
    FAKE_PIPELINE,
    FAKE_BUFFER,
    FAKE_TEXTURE,
    FAKE_COMMANDS,
    FAKE_ENCODER
} fake_kind;

enum { FAKE_SLOTS = 4 };

struct fake_object {
    fake_kind kind;
    _Atomic int references;
    fake_object *device;
    char *text;      /* of a string or an error; the source of a library, a function or a pipeline */
    metal_uint code; /* of an error, or of a command buffer's; a device's id */
    void *data;      /* of a buffer or a texture */

    /* A texture. */
    metal_uint width, height, format, type, usage, storage_mode;
    bool framebuffer_only;

    /* A command buffer. */
    metal_uint status;
    bool encoding;
    fake_object *pipeline, *textures[FAKE_SLOTS], *buffers[FAKE_SLOTS];
    uint64_t bytes[FAKE_SLOTS][8];
    metal_size grid;
    void (*handler)(void *user, metal_id commands);
    void *user;

    fake_object *commands; /* of an encoder */
};

fake_object *fake_new(fake_kind kind, fake_object *device);
void fake_release(fake_object *object);
fake_object *fake_autorelease(fake_object *object);
/* How many objects there are. */
int fake_alive(void);

/* Makes the nth creation from now give nil; 0 for none. */
extern int fake_fail_in;
extern metal_uint fake_most_threads;

/* Copies the pixels, which are tight. */
fake_object *fake_texture(fake_object *device, const crashcam_pixels *pixels, bool srgb);

/* Each calls the completion handler and releases the command buffer, as a bare fake_release does too. */
void fake_complete(fake_object *commands);
void fake_fail(fake_object *commands, metal_uint code);

#endif
