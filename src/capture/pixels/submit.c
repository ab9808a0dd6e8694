/* The backend for pictures in memory: checks what the game gave, and takes a due frame to the sink. */
#include "capture/pixels/formats.h"
#include "capture/pixels/pixels.h"

#define FIRST_PIXELS_SIZE (offsetof(crashcam_pixels, window) + sizeof(uint64_t))
/* Far beyond any real row pitch. It catches a negative stride that was worked out in an unsigned type. */
#define LONGEST_STRIDE (INT64_C(1) << 24)

static crashcam_result check_rows(crashcam *cam, const crashcam_pixels *pixels, uint32_t pixel_bytes,
                                  ptrdiff_t *stride)
{
    int64_t row_bytes = (int64_t)pixels->width * pixel_bytes;
    int64_t given = pixels->stride ? pixels->stride : row_bytes;
    if (!pixels->data) {
        sink_log(cam, CRASHCAM_LOG_ERROR, "crashcam_submit_pixels: data is null");
        return CRASHCAM_ERROR_ARGUMENT;
    }
    if (given > LONGEST_STRIDE || given < -LONGEST_STRIDE || (given < row_bytes && given > -row_bytes)) {
        sink_log(cam, CRASHCAM_LOG_ERROR,
                 "crashcam_submit_pixels: a stride of %lld is out of range: rows must be %u to %u bytes apart",
                 (long long)given, (unsigned)row_bytes, (unsigned)LONGEST_STRIDE);
        return CRASHCAM_ERROR_ARGUMENT;
    }
    *stride = (ptrdiff_t)given;
    return CRASHCAM_OK;
}

static bool can_be_captured(uint32_t side)
{
    return side >= 2 && side <= CRASHCAM_MAX_PICTURE_SIDE;
}

static crashcam_result read_source(crashcam *cam, const crashcam_pixels *pixels, pixels_source *source)
{
    bool known_format = pixels->format < PIXELS_FORMAT_COUNT;
    if (!known_format || pixels->color_space > CRASHCAM_COLOR_SPACE_PQ) {
        sink_log(cam, CRASHCAM_LOG_ERROR, "crashcam_submit_pixels: %s %u is unknown",
                 known_format ? "colour space" : "format",
                 (unsigned)(known_format ? pixels->color_space : pixels->format));
        return CRASHCAM_ERROR_FORMAT;
    }
    const pixels_layout *layout = pixels_layout_of(pixels->format);
    uint32_t usual_space = layout->bits == 16 ? CRASHCAM_COLOR_SPACE_SCRGB : CRASHCAM_COLOR_SPACE_SRGB;
    *source = (pixels_source){.data = pixels->data,
                              .width = pixels->width,
                              .height = pixels->height,
                              .format = pixels->format,
                              .color_space = pixels->color_space ? pixels->color_space : usual_space};
    /* The sink refuses a picture that is too large, and skips a minimised one, which may have no memory at all. */
    bool has_rows = can_be_captured(pixels->width) && can_be_captured(pixels->height);
    return has_rows ? check_rows(cam, pixels, layout->bytes, &source->stride) : CRASHCAM_OK;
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

crashcam_result pixels_submit(pixels_converter *converter, crashcam *cam, const crashcam_pixels *pixels)
{
    crashcam_pixels given;
    pixels_source source;
    crashcam_result result = sink_read_struct(&given, sizeof given, FIRST_PIXELS_SIZE, pixels);
    if (result == CRASHCAM_OK && given.reserved) {
        result = CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    if (result == CRASHCAM_OK) {
        result = read_source(cam, &given, &source);
    } else {
        sink_log(cam, CRASHCAM_LOG_ERROR, "crashcam_submit_pixels: %s", crashcam_result_string(result));
    }
    if (result != CRASHCAM_OK) {
        /* No picture, but no hang either. */
        crashcam_heartbeat(cam);
        return result;
    }
    sink_picture picture = {.width = given.width,
                            .height = given.height,
                            .window = given.window,
                            .window_kind = given.window_kind,
                            .mask_count = given.mask_count,
                            .masks = given.masks};
    sink_frame frame;
    result = sink_present(cam, &picture, &frame);
    if (frame.due) {
        pixels_capture(converter, cam, &frame, &source);
    }
    return result;
}
