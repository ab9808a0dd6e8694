/* Any bytes as the footage of a ring: making a JPEG of them is safe, and gives a JPEG or a reason. */
#include "encode/jpeg.h"
#include "encode/video.h"
#include "mp4/annexb.h"
#include "support/fuzz.h"

enum { SIDE = 128 };

static bool makes_a_jpeg(const uint8_t *data, size_t size)
{
    problem why = {""};
    size_t bytes = 0;
    jpeg_maker *maker = jpeg_open(SIDE, SIDE, (display_size){SIDE, SIDE + 26}, &why);
    CHECK_THAT(maker, "%s", why.text);
    const uint8_t *jpeg = jpeg_add(maker, data, size, &why) ? jpeg_finish(maker, &bytes, &why) : NULL;
    CHECK(jpeg ? bytes > 2 && jpeg[0] == 0xff && jpeg[1] == 0xd8 : why.text[0] != '\0');
    jpeg_close(maker);
    return jpeg != NULL;
}

static void (*add_seed)(const void *data, size_t size);

static void on_packet(void *user, const uint8_t *data, size_t size, int64_t time_ns, bool keyframe)
{
    (void)user;
    (void)time_ns;
    annexb_facts facts;
    uint8_t *avcc = malloc(annexb_avcc_bound(size));
    CHECK(avcc && keyframe);
    size = annexb_to_avcc(data, size, avcc, &facts);
    CHECK(makes_a_jpeg(avcc, size));
    add_seed(avcc, size);
    free(avcc);
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static uint8_t nv12[SIDE * SIDE * 3 / 2];
    for (size_t i = 0; i < sizeof nv12; i++) {
        nv12[i] = (uint8_t)(i / 40);
    }
    problem why;
    add_seed = add;
    video_encoder *encoder =
        video_open(&(video_config){SIDE, SIDE, 30, 100, 1000, "software", .listener.on_packet = on_packet}, &why);
    CHECK_THAT(encoder && video_encode(encoder, nv12, SIDE, 1, &why), "%s", why.text);
    video_close(encoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    makes_a_jpeg(data, size);
    return 0;
}
