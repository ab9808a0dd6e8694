/* What capturing a 4K picture costs a Vulkan game, beside the baseline. It needs no screen.
 *
 * Usage: bench_vulkan [SAMPLES] [--validate]
 *
 * The game runs at 180 fps and is captured at 30, so a sample is six frames of which the first is captured. The
 * picture is 10-bit noise, which no GPU can compress. Each frame is waited for, so nothing hides behind other
 * work. No recorder runs: its cost is a row of its own. */
#include "baseline.h"
#include "conformance/tap.h"
#include "measure.h"
#include "os/os.h"

#include <sys/resource.h>
#include <time.h>

enum { WIDTH = 3840, HEIGHT = 2160, FRAMES_PER_CAPTURE = 6, PATIENCE_MS = 60000 };

typedef enum method { METHOD_NONE, METHOD_OURS, METHOD_BASELINE } method;

typedef struct stage {
    gpu gpu;
    char device[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE + 32];
    gpu_image source;
    baseline baseline;
    crashcam *cam;
    crashcam_vulkan *vulkan;
    VkCommandBuffer commands;
    VkQueryPool timestamps;
} stage;

/* In milliseconds. */
typedef struct cost {
    double frame, thread, gpu, process;
} cost;

/* Whether the frame is due is decided here, not by the clock, so that a slow device plays the same game. */
static VkFence record_capture(stage *s, method m, bool due)
{
    VkFence fence = VK_NULL_HANDLE;
    if (m == METHOD_OURS) {
        (due ? tap_make_due : tap_make_not_due)(s->cam);
        CHECK(crashcam_vulkan_capture(s->vulkan, &s->source.picture, &fence) == CRASHCAM_OK);
        CHECK(due == (fence != VK_NULL_HANDLE));
    } else if (m == METHOD_BASELINE && due) {
        baseline_record(&s->baseline, s->commands, &s->source.picture);
    }
    return fence;
}

static void play_frame(stage *s, method m, bool due)
{
    gpu_begin(s->commands);
    vkCmdResetQueryPool(s->commands, s->timestamps, 0, 2);
    vkCmdWriteTimestamp(s->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, s->timestamps, 0);
    VkFence fence = record_capture(s, m, due);
    vkCmdWriteTimestamp(s->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, s->timestamps, 1);
    gpu_submit(&s->gpu, s->commands, VK_NULL_HANDLE);
    if (fence) {
        /* The dearer way to pass the fence, open to every game. */
        CHECK_VK(vkQueueSubmit(s->gpu.queue, 0, NULL, fence));
        crashcam_vulkan_submitted(s->vulkan, fence);
    }
}

static cost play_frames(stage *s, method m)
{
    clock_t start = clock();
    cost total = {0};
    int64_t start_ns = os_now_ns();
    for (int frame = 0; frame < FRAMES_PER_CAPTURE; frame++) {
        int64_t thread_ns = measure_thread_ns();
        play_frame(s, m, frame == 0);
        /* Without the wait, in which some drivers spin. */
        total.thread += (double)(measure_thread_ns() - thread_ns) / NS_PER_MS;
        CHECK_VK(vkQueueWaitIdle(s->gpu.queue));
        uint64_t ticks[2];
        CHECK_VK(vkGetQueryPoolResults(s->gpu.device, s->timestamps, 0, 2, sizeof ticks, ticks, sizeof *ticks,
                                       VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
        total.gpu += (double)(ticks[1] - ticks[0]) * s->gpu.properties.limits.timestampPeriod / NS_PER_MS;
    }
    CHECK(crashcam_vulkan_flush(s->vulkan, PATIENCE_MS) == CRASHCAM_OK &&
          tap_take(s->cam, NULL) == (m == METHOD_OURS));
    total.process = (double)(clock() - start) * 1000 / CLOCKS_PER_SEC;
    total.frame = (double)(os_now_ns() - start_ns) / NS_PER_MS;
    return total;
}

typedef struct probe {
    stage *stage;
    method method;
    double (*pick)(cost added);
} probe;

static double run_probe(void *context)
{
    const probe *p = context;
    cost with = play_frames(p->stage, p->method);
    cost without = play_frames(p->stage, METHOD_NONE);
    return p->pick((cost){with.frame - without.frame, with.thread - without.thread, with.gpu - without.gpu,
                          with.process - without.process});
}

static double frame_time(cost added)
{
    return added.frame / FRAMES_PER_CAPTURE;
}

static double thread_time(cost added)
{
    return added.thread / FRAMES_PER_CAPTURE;
}

static double gpu_time(cost added)
{
    return added.gpu;
}

static double process_time(cost added)
{
    return added.process;
}

typedef struct route {
    const char *name;
    uint32_t convert;
    VkImageUsageFlags usage;
    double gpu_target, software_target;
} route;

static bool is_software(const stage *s)
{
    return s->gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

static void measure_route(stage *s, const route *r, size_t samples)
{
    static const struct {
        const char *name;
        double (*pick)(cost added);
    } quantities[] = {{"added frame time", frame_time},
                      {"render-thread time a frame", thread_time},
                      {"GPU time a capture", gpu_time},
                      {"CPU time of all threads a capture", process_time}};
    /* A software renderer's time on the clock depends on what else the machine does. */
    double (*judged)(cost added) = is_software(s) ? process_time : gpu_time;
    double target = is_software(s) ? r->software_target : r->gpu_target;
    char what[128];
    crashcam_vulkan_options options = gpu_options(&s->gpu, r->convert);
    CHECK(crashcam_vulkan_create(s->cam, &options, &s->vulkan) == CRASHCAM_OK);
    s->source.picture.usage = r->usage;
    for (size_t i = 0; i < COUNT_OF(quantities); i++) {
        text_format(what, sizeof what, "Vulkan at 4K, %s: %s", r->name, quantities[i].name);
        measure_row row = {.what = what,
                           .peer_name = "full-size copy and draw",
                           .unit = "ms",
                           .device = s->device,
                           .target = quantities[i].pick == judged ? target : 0};
        probe ours = {s, METHOD_OURS, quantities[i].pick};
        probe peer = {s, METHOD_BASELINE, quantities[i].pick};
        measure_alternating(&row, (measure_work){run_probe, &ours}, (measure_work){run_probe, &peer}, samples);
        measure_print(&row);
        if (quantities[i].pick == frame_time && !is_software(s)) {
            row.peer_name = "the budget";
            row.peer = (measure_summary){0.05, 0.05};
            row.target = 1;
            measure_print(&row);
        }
    }
    CHECK(crashcam_vulkan_destroy(s->vulkan, PATIENCE_MS) == CRASHCAM_OK);
}

static long page_faults(void)
{
    struct rusage usage;
    CHECK(getrusage(RUSAGE_THREAD, &usage) == 0);
    return usage.ru_minflt + usage.ru_majflt;
}

/* The render thread's time within our two calls for a frame that is due. Adds its page faults there. */
static double time_calls(stage *s, long *faults)
{
    VkFence fence;
    gpu_begin(s->commands);
    tap_make_due(s->cam);
    *faults -= page_faults();
    int64_t ns = -measure_thread_ns();
    CHECK(crashcam_vulkan_capture(s->vulkan, &s->source.picture, &fence) == CRASHCAM_OK);
    ns += measure_thread_ns();
    *faults += page_faults();
    gpu_submit(&s->gpu, s->commands, fence);
    *faults -= page_faults();
    ns -= measure_thread_ns();
    CHECK(crashcam_vulkan_submitted(s->vulkan, fence) == CRASHCAM_OK);
    ns += measure_thread_ns();
    *faults += page_faults();
    CHECK(crashcam_vulkan_flush(s->vulkan, PATIENCE_MS) == CRASHCAM_OK && tap_take(s->cam, NULL));
    return (double)ns / NS_PER_MS;
}

/* The frame cannot go straight into the channel, so someone must copy it. */
static void measure_calls(stage *s, bool masked, size_t samples)
{
    static const crashcam_rect masks[] = {{.1f, .1f, .2f, .1f}, {.5f, .8f, .4f, .1f}};
    crashcam_vulkan_options options = gpu_options(&s->gpu, CRASHCAM_VULKAN_CONVERT_GPU);
    options.host_import = options.host_import && masked;
    CHECK(crashcam_vulkan_create(s->cam, &options, &s->vulkan) == CRASHCAM_OK);
    s->source.picture.usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    s->source.picture.masks = masks;
    s->source.picture.mask_count = masked ? COUNT_OF(masks) : 0;
    double *times = malloc(samples * sizeof *times);
    long faults = 0;
    CHECK(times);
    time_calls(s, &(long){0});
    for (size_t i = 0; i < samples; i++) {
        times[i] = time_calls(s, &faults);
    }
    char what[128];
    const char *way = masked ? "with masks" : "with no host import";
    text_format(what, sizeof what, "Vulkan at 4K, %s: render-thread time a capture", way);
    measure_print(
        &(measure_row){what, "the budget", "ms", s->device, 1, measure_summarise(times, samples), {0.05, 0.05}});
    text_format(what, sizeof what, "Vulkan at 4K, %s: render-thread page faults in all", way);
    measure_print(&(measure_row){what, "none", "", s->device, 0, {(double)faults, (double)faults}, {0, 0}});
    free(times);
    CHECK(crashcam_vulkan_destroy(s->vulkan, PATIENCE_MS) == CRASHCAM_OK);
}

static void create_source(stage *s)
{
    crashcam_vulkan_picture picture = {.format = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                       .width = WIDTH,
                                       .height = HEIGHT,
                                       .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                       .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                                VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                       .command_buffer = s->commands};
    size_t words = (size_t)WIDTH * HEIGHT / 2;
    uint64_t *noise = malloc(words * sizeof *noise);
    CHECK(noise);
    uint64_t chance = 1;
    for (size_t i = 0; i < words; i++) {
        noise[i] = chance_next(&chance);
    }
    s->source = gpu_image_create(&s->gpu, picture);
    gpu_image_upload(&s->gpu, &s->source, noise, words * sizeof *noise);
    free(noise);
}

int main(int count, char **arguments)
{
    static const route routes[] = {
        {"sampled image", CRASHCAM_VULKAN_CONVERT_GPU, VK_IMAGE_USAGE_SAMPLED_BIT, 0.5, 1},
        {"image that cannot be sampled", CRASHCAM_VULKAN_CONVERT_GPU, VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 1, 1},
        {"converted on the CPU", CRASHCAM_VULKAN_CONVERT_CPU, VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 0.5, 0.5}};
    bool validate = strcmp(arguments[count - 1], "--validate") == 0;
    stage s = {.gpu = gpu_open((gpu_wishes){.hardware = true, .host_import = true, .validate = validate}),
               .cam = tap_open(1280, 720)};
    int samples = count - validate > 1 ? atoi(arguments[1]) : is_software(&s) ? 20 : 500;
    CHECK_THAT(samples > 0, "usage: bench_vulkan [SAMPLES] [--validate]");
    text_format(s.device, sizeof s.device, "%s%s", s.gpu.properties.deviceName,
                is_software(&s) ? " (software renderer)" : "");
    VkQueryPoolCreateInfo timestamps = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    CHECK_VK(vkCreateQueryPool(s.gpu.device, &timestamps, NULL, &s.timestamps));
    s.commands = gpu_commands(&s.gpu);
    create_source(&s);
    s.baseline = baseline_create(&s.gpu, &s.source.picture);

    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (is_software(&s) || routes[i].convert == CRASHCAM_VULKAN_CONVERT_GPU) {
            measure_route(&s, &routes[i], (size_t)samples);
        }
    }
    measure_calls(&s, true, (size_t)samples);
    measure_calls(&s, false, (size_t)samples);

    baseline_free(&s.gpu, &s.baseline);
    gpu_image_free(&s.gpu, &s.source);
    vkDestroyQueryPool(s.gpu.device, s.timestamps, NULL);
    gpu_close(&s.gpu);
    crashcam_stop(s.cam);
    return 0;
}
