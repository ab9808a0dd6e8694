/* Forward+ and Mobile: the RenderingDevice reads the viewport back, and calls us two frames later.
 *
 * crashcam_vulkan cannot serve here. Godot lends no command buffer, and its loading threads share its one queue
 * under a lock that we cannot take. Nor can crashcam_submit_pixels, which would pace and date a picture by its
 * arrival, and keep one that was drawn before a discard. So this is a backend of the sink, as those are. */
#include "capture/pixels/pixels.h"
#include "parts.h"
#include "renderer.h"
#include "shrink.h"

enum { FORMAT_RGBA8 = 36, FORMAT_RGBA16F = 96, DEVICE_TYPE_CPU = 4 };

/* One more than the engine can have frames in flight. */
#define MAX_READBACKS 4

typedef struct readback {
    uint32_t width, height; /* of the RGBA that will arrive */
    sink_frame frame;
} readback;

static variant device;
static bool is_software;
static pixels_converter *converter;
static readback readbacks[MAX_READBACKS];
static uint64_t requests, arrivals; /* they arrive in order */

static bool open_device(problem *why)
{
    device = ASK("RenderingServer", "get_rendering_device");
    if (!is_a(&device, "RenderingDevice")) {
        return problem_set(why, "this renderer has no RenderingDevice");
    }
    char name[128];
    sink_set_gpu(recording, 0, as_text(CALL(&device, "get_device_name"), name, sizeof name));
    is_software = as_int(ASK("RenderingServer", "get_video_adapter_type")) == DEVICE_TYPE_CPU;
    if (!shrink_open(&device, sink_canvas(recording), why)) {
        return false;
    }
    converter = pixels_converter_create(sink_canvas(recording));
    if (!converter) {
        shrink_close();
    }
    return converter || problem_set(why, "there is no memory to convert pictures in");
}

static void arrived(const variant *argument)
{
    /* The engine finishes its last readbacks after we have closed. */
    if (arrivals == requests) {
        return;
    }
    const readback *r = &readbacks[arrivals++ % MAX_READBACKS];
    uint64_t bytes[2];
    if (as_int(CALL(argument, "size")) != (int64_t)r->width * r->height * 4 ||
        !as_type(copy_of(argument), TYPE_BYTES, bytes)) {
        sink_log(recording, CRASHCAM_LOG_ERROR, "Godot read back a picture of another size than was asked for");
        sink_drop(recording);
        return;
    }
    pixels_source source = {.data = godot.packed_byte_array_operator_index_const(bytes, 0),
                            .stride = (ptrdiff_t)r->width * 4,
                            .width = r->width,
                            .height = r->height,
                            .format = CRASHCAM_FORMAT_RGBA8,
                            .color_space = CRASHCAM_COLOR_SPACE_SRGB};
    pixels_capture(converter, recording, &r->frame, &source);
    godot.variant_get_ptr_destructor(TYPE_BYTES)(bytes);
}

static int64_t format_of(const variant *texture)
{
    variant description = CALL(&device, "texture_get_format", copy_of(texture));
    int64_t format = as_int(CALL(&description, "get_format"));
    release(description);
    return format;
}

/* A GPU shrinks first, so that less crosses the bus. A software renderer would do that far slower than we do. */
static bool request(const sink_frame *frame, const drawn_frame *drawn, const variant *texture)
{
    readback *r = &readbacks[requests % MAX_READBACKS];
    r->frame = *frame;
    int64_t format = format_of(texture);
    canvas_box box = frame->box;
    bool is_larger = drawn->width > box.width && drawn->height > box.height;
    variant done = of_function(arrived);
    if (format == FORMAT_RGBA8 && (is_software || !is_larger)) {
        r->width = drawn->width;
        r->height = drawn->height;
        return as_int(CALL(&device, "texture_get_data_async", copy_of(texture), of_int(0), done)) == 0;
    }
    r->width = drawn->width < box.width ? drawn->width : box.width;
    r->height = drawn->height < box.height ? drawn->height : box.height;
    variant buffer = shrink(texture, format == FORMAT_RGBA16F, r->width, r->height);
    return as_int(CALL(&device, "buffer_get_data_async", buffer, done, of_int(0),
                       of_int((int64_t)r->width * r->height * 4))) == 0;
}

static void capture_device(const drawn_frame *drawn)
{
    sink_frame frame;
    sink_picture picture = {
        .width = drawn->width, .height = drawn->height, .masks = drawn->masks, .mask_count = drawn->mask_count};
    if (!sink_active(recording)) {
        return;
    }
    sink_present(recording, &picture, &frame);
    if (!frame.due) {
        return;
    }
    variant texture = ASK("RenderingServer", "texture_get_rd_texture", copy_of(&drawn->texture));
    if (requests - arrivals < MAX_READBACKS && as_bool(CALL(&device, "texture_is_valid", copy_of(&texture))) &&
        request(&frame, drawn, &texture)) {
        requests++;
    } else {
        sink_drop(recording);
    }
    release(texture);
}

static void close_device(void)
{
    arrivals = requests;
    shrink_close();
    pixels_converter_destroy(converter);
    converter = NULL;
}

const renderer device_renderer = {.open = open_device, .capture = capture_device, .close = close_device};
