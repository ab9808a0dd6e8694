/* The backend for pictures in memory: checks what the game gave, and takes a due frame to the sink. */
#include "capture/front.h"
#include "capture/pixels/formats.h"
#include "capture/pixels/pixels.h"

/* Far beyond any real row pitch. It catches a negative stride that was worked out in an unsigned type. */
#define LONGEST_STRIDE (INT64_C(1) << 24)

typedef struct pixels_request {
    crashcam_pixels pixels; /* `judge` replaces a default stride */
    pixels_converter *converter;
} pixels_request;

static crashcam_result judge(void *backend, void *request, front_picture *picture, problem *why)
{
    (void)backend;
    crashcam_pixels *pixels = request;
    *picture = FRONT_PICTURE_OF(pixels);
    if (pixels->format >= PIXELS_FORMAT_COUNT) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_FORMAT, "format %u is unknown", (unsigned)pixels->format);
    }
    /* The sink refuses a picture that is too large, and skips a minimised one, which may have no memory at all. */
    if (front_is_minimised(picture) || pixels->width > CRASHCAM_MAX_PICTURE_SIDE ||
        pixels->height > CRASHCAM_MAX_PICTURE_SIDE) {
        return CRASHCAM_OK;
    }
    if (!pixels->data) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT, "data is null");
    }
    int64_t row_bytes = (int64_t)pixels->width * pixels_layout_of(pixels->format)->bytes;
    int64_t stride = pixels->stride = pixels->stride ? pixels->stride : row_bytes;
    if (stride > LONGEST_STRIDE || stride < -LONGEST_STRIDE || (stride < row_bytes && stride > -row_bytes)) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT,
                            "a stride of %lld is out of range: rows must be %u to %u bytes apart",
                            (long long)stride, (unsigned)row_bytes, (unsigned)LONGEST_STRIDE);
    }
    return CRASHCAM_OK;
}

void pixels_capture(pixels_converter *converter, crashcam *cam, const sink_frame *frame,
                    const pixels_source *source)
{
    sink_slot slot;
    bool direct = sink_claim(cam, frame, &slot);
    nv12_view view = direct ? slot.view : pixels_spare_view(converter, frame->box.width, frame->box.height);
    pixels_convert(converter, source, view, frame->box.width, frame->box.height);
    if (direct) {
        sink_publish(cam, frame, &slot);
    } else {
        sink_deliver(cam, frame, view);
    }
}

static crashcam_result start(void *backend, void *request, const sink_frame *frame)
{
    const pixels_request *r = request;
    const crashcam_pixels *pixels = &r->pixels;
    bool is_float = pixels_layout_of(pixels->format)->bits == 16;
    uint32_t usual_space = is_float ? CRASHCAM_COLOR_SPACE_SCRGB : CRASHCAM_COLOR_SPACE_SRGB;
    pixels_source source = {.data = pixels->data,
                            .stride = (ptrdiff_t)pixels->stride,
                            .width = pixels->width,
                            .height = pixels->height,
                            .format = pixels->format,
                            .color_space = pixels->color_space ? pixels->color_space : usual_space};
    pixels_capture(r->converter, ((capture_front *)backend)->cam, frame, &source);
    return CRASHCAM_OK;
}

crashcam_result pixels_submit(pixels_converter *converter, crashcam *cam, const crashcam_pixels *pixels)
{
    static const capture_api api = {
        .capture_call = "crashcam_submit_pixels",
        .picture = {STRUCT_SIZES(crashcam_pixels, window), .reserved = {STRUCT_FIELD(crashcam_pixels, reserved)}},
        .judge = judge,
        .start = start};
    /* Nothing is ever in flight, so the front need not outlast the call. */
    capture_front front = {.api = &api, .cam = cam};
    pixels_request request;
    request.converter = converter;
    return front_capture(&front, &request, pixels);
}
