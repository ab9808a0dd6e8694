/* What crashcam_submit_pixels makes of what a game gives it. The conformance suite judges its pictures. */
#include "conformance/tap.h"
#include "fenced.h"

enum { SIDE = 128, ROW_BYTES = 4 * SIDE };

static crashcam *cam;
static const uint8_t *memory; /* exactly one picture */

static crashcam_pixels usual(void)
{
    return (crashcam_pixels){
        .struct_size = sizeof(crashcam_pixels), .data = memory, .width = SIDE, .height = SIDE};
}

static bool is_captured(const crashcam_pixels *pixels, crashcam_result expected)
{
    tap_make_due(cam);
    crashcam_result result = crashcam_submit_pixels(cam, pixels);
    CHECK_THAT(result == expected, "%s", crashcam_result_string(result));
    return tap_take(cam, NULL);
}

static void check_refused(const crashcam_pixels *pixels, crashcam_result expected, const char *words)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    CHECK(!is_captured(pixels, expected));
    CHECK(crashcam_get_stats(cam, &stats) == CRASHCAM_OK);
    CHECK_THAT(strstr(stats.last_error, words), "\"%s\" does not say \"%s\"", stats.last_error, words);
}

#define REFUSED(field, value, result, words)   \
    do {                                       \
        crashcam_pixels pixels = usual();      \
        pixels.field = (value);                \
        check_refused(&pixels, result, words); \
    } while (0)

static void a_bad_field_is_named_and_recording_goes_on(void)
{
    check_refused(NULL, CRASHCAM_ERROR_ARGUMENT, "crashcam_submit_pixels");
    REFUSED(struct_size, 0, CRASHCAM_ERROR_STRUCT_SIZE, "struct_size");
    REFUSED(reserved, 1, CRASHCAM_ERROR_UNKNOWN_FIELD, "field");
    REFUSED(format, 5, CRASHCAM_ERROR_FORMAT, "format 5");
    REFUSED(color_space, 4, CRASHCAM_ERROR_FORMAT, "colour space 4");
    REFUSED(data, NULL, CRASHCAM_ERROR_ARGUMENT, "data is null");
    REFUSED(stride, ROW_BYTES - 1, CRASHCAM_ERROR_ARGUMENT, "stride of 511");
    REFUSED(stride, 1 - ROW_BYTES, CRASHCAM_ERROR_ARGUMENT, "stride of -511");
    REFUSED(stride, -(uint32_t)ROW_BYTES, CRASHCAM_ERROR_ARGUMENT, "stride of 4294966784");
    REFUSED(stride, INT64_MIN, CRASHCAM_ERROR_ARGUMENT, "stride of -9223372036854775808");
    REFUSED(width, UINT32_MAX, CRASHCAM_ERROR_PICTURE_SIZE, "4294967295x128");
    REFUSED(height, CRASHCAM_MAX_PICTURE_SIDE + 1, CRASHCAM_ERROR_PICTURE_SIZE, "128x16385");
    crashcam_pixels good = usual();
    CHECK(is_captured(&good, CRASHCAM_OK));
}

static void a_refused_picture_is_no_hang(void)
{
    uint64_t before = tap_heartbeats(cam);
    REFUSED(format, 5, CRASHCAM_ERROR_FORMAT, "format 5");
    CHECK(tap_heartbeats(cam) == before + 1);
}

static void a_minimised_window_needs_no_memory(void)
{
    for (uint32_t side = 0; side < 2; side++) {
        CHECK(
            !is_captured(&(crashcam_pixels){.struct_size = sizeof(crashcam_pixels), .width = side, .height = SIDE},
                         CRASHCAM_OK));
        CHECK(
            !is_captured(&(crashcam_pixels){.struct_size = sizeof(crashcam_pixels), .width = SIDE, .height = side},
                         CRASHCAM_OK));
    }
}

static void a_frame_that_is_not_due_is_not_read(void)
{
    crashcam_pixels pixels = usual();
    pixels.data = memory + FENCE_BYTES;
    tap_make_not_due(cam);
    CHECK(crashcam_submit_pixels(cam, &pixels) == CRASHCAM_OK && !tap_take(cam, NULL));
}

static void a_later_struct_works_while_its_new_fields_are_zero(void)
{
    struct {
        crashcam_pixels known;
        uint64_t added;
    } later = {usual(), 0};
    later.known.struct_size = sizeof later;
    CHECK(is_captured(&later.known, CRASHCAM_OK));
    later.added = 1;
    CHECK(!is_captured(&later.known, CRASHCAM_ERROR_UNKNOWN_FIELD));
}

int main(void)
{
    _Static_assert(FENCE_BYTES == SIDE * ROW_BYTES, "the picture fills the space between the fences");
    memory = fenced_memory(FENCE_BYTES);
    cam = tap_open(SIDE, SIDE);
    RUN(a_bad_field_is_named_and_recording_goes_on);
    RUN(a_refused_picture_is_no_hang);
    RUN(a_minimised_window_needs_no_memory);
    RUN(a_frame_that_is_not_due_is_not_read);
    RUN(a_later_struct_works_while_its_new_fields_are_zero);
    crashcam_stop(cam);
    return 0;
}
