/* The conformance suite on crashcam_submit_pixels. */
#include "conformance/backend.h"

static void *open_pixels(crashcam *cam, const void *variant)
{
    (void)variant;
    return cam;
}

static crashcam_result submit_as_it_is(void *cam, const conformance_picture *picture)
{
    crashcam_pixels pixels = picture->pixels;
    pixels.struct_size = picture->unsized ? 0 : sizeof pixels;
    return crashcam_submit_pixels(cam, &pixels);
}

/* With padded rows that are not aligned, either. */
static crashcam_result submit_bottom_up(void *cam, const conformance_picture *picture)
{
    crashcam_pixels flipped = picture->pixels;
    size_t row_bytes = (size_t)flipped.stride;
    size_t stride = row_bytes + 3;
    uint8_t *memory = malloc(stride * (flipped.height + 1));
    CHECK(memory);
    uint8_t *top = memory + stride * flipped.height;
    for (size_t y = 0; flipped.data && y < flipped.height; y++) {
        memcpy(top - y * stride, (const uint8_t *)flipped.data + y * row_bytes, row_bytes);
    }
    flipped.struct_size = picture->unsized ? 0 : sizeof flipped;
    flipped.data = top;
    flipped.stride = -(int64_t)stride;
    crashcam_result result = crashcam_submit_pixels(cam, &flipped);
    free(memory);
    return result;
}

static void close_pixels(void *cam)
{
    (void)cam;
}

int main(int count, char **arguments)
{
    static const conformance_backend backends[] = {
        {.name = "pixels",
         .formats = CONFORMANCE_ALL_FORMATS,
         .open = open_pixels,
         .present = submit_as_it_is,
         .close = close_pixels},
        {.name = "pixels-bottom-up",
         .formats = CONFORMANCE_ALL_FORMATS,
         .brief = true,
         .open = open_pixels,
         .present = submit_bottom_up,
         .close = close_pixels},
    };
    return conformance_main(count, arguments, backends, COUNT_OF(backends));
}
