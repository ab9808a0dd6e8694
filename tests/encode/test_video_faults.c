/* The video encoder over rows that are absent, odd or broken, as stand_in.c plays them. */
#include "encode/footage.h"

extern char stand_in_devices[512];

static footage f;

static void set_row(const char *row, const char *behaviour)
{
    char variable[64];
    text_format(variable, sizeof variable, "STAND_IN_%s", row);
    CHECK(setenv(variable, behaviour, 1) == 0);
}

static void prepare(const char *choice, const char *row, const char *behaviour)
{
    for (int i = 0; i < video_row_count(); i++) {
        set_row(video_row_name(i), "");
    }
    set_row(row, behaviour);
    footage_prepare(&f, choice);
}

static void record(int count, int64_t interval_ns)
{
    CHECK_THAT(footage_open(&f) && footage_play(&f, count, interval_ns), "%s", f.why.text);
    video_drain(f.encoder);
    footage_close(&f);
}

static void expect(int packets, const char *story)
{
    CHECK_THAT(f.count == packets && strcmp(f.story, story) == 0, "%d packets, %s", f.count, f.story);
}

/* Lent, copied, split into three planes, or uploaded to the second GPU. */
static void every_row_gets_the_picture_in_its_own_form(void)
{
    for (int row = 0; row < video_row_count(); row++) {
        char story[64];
        text_format(story, sizeof story, "+%s;", video_row_name(row));
        prepare(video_row_name(row), video_row_name(row), "works");
        record(5, FOOTAGE_FRAME_NS);
        expect(5, story);
        CHECK_THAT(f.worst_colour_error < 10 && f.openings == 0, "%s %.1f", story, f.worst_colour_error);
    }
}

static void a_row_is_present_only_when_a_trial_frame_comes_out(void)
{
    static const char *const cases[][2] = {
        {"unopenable", "-h264_mf: cannot open: The driver is too old;+libx264;"},
        {"fail:1", "-h264_mf: refused a frame: The device was lost;+libx264;"},
        {"mute:1", "-h264_mf: opens, but no trial frame comes out;+libx264;"},
        {"", "-h264_mf: not in this build of FFmpeg;+libx264;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        prepare("h264_mf", "h264_mf", cases[i][0]);
        record(3, FOOTAGE_FRAME_NS);
        expect(3, cases[i][1]);
        problem why;
        CHECK(!video_probe(5, &why) && strstr(cases[i][1], why.text));
    }
}

static void the_games_gpu_is_preferred(void)
{
    prepare("auto", "h264_nvenc", "works");
    set_row("h264_qsv", "works");
    f.config.gpu_vendor = 0x8086;
    record(1, FOOTAGE_FRAME_NS);
    expect(1, "+h264_qsv;");
}

static void a_gpu_that_is_known_late_changes_the_row_only_for_a_better_one(void)
{
    static const struct {
        uint32_t vendor;
        const char *story;
    } cases[] = {{0x10de, "+h264_nvenc;"}, {0x8086, "+h264_nvenc;+h264_qsv;"}, {0x1002, "+h264_nvenc;+libx264;"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        prepare("auto", "h264_nvenc", "hold");
        set_row("h264_qsv", "works");
        CHECK(footage_open(&f));
        for (int frame = 0; frame < 10; frame++) {
            video_follow_gpu(f.encoder, frame < 5 ? 0 : cases[i].vendor);
            CHECK(footage_play(&f, 1, FOOTAGE_FRAME_NS));
        }
        video_drain(f.encoder);
        footage_close(&f);
        expect(10, cases[i].story);
    }
}

/* Plays ten frames, the last five on the game's GPU, and checks which devices were opened. */
static void expect_devices(uint32_t games_vendor, const char *story, const char *devices)
{
    stand_in_devices[0] = '\0';
    CHECK(footage_open(&f) && footage_play(&f, 5, FOOTAGE_FRAME_NS));
    video_follow_gpu(f.encoder, games_vendor);
    CHECK(footage_play(&f, 5, FOOTAGE_FRAME_NS));
    footage_close(&f);
    expect(10, story);
    CHECK_THAT(strcmp(stand_in_devices, devices) == 0, "%s", stand_in_devices);
}

static void on_windows_nvenc_waits_for_a_game_on_its_gpu_and_gets_that_adapter(void)
{
    const os_gpus laptop = {{{0x8086, OS_GPU_DXGI, "0"}, {0x10de, OS_GPU_DXGI, "1"}}, 2};
    prepare("auto", "h264_nvenc", "works");
    f.config.gpus = laptop;
    expect_devices(0x8086, "+libx264;", "");

    prepare("auto", "h264_nvenc", "needs_device");
    f.config.gpus = laptop;
    expect_devices(0x10de, "+libx264;+h264_nvenc;", "d3d11va 1;");

    /* The stand-in cannot make a device on adapter 0. */
    prepare("auto", "h264_nvenc", "works");
    f.config.gpus = (os_gpus){{{0x10de, OS_GPU_DXGI, "0"}}, 1};
    expect_devices(0x10de, "+h264_nvenc;", "d3d11va 0;");
}

/* Of the stand-in's render nodes, only 129 can encode. */
static void vaapi_moves_to_the_games_gpu_and_wakes_no_other(void)
{
    const os_gpus second_encodes = {
        {{0x8086, OS_GPU_DRM, "/dev/dri/renderD128"}, {0x1002, OS_GPU_DRM, "/dev/dri/renderD129"}}, 2};
    const os_gpus first_encodes = {
        {{0x8086, OS_GPU_DRM, "/dev/dri/renderD129"}, {0x1002, OS_GPU_DRM, "/dev/dri/renderD128"}}, 2};
    prepare("auto", "h264_vaapi", "works");
    f.config.gpus = second_encodes;
    expect_devices(0x8086, "+libx264;", "vaapi /dev/dri/renderD128;");

    prepare("auto", "h264_vaapi", "works");
    f.config.gpus = second_encodes;
    expect_devices(0x1002, "+libx264;+h264_vaapi;", "vaapi /dev/dri/renderD128;vaapi /dev/dri/renderD129;");

    prepare("auto", "h264_vaapi", "works");
    f.config.gpus = first_encodes;
    expect_devices(0x1002, "+h264_vaapi;+h264_vaapi;",
                   "vaapi /dev/dri/renderD129;vaapi /dev/dri/renderD128;vaapi /dev/dri/renderD129;");

    prepare("hardware", "h264_vaapi", "works");
    f.config.gpus = second_encodes;
    expect_devices(0x8086, "+h264_vaapi;", "vaapi /dev/dri/renderD128;vaapi /dev/dri/renderD129;");

    /* The watchdog's ban holds on every GPU. */
    prepare("auto", "h264_vaapi", "works");
    f.config.gpus = second_encodes;
    f.config.banned_rows = 1 << 3;
    expect_devices(0x1002, "+libx264;+libx264;", "");
}

static void write_gpu(const char *folder, int node, const char *vendor, const char *boot_vga)
{
    char device[OS_PATH_SIZE];
    char path[OS_PATH_SIZE];
    CHECK(text_format(device, sizeof device, "%s/renderD%d/device", folder, node) &&
          path_make_directories(device));
    CHECK(path_join(path, sizeof path, device, "vendor") && path_write_all(path, vendor, strlen(vendor), false));
    CHECK(!boot_vga ||
          (path_join(path, sizeof path, device, "boot_vga") && path_write_all(path, boot_vga, 2, false)));
}

static void the_displays_gpu_is_listed_first(void)
{
    char folder[OS_PATH_SIZE];
    scratch_directory(folder);
    write_gpu(folder, 128, "0x10de\n", NULL);
    write_gpu(folder, 130, "0x8086\n", "1\n");
    write_gpu(folder, 131, "0x1002\n", "0\n");
    os_gpus gpus;
    os_list_gpus_in(folder, &gpus);
    CHECK(gpus.count == 3 && gpus.items[0].vendor == 0x8086 && gpus.items[1].vendor == 0x10de);
    CHECK(strcmp(gpus.items[0].device, "/dev/dri/renderD130") == 0 && gpus.items[2].vendor == 0x1002);
    CHECK(path_remove_tree(folder));
}

static void hardware_never_falls_back_to_software(void)
{
    prepare("hardware", "h264_nvenc", "unopenable");
    CHECK(!footage_open(&f) && strstr(f.why.text, "no hardware H.264 encoder"));

    prepare("hardware", "h264_nvenc", "fail:10");
    CHECK(footage_open(&f) && !footage_play(&f, 20, FOOTAGE_FRAME_NS));
    CHECK_THAT(strstr(f.why.text, "h264_nvenc: refused a frame: The device was lost"), "%s", f.why.text);
    video_drain(f.encoder);
    video_restart(f.encoder);
    CHECK(!footage_play(&f, 1, FOOTAGE_FRAME_NS) && f.count == 7);
    footage_close(&f);
}

static void a_failing_row_hands_its_frame_to_the_next(void)
{
    prepare("auto", "h264_nvenc", "fail:20");
    set_row("h264_qsv", "fail:10");
    record(40, FOOTAGE_FRAME_NS);
    expect(40, "+h264_nvenc;-h264_nvenc: refused a frame: The device was lost;"
               "+h264_qsv;-h264_qsv: refused a frame: The device was lost;+libx264;");
}

static void a_row_that_falls_silent_is_replaced(void)
{
    prepare("auto", "h264_nvenc", "mute:13");
    record(60, FOOTAGE_FRAME_NS);
    expect(60 - 32, "+h264_nvenc;-h264_nvenc: took 32 frames and gave none back;+libx264;");
}

static void the_last_row_is_opened_again_if_it_had_worked(void)
{
    prepare("hardware", "h264_nvenc", "hiccup:50");
    record(60, FOOTAGE_FRAME_NS);
    expect(60, "+h264_nvenc;-h264_nvenc: refused a frame: The device was lost;+h264_nvenc;");
}

static void held_frames_come_out_at_a_drain_and_encoding_goes_on(void)
{
    prepare("auto", "h264_videotoolbox", "hold");
    CHECK(footage_open(&f) && footage_play(&f, 10, FOOTAGE_FRAME_NS) && f.count == 8);
    int openings = f.openings;
    video_drain(f.encoder);
    CHECK_THAT(f.count == 10 && f.openings == openings, "a cut must not wait for an opening");
    CHECK(footage_play(&f, 10, FOOTAGE_FRAME_NS));
    video_drain(f.encoder);
    footage_close(&f);
    expect(20, "+h264_videotoolbox;");
}

static void held_frames_never_come_out_after_a_restart(void)
{
    prepare("auto", "h264_videotoolbox", "hold");
    CHECK(footage_open(&f) && footage_play(&f, 10, FOOTAGE_FRAME_NS));
    video_restart(f.encoder);
    CHECK(footage_play(&f, 3, FOOTAGE_FRAME_NS));
    video_drain(f.encoder);
    footage_close(&f);
    CHECK(f.count == 11 && f.packets[8].number == 10 && f.packets[8].keyframe);
}

static void a_row_that_ignores_forced_keyframes_is_reopened_only_for_a_slow_game(void)
{
    static const char *const behaviours[] = {"deaf", "deaf,hold"};
    for (size_t i = 0; i < COUNT_OF(behaviours); i++) {
        prepare("auto", "h264_amf", behaviours[i]);
        record(91, FOOTAGE_FRAME_NS);
        expect(91, "+h264_amf;");
        CHECK(footage_keyframe_count(&f) == 4 && footage_longest_group_ns(&f) <= NS_PER_SECOND);
        CHECK_THAT(f.openings == 1, "%d", f.openings);

        prepare("auto", "h264_amf", behaviours[i]);
        record(31, NS_PER_SECOND / 10);
        expect(31, "+h264_amf;");
        CHECK(footage_keyframe_count(&f) == 4 && footage_longest_group_ns(&f) <= NS_PER_SECOND);
    }
}

static void a_skipped_frame_shifts_no_time_and_loses_no_keyframe(void)
{
    prepare("auto", "h264_videotoolbox", "skip:33");
    record(50, FOOTAGE_FRAME_NS);
    expect(49, "+h264_videotoolbox;");
    CHECK(footage_longest_group_ns(&f) <= 32 * FOOTAGE_FRAME_NS);

    prepare("auto", "h264_videotoolbox", "skip:3");
    record(10, FOOTAGE_FRAME_NS);
    expect(9, "+h264_videotoolbox;");
}

/* footage.c starts a new decoder at each keyframe, and checks the tags of each frame. */
static void keyframes_get_the_sets_and_tags_that_the_row_leaves_out(void)
{
    prepare("auto", "h264_mf", "bare,untagged");
    record(61, FOOTAGE_FRAME_NS);
    expect(61, "+h264_mf;");
    CHECK(footage_keyframe_count(&f) == 3);
}

static void a_row_that_keeps_lent_memory_gets_copies(void)
{
    prepare("auto", "h264_nvenc", "clingy");
    record(20, FOOTAGE_FRAME_NS);
    expect(20, "+h264_nvenc;");
    CHECK(f.openings == 0 && footage_keyframe_count(&f) == 1);
}

int main(void)
{
    RUN(every_row_gets_the_picture_in_its_own_form);
    RUN(a_row_is_present_only_when_a_trial_frame_comes_out);
    RUN(the_games_gpu_is_preferred);
    RUN(a_gpu_that_is_known_late_changes_the_row_only_for_a_better_one);
    RUN(on_windows_nvenc_waits_for_a_game_on_its_gpu_and_gets_that_adapter);
    RUN(vaapi_moves_to_the_games_gpu_and_wakes_no_other);
    RUN(the_displays_gpu_is_listed_first);
    RUN(hardware_never_falls_back_to_software);
    RUN(a_failing_row_hands_its_frame_to_the_next);
    RUN(a_row_that_falls_silent_is_replaced);
    RUN(the_last_row_is_opened_again_if_it_had_worked);
    RUN(held_frames_come_out_at_a_drain_and_encoding_goes_on);
    RUN(held_frames_never_come_out_after_a_restart);
    RUN(a_row_that_ignores_forced_keyframes_is_reopened_only_for_a_slow_game);
    RUN(a_skipped_frame_shifts_no_time_and_loses_no_keyframe);
    RUN(keyframes_get_the_sets_and_tags_that_the_row_leaves_out);
    RUN(a_row_that_keeps_lent_memory_gets_copies);
    return 0;
}
