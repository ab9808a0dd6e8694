/* The kinds of H.264 NAL unit that matter to a muxer. */
#ifndef CRASHCAM_MP4_NAL_H
#define CRASHCAM_MP4_NAL_H

enum { NAL_SLICE = 1, NAL_IDR = 5, NAL_SPS = 7, NAL_PPS = 8, NAL_DELIMITER = 9, NAL_FILLER = 12 };

#define NAL_TYPE(first_byte) ((first_byte)&0x1f)
/* The prefix of each unit in AVCC form. */
#define NAL_LENGTH_BYTES 4

#endif
