/* A picture in memory to NV12, area-filtered and tone-mapped in one pass, by the best kernel for this CPU. */
#ifndef CRASHCAM_CAPTURE_PIXELS_H
#define CRASHCAM_CAPTURE_PIXELS_H

#include "sink/sink.h"

/* Already validated: known format, a colour space that is not the default, sides of 2 to the maximum. */
typedef struct pixels_source {
    const uint8_t *data; /* top left; any alignment */
    ptrdiff_t stride;
    uint32_t width, height;
    uint32_t format;      /* CRASHCAM_FORMAT_* */
    uint32_t color_space; /* CRASHCAM_COLOR_SPACE_* */
} pixels_source;

/* Holds every table and row buffer that any source can need, so converting never allocates. Memory that a
 * given source does not need is never touched. One caller at a time. */
typedef struct pixels_converter pixels_converter;
pixels_converter *pixels_converter_create(canvas c);
void pixels_converter_destroy(pixels_converter *converter); /* accepts null */

/* Writes exactly `width` by `height` pixels, which are even and fit the canvas. */
void pixels_convert(pixels_converter *converter, const pixels_source *source, nv12_view out, uint32_t width,
                    uint32_t height);

/* Room inside the converter for a picture that cannot go straight into the channel. */
nv12_view pixels_spare_view(pixels_converter *converter, uint32_t width, uint32_t height);

/* The plain C definition of the right answer, for the tests of every backend. */
void pixels_convert_reference(const pixels_source *source, nv12_view out, uint32_t width, uint32_t height);

/* Converts a due frame and hands it to the sink, straight into the channel where it has no masks. */
void pixels_capture(pixels_converter *converter, crashcam *cam, const sink_frame *frame,
                    const pixels_source *source);

/* crashcam_submit_pixels, with the recording's own converter. */
crashcam_result pixels_submit(pixels_converter *converter, crashcam *cam, const crashcam_pixels *pixels);

#endif
