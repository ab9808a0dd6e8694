/* Feeds numbered pictures to a video encoder, and decodes and checks every packet as it comes out. */
#include "encode/footage.h"

#include <libavcodec/avcodec.h>

#include <math.h>

/* The top quarter holds the number, a bit a cell. The second holds the patches, which move on by one cell with
 * each frame, so that every frame has to code them anew. */
enum { CELLS = 10, ROW_PADDING = 6 };

static const uint8_t patches[CELLS][3] = {{63, 102, 240},  {173, 42, 26},   {32, 240, 118}, {235, 128, 128},
                                          {16, 128, 128},  {126, 128, 128}, {139, 79, 173}, {127, 159, 84},
                                          {128, 130, 126}, {78, 214, 230}};

static void paint(const footage *f, int number, uint8_t *nv12, size_t stride)
{
    size_t width = f->config.width;
    size_t height = f->config.height;
    uint64_t chance = (uint64_t)number;
    memset(nv12, 128, stride * height * 3 / 2);
    for (size_t y = 0; y < (f->noisy ? height : height / 2); y++) {
        uint8_t *luma = nv12 + y * stride;
        uint8_t *chroma = nv12 + (height + y / 2) * stride;
        for (size_t x = 0; x < width; x++) {
            size_t cell = x * CELLS / width;
            const uint8_t *patch = patches[(cell + (size_t)number) % CELLS];
            if (y < height / 4) {
                luma[x] = number >> cell & 1 ? 235 : 16;
            } else if (y < height / 2) {
                luma[x] = patch[0];
                chroma[x] = patch[1 + x % 2];
            } else {
                luma[x] = (uint8_t)chance_between(&chance, 64, 192);
            }
        }
    }
}

static int sample(const AVFrame *frame, int plane, int cell, int eighths_down)
{
    int shift = plane > 0;
    int x = frame->width * (2 * cell + 1) / (2 * CELLS);
    int y = frame->height * eighths_down / 8;
    return frame->data[plane][(y >> shift) * frame->linesize[plane] + (x >> shift)];
}

static int read_picture(footage *f, const AVFrame *frame)
{
    int number = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        number |= (sample(frame, 0, cell, 1) > 128) << cell;
    }
    for (int cell = 0; cell < CELLS; cell++) {
        const uint8_t *patch = patches[(cell + number) % CELLS];
        double y = (sample(frame, 0, cell, 3) - patch[0]) * 255.0 / 219;
        double cb = (sample(frame, 1, cell, 3) - patch[1]) * 255.0 / 224;
        double cr = (sample(frame, 2, cell, 3) - patch[2]) * 255.0 / 224;
        double worst = fmax(fmax(fabs(y + 1.5748 * cr), fabs(y + 1.8556 * cb)), fabs(y - .1873 * cb - .4681 * cr));
        f->worst_colour_error = fmax(f->worst_colour_error, worst);
    }
    return number;
}

/* Each keyframe gets a new decoder, as if a clip started there. */
static void start_decoder(footage *f)
{
    avcodec_free_context(&f->decoder);
    f->decoder = avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_H264));
    CHECK(f->decoder);
    f->decoder->err_recognition = AV_EF_EXPLODE;
    CHECK(avcodec_open2(f->decoder, NULL, NULL) == 0);
}

static int decode(footage *f, const uint8_t *data, size_t size)
{
    AVPacket *packet = av_packet_alloc();
    AVFrame *frame = av_frame_alloc();
    CHECK(packet && frame && av_new_packet(packet, (int)size) == 0);
    memcpy(packet->data, data, size);
    CHECK(avcodec_send_packet(f->decoder, packet) == 0);
    CHECK_THAT(avcodec_receive_frame(f->decoder, frame) == 0, "a picture must come out at once: no reordering");
    CHECK(frame->width == (int)f->config.width && frame->height == (int)f->config.height);
    CHECK(frame->colorspace == AVCOL_SPC_BT709 && frame->color_range == AVCOL_RANGE_MPEG);
    CHECK(frame->color_primaries == AVCOL_PRI_BT709 && frame->color_trc == AVCOL_TRC_BT709);
    int number = read_picture(f, frame);
    av_frame_free(&frame);
    av_packet_free(&packet);
    return number;
}

static void on_packet(void *user, const uint8_t *data, size_t size, int64_t time_ns, bool keyframe)
{
    footage *f = user;
    CHECK(f->busy_row == VIDEO_NO_ROW);
    if (keyframe) {
        start_decoder(f);
    }
    CHECK_THAT(f->decoder, "the first packet is not a keyframe");
    int number = decode(f, data, size);
    CHECK_THAT(number < f->sent && f->sent_ns[number] == time_ns, "picture %d has another's time", number);
    CHECK(f->count == 0 || number > f->packets[f->count - 1].number);
    f->packets[f->count].number = number;
    f->packets[f->count].keyframe = keyframe;
    f->packets[f->count++].size = size;
}

static void on_repeat(void *user, int64_t time_ns)
{
    (void)user;
    (void)time_ns;
    CHECK_THAT(false, "no two of these pictures are the same");
}

static void on_busy(void *user, int row, bool opening)
{
    footage *f = user;
    CHECK((row == VIDEO_NO_ROW) != (f->busy_row == VIDEO_NO_ROW));
    f->busy_row = row;
    f->openings += opening;
}

static void on_chosen(void *user, int row)
{
    footage *f = user;
    size_t length = strlen(f->story);
    text_format(f->story + length, sizeof f->story - length, "+%s;", video_row_name(row));
}

static void on_failed(void *user, int row, bool was_wanted, const char *reason)
{
    footage *f = user;
    size_t length = strlen(f->story);
    CHECK(reason[0]);
    if (was_wanted) {
        text_format(f->story + length, sizeof f->story - length, "-%s: %s;", video_row_name(row), reason);
    }
}

void footage_prepare(footage *f, const char *choice)
{
    *f = (footage){.busy_row = VIDEO_NO_ROW,
                   .config = {.width = 320,
                              .height = 180,
                              .fps = 30,
                              .bitrate_kbps = 2000,
                              .keyframe_ms = 1000,
                              .choice = choice,
                              .listener = {f, on_packet, on_busy, on_chosen, on_failed, on_repeat}}};
}

bool footage_open(footage *f)
{
    f->encoder = video_open(&f->config, &f->why);
    f->openings = 0;
    return f->encoder != NULL;
}

bool footage_play(footage *f, int count, int64_t interval_ns)
{
    CHECK(f->sent + count <= FOOTAGE_MAX_FRAMES);
    uint32_t stride = f->config.width + ROW_PADDING;
    bool encoded = true;
    for (int i = 0; encoded && i < count; i++) {
        /* Freed at once, so that a sanitizer sees any later read. */
        uint8_t *nv12 = malloc((size_t)stride * f->config.height * 3 / 2);
        CHECK(nv12);
        int number = f->sent++;
        paint(f, number, nv12, stride);
        f->sent_ns[number] = (number ? f->sent_ns[number - 1] : 12345 * NS_PER_SECOND + 67) + interval_ns;
        encoded = video_encode(f->encoder, nv12, stride, f->sent_ns[number], &f->why);
        free(nv12);
    }
    return encoded;
}

void footage_close(footage *f)
{
    video_close(f->encoder);
    avcodec_free_context(&f->decoder);
    CHECK(f->busy_row == VIDEO_NO_ROW);
}

int footage_keyframe_count(const footage *f)
{
    int count = 0;
    for (int i = 0; i < f->count; i++) {
        count += f->packets[i].keyframe;
    }
    return count;
}

int64_t footage_longest_group_ns(const footage *f)
{
    int64_t longest_ns = 0;
    int64_t start_ns = f->sent_ns[f->packets[0].number];
    for (int i = 0; i < f->count; i++) {
        int64_t time_ns = f->sent_ns[f->packets[i].number];
        longest_ns = FFMAX(longest_ns, time_ns - start_ns);
        start_ns = f->packets[i].keyframe ? time_ns : start_ns;
    }
    return longest_ns;
}
