/* The messages that the fake's objects answer, found by their names. As in Objective-C, nil answers zero. */
#include "metal/fake.h"

#include "support/check.h"

int fake_fail_in;
metal_uint fake_most_threads = 1024;

static fake_object *as(metal_id receiver, fake_kind kind)
{
    fake_object *object = receiver;
    CHECK_THAT(object && object->kind == kind, "an object is not of kind %d", (int)kind);
    return object;
}

static fake_object *with_text(fake_object *object, const char *text)
{
    object->text = strdup(text);
    CHECK(object->text);
    return object;
}

static bool fails(metal_id *error)
{
    bool now = fake_fail_in > 0 && --fake_fail_in == 0;
    if (now && error) {
        *error = fake_autorelease(with_text(fake_new(FAKE_ERROR, NULL), "the fake refuses"));
    }
    return now;
}

static fake_object *encoding(metal_id encoder)
{
    fake_object *commands = as(encoder, FAKE_ENCODER)->commands;
    CHECK(commands->encoding);
    return commands;
}

/* clang-format off */
#define METHOD(result, name, ...) \
    static result name(metal_id self, const void *selector __attribute__((unused)), ##__VA_ARGS__)
#define PROPERTY(result, name, kind, value) \
    METHOD(result, name) { fake_object *o = self ? as(self, kind) : NULL; return o ? (value) : (result)0; }

PROPERTY(const char *, utf8, FAKE_STRING, o->text)
PROPERTY(metal_id, description, FAKE_ERROR, fake_autorelease(with_text(fake_new(FAKE_STRING, NULL), o->text)))
PROPERTY(long, code, FAKE_ERROR, (long)o->code)
PROPERTY(metal_id, name, FAKE_DEVICE, fake_autorelease(with_text(fake_new(FAKE_STRING, NULL), "Fake GPU")))
PROPERTY(uint64_t, registry_id, FAKE_DEVICE, o->code)
PROPERTY(metal_uint, most_threads, FAKE_PIPELINE, fake_most_threads)
PROPERTY(void *, contents, FAKE_BUFFER, o->data)
PROPERTY(metal_uint, width, FAKE_TEXTURE, o->width)
PROPERTY(metal_uint, height, FAKE_TEXTURE, o->height)
PROPERTY(metal_uint, pixel_format, FAKE_TEXTURE, o->format)
PROPERTY(metal_uint, texture_type, FAKE_TEXTURE, o->type)
PROPERTY(metal_uint, usage, FAKE_TEXTURE, o->usage)
PROPERTY(metal_uint, storage_mode, FAKE_TEXTURE, o->storage_mode)
PROPERTY(bool, framebuffer_only, FAKE_TEXTURE, o->framebuffer_only)
PROPERTY(metal_uint, status, FAKE_COMMANDS, o->status)
/* clang-format on */

METHOD(metal_id, retain)
{
    ((fake_object *)self)->references++;
    return self;
}

METHOD(void, release)
{
    fake_release(self);
}

METHOD(metal_id, device)
{
    return as(((fake_object *)self)->device, FAKE_DEVICE);
}

METHOD(metal_id, string_with_utf8, const char *text)
{
    as(self, FAKE_CLASS);
    return fake_autorelease(with_text(fake_new(FAKE_STRING, NULL), text));
}

METHOD(metal_id, new_library, metal_id source, metal_id options, metal_id *error)
{
    CHECK(!options);
    return fails(error) ? NULL
                        : with_text(fake_new(FAKE_LIBRARY, as(self, FAKE_DEVICE)), as(source, FAKE_STRING)->text);
}

METHOD(metal_id, new_function, metal_id kernel)
{
    char start[64];
    text_format(start, sizeof start, "kernel void %s(", as(kernel, FAKE_STRING)->text);
    const char *source = self ? strstr(as(self, FAKE_LIBRARY)->text, start) : NULL;
    return source && !fails(NULL) ? with_text(fake_new(FAKE_FUNCTION, NULL), source) : NULL;
}

METHOD(metal_id, new_pipeline, metal_id function, metal_id *error)
{
    const char *source = as(function, FAKE_FUNCTION)->text;
    return fails(error) ? NULL : with_text(fake_new(FAKE_PIPELINE, as(self, FAKE_DEVICE)), source);
}

METHOD(metal_id, new_buffer, metal_uint size, metal_uint options)
{
    CHECK_THAT(options == 0, "the CPU cannot read this buffer quickly");
    fake_object *buffer = fails(NULL) ? NULL : fake_new(FAKE_BUFFER, as(self, FAKE_DEVICE));
    if (buffer) {
        buffer->data = calloc(1, size);
    }
    return buffer;
}

METHOD(metal_id, error)
{
    fake_object *failure = with_text(fake_new(FAKE_ERROR, NULL), "the fake GPU faulted");
    failure->code = as(self, FAKE_COMMANDS)->code;
    return fake_autorelease(failure);
}

METHOD(metal_id, compute_encoder)
{
    fake_object *commands = as(self, FAKE_COMMANDS);
    CHECK(commands->status < 2 && !commands->encoding);
    if (fails(NULL)) {
        return NULL;
    }
    fake_object *encoder = fake_new(FAKE_ENCODER, commands->device);
    encoder->commands = commands;
    commands->encoding = true;
    return fake_autorelease(encoder);
}

METHOD(void, set_pipeline, metal_id pipeline)
{
    encoding(self)->pipeline = as(pipeline, FAKE_PIPELINE);
}

METHOD(void, set_texture, metal_id texture, metal_uint slot)
{
    CHECK(slot < FAKE_SLOTS && !as(texture, FAKE_TEXTURE)->framebuffer_only);
    encoding(self)->textures[slot] = texture;
}

METHOD(void, set_buffer, metal_id buffer, metal_uint offset, metal_uint slot)
{
    CHECK(slot < FAKE_SLOTS && offset == 0);
    encoding(self)->buffers[slot] = as(buffer, FAKE_BUFFER);
}

METHOD(void, set_bytes, const void *bytes, metal_uint size, metal_uint slot)
{
    CHECK(slot < FAKE_SLOTS && size == shader_constants_size());
    memcpy(encoding(self)->bytes[slot], bytes, size);
}

METHOD(void, dispatch, metal_size groups, metal_size threads)
{
    CHECK(encoding(self)->pipeline && threads.width * threads.height * threads.depth <= fake_most_threads);
    encoding(self)->grid =
        (metal_size){groups.width * threads.width, groups.height * threads.height, groups.depth * threads.depth};
}

METHOD(void, end_encoding)
{
    encoding(self)->encoding = false;
}

bool metal_runtime_open(problem *why)
{
    return !fails(NULL) || problem_set(why, "the fake refuses");
}

metal_id metal_class(const char *class_name)
{
    static fake_object string_class = {.kind = FAKE_CLASS};
    return strcmp(class_name, "NSString") == 0 ? &string_class : NULL;
}

const void *metal_selector_of(metal_selector selector)
{
#define TEXT_OF(constant, text) text,
    static const char *const texts[] = {METAL_SELECTORS(TEXT_OF)};
    return texts[selector];
}

void (*metal_sender(metal_selector selector))(void)
{
    /* clang-format off */
#define ROW(text, method) {text, (void (*)(void))(method)}
    static const struct {
        const char *text;
        void (*method)(void);
    } methods[] = {
        ROW("retain", retain), ROW("release", release), ROW("device", device), ROW("name", name),
        ROW("stringWithUTF8String:", string_with_utf8), ROW("UTF8String", utf8), ROW("registryID", registry_id),
        ROW("localizedDescription", description), ROW("code", code), ROW("error", error), ROW("status", status),
        ROW("newLibraryWithSource:options:error:", new_library), ROW("newFunctionWithName:", new_function),
        ROW("newComputePipelineStateWithFunction:error:", new_pipeline), ROW("contents", contents),
        ROW("maxTotalThreadsPerThreadgroup", most_threads), ROW("newBufferWithLength:options:", new_buffer),
        ROW("width", width), ROW("height", height), ROW("pixelFormat", pixel_format), ROW("usage", usage),
        ROW("textureType", texture_type), ROW("storageMode", storage_mode), ROW("endEncoding", end_encoding),
        ROW("isFramebufferOnly", framebuffer_only), ROW("computeCommandEncoder", compute_encoder),
        ROW("setComputePipelineState:", set_pipeline), ROW("setTexture:atIndex:", set_texture),
        ROW("setBuffer:offset:atIndex:", set_buffer), ROW("setBytes:length:atIndex:", set_bytes),
        ROW("dispatchThreadgroups:threadsPerThreadgroup:", dispatch)};
    /* clang-format on */
    const char *text = metal_selector_of(selector);
    size_t row = 0;
    while (strcmp(methods[row].text, text) != 0) {
        row++;
        CHECK_THAT(row < COUNT_OF(methods), "unrecognised selector %s", text);
    }
    return methods[row].method;
}
