/* The cases that every capture backend must pass. */
#include "conformance/judge.h"
#include "conformance/pictures.h"

#include <math.h>

enum { SDR = CRASHCAM_COLOR_SPACE_SRGB, SCRGB = CRASHCAM_COLOR_SPACE_SCRGB, PQ = CRASHCAM_COLOR_SPACE_PQ };
enum { FORMATS = CRASHCAM_FORMAT_RGBA16F + 1, MEGAPIXEL = 1000000 };

static const double white[3] = {1, 1, 1};
static const double magenta[3] = {1, 0, 1};
static const double green[3] = {0, 1, 0};

static bool takes(const trial *t, uint32_t format)
{
    return (t->backend->formats & CONFORMANCE_FORMAT(format)) != 0;
}

/* In the first format that the backend takes. */
static conformance_picture plain(const trial *t, uint32_t width, uint32_t height, painter *paint)
{
    uint32_t format = 0;
    while (!takes(t, format)) {
        format++;
    }
    return picture_make(format, CRASHCAM_COLOR_SPACE_DEFAULT, width, height, paint);
}

static conformance_picture masked(conformance_picture picture, const crashcam_rect *masks, uint32_t count)
{
    picture.pixels.masks = masks;
    picture.pixels.mask_count = count;
    return picture;
}

/* ---- Colours ---- */

static void check_patches(trial *t, const conformance_picture *picture)
{
    judge_picture(t, picture);
    for (uint32_t patch = 0; patch < PICTURE_PATCHES; patch++) {
        double rgb[3];
        judge_rgb(t, (2 * patch + 1) * CANVAS_WIDTH / (2 * PICTURE_PATCHES), CANVAS_HEIGHT / 2, rgb);
        for (int i = 0; i < 3; i++) {
            CHECK_THAT(fabs(rgb[i] - picture_patches[patch][i]) <= 4, "format %u, patch %u, channel %d is %.1f",
                       picture->pixels.format, patch, i, rgb[i]);
        }
    }
}

static void flat_patches_look_as_on_screen(trial *t)
{
    for (uint32_t format = 0; format < FORMATS; format++) {
        if (!takes(t, format)) {
            continue;
        }
        conformance_picture picture =
            picture_make(format, SDR, 2 * CANVAS_WIDTH, 2 * CANVAS_HEIGHT, paint_patches);
        check_patches(t, &picture);
        for (uint32_t ratio = 2; ratio <= 3 && t->backend->has_srgb_images && format <= CRASHCAM_FORMAT_RGBA8;
             ratio++) {
            picture = picture_make(format, SDR, ratio * CANVAS_WIDTH, ratio * CANVAS_HEIGHT, paint_patches);
            picture.srgb_image = true;
            check_patches(t, &picture);
        }
    }
}

static void every_format_and_colour_space_matches_the_reference(trial *t)
{
    for (uint32_t format = 0; format < FORMATS; format++) {
        /* Nothing shows HDR from 8 bits, and linear light needs floats. */
        const bool spaces[] = {true, true, format == CRASHCAM_FORMAT_RGBA16F, format > CRASHCAM_FORMAT_RGBA8};
        for (uint32_t space = 0; takes(t, format) && space < COUNT_OF(spaces); space++) {
            if (spaces[space]) {
                conformance_picture picture = picture_make(format, space, 427, 251, paint_gradients);
                judge_picture(t, &picture);
            }
        }
    }
}

static void check_tone_map(trial *t, uint32_t format, uint32_t space)
{
    conformance_picture picture = picture_make(format, space, CANVAS_WIDTH, CANVAS_HEIGHT, paint_ramp);
    judge_picture(t, &picture);
    for (uint32_t x = 1; x < CANVAS_WIDTH; x++) {
        CHECK_THAT(judge_luma(t, x, 0) >= judge_luma(t, x - 1, 0), "the ramp falls at %u", x);
    }
    /* Black is black, and 1,000 nits can still be told from the 410 at four fifths of the way. */
    CHECK(judge_luma(t, 0, 0) == 16);
    CHECK(judge_luma(t, CANVAS_WIDTH - 1, 0) >= judge_luma(t, CANVAS_WIDTH * 4 / 5, 0) + 5);

    picture = picture_make(format, space, CANVAS_WIDTH, CANVAS_HEIGHT, paint_menu);
    trial_capture(t, &picture);
    CHECK(judge_luma(t, CANVAS_WIDTH - 1, 0) >= judge_luma(t, 0, 0) + 100);
}

static void hdr_ramps_rise_and_menus_stay_readable(trial *t)
{
    static const uint32_t kinds[][2] = {
        {CRASHCAM_FORMAT_RGBA16F, SCRGB}, {CRASHCAM_FORMAT_RGB10A2, PQ}, {CRASHCAM_FORMAT_BGR10A2, PQ}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (takes(t, kinds[i][0])) {
            check_tone_map(t, kinds[i][0], kinds[i][1]);
        }
    }
}

/* ---- Sizes ---- */

static void any_size_is_area_filtered_and_keeps_its_aspect(trial *t)
{
    static const uint32_t sizes[][2] = {{320, 180}, {640, 360}, {960, 540}, {480, 270}, {1279, 719}, {17, 17},
                                        {2, 2},     {319, 181}, {360, 640}, {4096, 6},  {3, 2000},   {5120, 1440}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (!t->backend->brief || sizes[i][0] * sizes[i][1] <= MEGAPIXEL) {
            conformance_picture picture = plain(t, sizes[i][0], sizes[i][1], paint_noise);
            judge_picture(t, &picture);
        }
    }
}

static void size_and_format_can_change_on_every_frame(trial *t)
{
    uint64_t chance = 1;
    for (uint32_t i = 0; i < 2 * FORMATS; i++) {
        uint32_t width = chance_between(&chance, 2, 700);
        uint32_t height = chance_between(&chance, 2, 500);
        conformance_picture picture = takes(t, i % FORMATS)
                                          ? picture_make(i % FORMATS, SDR, width, height, paint_noise)
                                          : plain(t, width, height, paint_noise);
        judge_picture(t, &picture);
    }
}

/* One line in each canvas pixel, in turn at every place that it can have there: upright on top, level below. */
static void thin_lines_come_out_grey_wherever_they_are(trial *t)
{
    uint32_t ratio = t->backend->brief ? 3 : 3840 / CANVAS_WIDTH;
    uint32_t width = ratio * CANVAS_WIDTH;
    uint32_t height = ratio * CANVAS_HEIGHT;
    conformance_picture picture = plain(t, width, height, NULL);
    for (uint32_t x = 0; x < CANVAS_WIDTH; x++) {
        picture_fill_pixels(&picture, x * ratio + x % ratio, 0, x * ratio + x % ratio + 1, height / 2, white);
    }
    for (uint32_t y = CANVAS_HEIGHT / 2; y < CANVAS_HEIGHT; y++) {
        picture_fill_pixels(&picture, 0, y * ratio + y % ratio, width, y * ratio + y % ratio + 1, white);
    }
    trial_capture(t, &picture);
    for (uint32_t i = 0; i < CANVAS_WIDTH * CANVAS_HEIGHT; i++) {
        int luma = judge_luma(t, i % CANVAS_WIDTH, i / CANVAS_WIDTH);
        CHECK_THAT(fabs(luma - (16 + 219.0 / ratio)) <= 1.5, "pixel %u is %d", i, luma);
    }
}

static void minimised_frames_are_skipped(trial *t)
{
    static const uint32_t sizes[][2] = {{1, 1}, {0, 0}, {1, 100}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        conformance_picture picture = plain(t, sizes[i][0], sizes[i][1], paint_noise);
        CHECK(trial_present(t, &picture) == CRASHCAM_OK && !trial_take(t));
    }
    conformance_picture picture = plain(t, 64, 48, paint_noise);
    judge_picture(t, &picture);
}

static void a_popup_is_not_recorded(trial *t)
{
    conformance_picture picture = plain(t, CANVAS_WIDTH, CANVAS_HEIGHT, paint_gradients);
    trial_capture(t, &picture);
    picture = plain(t, 200, 40, paint_noise);
    picture.pixels.window = 2;
    CHECK(trial_present(t, &picture) == CRASHCAM_OK && !trial_take(t));
}

/* ---- Mistakes ---- */

static bool last_error_has(const trial *t, const char *words)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    return crashcam_get_stats(t->cam, &stats) == CRASHCAM_OK && strstr(stats.last_error, words);
}

static void a_refused_picture_is_explained_and_is_no_hang(trial *t)
{
    uint64_t heartbeats = tap_heartbeats(t->cam);
    conformance_picture picture = plain(t, 64, 48, paint_noise);
    picture.pixels.color_space = 77;
    CHECK(trial_present(t, &picture) == CRASHCAM_ERROR_FORMAT && !trial_take(t));
    CHECK(tap_heartbeats(t->cam) == heartbeats + 1 && last_error_has(t, "colour space 77"));
    picture.unsized = true;
    CHECK(trial_present(t, &picture) == CRASHCAM_ERROR_STRUCT_SIZE && !trial_take(t));
    CHECK(tap_heartbeats(t->cam) == heartbeats + 2 && last_error_has(t, "struct_size"));
}

static void forgotten_commands_hold_nothing_up_until_capture_is_stuck(trial *t)
{
    conformance_picture picture = plain(t, 16, 16, paint_noise);
    conformance_picture forgotten = picture;
    forgotten.forgotten = true;
    for (int lost = 0; t->backend->give_up && lost < CONFORMANCE_IN_FLIGHT; lost++) {
        for (int i = 0; i <= CONFORMANCE_IN_FLIGHT; i++) {
            trial_capture(t, &picture);
        }
        CHECK(trial_present(t, &forgotten) == CRASHCAM_OK && !trial_take(t));
    }
    if (t->backend->give_up) {
        for (int drops = 1; drops <= 100; drops++) {
            CHECK(trial_present(t, &picture) == (drops < 100 ? CRASHCAM_OK : CRASHCAM_ERROR_GRAPHICS));
            CHECK(!trial_take(t));
        }
        CHECK(last_error_has(t, "stuck"));
        t->backend->give_up(t->self);
        judge_picture(t, &picture);
        CHECK(tap_dropped(t->cam) == 100 + CONFORMANCE_IN_FLIGHT);
    }
}

/* ---- Privacy ---- */

/* Not one bit of the frame may depend on what is under the mask. */
static void nothing_under_a_mask_reaches_the_channel(trial *t)
{
    static const uint32_t sizes[][2] = {{320, 180}, {853, 481}, {37, 53}, {200, 700}, {160, 90}};
    static uint8_t first[CANVAS_MOST_BYTES];
    uint64_t chance = 2;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        crashcam_rect masks[] = {{(float)chance_between(&chance, 0, 800) / 1000,
                                  (float)chance_between(&chance, 0, 800) / 1000, .173f, .119f},
                                 {-.1f, .9f, .2f, .5f},
                                 {.9031f, .0517f, .0001f, .0001f}};
        conformance_picture picture = masked(plain(t, sizes[i][0], sizes[i][1], paint_noise), masks, 3);
        for (int pass = 0; pass < 2; pass++) {
            memcpy(first, t->got, sizeof first);
            for (size_t mask = 0; mask < COUNT_OF(masks); mask++) {
                picture_fill(&picture, masks[mask], pass ? green : magenta);
            }
            trial_capture(t, &picture);
        }
        for (size_t row = 0; row < CANVAS_HEIGHT * 3 / 2; row++) {
            CHECK_THAT(memcmp(first + row * t->canvas.stride, t->got + row * t->canvas.stride, CANVAS_WIDTH) == 0,
                       "row %u from %ux%u shows what is masked", (unsigned)row, sizes[i][0], sizes[i][1]);
        }
        judge_expect(t, &picture, masks, COUNT_OF(masks));
        judge_compare(t, &picture);
    }
}

static void frames_in_flight_keep_their_order_and_their_own_masks(trial *t)
{
    static const crashcam_rect masks[] = {{.1f, .1f, .3f, .3f}, {.6f, .5f, .3f, .3f}};
    conformance_picture picture = plain(t, 400, 300, paint_gradients);
    crashcam_rect reused;
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        reused = masks[i];
        picture = masked(picture, &reused, 1);
        CHECK(trial_present(t, &picture) == CRASHCAM_OK);
    }
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        CHECK(trial_take(t));
        judge_expect(t, &picture, &masks[i], 1);
        judge_compare(t, &picture);
    }
}

static void bad_masks_give_an_error_and_a_black_picture(trial *t)
{
    static const crashcam_rect everything = {0, 0, 1, 1};
    crashcam_rect masks[CRASHCAM_MAX_MASKS + 2] = {{.x = NAN}};
    for (uint32_t i = 1; i < COUNT_OF(masks); i++) {
        masks[i] = (crashcam_rect){(float)(i % 8) / 8, (float)(i - i % 8) / 72, .02f, .02f};
    }
    conformance_picture picture = plain(t, 200, 120, paint_noise);
    const conformance_picture bad[] = {masked(picture, masks, 1),
                                       masked(picture, masks + 1, CRASHCAM_MAX_MASKS + 1)};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        CHECK(trial_present(t, &bad[i]) == CRASHCAM_ERROR_MASKS && trial_take(t));
        judge_expect(t, &picture, &everything, 1);
        judge_compare(t, &picture);
    }
    picture = masked(picture, masks + 1, CRASHCAM_MAX_MASKS);
    judge_picture(t, &picture);
}

/* Three presents after a change are still under the old rule. */
static void outlast_the_old_rule(trial *t, const conformance_picture *picture)
{
    for (int i = 0; i < 3; i++) {
        CHECK(trial_present(t, picture) == CRASHCAM_OK);
        trial_take(t);
    }
}

static void standing_masks_and_pauses_start_at_once(trial *t)
{
    static const crashcam_rect mask = {.2f, .6f, .5f, .3f};
    conformance_picture picture = plain(t, 200, 120, paint_noise);
    CHECK(crashcam_set_masks(t->cam, &mask, 1) == CRASHCAM_OK);
    trial_capture(t, &picture);
    judge_expect(t, &picture, &mask, 1);
    judge_compare(t, &picture);

    CHECK(crashcam_set_masks(t->cam, NULL, 0) == CRASHCAM_OK && crashcam_set_paused(t->cam, true) == CRASHCAM_OK);
    CHECK(trial_present(t, &picture) == CRASHCAM_OK && !trial_take(t));
    CHECK(crashcam_set_paused(t->cam, false) == CRASHCAM_OK);
    outlast_the_old_rule(t, &picture);
    judge_picture(t, &picture);
}

/* ---- Running ---- */

static void run_suite(const conformance_backend *backend)
{
    /* clang-format off */
#define CASE(name) {#name, name}
    /* clang-format on */
    static const struct {
        const char *name;
        void (*run)(trial *t);
    } cases[] = {CASE(flat_patches_look_as_on_screen),
                 CASE(every_format_and_colour_space_matches_the_reference),
                 CASE(hdr_ramps_rise_and_menus_stay_readable),
                 CASE(any_size_is_area_filtered_and_keeps_its_aspect),
                 CASE(size_and_format_can_change_on_every_frame),
                 CASE(thin_lines_come_out_grey_wherever_they_are),
                 CASE(minimised_frames_are_skipped),
                 CASE(a_popup_is_not_recorded),
                 CASE(a_refused_picture_is_explained_and_is_no_hang),
                 CASE(nothing_under_a_mask_reaches_the_channel),
                 CASE(frames_in_flight_keep_their_order_and_their_own_masks),
                 CASE(bad_masks_give_an_error_and_a_black_picture),
                 CASE(standing_masks_and_pauses_start_at_once),
                 CASE(forgotten_commands_hold_nothing_up_until_capture_is_stuck)};
    static trial t;
    t.backend = backend;
    t.cam = tap_open(CANVAS_WIDTH, CANVAS_HEIGHT);
    t.canvas = sink_canvas(t.cam);
    CHECK(canvas_bytes(t.canvas) <= CANVAS_MOST_BYTES && (backend->formats & CONFORMANCE_ALL_FORMATS));
    t.self = backend->open(t.cam, backend->variant);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        printf("%s: %s\n", backend->name, cases[i].name);
        fflush(stdout);
        CHECK_THAT(tap_dropped(t.cam) == 0, "only the last case drops frames");
        cases[i].run(&t);
    }
    backend->close(t.self);
    crashcam_stop(t.cam);
    picture_free_memory();
}

int conformance_main(int count, char **arguments, const conformance_backend *backends, size_t backend_count)
{
    int matches = 0;
    for (const conformance_backend *backend = backends; backend < backends + backend_count; backend++) {
        bool named = false;
        for (int i = 1; i < count; i++) {
            named = named || strcmp(arguments[i], backend->name) == 0;
        }
        matches += named;
        if (named || count == 1) {
            run_suite(backend);
        }
    }
    CHECK_THAT(matches == count - 1, "an argument names no backend");
    return 0;
}
