/* Records real H.264 and AAC into a ring on a made-up clock, and cuts a ring. The picture is the test games'.
 *
 *   ring_tool record RING [--frames N]   30 a second from time 1000 s, numbered from 1; every 15th is a keyframe
 *       --change N    from frame N on, a new recorder with another encoder profile appends
 *       --stall N     frame N lasts 5 s
 *       --sound       a tone, but for a gap from 1 s to 2 s
 *       --kbps N      add noise, and spend this many bits on it
 *   ring_tool cut RING --to CLIP [--window MS] [--cap BYTES] [--fragmented]
 */
#include "encode/sound.h"
#include "games/game.h"
#include "mp4/annexb.h"
#include "storage/rig.h"

#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>
#include <math.h>

enum { WIDTH = 320, HEIGHT = 180, FPS = 30, KEYFRAME_EVERY = 15 };
#define START_NS (1000 * NS_PER_SECOND)

static uint32_t number_option(const game *g, const char *name, const char *fallback)
{
    return (uint32_t)strtoul(game_option(g, name, fallback), NULL, 10);
}

static AVCodecContext *open_encoder(const char *profile, uint32_t kbps)
{
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder_by_name("libx264"));
    CHECK(encoder && encoder->codec);
    encoder->width = WIDTH;
    encoder->height = HEIGHT;
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->time_base = (AVRational){1, FPS};
    encoder->framerate = (AVRational){FPS, 1};
    encoder->gop_size = KEYFRAME_EVERY;
    encoder->thread_count = 1;
    encoder->bit_rate = encoder->rc_max_rate = encoder->rc_buffer_size = (int)kbps * 1000;
    av_opt_set(encoder->priv_data, "profile", profile, 0);
    av_opt_set(encoder->priv_data, "preset", "superfast", 0);
    av_opt_set(encoder->priv_data, "tune", "zerolatency", 0);
    av_opt_set(encoder->priv_data, "x264-params", "scenecut=0:aud=1", 0);
    CHECK(avcodec_open2(encoder, NULL, NULL) == 0);
    return encoder;
}

static void draw(const game *g, AVFrame *frame, bool noisy)
{
    CHECK(av_frame_make_writable(frame) == 0);
    memset(frame->data[1], 128, (size_t)frame->linesize[1] * HEIGHT / 2);
    memset(frame->data[2], 128, (size_t)frame->linesize[2] * HEIGHT / 2);
    game_block blocks[GAME_MAX_BLOCKS];
    for (size_t i = 0, count = game_picture(g, blocks); i < count; i++) {
        for (uint32_t y = blocks[i].y; y < blocks[i].y + blocks[i].height; y++) {
            memset(frame->data[0] + y * frame->linesize[0] + blocks[i].x, 16 + blocks[i].rgb[1] * 219 / 255,
                   blocks[i].width);
        }
    }
    uint64_t chance = g->frame;
    for (int at = frame->linesize[0] * HEIGHT * 3 / 4; noisy && at < frame->linesize[0] * HEIGHT; at++) {
        frame->data[0][at] = (uint8_t)chance_between(&chance, 64, 192);
    }
}

static void add_picture(ring *r, AVCodecContext *encoder, const AVFrame *frame, int64_t time_ns)
{
    AVPacket *packet = av_packet_alloc();
    CHECK(packet && avcodec_send_frame(encoder, frame) == 0 && avcodec_receive_packet(encoder, packet) == 0);
    uint8_t *avcc = malloc(annexb_avcc_bound((size_t)packet->size));
    annexb_facts facts;
    uint32_t size = (uint32_t)annexb_to_avcc(packet->data, (size_t)packet->size, avcc, &facts);
    CHECK(avcc && facts.has_picture && facts.is_idr == (packet->flags & AV_PKT_FLAG_KEY));
    CHECK(ring_append(r, RING_VIDEO, &(ring_record){time_ns, facts.is_idr ? RING_KEYFRAME : 0, size, avcc}, NULL));
    free(avcc);
    av_packet_free(&packet);
}

static void add_packet(void *user, const uint8_t *data, size_t size, int64_t time_ns)
{
    CHECK(ring_append(((rig *)user)->r, RING_SOUND, &(ring_record){time_ns, 0, (uint32_t)size, data}, NULL));
}

static void add_tone(sound_encoder *sound, int64_t time_ns)
{
    float samples[48000 / FPS];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = .5f * sinf((float)(i % 100) * 6.2831853f / 100);
    }
    CHECK(sound_encode(sound, &(sound_block){samples, time_ns, COUNT_OF(samples), 1, 48000, CRASHCAM_AUDIO_F32},
                       NULL));
}

static void record(game *g, rig *place)
{
    uint32_t kbps = number_option(g, "--kbps", "0");
    uint64_t lane_bytes[RING_LANES];
    clip_lane_bytes(1000, 500, kbps, FPS, lane_bytes);
    place->r = ring_create(place->ring_path, lane_bytes, RIG_HEADER, strlen(RIG_HEADER), NULL);
    AVCodecContext *encoder = open_encoder("high", kbps);
    sound_encoder *sound = sound_open(add_packet, place, NULL);
    AVFrame *frame = av_frame_alloc();
    CHECK(place->r && sound && frame);
    frame->width = WIDTH;
    frame->height = HEIGHT;
    frame->format = AV_PIX_FMT_YUV420P;
    CHECK(av_frame_get_buffer(frame, 0) == 0);
    uint32_t stall = number_option(g, "--stall", "0");
    for (g->frame = 1; g->frame <= number_option(g, "--frames", "90"); g->frame++) {
        frame->pts = g->frame - 1 + (stall && g->frame > stall ? 5 * FPS - 1 : 0);
        int64_t time_ns = START_NS + frame->pts * NS_PER_SECOND / FPS;
        if (g->frame == number_option(g, "--change", "0")) {
            avcodec_free_context(&encoder);
            encoder = open_encoder("baseline", kbps);
            rig_reopen(place);
        }
        draw(g, frame, kbps > 0);
        add_picture(place->r, encoder, frame, time_ns);
        if (game_option(g, "--sound", NULL) && frame->pts / FPS != 1) {
            add_tone(sound, time_ns);
        }
    }
    sound_drain(sound);
    sound_close(sound);
    av_frame_free(&frame);
    avcodec_free_context(&encoder);
}

static bool note_time(void *time_ns, const ring_place *place, bool unbroken)
{
    (void)unbroken;
    *(int64_t *)time_ns = place->time_ns;
    return false;
}

static void cut(const game *g, rig *place)
{
    rig_reopen(place);
    int64_t newest_ns = 0;
    CHECK(ring_each_back(place->r, RING_VIDEO, note_time, &newest_ns, NULL));
    clip_request request = {.cut_ns = newest_ns + NS_PER_SECOND / FPS,
                            .max_bytes = number_option(g, "--cap", "0"),
                            .window_ms = number_option(g, "--window", "60000"),
                            .width = WIDTH,
                            .height = HEIGHT,
                            .fragmented = game_option(g, "--fragmented", NULL) != NULL};
    clip *c;
    clip_result result = clip_write(place->r, &request, game_option(g, "--to", "clip.mp4"), &c, &place->why);
    CHECK_THAT(result == CLIP_WRITTEN, "%s", place->why.text);
    clip_free(c);
}

int main(int count, char **arguments)
{
    CHECK(count >= 3);
    av_log_set_level(AV_LOG_ERROR);
    game g = {.count = count, .arguments = arguments, .width = WIDTH, .height = HEIGHT};
    rig place = {0};
    text_copy(place.ring_path, sizeof place.ring_path, arguments[2]);
    if (strcmp(arguments[1], "record") == 0) {
        record(&g, &place);
    } else {
        cut(&g, &place);
    }
    ring_close(place.r);
    return 0;
}
