/* Rate control and the still picture, on each software encoder that this libavcodec has. Every packet is decoded.
 */
#include "encode/video.h"
#include "os/os.h"
#include "support/check.h"

#include <libavcodec/avcodec.h>

#include <math.h>

enum { WIDTH = 320, HEIGHT = 176, FPS = 30, KBPS = 300, BYTES_A_SECOND = KBPS * 1000 / 8 };

static const char *row_name;

static struct film {
    video_encoder *encoder;
    AVCodecContext *decoder;
    AVFrame *shown;
    uint8_t nv12[HEIGHT * 3 / 2][WIDTH];
    int64_t now_ns, packet_ns, keyframe_ns;
    uint32_t scenes;
    struct tally {
        int packets, keyframes, repeats;
        size_t bytes;
        int64_t longest_frame_ns, longest_group_ns;
    } tally;
} f;

static void on_packet(void *user, const uint8_t *data, size_t size, int64_t time_ns, bool keyframe)
{
    (void)user;
    AVPacket *packet = av_packet_alloc();
    CHECK(time_ns == f.now_ns && packet && av_new_packet(packet, (int)size) == 0);
    memcpy(packet->data, data, size);
    CHECK(avcodec_send_packet(f.decoder, packet) == 0 && avcodec_receive_frame(f.decoder, f.shown) == 0);
    av_packet_free(&packet);
    if (f.packet_ns) {
        f.tally.longest_frame_ns = FFMAX(f.tally.longest_frame_ns, time_ns - f.packet_ns);
        f.tally.longest_group_ns = FFMAX(f.tally.longest_group_ns, time_ns - f.keyframe_ns);
    }
    f.packet_ns = time_ns;
    f.keyframe_ns = keyframe ? time_ns : f.keyframe_ns;
    f.tally.packets++;
    f.tally.keyframes += keyframe;
    f.tally.bytes += size;
}

static void on_repeat(void *user, int64_t time_ns)
{
    (void)user;
    CHECK(time_ns == f.now_ns);
    f.tally.repeats++;
}

static void start(uint32_t keyframe_ms)
{
    problem why;
    video_config config = {WIDTH,
                           HEIGHT,
                           FPS,
                           KBPS,
                           keyframe_ms,
                           row_name,
                           .listener = {.on_packet = on_packet, .on_repeat = on_repeat}};
    f = (struct film){.encoder = video_open(&config, &why),
                      .decoder = avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_H264)),
                      .shown = av_frame_alloc(),
                      .now_ns = NS_PER_SECOND};
    CHECK(f.encoder && f.decoder && f.shown);
    f.decoder->err_recognition = AV_EF_EXPLODE;
    CHECK(avcodec_open2(f.decoder, NULL, NULL) == 0);
    memset(f.nv12, 128, sizeof f.nv12);
}

static void stop(void)
{
    video_close(f.encoder);
    avcodec_free_context(&f.decoder);
    av_frame_free(&f.shown);
}

/* Ripples that turn, under a grain, so that a finer quantiser can always spend more. */
static void draw_ripples(double radians_a_second)
{
    uint64_t chance = f.scenes++;
    double angle = radians_a_second * (double)f.now_ns / NS_PER_SECOND, along = cos(angle), across = sin(angle);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double u = x * along + y * across, v = y * along - x * across;
            f.nv12[y][x] =
                (uint8_t)(128 + 60 * sin(u / 5 + 3 * sin(v / 17)) * sin(v / 7) + chance_between(&chance, 0, 8));
        }
    }
}

static void move(void)
{
    draw_ripples(0.3);
}

/* Too fast for the bitrate to keep it sharp. */
static void spin(void)
{
    draw_ripples(6);
}

static void make_noise(void)
{
    uint64_t chance = f.scenes++;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        f.nv12[i / WIDTH][i % WIDTH] = (uint8_t)chance_between(&chance, 88, 168);
    }
}

/* With a null `draw` the picture stays as it is. Each frame gives a packet or a repeat at once. */
static struct tally play(void (*draw)(void), int frames, int fps)
{
    problem why;
    f.tally = (struct tally){0};
    for (int frame = 1; frame <= frames; frame++) {
        if (draw) {
            draw();
        }
        f.now_ns += NS_PER_SECOND / fps;
        CHECK_THAT(video_encode(f.encoder, f.nv12[0], WIDTH, f.now_ns, &why), "%s", why.text);
        CHECK(f.tally.packets + f.tally.repeats == frame);
    }
    return f.tally;
}

static double share_spent(void (*draw)(void), int seconds, int fps)
{
    return (double)play(draw, seconds * fps, fps).bytes / seconds / BYTES_A_SECOND;
}

static int shown_at(int x, int y)
{
    return f.shown->data[0][y * f.shown->linesize[0] + x];
}

static double psnr(void)
{
    double sum = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int error = shown_at(i % WIDTH, i / WIDTH) - f.nv12[i / WIDTH][i % WIDTH];
        sum += error * error;
    }
    return 10 * log10(255.0 * 255 * WIDTH * HEIGHT / sum);
}

static void bits_are_spent_by_time_as_the_game_slows_and_recovers(void)
{
    static const int rates[] = {30, 8, 30, 3};
    start(1000);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        double share = share_spent(move, 6, rates[i]);
        CHECK_THAT(share >= 0.7 && share <= 1.2, "%.2f at %d fps", share, rates[i]);
    }
    stop();
}

static void the_cap_holds_when_a_blank_screen_turns_to_noise(void)
{
    start(1000);
    for (int round = 0; round < 2; round++) {
        memset(f.nv12, 128, sizeof f.nv12);
        play(NULL, 3 * FPS, FPS);
        double first = share_spent(make_noise, 1, FPS), later = share_spent(make_noise, 3, FPS);
        CHECK_THAT(first <= 2.5 && first + 3 * later <= 5.5, "%.2f, then %.2f", first, later);
    }
    stop();
}

static void a_still_picture_sharpens_and_then_rests(void)
{
    static const uint32_t keyframes_ms[] = {1000, 10000};
    for (size_t i = 0; i < COUNT_OF(keyframes_ms); i++) {
        start(keyframes_ms[i]);
        play(spin, 3 * FPS + 5, FPS);
        double moving_db = psnr();
        play(NULL, 2 * FPS, FPS);
        CHECK_THAT(psnr() > moving_db + 2, "%.1f dB, from %.1f", psnr(), moving_db);

        struct tally rest = play(NULL, 10 * FPS, FPS);
        CHECK_THAT(psnr() > moving_db + 2, "%.1f dB, from %.1f", psnr(), moving_db);
        CHECK_THAT(rest.packets <= 21 && rest.bytes <= 10 * BYTES_A_SECOND * 45 / 100, "%d packets, %zu bytes",
                   rest.packets, rest.bytes);
        CHECK(rest.longest_frame_ns <= 550 * NS_PER_MS && rest.longest_group_ns <= keyframes_ms[i] * NS_PER_MS);
        CHECK(rest.keyframes == (int)(10000 / keyframes_ms[i]));
        stop();
    }
}

static void one_changed_pixel_is_recorded_at_once(void)
{
    static const int places[][2] = {{0, 0}, {WIDTH - 1, HEIGHT - 1}, {133, 71}};
    start(1000);
    move();
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        int x = places[i][0], y = places[i][1];
        CHECK(play(NULL, FPS + 4, FPS).repeats > 0);
        int before = shown_at(x, y);
        f.nv12[y][x] = before < 128 ? 235 : 16;
        CHECK(play(NULL, 1, FPS).packets == 1);
        CHECK_THAT(abs(shown_at(x, y) - f.nv12[y][x]) < abs(before - f.nv12[y][x]) / 2, "%d, from %d",
                   shown_at(x, y), before);
    }
    play(NULL, FPS + 4, FPS);
    f.nv12[HEIGHT * 3 / 2 - 1][WIDTH - 1]++;
    CHECK_THAT(play(NULL, 2, FPS).packets == 2, "the least change of chroma counts too");
    stop();
}

static void a_still_picture_starts_again_with_a_keyframe_after_a_restart(void)
{
    start(1000);
    move();
    CHECK(play(NULL, FPS + 4, FPS).repeats > 0);
    video_restart(f.encoder);
    CHECK(play(NULL, 1, FPS).keyframes == 1);
    stop();
}

int main(void)
{
    int rows = 0;
    for (int row = 0; row < video_row_count(); row++) {
        if (video_row_is_software(row) && video_probe(row, &(problem){""})) {
            rows++;
            printf("%s:\n", row_name = video_row_name(row));
            RUN(bits_are_spent_by_time_as_the_game_slows_and_recovers);
            RUN(the_cap_holds_when_a_blank_screen_turns_to_noise);
            RUN(a_still_picture_sharpens_and_then_rests);
            RUN(one_changed_pixel_is_recorded_at_once);
            RUN(a_still_picture_starts_again_with_a_keyframe_after_a_restart);
        }
    }
    CHECK(rows > 0);
    return 0;
}
