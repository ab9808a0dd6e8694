/* The moov box: what the tracks are and, in a plain file, where every sample is. */
#ifndef CRASHCAM_MP4_MOOV_H
#define CRASHCAM_MP4_MOOV_H

#include "mp4/boxes.h"
#include "mp4/mp4.h"

#define MP4_TRACK_NUMBER(track) ((uint32_t)(track) + 1)

/* The sample flags of fragments. */
enum { MP4_SYNC_SAMPLE = 0x02000000, MP4_DEPENDENT_SAMPLE = 0x01010000 };

/* `data_offset` is where a plain file's first sample is; `wide` asks for 64-bit offsets. */
void mp4_put_moov(box_writer *w, const mp4_movie *movie, uint64_t data_offset, bool wide);

#endif
