/* Makes every keyframe fit to start a clip: it carries its SPS and PPS, and they say BT.709, limited range. */
#ifndef CRASHCAM_ENCODE_KEYFRAMES_H
#define CRASHCAM_ENCODE_KEYFRAMES_H

#include "os/text.h"

#include <libavcodec/avcodec.h>
#include <libavcodec/bsf.h>

#define KEYFRAMES_MAX_SETS_BYTES 1024

/* Zero is a valid start. */
typedef struct keyframes {
    AVBSFContext *tagger;
    size_t sets_bytes;
    uint8_t sets[KEYFRAMES_MAX_SETS_BYTES]; /* the newest SPS and PPS, with start codes */
} keyframes;

/* `codec` is open. With `untagged`, each SPS is rewritten, if this libavcodec has the filter for it. */
void keyframes_start(keyframes *k, const AVCodecContext *codec, bool untagged);
void keyframes_end(keyframes *k);

typedef enum packet_kind { PACKET_NO_PICTURE, PACKET_PICTURE, PACKET_KEYFRAME } packet_kind;

/* Takes each packet in turn, tells from its bytes what it is, and completes it if it is a keyframe. */
bool keyframes_complete(keyframes *k, AVPacket *packet, packet_kind *kind, problem *why);

#endif
