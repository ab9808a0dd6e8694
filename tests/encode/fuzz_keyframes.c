/* Any bytes from an encoder: completing a packet is safe, and a keyframe that passes has its SPS and PPS. */
#include "encode/av.h"
#include "encode/keyframes.h"
#include "support/fuzz.h"

static const uint8_t sets[] = {0,    0,    0, 1, 0x67, 0x42, 0xc0, 0x0a, 0xdd, 0xec,
                               0x04, 0x40, 0, 0, 1,    0x68, 0xce, 0x38, 0x80};

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const uint8_t slice[] = {0, 0, 1, 0x09, 0x10, 0, 0, 0, 1, 0x65, 0x88, 0x84, 0x3a};
    uint8_t whole[sizeof sets + sizeof slice];
    memcpy(whole, sets, sizeof sets);
    memcpy(whole + sizeof sets, slice, sizeof slice);
    add(slice, sizeof slice);
    add(whole, sizeof whole);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ffmpeg_listen();
    AVPacket *packet = av_packet_alloc();
    CHECK(packet && av_new_packet(packet, (int)size) == 0);
    if (size > 0) {
        memcpy(packet->data, data, size);
    }
    keyframes with_extradata = {0};
    keyframes_start(&with_extradata,
                    &(AVCodecContext){.extradata = (uint8_t *)sets, .extradata_size = sizeof sets}, false);
    packet_kind kind;
    CHECK(keyframes_complete(&with_extradata, packet, &kind, NULL));
    CHECK((size_t)packet->size >= size &&
          (size == 0 || memcmp(packet->data + packet->size - size, data, size) == 0));

    keyframes knowing_nothing = {0};
    packet_kind again;
    CHECK(keyframes_complete(&knowing_nothing, packet, &again, NULL) && again == kind);
    av_packet_free(&packet);
    return 0;
}
