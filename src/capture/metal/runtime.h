/* Objective-C from C: the one seam between the Metal capture and the system. */
#ifndef CRASHCAM_CAPTURE_METAL_RUNTIME_H
#define CRASHCAM_CAPTURE_METAL_RUNTIME_H

#include "os/text.h"

#include <stdint.h>

typedef void *metal_id;
typedef unsigned long metal_uint; /* NSUInteger */

typedef struct metal_size {
    metal_uint width, height, depth;
} metal_size;

/* Every message that we send. */
#define METAL_SELECTORS(X)                                        \
    X(RETAIN, "retain")                                           \
    X(RELEASE, "release")                                         \
    X(STRING_WITH_UTF8, "stringWithUTF8String:")                  \
    X(UTF8, "UTF8String")                                         \
    X(DESCRIPTION, "localizedDescription")                        \
    X(CODE, "code")                                               \
    X(NAME, "name")                                               \
    X(NEW_LIBRARY, "newLibraryWithSource:options:error:")         \
    X(NEW_FUNCTION, "newFunctionWithName:")                       \
    X(NEW_PIPELINE, "newComputePipelineStateWithFunction:error:") \
    X(NEW_BUFFER, "newBufferWithLength:options:")                 \
    X(MOST_THREADS, "maxTotalThreadsPerThreadgroup")              \
    X(CONTENTS, "contents")                                       \
    X(DEVICE, "device")                                           \
    X(REGISTRY_ID, "registryID")                                  \
    X(WIDTH, "width")                                             \
    X(HEIGHT, "height")                                           \
    X(PIXEL_FORMAT, "pixelFormat")                                \
    X(TEXTURE_TYPE, "textureType")                                \
    X(USAGE, "usage")                                             \
    X(STORAGE_MODE, "storageMode")                                \
    X(FRAMEBUFFER_ONLY, "isFramebufferOnly")                      \
    X(STATUS, "status")                                           \
    X(ERROR, "error")                                             \
    X(ADD_HANDLER, "addCompletedHandler:")                        \
    X(COMPUTE_ENCODER, "computeCommandEncoder")                   \
    X(SET_PIPELINE, "setComputePipelineState:")                   \
    X(SET_TEXTURE, "setTexture:atIndex:")                         \
    X(SET_BUFFER, "setBuffer:offset:atIndex:")                    \
    X(SET_BYTES, "setBytes:length:atIndex:")                      \
    X(DISPATCH, "dispatchThreadgroups:threadsPerThreadgroup:")    \
    X(END_ENCODING, "endEncoding")

#define METAL_ENUMERATOR(name, text) METAL_##name,
typedef enum metal_selector { METAL_SELECTORS(METAL_ENUMERATOR) METAL_SELECTOR_COUNT } metal_selector;

/* Before any of the rest. */
bool metal_runtime_open(problem *why);

metal_id metal_class(const char *name);
const void *metal_selector_of(metal_selector selector);
/* objc_msgSend, which must be called through the method's exact type. A null receiver gives zero. */
void (*metal_sender(metal_selector selector))(void);

/* The game's thread may have no autorelease pool. */
void *metal_pool_push(void);
void metal_pool_pop(void *pool);

/* Has `handler` called once, on any thread, when the command buffer completes, fails or is freed uncommitted. */
void metal_on_completion(metal_id commands, void (*handler)(void *user, metal_id commands), void *user);

/* METAL_SEND(void, (metal_id, metal_uint), encoder, METAL_SET_TEXTURE, texture, 0) */
#define METAL_LIST(...) __VA_ARGS__
#define METAL_SEND(result, types, receiver, selector, ...)                         \
    ((result(*)(metal_id, const void *, METAL_LIST types))metal_sender(selector))( \
        receiver, metal_selector_of(selector), __VA_ARGS__)
/* The same with no arguments. */
#define METAL_GET(result, receiver, selector) \
    ((result(*)(metal_id, const void *))metal_sender(selector))(receiver, metal_selector_of(selector))

/* The text of an NSString or of an NSError. It lasts until the pool is popped. */
static inline const char *metal_text(metal_id string)
{
    const char *text = METAL_GET(const char *, string, METAL_UTF8);
    return text ? text : "unknown";
}

static inline const char *metal_error_text(metal_id error)
{
    return metal_text(METAL_GET(metal_id, error, METAL_DESCRIPTION));
}

/* Not by address: Metal's debugging layers wrap a device in other objects. */
static inline bool metal_same_device(metal_id object, metal_id device)
{
    metal_id its = METAL_GET(metal_id, object, METAL_DEVICE);
    return METAL_GET(uint64_t, its, METAL_REGISTRY_ID) == METAL_GET(uint64_t, device, METAL_REGISTRY_ID);
}

#endif
