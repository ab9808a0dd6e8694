/* The logic of the library: pacing, following a window, masks, versioned structs and text. */
#include "channel/log.h"
#include "client/client.h"
#include "conformance/tap.h"
#include "sink/follow.h"
#include "support/check.h"

static void any_faster_game_is_paced_to_the_clips_rate(void)
{
    uint64_t chance = 1;
    for (int64_t fps = 10; fps <= 500; fps++) {
        pacer p = {.interval_ns = NS_PER_SECOND / 30};
        int64_t captured = 0;
        int64_t last_frame = -2;
        for (int64_t frame = 0; frame < 20 * fps; frame++) {
            int64_t now_ns = NS_PER_SECOND + frame * NS_PER_SECOND / fps + chance_between(&chance, 0, 1900000);
            if (pacer_frame_due(&p, now_ns)) {
                pacer_step(&p, now_ns);
                CHECK_THAT(fps != 60 || frame == last_frame + 2, "jitter made the choice uneven");
                last_frame = frame;
                captured++;
            }
        }
        CHECK_THAT(llabs(captured - 20 * (fps < 30 ? fps : 30)) <= 1, "%d frames at %d fps", (int)captured,
                   (int)fps);
    }
}

static void a_stall_is_not_made_up_for(void)
{
    pacer p = {.interval_ns = NS_PER_SECOND / 30};
    pacer_step(&p, NS_PER_SECOND);
    pacer_step(&p, 9 * NS_PER_SECOND);
    CHECK(!pacer_frame_due(&p, 9 * NS_PER_SECOND + 16 * NS_PER_MS));
}

static bool takes_over(followed_window followed, followed_window challenger, int64_t idle_ms, uint32_t unanswered)
{
    return follow_challenger_wins(&(follow_contest){followed, challenger, true, idle_ms * NS_PER_MS, unanswered});
}

static void the_main_window_is_followed(void)
{
    followed_window main = {.area = 1280 * 720};
    followed_window splash = {.area = 640 * 360};
    followed_window popup = {.area = 200 * 40};
    followed_window hooked = {.area = 3840 * 2160, .passive = 1};
    CHECK(takes_over(splash, main, 0, 1));
    CHECK(!takes_over(main, splash, 400, 99) && takes_over(main, splash, 600, 99));
    CHECK(!takes_over(main, main, 5000, 1) && takes_over(main, main, 150, 9));
    CHECK(!takes_over(main, popup, 60000, 9999));
    CHECK(takes_over(hooked, splash, 0, 1) && !takes_over(splash, hooked, 60000, 9999));
    CHECK(follow_challenger_wins(&(follow_contest){.followed = main, .challenger = popup}));
}

static bool is_covered(const sink_frame *frame, crashcam_rect mask)
{
    canvas_box wanted = canvas_cover(frame->box, 1000, 1000, mask);
    for (const canvas_box *box = frame->masks; box < frame->masks + frame->mask_count; box++) {
        if (box->x <= wanted.x && box->y <= wanted.y && box->x + box->width >= wanted.x + wanted.width &&
            box->y + box->height >= wanted.y + wanted.height) {
            return true;
        }
    }
    return false;
}

static float fraction(uint64_t *chance, uint32_t thousandths)
{
    return (float)chance_between(chance, 1, thousandths) / 1000;
}

/* Up to 64 masks, set up to twice a frame: far more than can linger one by one. */
static void every_mask_of_the_last_three_presents_is_covered(void)
{
    static struct {
        crashcam_rect rects[CRASHCAM_MAX_MASKS];
        uint32_t count, replaced_after;
    } sets[400];
    static sink_frame frame;
    crashcam *cam = tap_open(256, 256);
    uint64_t chance = 2;
    size_t newest = 0;
    for (uint32_t present = 1; newest + 3 < COUNT_OF(sets); present++) {
        for (uint32_t changes = chance_between(&chance, 0, 2); changes > 0; changes--) {
            sets[newest++].replaced_after = present - 1;
            sets[newest].count = chance_between(&chance, 0, CRASHCAM_MAX_MASKS);
            for (uint32_t i = 0; i < sets[newest].count; i++) {
                sets[newest].rects[i] = (crashcam_rect){fraction(&chance, 900), fraction(&chance, 900),
                                                        fraction(&chance, 50), fraction(&chance, 50)};
            }
            CHECK(crashcam_set_masks(cam, sets[newest].rects, sets[newest].count) == CRASHCAM_OK);
        }
        tap_make_due(cam);
        CHECK(sink_present(cam, &(sink_picture){.width = 1000, .height = 1000}, &frame) == CRASHCAM_OK &&
              frame.due);
        for (size_t set = 0; set <= newest; set++) {
            for (uint32_t i = 0; (set == newest || present <= sets[set].replaced_after + 3) && i < sets[set].count;
                 i++) {
                CHECK_THAT(is_covered(&frame, sets[set].rects[i]), "present %u, set %u", present, (unsigned)set);
            }
        }
    }
    CHECK(crashcam_set_masks(cam, NULL, 0) == CRASHCAM_OK);
    for (int present = 1; present <= 4; present++) {
        tap_make_due(cam);
        sink_present(cam, &(sink_picture){.width = 1000, .height = 1000}, &frame);
    }
    CHECK(frame.mask_count == 0);
    crashcam_stop(cam);
}

static void too_many_masks_black_out_everything(void)
{
    static crashcam_rect rects[CRASHCAM_MAX_MASKS + 1];
    static sink_frame frame;
    crashcam *cam = tap_open(256, 256);
    CHECK(crashcam_set_masks(cam, rects, COUNT_OF(rects)) == CRASHCAM_ERROR_MASKS);
    CHECK(crashcam_set_masks(cam, NULL, 1) == CRASHCAM_ERROR_MASKS);
    for (int present = 0; present < 10; present++) {
        tap_make_due(cam);
        sink_present(cam, &(sink_picture){.width = 1000, .height = 1000}, &frame);
        CHECK(frame.due && is_covered(&frame, (crashcam_rect){0, 0, 1, 1}));
    }
    crashcam_stop(cam);
}

static void a_no_counts_its_present_once(void)
{
    static sink_frame frame;
    crashcam *cam = tap_open(128, 128);
    crashcam_stats stats = {.struct_size = sizeof stats};
    CHECK(crashcam_wants_frame(cam));
    sink_present(cam, &(sink_picture){.width = 64, .height = 64}, &frame);
    tap_make_not_due(cam);
    CHECK(!crashcam_wants_frame(cam) && !crashcam_wants_frame(cam));
    sink_present(cam, &(sink_picture){.width = 64, .height = 64}, &frame);
    CHECK(crashcam_get_stats(cam, &stats) == CRASHCAM_OK && stats.frames_presented == 3);
    crashcam_stop(cam);
}

static void no_frame_is_wanted_in_a_pause_even_before_the_first(void)
{
    crashcam *cam = tap_open(128, 128);
    crashcam_set_paused(cam, true);
    CHECK(!crashcam_wants_frame(cam));
    crashcam_set_paused(cam, false);
    for (int present = 1; present <= 4; present++) {
        CHECK(crashcam_wants_frame(cam) == (present == 4));
    }
    crashcam_stop(cam);
}

static void structs_of_other_versions_are_read_or_refused(void)
{
    static float samples[2];
    struct {
        crashcam_audio audio;
        uint64_t later;
    } newer = {{.struct_size = sizeof newer, .data = samples, .frames = 1}, 0};
    struct {
        crashcam_stats stats;
        uint64_t later;
    } more = {{.struct_size = sizeof more}, 7};
    crashcam_stats fewer = {.struct_size = 8, .frames_presented = 7};
    crashcam *cam = tap_open(128, 128);
    CHECK(crashcam_submit_audio(cam, &newer.audio) == CRASHCAM_OK);
    newer.later = 1;
    CHECK(crashcam_submit_audio(cam, &newer.audio) == CRASHCAM_ERROR_UNKNOWN_FIELD);
    CHECK(crashcam_submit_audio(cam, &(crashcam_audio){0}) == CRASHCAM_ERROR_STRUCT_SIZE);
    CHECK(crashcam_submit_audio(cam, NULL) == CRASHCAM_ERROR_ARGUMENT);
    CHECK(crashcam_get_stats(cam, &more.stats) == CRASHCAM_OK && more.later == 0);
    CHECK(crashcam_get_stats(cam, &fewer) == CRASHCAM_OK && fewer.state && fewer.frames_presented == 7);
    crashcam_stop(cam);
}

/* Released fields never move. A struct may grow, but only past these. */
static void released_structs_keep_their_shape(void)
{
    bool wide = sizeof(void *) == 8;
    CHECK(sizeof(crashcam_rect) == 16 && offsetof(crashcam_stats, last_error) == 120);
    CHECK(offsetof(crashcam_options, log_user_data) == (wide ? 136 : 100));
    CHECK(!wide || (offsetof(crashcam_pixels, window) == 56 && offsetof(crashcam_audio, format) == 28));
}

static void a_null_cam_does_nothing(void)
{
    char path[8] = "x";
    crashcam_stats stats = {.struct_size = sizeof stats, .state = 9};
    crashcam_result results[] = {crashcam_submit_pixels(NULL, NULL),
                                 crashcam_submit_audio(NULL, NULL),
                                 crashcam_set_masks(NULL, NULL, 0),
                                 crashcam_set_paused(NULL, true),
                                 crashcam_discard(NULL),
                                 crashcam_set_upload_allowed(NULL, true),
                                 crashcam_mark(NULL, "", ""),
                                 crashcam_set_tag(NULL, "", ""),
                                 crashcam_attach_file(NULL, ""),
                                 crashcam_save(NULL, 1, NULL, 0),
                                 crashcam_report_crash(NULL, 1, path, sizeof path),
                                 crashcam_get_stats(NULL, &stats)};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        CHECK(results[i] == CRASHCAM_OFF);
    }
    crashcam_heartbeat(NULL);
    crashcam_note_fault(NULL, 1);
    crashcam_stop(NULL);
    CHECK(!path[0] && stats.state == CRASHCAM_STATE_OFF && !crashcam_wants_frame(NULL) && !crashcam_id(NULL)[0]);
}

static void invalid_text_is_replaced_and_cut_between_characters(void)
{
#define BAD "\xef\xbf\xbd"
    static const char *const cases[][2] = {{"caf\xc3\xa9 \xf0\x9f\x8e\xae", "caf\xc3\xa9 \xf0\x9f\x8e\xae"},
                                           {"caf\xe9!", "caf" BAD "!"},
                                           {"\xc0\xaf", BAD BAD},
                                           {"\xed\xa0\x80", BAD BAD BAD},
                                           {"\xf4\x90\x80\x80", BAD BAD BAD BAD},
                                           {"\xe2\x82", BAD}};
    char out[32];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK(text_copy_utf8(out, sizeof out, cases[i][0], strlen(cases[i][0])) && strcmp(out, cases[i][1]) == 0);
    }
    CHECK(!text_copy_utf8(out, 5, cases[0][0], 5) && strcmp(out, "caf") == 0);
}

/* A call that waited would in the end take the lock over, and write. */
static void the_render_thread_never_waits_for_the_channels_lock(void)
{
    crashcam *cam = tap_open(128, 128);
    channel *c = cam->sink.channel;
    crashcam_pixels bad = {.struct_size = sizeof bad, .width = 8, .height = 8};
    channel_error error;
    channel_gpu gpu;
    channel_message message;
    channel_key key = channel_lock(c);
    CHECK(crashcam_submit_pixels(cam, &bad) == CRASHCAM_ERROR_ARGUMENT && !channel_read_game_error(c, &error));
    channel_unlock(c, key);
    key = channel_lock(c);
    sink_set_gpu(cam, 7, "a GPU");
    CHECK(!channel_read_gpu(c, &gpu));
    channel_unlock(c, key);
    key = channel_lock(c);
    CHECK(crashcam_submit_pixels(cam, &bad) == CRASHCAM_ERROR_ARGUMENT);
    channel_unlock(c, key);

    CHECK(crashcam_submit_pixels(cam, &(crashcam_pixels){.struct_size = sizeof bad}) == CRASHCAM_OK);
    CHECK(channel_read_game_error(c, &error) && strstr(error.text, "data is null"));
    CHECK(channel_read_gpu(c, &gpu) && gpu.vendor_id == 7);
    CHECK(channel_next_message(c, &message) && !channel_next_message(c, &message));
    crashcam_stop(cam);
}

int main(void)
{
    RUN(any_faster_game_is_paced_to_the_clips_rate);
    RUN(a_stall_is_not_made_up_for);
    RUN(the_main_window_is_followed);
    RUN(every_mask_of_the_last_three_presents_is_covered);
    RUN(too_many_masks_black_out_everything);
    RUN(a_no_counts_its_present_once);
    RUN(no_frame_is_wanted_in_a_pause_even_before_the_first);
    RUN(structs_of_other_versions_are_read_or_refused);
    RUN(released_structs_keep_their_shape);
    RUN(the_render_thread_never_waits_for_the_channels_lock);
    RUN(a_null_cam_does_nothing);
    RUN(invalid_text_is_replaced_and_cut_between_characters);
    return 0;
}
