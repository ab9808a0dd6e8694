/* The fake's objects, autorelease pools, textures and command buffers. */
#include "metal/fake.h"

#include "capture/pixels/formats.h"
#include "support/check.h"

#include <math.h>

static _Atomic int alive;
static _Thread_local struct {
    fake_object *objects[16];
    size_t count, depth;
} pool;

fake_object *fake_new(fake_kind kind, fake_object *device)
{
    fake_object *object = calloc(1, sizeof *object);
    CHECK(object);
    object->kind = kind;
    object->references = 1;
    object->device = device;
    alive++;
    return object;
}

void fake_release(fake_object *object)
{
    if (!object || --object->references > 0) {
        return;
    }
    CHECK_THAT(!object->encoding, "an encoder was left open");
    if (object->handler) {
        object->handler(object->user, object);
    }
    free(object->text);
    free(object->data);
    free(object);
    alive--;
}

int fake_alive(void)
{
    return alive;
}

fake_object *fake_autorelease(fake_object *object)
{
    CHECK_THAT(pool.depth > 0 && pool.count < COUNT_OF(pool.objects), "autoreleased with no pool");
    return pool.objects[pool.count++] = object;
}

void *metal_pool_push(void)
{
    pool.depth++;
    return &pool.objects[pool.count];
}

void metal_pool_pop(void *mark)
{
    CHECK(pool.depth-- > 0);
    while (&pool.objects[pool.count] != mark) {
        fake_release(pool.objects[--pool.count]);
    }
}

/* ---- Textures ---- */

/* The MTLPixelFormat of each CRASHCAM_FORMAT; that of the sRGB kind is one more. */
static const metal_uint pixel_formats[] = {[CRASHCAM_FORMAT_BGRA8] = 80,
                                           [CRASHCAM_FORMAT_RGBA8] = 70,
                                           [CRASHCAM_FORMAT_RGB10A2] = 90,
                                           [CRASHCAM_FORMAT_BGR10A2] = 94,
                                           [CRASHCAM_FORMAT_RGBA16F] = 115};

static float half_to_float(unsigned half)
{
    int exponent = (int)(half >> 10 & 31);
    unsigned fraction = half & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? ldexpf((float)(fraction + 1024), exponent - 25)
                                : ldexpf((float)fraction, -24);
    return half >> 15 ? -size : size;
}

static float decode(unsigned stored, unsigned bits, bool srgb)
{
    float value = bits == 16 ? half_to_float(stored) : (float)stored / (float)((1u << bits) - 1);
    return !srgb ? value : value <= .04045f ? value / 12.92f : powf((value + .055f) / 1.055f, 2.4f);
}

fake_object *fake_texture(fake_object *device, const crashcam_pixels *pixels, bool srgb)
{
    enum { TYPE_2D = 2, READ_AND_RENDER = 5, PRIVATE = 2 };
    fake_object *texture = fake_new(FAKE_TEXTURE, device);
    texture->width = pixels->width;
    texture->height = pixels->height;
    texture->format = pixel_formats[pixels->format] + srgb;
    texture->type = TYPE_2D;
    texture->usage = READ_AND_RENDER;
    texture->storage_mode = PRIVATE;

    const pixels_layout *layout = pixels_layout_of(pixels->format);
    size_t count = (size_t)pixels->width * pixels->height;
    float *rgb = texture->data = malloc(count * 3 * sizeof *rgb);
    CHECK(rgb);
    for (size_t i = 0; i < count; i++) {
        uint64_t pixel = 0;
        memcpy(&pixel, (const char *)pixels->data + i * layout->bytes, layout->bytes);
        for (size_t channel = 0; channel < 3; channel++) {
            *rgb++ = decode(pixel >> layout->shifts[channel] & ((1u << layout->bits) - 1), layout->bits, srgb);
        }
    }
    return texture;
}

void fake_read_texel(const fake_object *texture, unsigned x, unsigned y, float rgb[3])
{
    CHECK(x < texture->width && y < texture->height);
    memcpy(rgb, (const float *)texture->data + 3 * (y * texture->width + x), 3 * sizeof *rgb);
}

/* ---- Command buffers ---- */

void metal_on_completion(metal_id object, void (*handler)(void *user, metal_id commands), void *user)
{
    fake_object *commands = object;
    CHECK(commands->kind == FAKE_COMMANDS && commands->status < 2 && !commands->handler);
    commands->handler = handler;
    commands->user = user;
}

/* The slot that the source given to the device names for a parameter. */
static size_t slot_of(const fake_object *pipeline, const char *parameter)
{
    const char *found = strstr(pipeline->text, parameter);
    CHECK_THAT(found, "the kernel has no %s", parameter);
    size_t slot = strtoul(found + strlen(parameter), NULL, 10);
    CHECK(slot < FAKE_SLOTS);
    return slot;
}

void fake_complete(fake_object *commands)
{
    const fake_object *pipeline = commands->pipeline;
    if (pipeline) {
        const fake_object *canvas = commands->buffers[slot_of(pipeline, "canvas [[buffer(")];
        const fake_object *picture = commands->textures[slot_of(pipeline, "picture [[texture(")];
        CHECK(canvas && picture && commands->grid.depth == 1);
        shader_run(commands->bytes[slot_of(pipeline, "constants [[buffer(")], canvas->data, picture,
                   (unsigned)commands->grid.width, (unsigned)commands->grid.height);
    }
    commands->status = 4;
    fake_release(commands);
}

void fake_fail(fake_object *commands, metal_uint code)
{
    commands->status = 5;
    commands->code = code;
    fake_release(commands);
}
