/* A check's game: it plays the scene through one painter and one encoder, and crashes. It waits for everything
 * without limit, since the runner ends a game that takes too long over a step. */
#include "encode/video.h"
#include "selftest/checks.h"
#include "selftest/selftest.h"
#include "selftest/system.h"
#include "selftest/testimony.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    FPS = 60,
    /* Frames that are on the GPU together, which gives them a chance to come back out of order. */
    BURST = 2,
    /* A hardware encoder can keep frames until more come, so it may never catch up. */
    HARDWARE_WAIT_MS = 250
};

typedef struct game {
    check check;
    crashcam *cam;
    int64_t next_frame_ns;
    int64_t capture_ns[SCENE_LAST_FRAME];
    problem why;
} game;

/* A fallback would otherwise pass for the route or the encoder that it stands in for. */
static void take_warnings_for_failures(void *user, uint32_t level, const char *message)
{
    (void)user;
    if (level <= CRASHCAM_LOG_WARNING) {
        testify(TOLD_FAILURE, "%s", message);
    }
}

static crashcam_stats stats_of(const game *g)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    crashcam_get_stats(g->cam, &stats);
    return stats;
}

static bool is_sound(game *g, const crashcam_stats *stats)
{
    return (stats->state != CRASHCAM_STATE_OFF && stats->state != CRASHCAM_STATE_FAILED) ||
           problem_set(&g->why, "%s", stats->last_error[0] ? stats->last_error : "the recording has stopped");
}

/* ---- Starting ---- */

static bool is_present(game *g)
{
    if (g->check.is_encoder) {
        testify(TOLD_STEP, "opening the encoder");
        return video_probe(g->check.encoder_row, &g->why);
    }
    painter_gpu gpu = {0};
    testify(TOLD_STEP, "opening the driver");
    if (!g->check.painter->open(g->check.route, &gpu, &g->why)) {
        return false;
    }
    testify(TOLD_GPU, "%s", gpu.name);
    testify(TOLD_DRIVER, "%s", gpu.driver);
    return true;
}

/* A broken hardware encoder must fail its own check, and not those of the graphics APIs. */
static const char *encoder_of(const check *c)
{
    return c->is_encoder ? c->name : video_has_software() ? "software" : "auto";
}

static bool start_recording(game *g, const char *directory)
{
    char recorder[OS_PATH_SIZE];
    bool is_named = os_get_environment("CRASHCAM_RECORDER", recorder, sizeof recorder) ||
                    os_program_path(recorder, sizeof recorder);
    testify(TOLD_STEP, "starting the recorder");
    const crashcam_options options = {.struct_size = sizeof options,
                                      .directory = directory,
                                      .window_ms = 60000,
                                      .fps = FPS,
                                      .width = SCENE_CANVAS_WIDTH,
                                      .height = SCENE_CANVAS_HEIGHT,
                                      .encoder = encoder_of(&g->check),
                                      .program = g->check.name,
                                      .recorder_path = is_named ? recorder : NULL,
                                      .log_callback = take_warnings_for_failures};
    if (!painter_accepts(crashcam_start(&options, &g->cam), "crashcam_start", &g->why)) {
        return false;
    }
    testify(TOLD_RECORDING, "%s", crashcam_id(g->cam));
    return true;
}

static bool prepare(game *g)
{
    static uint8_t *first_frame;
    testify(TOLD_STEP, "setting up the capture");
    first_frame = malloc(SCENE_BYTES);
    if (!first_frame) {
        return problem_set(&g->why, "out of memory");
    }
    scene_draw(first_frame);
    return g->check.painter->prepare(g->cam, g->check.route, first_frame, &g->why);
}

/* ---- Playing ---- */

/* No sooner than a frame's time after the last, so that every frame is due. */
static bool present(game *g, uint32_t number)
{
    const crashcam_rect mask = scene_mask();
    painter_frame frame = {
        .stroke = scene_stroke_of(number), .masks = &mask, .mask_count = scene_is_masked(number)};
    while (os_now_ns() < g->next_frame_ns) {
        os_sleep_ms(1);
    }
    bool presented = g->check.painter->present(&frame, &g->why);
    g->next_frame_ns = os_now_ns() + NS_PER_SECOND / FPS;
    if (number > 0) {
        g->capture_ns[number - 1] = frame.capture_ns;
    }
    return presented;
}

static bool wait_for_the_encoder(game *g)
{
    bool may_hold = g->check.is_encoder ? !video_row_is_software(g->check.encoder_row) : !video_has_software();
    int64_t deadline_ns = os_now_ns() + HARDWARE_WAIT_MS * NS_PER_MS;
    for (;; os_sleep_ms(1)) {
        crashcam_stats stats = stats_of(g);
        if (!is_sound(g, &stats)) {
            return false;
        }
        bool has_caught_up = stats.frames_encoded + stats.frames_dropped + 1 >= stats.frames_captured;
        if (stats.encoder[0] && (has_caught_up || (may_hold && os_now_ns() > deadline_ns))) {
            return true;
        }
    }
}

/* A backend may pass frames over while its shaders compile. */
static bool warm_up(game *g)
{
    testify(TOLD_STEP, "waiting for the recorder's encoder");
    bool working = wait_for_the_encoder(g);
    testify(TOLD_STEP, "capturing the first frame");
    while (working && stats_of(g).frames_captured == 0) {
        working = present(g, 0) && g->check.painter->finish(&g->why) && wait_for_the_encoder(g);
    }
    testify(TOLD_EARLY_DROPS, "%" PRIu64, stats_of(g).frames_dropped);
    return working;
}

/* The last frame goes alone, so nothing excuses its loss, and the crash follows as soon as the GPU is done. */
static bool play(game *g)
{
    for (uint32_t number = 1; number <= SCENE_LAST_FRAME; number++) {
        testify(TOLD_STEP, "capturing frame %" PRIu32, number);
        bool ends_burst = (SCENE_LAST_FRAME - number) % BURST == 1;
        bool is_last = number == SCENE_LAST_FRAME;
        if (!present(g, number) || ((ends_burst || is_last) && !g->check.painter->finish(&g->why))) {
            return false;
        }
        if (ends_burst) {
            testify(TOLD_STEP, "encoding frame %" PRIu32, number);
            if (!wait_for_the_encoder(g)) {
                return false;
            }
        }
    }
    return true;
}

static int compare_times(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first;
    int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

int selftest_game_main(int count, char **arguments)
{
    static game g;
    size_t index = count == 2 ? selftest_find_check(arguments[0]) : SELFTEST_MOST_CHECKS;
    if (index == SELFTEST_MOST_CHECKS) {
        testify(TOLD_FAILURE, "this command is for `crashcam selftest` to start");
        return 2;
    }
    g.check = check_at(index);
    system_silence_faults();
    /* A driver's exit handlers are not part of the check, so it never returns. */
    if (!is_present(&g)) {
        testify(TOLD_ABSENT, "%s", g.why.text);
        _Exit(0);
    }
    if (!start_recording(&g, arguments[1]) || !prepare(&g) || !warm_up(&g) || !play(&g)) {
        /* The library's own words say more than its result, and its log may not have passed them on yet. */
        crashcam_stats stats = stats_of(&g);
        testify(TOLD_FAILURE, "%s", stats.last_error[0] ? stats.last_error : g.why.text);
        _Exit(1);
    }
    qsort(g.capture_ns, SCENE_LAST_FRAME, sizeof g.capture_ns[0], compare_times);
    testify(TOLD_CAPTURE_NS, "%" PRId64, g.capture_ns[SCENE_LAST_FRAME / 2]);
    system_crash();
}
