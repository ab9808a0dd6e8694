/* A decoded picture as the pixels that a JPEG holds. */
#ifndef CRASHCAM_ENCODE_JPEG_PIXELS_H
#define CRASHCAM_ENCODE_JPEG_PIXELS_H

#include <libavutil/frame.h>

/* From BT.709 in limited range to BT.601 in full range, which viewers assume whatever a JPEG says. Both frames are
 * planar 4:2:0 with even sides, and `out` is no smaller. */
void jpeg_pixels_convert(const AVFrame *in, AVFrame *out);

#endif
