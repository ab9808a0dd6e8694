/* The conformance suite over the Metal capture and its shader, on the fake. */
#include "conformance/backend.h"
#include "metal/fake.h"

static fake_object *gpu;
static fake_object *forgotten[CONFORMANCE_IN_FLIGHT];
static size_t forgotten_count;

static void *open_metal(crashcam *cam, const void *variant)
{
    (void)variant;
    gpu = fake_new(FAKE_DEVICE, NULL);
    crashcam_metal *metal;
    crashcam_metal_options options = {.struct_size = sizeof options, .device = gpu};
    CHECK(crashcam_metal_create(cam, &options, &metal) == CRASHCAM_OK);
    return metal;
}

static crashcam_result present(void *metal, const conformance_picture *given)
{
    const crashcam_pixels *pixels = &given->pixels;
    crashcam_metal_picture picture = {.struct_size = given->unsized ? 0 : sizeof picture,
                                      .color_space = pixels->color_space,
                                      .command_buffer = fake_new(FAKE_COMMANDS, gpu),
                                      .texture =
                                          pixels->data ? fake_texture(gpu, pixels, given->srgb_image) : NULL,
                                      .window = pixels->window,
                                      .masks = pixels->masks,
                                      .mask_count = pixels->mask_count};
    crashcam_result result = crashcam_metal_capture(metal, &picture);
    if (given->forgotten) {
        forgotten[forgotten_count++] = picture.command_buffer;
    } else {
        fake_complete(picture.command_buffer);
    }
    fake_release(picture.texture);
    return result;
}

static void give_up(void *metal)
{
    (void)metal;
    while (forgotten_count > 0) {
        fake_release(forgotten[--forgotten_count]);
    }
}

static void close_metal(void *metal)
{
    crashcam_metal_destroy(metal);
    fake_release(gpu);
    CHECK(fake_alive() == 0);
}

int main(int count, char **arguments)
{
    static const conformance_backend backend = {.name = "metal",
                                                .formats = CONFORMANCE_ALL_FORMATS,
                                                .has_srgb_images = true,
                                                .open = open_metal,
                                                .present = present,
                                                .give_up = give_up,
                                                .close = close_metal};
    return conformance_main(count, arguments, &backend, 1);
}
