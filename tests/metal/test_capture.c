/* The Metal capture's lifetimes and refusals, on the fake. Every test ends by checking that nothing is left. */
#include "client/client.h"
#include "conformance/tap.h"
#include "metal/fake.h"
#include "support/check.h"

enum { SIDE = 128, FLIGHTS = CRASHCAM_METAL_MAX_IN_FLIGHT, PAGE_FAULT = 3, DEVICE_REMOVED = 11 };

static crashcam *cam;
static crashcam_metal *metal;
static fake_object *gpu, *texture;

static crashcam_result create(void)
{
    crashcam_metal_options options = {.struct_size = sizeof options, .device = gpu};
    return crashcam_metal_create(cam, &options, &metal);
}

/* The texture's top left quarter is white, and the rest black. */
static void begin(void)
{
    static uint32_t picture[SIDE][SIDE];
    for (size_t y = 0; y < SIDE / 2; y++) {
        memset(picture[y], 0xff, sizeof picture[y] / 2);
    }
    cam = tap_open(SIDE, SIDE);
    gpu = fake_new(FAKE_DEVICE, NULL);
    texture = fake_texture(gpu, &(crashcam_pixels){.data = picture, .width = SIDE, .height = SIDE}, false);
    CHECK(create() == CRASHCAM_OK);
}

static void destroy(void)
{
    crashcam_metal_destroy(metal);
    metal = NULL;
}

static void end(void)
{
    destroy();
    crashcam_stop(cam);
    CHECK(gpu->references == 1 && texture->references == 1);
    fake_release(texture);
    fake_release(gpu);
    CHECK(fake_alive() == 0);
}

static crashcam_metal_picture next_picture(void)
{
    tap_make_due(cam);
    return (crashcam_metal_picture){.struct_size = sizeof(crashcam_metal_picture),
                                    .command_buffer = fake_new(FAKE_COMMANDS, gpu),
                                    .texture = texture};
}

static fake_object *capture(void)
{
    crashcam_metal_picture picture = next_picture();
    CHECK(crashcam_metal_capture(metal, &picture) == CRASHCAM_OK);
    return picture.command_buffer;
}

static bool error_mentions(const char *words)
{
    channel_error error;
    return channel_read_game_error(cam->sink.channel, &error) && strstr(error.text, words);
}

static void check_refused(crashcam_metal_picture picture, crashcam_result result, const char *words)
{
    fake_object *commands = picture.command_buffer;
    CHECK_THAT(crashcam_metal_capture(metal, &picture) == result && (!words || error_mentions(words)),
               "expected result %d", (int)result);
    CHECK(!commands->pipeline && !commands->handler);
    fake_release(commands);
}

static void a_frame_arrives_at_completion_and_can_be_part_of_a_texture(void)
{
    static uint8_t got[256 * SIDE * 3 / 2];
    begin();
    for (uint32_t side = 0; side <= SIDE / 2; side += SIDE / 2) {
        crashcam_metal_picture picture = next_picture();
        picture.width = picture.height = side;
        CHECK(crashcam_metal_capture(metal, &picture) == CRASHCAM_OK && !tap_take(cam, NULL));
        CHECK(crashcam_metal_flush(metal, 2) == CRASHCAM_ERROR_TIMEOUT);
        fake_complete(picture.command_buffer);
        CHECK(crashcam_metal_flush(metal, 0) == CRASHCAM_OK && tap_take(cam, got));
        CHECK(got[0] == 235 && got[256 * (SIDE - 1) + SIDE - 1] == (side ? 235 : 16));
    }
    end();
}

static void a_frame_that_is_not_due_encodes_nothing(void)
{
    begin();
    fake_complete(capture());
    crashcam_metal_picture picture = next_picture();
    tap_make_not_due(cam);
    check_refused(picture, CRASHCAM_OK, NULL);
    end();
}

static void failed_and_uncommitted_buffers_drop_their_frames_and_free_their_flights(void)
{
    begin();
    for (int i = 0; i < FLIGHTS; i++) {
        fake_release(capture());
        fake_fail(capture(), PAGE_FAULT);
    }
    CHECK(!tap_take(cam, NULL) && tap_dropped(cam) == 2 * FLIGHTS && error_mentions("the fake GPU faulted"));
    fake_complete(capture());
    CHECK(tap_take(cam, NULL));
    end();
}

static void a_buffer_held_back_stops_no_other_and_a_full_house_is_named(void)
{
    begin();
    fake_object *held[FLIGHTS];
    for (int i = 0; i < FLIGHTS; i++) {
        fake_complete(capture());
        CHECK(tap_take(cam, NULL));
        held[i] = capture();
    }
    for (int i = 1; i < 100; i++) {
        fake_complete(capture());
    }
    check_refused(next_picture(), CRASHCAM_ERROR_GRAPHICS, "stuck");
    CHECK(tap_dropped(cam) == 100 && !tap_take(cam, NULL));
    for (int i = FLIGHTS; i-- > 0;) {
        fake_complete(held[i]);
        CHECK(tap_take(cam, NULL));
    }
    fake_complete(capture());
    CHECK(tap_take(cam, NULL));
    end();
}

static void a_removed_device_is_reported(void)
{
    begin();
    fake_fail(capture(), DEVICE_REMOVED);
    check_refused(next_picture(), CRASHCAM_ERROR_DEVICE_LOST, "lost");
    CHECK(crashcam_metal_flush(metal, 0) == CRASHCAM_ERROR_DEVICE_LOST);
    end();
}

static void work_in_flight_outlives_destroy_and_stop(void)
{
    begin();
    fake_object *first = capture();
    fake_object *second = capture();
    destroy();
    fake_complete(first);
    CHECK(tap_take(cam, NULL) && gpu->references == 2);
    crashcam_stop(cam);
    cam = NULL;
    fake_complete(second);
    end();
}

static void what_metal_would_abort_on_is_refused(void)
{
    begin();
    const struct {
        metal_uint *field, value;
        const char *words;
    } faults[] = {{&texture->type, 4, "not plain 2D"},
                  {&texture->usage, 4, "ShaderRead"},
                  {&texture->storage_mode, 3, "memoryless"},
                  {&texture->format, 252, "MTLPixelFormat 252"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        metal_uint good = *faults[i].field;
        *faults[i].field = faults[i].value;
        check_refused(next_picture(), CRASHCAM_ERROR_FORMAT, faults[i].words);
        *faults[i].field = good;
    }
    texture->framebuffer_only = true;
    check_refused(next_picture(), CRASHCAM_ERROR_FORMAT, "framebufferOnly");
    texture->framebuffer_only = false;
    fake_object other = {.kind = FAKE_DEVICE, .code = 2};
    texture->device = &other;
    check_refused(next_picture(), CRASHCAM_ERROR_FORMAT, "another device");
    texture->device = gpu;

    crashcam_metal_picture picture = next_picture();
    picture.height = SIDE + 1;
    check_refused(picture, CRASHCAM_ERROR_PICTURE_SIZE, "not inside");
    picture = next_picture();
    ((fake_object *)picture.command_buffer)->status = 2;
    check_refused(picture, CRASHCAM_ERROR_ARGUMENT, "not yet committed");
    fake_fail_in = 1;
    check_refused(next_picture(), CRASHCAM_ERROR_GRAPHICS, "no compute encoder");
    CHECK(tap_dropped(cam) == 1 && crashcam_metal_flush(metal, 0) == CRASHCAM_OK);
    end();
}

static void bad_structs_and_null_objects_do_nothing(void)
{
    begin();
    crashcam_metal *other = metal;
    crashcam_metal_options options = {.struct_size = sizeof options};
    CHECK(crashcam_metal_create(NULL, &options, &other) == CRASHCAM_OFF && !other);
    CHECK(crashcam_metal_create(cam, &options, &other) == CRASHCAM_ERROR_ARGUMENT);
    options.reserved = 1;
    CHECK(crashcam_metal_create(cam, &options, &other) == CRASHCAM_ERROR_UNKNOWN_FIELD);
    crashcam_metal_picture picture = {.texture = texture};
    CHECK(crashcam_metal_capture(NULL, &picture) == CRASHCAM_OFF && crashcam_metal_flush(NULL, 1) == CRASHCAM_OFF);
    CHECK(crashcam_metal_capture(metal, NULL) == CRASHCAM_ERROR_ARGUMENT);
    CHECK(crashcam_metal_capture(metal, &picture) == CRASHCAM_ERROR_STRUCT_SIZE);
    picture.struct_size = sizeof picture;
    CHECK(crashcam_metal_capture(metal, &picture) == CRASHCAM_ERROR_ARGUMENT);
    struct {
        crashcam_metal_picture known;
        uint64_t later;
    } newer = {{.struct_size = sizeof newer}, 1};
    CHECK(crashcam_metal_capture(metal, &newer.known) == CRASHCAM_ERROR_UNKNOWN_FIELD);
    end();
}

static void each_failure_while_creating_is_named_and_leaks_nothing(void)
{
    enum { RUNTIME_LIBRARY_FUNCTION_AND_PIPELINE = 4 };
    for (int nth = 0; nth <= RUNTIME_LIBRARY_FUNCTION_AND_PIPELINE + FLIGHTS; nth++) {
        begin();
        destroy();
        fake_fail_in = nth;
        fake_most_threads = nth ? fake_most_threads : 32;
        CHECK_THAT(create() > CRASHCAM_OFF && !metal && error_mentions("Metal capture: "), "creation %d", nth);
        fake_most_threads = 1024;
        end();
    }
}

static void complete_on_thread(void *commands)
{
    fake_complete(commands);
}

static void handlers_on_many_threads_race_with_capture_and_destroy(void)
{
    for (int round = 0; round < 20; round++) {
        begin();
        os_thread *threads[2 * FLIGHTS];
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            threads[i] = os_thread_start("gpu", complete_on_thread, capture());
            CHECK(threads[i]);
        }
        destroy();
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            os_thread_join(threads[i]);
        }
        uint64_t taken = 0;
        while (tap_take(cam, NULL)) {
            taken++;
        }
        CHECK(taken > 0 && taken + tap_dropped(cam) == COUNT_OF(threads));
        end();
    }
}

int main(void)
{
    RUN(a_frame_arrives_at_completion_and_can_be_part_of_a_texture);
    RUN(a_frame_that_is_not_due_encodes_nothing);
    RUN(failed_and_uncommitted_buffers_drop_their_frames_and_free_their_flights);
    RUN(a_buffer_held_back_stops_no_other_and_a_full_house_is_named);
    RUN(a_removed_device_is_reported);
    RUN(work_in_flight_outlives_destroy_and_stop);
    RUN(what_metal_would_abort_on_is_refused);
    RUN(bad_structs_and_null_objects_do_nothing);
    RUN(each_failure_while_creating_is_named_and_leaks_nothing);
    RUN(handlers_on_many_threads_race_with_capture_and_destroy);
    return 0;
}
