/* The table and the video encoder against the real libavcodec, on every row that works on this machine. */
#include "encode/footage.h"
#include "encode/picture.h"
#include "encode/table.h"

#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>

static footage f;
static const char *row_name;

static bool came_after_ffmpeg_7(const encoder_row *row, const char *option)
{
    return strcmp(row->name, "h264_amf") == 0 && strcmp(option, "forced_idr") == 0;
}

/* An encoder's options can be checked without its hardware. */
static void libavcodec_takes_every_option_of_every_row_that_it_has(void)
{
    int checked = 0;
    for (int i = 0; i < video_row_count(); i++) {
        encoder_row traits = encoder_row_at(i);
        const encoder_row *row = &traits;
        const AVCodec *encoder = avcodec_find_encoder_by_name(row->name);
        if (!encoder) {
            continue;
        }
        AVCodecContext *codec = avcodec_alloc_context3(encoder);
        CHECK(codec && encoder->id == AV_CODEC_ID_H264);
        for (const encoder_option *option = row->options; option->name; option++) {
            CHECK_THAT(av_opt_set(codec, option->name, option->value, AV_OPT_SEARCH_CHILDREN) == 0 ||
                           (LIBAVCODEC_VERSION_MAJOR < 62 && came_after_ffmpeg_7(row, option->name)),
                       "%s: %s=%s", row->name, option->name, option->value);
        }
        avcodec_free_context(&codec);
        printf("  %s\n", row->name);
        checked++;
    }
    CHECK(checked > 0);
}

static os_gpus machine;

static void expect_order(const char *choice, uint32_t gpu_vendor, uint32_t banned_rows, const char *expected)
{
    video_config config = {
        .choice = choice, .gpu_vendor = gpu_vendor, .gpus = machine, .banned_rows = banned_rows};
    char names[256] = "";
    for (int row = encoder_best_row(&config); row != VIDEO_NO_ROW; row = encoder_best_row(&config)) {
        config.banned_rows |= 1u << row;
        const char *name = video_row_name(row);
        size_t length = strlen(names);
        text_format(names + length, sizeof names - length, "%s ", name + (text_starts_with(name, "lib") ? 3 : 5));
    }
    CHECK_THAT(strcmp(names, expected) == 0, "%s", names);
}

static void the_named_row_goes_first_then_the_games_gpu_and_another_gpu_last(void)
{
    machine = (os_gpus){0};
    expect_order("auto", 0, 0, "nvenc amf qsv vaapi videotoolbox mf x264 openh264 ");
    expect_order("auto", 0x8086, 0, "qsv vaapi videotoolbox mf x264 openh264 nvenc amf ");
    expect_order("hardware", 0x1002, 0, "amf vaapi videotoolbox mf nvenc qsv ");
    expect_order("software", 0x10de, 0, "x264 openh264 ");
    expect_order("libopenh264", 0x1002, 0, "openh264 amf vaapi videotoolbox mf x264 nvenc qsv ");
    expect_order("h264_nvenc", 0x10de, 1 << 0 | 1 << 6, "videotoolbox mf openh264 amf qsv vaapi ");
}

static void a_laptops_second_gpu_comes_last_unless_the_game_is_on_it(void)
{
    machine = (os_gpus){{{0x8086, OS_GPU_DXGI, "0"}, {0x10de, OS_GPU_DXGI, "1"}}, 2};
    expect_order("auto", 0, 0, "qsv vaapi videotoolbox mf x264 openh264 nvenc amf ");
    expect_order("auto", 0x10de, 0, "nvenc qsv vaapi videotoolbox mf x264 openh264 amf ");
}

static void an_unknown_encoder_is_refused_by_name(void)
{
    footage_prepare(&f, "libx265");
    CHECK(!footage_open(&f));
    CHECK(strstr(f.why.text, "\"libx265\"") && strstr(f.why.text, "libx264"));
}

static void a_lent_picture_is_not_copied(void)
{
    static const uint8_t nv12[40 * 16 * 3 / 2];
    AVFrame *frame = av_frame_alloc();
    CHECK(frame && picture_lend(&(picture){.nv12 = nv12, .width = 32, .height = 16, .stride = 40}, frame) == 0);
    AVFrame *encoders = av_frame_clone(frame);
    CHECK(encoders && encoders->data[0] == nv12 && encoders->data[1] == nv12 + 40 * 16);
    av_frame_free(&encoders);
    av_frame_free(&frame);
}

static void record(int count, int64_t interval_ns)
{
    CHECK_THAT(footage_open(&f) && footage_play(&f, count, interval_ns), "%s", f.why.text);
    video_drain(f.encoder);
    footage_close(&f);
    CHECK_THAT(f.count == count && strstr(f.story, row_name) && !strchr(f.story, '-'), "%d: %s", f.count, f.story);
}

static void flat_colours_hold_from_the_first_frame_at_any_size(void)
{
    static const uint32_t sizes[][2] = {{1280, 720}, {642, 362}, {256, 1024}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        footage_prepare(&f, row_name);
        f.config.width = sizes[i][0];
        f.config.height = sizes[i][1];
        f.config.keyframe_ms = 200;
        record(14, FOOTAGE_FRAME_NS);
        CHECK_THAT(f.worst_colour_error <= 4, "%.1f at %ux%u", f.worst_colour_error, sizes[i][0], sizes[i][1]);
    }
}

static void keyframes_come_by_time_however_slow_the_game(void)
{
    static const int rates[] = {30, 10, 2};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        footage_prepare(&f, row_name);
        record(3 * rates[i] + 1, NS_PER_SECOND / rates[i]);
        CHECK(footage_keyframe_count(&f) == 4 && footage_longest_group_ns(&f) <= NS_PER_SECOND);
    }
}

/* Noise takes any number of bits. The buffer adds one second's worth. */
static void the_bitrate_is_a_cap(void)
{
    footage_prepare(&f, row_name);
    f.noisy = true;
    f.config.bitrate_kbps = 1000;
    record(120, FOOTAGE_FRAME_NS);
    size_t kilobits = 0;
    for (int i = 0; i < f.count; i++) {
        kilobits += f.packets[i].size * 8 / 1000;
    }
    CHECK_THAT(kilobits > 2000 && kilobits <= 5000, "%zu", kilobits);
}

static void a_restart_begins_with_a_keyframe(void)
{
    footage_prepare(&f, row_name);
    CHECK(footage_open(&f) && footage_play(&f, 5, FOOTAGE_FRAME_NS));
    video_restart(f.encoder);
    int before = f.count;
    CHECK(footage_play(&f, 5, FOOTAGE_FRAME_NS));
    video_drain(f.encoder);
    CHECK(f.count == before + 5 && f.packets[before].number == 5 && f.packets[before].keyframe);
    footage_close(&f);
}

static void software_holds_no_frame_even_on_several_threads(void)
{
    footage_prepare(&f, "software");
    f.config.width = 1280;
    f.config.height = 720;
    f.config.fps = 120;
    f.config.bitrate_kbps = 50000; /* so that no change of quantiser opens the encoder again */
    CHECK(footage_open(&f));
    for (int i = 1; i <= 3; i++) {
        CHECK(footage_play(&f, 1, NS_PER_SECOND / 120) && f.count == i);
        video_drain(f.encoder);
    }
    CHECK_THAT(f.openings == 0 && footage_keyframe_count(&f) == 1, "a drain should have cost nothing");
    footage_close(&f);
}

static void the_ends_of_the_ranges_work_in_software(void)
{
    static const video_config ends[] = {
        {.width = 128, .height = 128, .fps = 1, .bitrate_kbps = 100, .keyframe_ms = 100},
        {.width = 128, .height = 4096, .fps = 120, .bitrate_kbps = 50000, .keyframe_ms = 10000},
    };
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        footage_prepare(&f, "software");
        video_config config = ends[i];
        config.choice = f.config.choice;
        config.listener = f.config.listener;
        f.config = config;
        CHECK(footage_open(&f) && footage_play(&f, 3, NS_PER_SECOND / config.fps) && f.count == 3);
        footage_close(&f);
    }
}

int main(void)
{
    RUN(libavcodec_takes_every_option_of_every_row_that_it_has);
    RUN(the_named_row_goes_first_then_the_games_gpu_and_another_gpu_last);
    RUN(a_laptops_second_gpu_comes_last_unless_the_game_is_on_it);
    RUN(an_unknown_encoder_is_refused_by_name);
    RUN(a_lent_picture_is_not_copied);
    RUN(software_holds_no_frame_even_on_several_threads);
    RUN(the_ends_of_the_ranges_work_in_software);
    for (int row = 0; row < video_row_count(); row++) {
        problem why = {"works"};
        row_name = video_row_name(row);
        bool works = video_probe(row, &why);
        printf("%s: %s\n", row_name, why.text);
        if (works) {
            RUN(flat_colours_hold_from_the_first_frame_at_any_size);
            RUN(keyframes_come_by_time_however_slow_the_game);
            RUN(the_bitrate_is_a_cap);
            RUN(a_restart_begins_with_a_keyframe);
        }
    }
    return 0;
}
