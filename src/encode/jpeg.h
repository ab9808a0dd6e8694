/* The last of a run of H.264 pictures as a JPEG, through libavcodec's decoder and encoder. */
#ifndef CRASHCAM_ENCODE_JPEG_H
#define CRASHCAM_ENCODE_JPEG_H

#include "mp4/aspect.h"
#include "os/text.h"

#include <stdint.h>

typedef struct jpeg_maker jpeg_maker;

/* For BT.709 pictures of this size, in limited range. Viewers of JPEGs take pixels to be square, so the picture is
 * stretched to `shown`, whose sides are even and no shorter. */
jpeg_maker *jpeg_open(uint32_t width, uint32_t height, display_size shown, problem *why);
void jpeg_close(jpeg_maker *maker); /* accepts null */

/* One picture in AVCC form. The first is a keyframe with its SPS and PPS. Any input is safe. */
bool jpeg_add(jpeg_maker *maker, const uint8_t *data, size_t size, problem *why);
/* Once, after the last picture. The file's bytes last until jpeg_close. Null on failure. */
const uint8_t *jpeg_finish(jpeg_maker *maker, size_t *size, problem *why);
/* In place of both: of one picture that was never encoded, with no padding. */
const uint8_t *jpeg_of_nv12(jpeg_maker *maker, const uint8_t *nv12, size_t *size, problem *why);

#endif
