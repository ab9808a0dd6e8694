/* The promises of crashcam_vulkan.h, with the validation layer listening. A GPU that is behind is played by
 * holding a fence back. */
#include "conformance/tap.h"
#include "os/os.h"
#include "vulkan/failing.h"

#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 128, PATIENCE_MS = 60000, BLACK = 16, WHITE = 235, NO_FRAME = -1 };
enum { GPU = CRASHCAM_VULKAN_CONVERT_GPU, CPU = CRASHCAM_VULKAN_CONVERT_CPU };
enum { SAMPLED = VK_IMAGE_USAGE_SAMPLED_BIT, COPIED = VK_IMAGE_USAGE_TRANSFER_SRC_BIT };

static gpu g;
static gpu_image black, white;
static crashcam *cam;
static crashcam_vulkan *vulkan;

typedef struct shot {
    crashcam_result result;
    VkCommandBuffer commands;
    VkFence fence;
} shot;

static gpu_image flat_image(VkFormat format, const void *pixel, size_t pixel_bytes)
{
    static uint8_t data[SIDE * SIDE * 16];
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        memcpy(data + i * pixel_bytes, pixel, pixel_bytes);
    }
    gpu_image image = gpu_image_create(&g, (crashcam_vulkan_picture){.format = format,
                                                                     .width = SIDE,
                                                                     .height = SIDE,
                                                                     .layout = VK_IMAGE_LAYOUT_GENERAL,
                                                                     .usage = SAMPLED | COPIED});
    gpu_image_upload(&g, &image, data, pixel_bytes * SIDE * SIDE);
    return image;
}

static crashcam_result begin(uint32_t convert)
{
    cam = tap_open(SIDE, SIDE);
    crashcam_vulkan_options options = gpu_options(&g, convert);
    options.get_device_proc_addr = failing_lookup;
    return crashcam_vulkan_create(cam, &options, &vulkan);
}

static void end(void)
{
    CHECK_VK(vkQueueWaitIdle(g.queue));
    CHECK(crashcam_vulkan_destroy(vulkan, 0) == (vulkan ? CRASHCAM_OK : CRASHCAM_OFF));
    CHECK_VK(vkResetCommandPool(g.device, g.pool, 0));
    crashcam_stop(cam);
    failing = (failing_plan){0};
}

/* Every frame is due. */
static shot record(crashcam_vulkan_picture picture)
{
    shot s = {.commands = picture.command_buffer = gpu_commands(&g)};
    gpu_begin(s.commands);
    tap_make_due(cam);
    s.result = crashcam_vulkan_capture(vulkan, &picture, &s.fence);
    return s;
}

/* The GPU does the work, but the library is not yet told. */
static shot execute(shot s)
{
    gpu_submit(&g, s.commands, s.fence);
    gpu_finish(&g, s.commands);
    return s;
}

static void tell(shot s)
{
    CHECK(crashcam_vulkan_submitted(vulkan, s.fence) == CRASHCAM_OK);
}

static void run(shot s)
{
    tell(execute(s));
}

/* To the library, the GPU is at work until `release`. */
static shot hold_back(shot s)
{
    CHECK(s.fence);
    failing_hold(s.fence, true);
    run(s);
    return s;
}

static void release(shot s)
{
    failing_hold(s.fence, false);
}

/* The luma in the middle of the next frame in the channel. */
static int next_luma(void)
{
    static uint8_t frame[SIDE * SIDE * 4];
    CHECK(canvas_bytes(sink_canvas(cam)) <= sizeof frame);
    return tap_take(cam, frame) ? frame[sink_canvas(cam).stride * SIDE / 2 + SIDE / 2] : NO_FRAME;
}

static int captured_luma(crashcam_vulkan_picture picture)
{
    run(record(picture));
    CHECK(crashcam_vulkan_flush(vulkan, 0) == CRASHCAM_OK);
    return next_luma();
}

static bool channel_holds_white(void)
{
    sink_memory slots = sink_slots(cam);
    return memchr(slots.data, WHITE, slots.size) != NULL;
}

static crashcam_stats stats(void)
{
    crashcam_stats s = {.struct_size = sizeof s};
    CHECK(crashcam_get_stats(cam, &s) == CRASHCAM_OK);
    return s;
}

static void nothing_happens_without_a_recording(void)
{
    VkFence fence = (VkFence)&fence;
    crashcam_vulkan_options options = gpu_options(&g, 0);
    vulkan = (crashcam_vulkan *)&options;
    CHECK(crashcam_vulkan_create(NULL, &options, &vulkan) == CRASHCAM_OFF && !vulkan);
    CHECK(crashcam_vulkan_capture(NULL, &white.picture, &fence) == CRASHCAM_OFF && !fence);
    CHECK(crashcam_vulkan_submitted(NULL, fence) == CRASHCAM_OFF);
    CHECK(crashcam_vulkan_cancel(NULL, fence) == CRASHCAM_OFF);
    CHECK(crashcam_vulkan_flush(NULL, 0) == CRASHCAM_OFF);
    CHECK(crashcam_vulkan_destroy(NULL, 0) == CRASHCAM_OFF);
}

static PFN_vkVoidFunction VKAPI_CALL without_dispatch(VkDevice device, const char *name)
{
    return strcmp(name, "vkCmdDispatch") == 0 ? NULL : vkGetDeviceProcAddr(device, name);
}

static void bad_options_are_refused_with_the_cause(void)
{
#define REFUSED(field, value, expected, words)                                      \
    options = gpu_options(&g, 0);                                                   \
    options.field = value;                                                          \
    CHECK(crashcam_vulkan_create(cam, &options, &vulkan) == (expected) && !vulkan); \
    CHECK(strstr(stats().last_error, words))
    crashcam_vulkan_options options;
    cam = tap_open(SIDE, SIDE);
    REFUSED(struct_size, 8, CRASHCAM_ERROR_STRUCT_SIZE, "");
    REFUSED(reserved, &options, CRASHCAM_ERROR_UNKNOWN_FIELD, "");
    REFUSED(device, NULL, CRASHCAM_ERROR_ARGUMENT, "");
    REFUSED(get_instance_proc_addr, NULL, CRASHCAM_ERROR_ARGUMENT, "");
    REFUSED(convert, 3, CRASHCAM_ERROR_ARGUMENT, "");
    REFUSED(queue_family, 9, CRASHCAM_ERROR_GRAPHICS, "queue family 9");
    REFUSED(get_device_proc_addr, without_dispatch, CRASHCAM_ERROR_GRAPHICS, "vkCmdDispatch");
    CHECK(crashcam_vulkan_create(cam, NULL, &vulkan) == CRASHCAM_ERROR_ARGUMENT);
    end();
}

static void bad_pictures_are_refused_and_record_nothing(void)
{
#undef REFUSED
#define REFUSED(field, value, expected, words) \
    picture = white.picture;                   \
    picture.field = value;                     \
    s = record(picture);                       \
    CHECK(s.result == (expected) && !s.fence && strstr(stats().last_error, words))
    crashcam_vulkan_picture picture;
    shot s;
    CHECK(begin(GPU) == CRASHCAM_OK);
    REFUSED(struct_size, 8, CRASHCAM_ERROR_STRUCT_SIZE, "");
    REFUSED(reserved, 1, CRASHCAM_ERROR_UNKNOWN_FIELD, "");
    REFUSED(image, NULL, CRASHCAM_ERROR_ARGUMENT, "an image");
    REFUSED(layout, VK_IMAGE_LAYOUT_UNDEFINED, CRASHCAM_ERROR_ARGUMENT, "layout");
    REFUSED(color_space, 4, CRASHCAM_ERROR_FORMAT, "colour space 4");
    REFUSED(format, VK_FORMAT_D16_UNORM, CRASHCAM_ERROR_FORMAT, "VkFormat 124");
    REFUSED(usage, VK_IMAGE_USAGE_STORAGE_BIT, CRASHCAM_ERROR_FORMAT, "SAMPLED");
    REFUSED(width, CRASHCAM_MAX_PICTURE_SIDE + 1, CRASHCAM_ERROR_PICTURE_SIZE, "too large");
    CHECK(crashcam_vulkan_capture(vulkan, &white.picture, NULL) == CRASHCAM_ERROR_ARGUMENT);
    CHECK(captured_luma(white.picture) == WHITE);
    end();
}

static void VKAPI_CALL sample_nothing(VkPhysicalDevice physical, VkFormat format, VkFormatProperties *properties)
{
    vkGetPhysicalDeviceFormatProperties(physical, format, properties);
    properties->optimalTilingFeatures &= ~(VkFormatFeatureFlags)VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
}

static PFN_vkVoidFunction VKAPI_CALL without_sampling(VkInstance instance, const char *name)
{
    return strcmp(name, "vkGetPhysicalDeviceFormatProperties") == 0 ? (PFN_vkVoidFunction)sample_nothing
                                                                    : vkGetInstanceProcAddr(instance, name);
}

static void no_scratch_is_made_in_a_format_that_cannot_be_sampled(void)
{
    crashcam_vulkan_options options = gpu_options(&g, GPU);
    options.get_instance_proc_addr = without_sampling;
    cam = tap_open(SIDE, SIDE);
    CHECK(crashcam_vulkan_create(cam, &options, &vulkan) == CRASHCAM_OK);
    crashcam_vulkan_picture picture = white.picture;
    picture.usage = COPIED;
    CHECK(record(picture).result == CRASHCAM_ERROR_FORMAT && strstr(stats().last_error, "cannot sample"));
    end();
}

static void formats_that_only_the_shader_reads_are_captured(void)
{
    /* Pure green is luma 173. In linear light 1.0 is tone-mapped to 188 of 255, which makes it 131. */
    static const struct {
        VkFormat format;
        uint32_t bytes, green[4];
        int luma;
    } rows[] = {{VK_FORMAT_R5G6B5_UNORM_PACK16, 2, {0x07e0}, 173},
                {VK_FORMAT_A8B8G8R8_SRGB_PACK32, 4, {0xff00}, 173},
                {VK_FORMAT_R16G16B16A16_UNORM, 8, {0xffff0000}, 173},
                {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 4, {0x3c0 << 11}, 131},
                {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4, {16u << 27 | 256 << 9}, 131},
                {VK_FORMAT_R32G32B32A32_SFLOAT, 16, {0, 0x3f800000}, 131}};
    CHECK(begin(CPU) == CRASHCAM_OK);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        gpu_image image = flat_image(rows[i].format, rows[i].green, rows[i].bytes);
        int luma = captured_luma(image.picture);
        CHECK_THAT(abs(luma - rows[i].luma) <= 1, "format %d gives %d", rows[i].format, luma);
        gpu_image_free(&g, &image);
    }
    end();
}

static void view_leaves_out_usage_that_its_format_lacks(void)
{
    gpu first = g;
    g = gpu_open((gpu_wishes){.api_version = VK_API_VERSION_1_1, .validate = true});
    crashcam_vulkan_picture picture = white.picture;
    picture.format = VK_FORMAT_R8G8B8A8_SRGB;
    picture.usage = SAMPLED | VK_IMAGE_USAGE_STORAGE_BIT;
    gpu_image image = gpu_image_create(&g, picture);
    static uint8_t data[SIDE * SIDE * 4];
    memset(data, 0xff, sizeof data);
    gpu_image_upload(&g, &image, data, sizeof data);
    CHECK(begin(GPU) == CRASHCAM_OK && captured_luma(image.picture) == WHITE);
    end();
    gpu_image_free(&g, &image);
    gpu_close(&g);
    g = first;
}

static void games_thread_neither_allocates_nor_reads_back(void)
{
    crashcam_vulkan_picture picture = white.picture;
    picture.masks = &(crashcam_rect){0, 0, .1f, .1f};
    for (picture.mask_count = 0; picture.mask_count < 2; picture.mask_count++) {
        failing.refuse_import = picture.mask_count == 0;
        CHECK(begin(GPU) == CRASHCAM_OK);
        uint32_t allocations = failing.allocations;
        for (int i = 0; i < 3; i++) {
            CHECK(captured_luma(picture) == WHITE);
        }
        CHECK(failing.allocations == allocations && failing.reader && failing.reader != os_thread_id());
        end();
    }
}

static void gpu_writes_into_the_channel_unless_refused_or_masked(void)
{
    for (int way = 0; way < 3; way++) {
        crashcam_vulkan_picture picture = white.picture;
        picture.masks = &(crashcam_rect){0, 0, .1f, .1f};
        picture.mask_count = way == 1;
        failing.refuse_import = way == 2;
        CHECK(begin(GPU) == CRASHCAM_OK);
        shot s = execute(record(picture));
        CHECK(channel_holds_white() == (way == 0) && next_luma() == NO_FRAME);
        tell(s);
        CHECK(crashcam_vulkan_flush(vulkan, 0) == CRASHCAM_OK && next_luma() == WHITE);
        end();
    }
}

static void gpu_that_is_behind_costs_frames_and_no_wait(void)
{
    shot held[CRASHCAM_VULKAN_MAX_IN_FLIGHT];
    CHECK(begin(GPU) == CRASHCAM_OK);
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        held[i] = hold_back(record(i % 2 ? white.picture : black.picture));
    }
    shot late = record(white.picture);
    CHECK(late.result == CRASHCAM_OK && !late.fence && stats().frames_dropped == 1);
    CHECK(crashcam_vulkan_flush(vulkan, 0) == CRASHCAM_ERROR_TIMEOUT);
    for (int i = 0; i < 100; i++) {
        late = record(white.picture);
    }
    CHECK(late.result == CRASHCAM_ERROR_GRAPHICS && strstr(stats().last_error, "pass each fence"));

    /* Newest first, yet none may overtake the oldest. */
    for (size_t i = COUNT_OF(held); i-- > 0;) {
        CHECK(next_luma() == NO_FRAME);
        release(held[i]);
        CHECK(crashcam_vulkan_flush(vulkan, 0) == (i ? CRASHCAM_ERROR_TIMEOUT : CRASHCAM_OK));
    }
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        CHECK(next_luma() == (i % 2 ? WHITE : BLACK));
    }
    end();
}

static int awaited_luma(void)
{
    int luma;
    for (int waited_ms = 0; (luma = next_luma()) == NO_FRAME && waited_ms < PATIENCE_MS; waited_ms++) {
        os_sleep_ms(1);
    }
    return luma;
}

static void last_frame_arrives_with_no_further_call_and_the_masks_of_its_present(void)
{
    for (int way = 0; way < 4; way++) {
        bool masked = way == 3;
        failing.refuse_import = way == 1;
        CHECK(begin(way == 2 ? CPU : GPU) == CRASHCAM_OK);
        CHECK(crashcam_set_masks(cam, &(crashcam_rect){0, 0, 1, 1}, masked) == CRASHCAM_OK);
        shot s = hold_back(record(white.picture));
        CHECK(crashcam_set_masks(cam, &(crashcam_rect){0, 0, 1, 1}, !masked) == CRASHCAM_OK);
        CHECK(next_luma() == NO_FRAME);
        release(s);
        CHECK(awaited_luma() == (masked ? BLACK : WHITE));
        end();
    }
}

/* The game may well destroy its device next. */
static void destroy_that_times_out_leaves_no_thread_in_the_driver(void)
{
    CHECK(begin(GPU) == CRASHCAM_OK);
    shot s = hold_back(record(white.picture));
    CHECK(crashcam_vulkan_destroy(vulkan, 5) == CRASHCAM_ERROR_TIMEOUT);
    uint32_t waits = failing_waits;
    os_sleep_ms(100);
    CHECK(failing_waits == waits);
    release(s);
    CHECK(captured_luma(black.picture) == WHITE && next_luma() == BLACK);
    end();
}

static void four_frames_in_flight_claim_three_slots(void)
{
    shot held[CRASHCAM_VULKAN_MAX_IN_FLIGHT];
    CHECK(begin(GPU) == CRASHCAM_OK);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(held); i++) {
            held[i] = record(i < SINK_MAX_CLAIMS ? black.picture : white.picture);
        }
        for (size_t i = 0; i < COUNT_OF(held); i++) {
            execute(held[i]);
        }
        CHECK(!channel_holds_white());
        for (size_t i = 0; i < COUNT_OF(held); i++) {
            tell(held[i]);
        }
        CHECK(crashcam_vulkan_flush(vulkan, 0) == CRASHCAM_OK);
        for (size_t i = 0; i < COUNT_OF(held); i++) {
            CHECK(next_luma() == (i < SINK_MAX_CLAIMS ? BLACK : WHITE));
        }
    }
    execute(record(white.picture));
    CHECK_THAT(channel_holds_white(), "the claims are given back");
    end();
}

static void commands_that_never_run_hold_nothing_up(void)
{
    CHECK(begin(GPU) == CRASHCAM_OK);
    for (int i = 0; i < 40; i++) {
        shot s = record(black.picture);
        CHECK(s.fence && crashcam_vulkan_cancel(vulkan, s.fence) == CRASHCAM_OK);
        CHECK(crashcam_vulkan_submitted(vulkan, s.fence) == CRASHCAM_ERROR_ARGUMENT);
    }
    shot overtaken = record(black.picture);
    CHECK(record(black.picture).fence); /* and forgotten */
    CHECK(captured_luma(white.picture) == WHITE);
    run(overtaken);
    CHECK(crashcam_vulkan_flush(vulkan, 0) == CRASHCAM_OK && next_luma() == NO_FRAME);
    CHECK(stats().frames_dropped == 41);
    end();
}

static void memory_is_allocated_once(void)
{
    for (uint32_t convert = GPU; convert <= CPU; convert++) {
        failing.refuse_import = true;
        CHECK(begin(convert) == CRASHCAM_OK);
        crashcam_vulkan_picture picture = white.picture;
        picture.usage = COPIED;
        CHECK(captured_luma(picture) == WHITE);
        uint32_t allocations = failing.allocations;
        for (int i = 0; i < 10; i++) {
            picture.width -= 7;
            CHECK(captured_luma(picture) == WHITE);
        }
        CHECK(allocations > 0 && failing.allocations == allocations);
        end();
    }
}

/* The validation layer finds any leak when the device is destroyed. */
static void each_failing_call_is_survived(void)
{
    const crashcam_rect mask = {0, 0, .1f, .1f};
    crashcam_vulkan_picture picture = white.picture;
    picture.usage = COPIED;
    picture.masks = &mask;
    picture.mask_count = 1;
    uint32_t call = 0;
    for (bool reached = true; reached; end()) {
        failing.failing = ++call;
        crashcam_result result = begin(GPU);
        if (result == CRASHCAM_OK) {
            shot s = record(picture);
            CHECK((s.result == CRASHCAM_OK) == (s.fence != NULL));
            result = s.result;
            CHECK(crashcam_vulkan_cancel(vulkan, s.fence) == CRASHCAM_OK);
        }
        reached = failing.calls >= call;
        failing.failing = 0;
        CHECK(result == CRASHCAM_OK || (result == CRASHCAM_ERROR_OUT_OF_MEMORY && stats().last_error[0]));
        CHECK(!vulkan || captured_luma(picture) == WHITE);
    }
    CHECK(call > 20);
}

static void lost_device_keeps_what_was_finished(void)
{
    CHECK(begin(GPU) == CRASHCAM_OK);
    run(record(white.picture));
    CHECK(crashcam_vulkan_flush(vulkan, 0) == CRASHCAM_OK);
    failing.device_lost = true;
    run(record(black.picture));
    CHECK(crashcam_vulkan_flush(vulkan, PATIENCE_MS) == CRASHCAM_ERROR_DEVICE_LOST);
    shot s = record(black.picture);
    CHECK(s.result == CRASHCAM_ERROR_DEVICE_LOST && !s.fence && strstr(stats().last_error, "lost"));
    CHECK(next_luma() == WHITE);
    CHECK(next_luma() == NO_FRAME);
    end();
}

static void forked_child_leaves_the_device_alone(void)
{
    CHECK(begin(CPU) == CRASHCAM_OK);
    shot s = execute(record(white.picture));
    pid_t child = fork();
    if (child == 0) {
        VkFence fence;
        _exit(crashcam_vulkan_capture(vulkan, &white.picture, &fence) != CRASHCAM_OFF ||
              crashcam_vulkan_submitted(vulkan, s.fence) != CRASHCAM_OFF ||
              crashcam_vulkan_flush(vulkan, 0) != CRASHCAM_OFF ||
              crashcam_vulkan_destroy(vulkan, 0) != CRASHCAM_OFF);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0 && next_luma() == NO_FRAME);
    end();
}

static void recording_may_stop_while_the_gpu_writes_to_its_channel(void)
{
    CHECK(begin(GPU) == CRASHCAM_OK);
    shot s = record(white.picture);
    crashcam_stop(cam);
    run(s);
    CHECK(crashcam_vulkan_capture(vulkan, &white.picture, &s.fence) == CRASHCAM_OFF);
    cam = NULL;
    end();
}

int main(void)
{
    g = gpu_open((gpu_wishes){.validate = true, .host_import = true});
    black = flat_image(VK_FORMAT_B8G8R8A8_UNORM, "\0\0\0\0", 4);
    white = flat_image(VK_FORMAT_B8G8R8A8_UNORM, "\xff\xff\xff\xff", 4);
    RUN(nothing_happens_without_a_recording);
    RUN(bad_options_are_refused_with_the_cause);
    RUN(bad_pictures_are_refused_and_record_nothing);
    RUN(no_scratch_is_made_in_a_format_that_cannot_be_sampled);
    RUN(formats_that_only_the_shader_reads_are_captured);
    RUN(view_leaves_out_usage_that_its_format_lacks);
    RUN(games_thread_neither_allocates_nor_reads_back);
    RUN(gpu_writes_into_the_channel_unless_refused_or_masked);
    RUN(gpu_that_is_behind_costs_frames_and_no_wait);
    RUN(last_frame_arrives_with_no_further_call_and_the_masks_of_its_present);
    RUN(destroy_that_times_out_leaves_no_thread_in_the_driver);
    RUN(four_frames_in_flight_claim_three_slots);
    RUN(commands_that_never_run_hold_nothing_up);
    RUN(memory_is_allocated_once);
    RUN(each_failing_call_is_survived);
    RUN(lost_device_keeps_what_was_finished);
    RUN(forked_child_leaves_the_device_alone);
    RUN(recording_may_stop_while_the_gpu_writes_to_its_channel);
    gpu_image_free(&g, &black);
    gpu_image_free(&g, &white);
    gpu_close(&g);
    return 0;
}
