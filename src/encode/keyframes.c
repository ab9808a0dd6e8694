/* Makes every keyframe fit to start a clip: it carries its SPS and PPS, and they say BT.709, limited range. */
#include "encode/keyframes.h"

#include "encode/av.h"
#include "mp4/annexb.h"
#include "mp4/nal.h"

#include <libavutil/opt.h>

#include <string.h>

enum { START_CODE_BYTES = 3, BOTH_SETS = 1 << NAL_SPS | 1 << NAL_PPS };

/* Reads only as far as the first slice, and remembers the sets if both come before it. */
static packet_kind read_head(keyframes *k, const uint8_t *data, size_t size, bool *has_sets)
{
    uint8_t sets[KEYFRAMES_MAX_SETS_BYTES] = {0};
    size_t sets_bytes = 1; /* the zero that makes the first start code a long one */
    unsigned seen = 0;
    packet_kind kind = PACKET_NO_PICTURE;
    for (size_t at = annexb_past_start_code(data, size, 0); at != 0 && at < size;) {
        int type = NAL_TYPE(data[at]);
        if (type == NAL_SLICE || type == NAL_IDR) {
            kind = type == NAL_SLICE ? PACKET_PICTURE : PACKET_KEYFRAME;
            break;
        }
        size_t next = annexb_past_start_code(data, size, at);
        size_t bytes = (next ? next : size + START_CODE_BYTES) - at; /* with its own start code */
        if ((type == NAL_SPS || type == NAL_PPS) && bytes <= sizeof sets - sets_bytes) {
            memcpy(sets + sets_bytes, data + at - START_CODE_BYTES, bytes);
            sets_bytes += bytes;
            seen |= 1u << type;
        }
        at = next;
    }
    *has_sets = seen == BOTH_SETS;
    if (*has_sets) {
        memcpy(k->sets, sets, sets_bytes);
        k->sets_bytes = sets_bytes;
    }
    return kind;
}

static AVBSFContext *open_tagger(void)
{
    const AVBitStreamFilter *filter = av_bsf_get_by_name("h264_metadata");
    AVBSFContext *tagger = NULL;
    if (!filter || av_bsf_alloc(filter, &tagger) < 0) {
        return NULL;
    }
    tagger->par_in->codec_type = AVMEDIA_TYPE_VIDEO;
    tagger->par_in->codec_id = AV_CODEC_ID_H264;
    const char *tags =
        "colour_primaries=1:transfer_characteristics=1:matrix_coefficients=1:video_full_range_flag=0";
    if (av_set_options_string(tagger->priv_data, tags, "=", ":") < 0 || av_bsf_init(tagger) < 0) {
        av_bsf_free(&tagger);
    }
    return tagger;
}

void keyframes_start(keyframes *k, const AVCodecContext *codec, bool untagged)
{
    bool has_sets;
    if (codec->extradata_size > 0) {
        read_head(k, codec->extradata, (size_t)codec->extradata_size, &has_sets);
    }
    k->tagger = untagged ? open_tagger() : NULL;
}

void keyframes_end(keyframes *k)
{
    av_bsf_free(&k->tagger);
}

static int prepend_sets(const keyframes *k, AVPacket *packet)
{
    size_t size = (size_t)packet->size;
    int error = av_packet_make_writable(packet);
    if (error >= 0) {
        error = av_grow_packet(packet, (int)k->sets_bytes);
    }
    if (error >= 0) {
        memmove(packet->data + k->sets_bytes, packet->data, size);
        memcpy(packet->data, k->sets, k->sets_bytes);
    }
    return error;
}

/* The filter is stricter than any decoder, and footage without tags is better than none: the container has them
 * too. So it works on a second reference, and a packet that it refuses stays as it is. */
static void tag(AVBSFContext *tagger, AVPacket *packet)
{
    AVPacket *tagged = av_packet_clone(packet);
    if (tagged && av_bsf_send_packet(tagger, tagged) >= 0 && av_bsf_receive_packet(tagger, tagged) >= 0) {
        av_packet_unref(packet);
        av_packet_move_ref(packet, tagged);
    }
    av_packet_free(&tagged);
}

bool keyframes_complete(keyframes *k, AVPacket *packet, packet_kind *kind, problem *why)
{
    bool has_sets;
    *kind = read_head(k, packet->data, (size_t)packet->size, &has_sets);
    if (*kind != PACKET_KEYFRAME) {
        return true;
    }
    if (!k->sets_bytes) {
        return problem_set(why, "gave a keyframe but no SPS and PPS");
    }
    int error = has_sets ? 0 : prepend_sets(k, packet);
    if (error < 0) {
        return ffmpeg_failed(why, "cannot complete a keyframe", error);
    }
    if (k->tagger) {
        tag(k->tagger, packet);
    }
    return true;
}
