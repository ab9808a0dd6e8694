/* What OpenGL capture of a 10-bit 4K picture costs, beside the Unreal recorder's method: a full-size copy to
 * scratch, then a full-size draw to 8 bits. Needs no display. Usage: bench_gl [SAMPLES] */
#include "conformance/tap.h"
#include "gl/headless.h"
#include "measure.h"

#include <time.h>

/* A game at 180 fps, captured at 30. */
enum { WIDTH = 3840, HEIGHT = 2160, FRAMES_A_CAPTURE = 6 };

typedef enum method { NOTHING, OURS, BASELINE } method;
typedef enum quantity { FRAME_TIME, THREAD_TIME, GPU_TIME, PROCESS_TIME, QUANTITIES } quantity;

static struct {
    bool software;
    crashcam *cam;
    crashcam_gl *capture;
    crashcam_gl_picture picture;
    test_target source, scratch, result;
    GLuint program, timer;
} stage;

static double ms(int64_t ns)
{
    return (double)ns / NS_PER_MS;
}

/* ---- The two methods ---- */

static void make_baseline(void)
{
    static const char *const texts[] = {
        "#version 330\nout vec2 at; void main() { at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;"
        "gl_Position = vec4(at * 2.0 - 1.0, 0.0, 1.0); }",
        "#version 330\nin vec2 at; out vec4 result; uniform sampler2D scratch;"
        "void main() { result = texture(scratch, at); }"};
    stage.program = GL(glCreateProgram)();
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        GLuint shader = GL(glCreateShader)(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GL(glShaderSource)(shader, 1, &texts[i], NULL);
        GL(glCompileShader)(shader);
        GL(glAttachShader)(stage.program, shader);
    }
    GL(glLinkProgram)(stage.program);
    GLuint vertex_array = 0;
    GL(glGenVertexArrays)(1, &vertex_array);
    GL(glBindVertexArray)(vertex_array);
    stage.result = test_target_make(GL_RGBA8, WIDTH, HEIGHT, GL_BGRA, GL_UNSIGNED_BYTE, NULL);
    stage.scratch = test_target_make(GL_RGB10_A2, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, NULL);
    GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static void run_baseline(void)
{
    GL(glBindTexture)(GL_TEXTURE_2D, stage.scratch.texture);
    GL(glCopyTexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
    GL(glBindFramebuffer)(GL_FRAMEBUFFER, stage.result.framebuffer);
    GL(glUseProgram)(stage.program);
    GL(glViewport)(0, 0, WIDTH, HEIGHT);
    GL(glDrawArrays)(GL_TRIANGLES, 0, 3);
    GL(glBindFramebuffer)(GL_FRAMEBUFFER, stage.source.framebuffer);
}

static void capture(method m, bool due)
{
    if (m == OURS) {
        (due ? tap_make_due : tap_make_not_due)(stage.cam);
        CHECK(crashcam_gl_capture(stage.capture, &stage.picture) == CRASHCAM_OK);
    } else if (m == BASELINE && due) {
        run_baseline();
    }
}

/* ---- Measuring ---- */

/* Changes the picture, so that no driver can skip a copy of it. */
static void draw_game(void)
{
    GL(glEnable)(GL_SCISSOR_TEST);
    GL(glScissor)(0, 0, WIDTH / 4, HEIGHT / 4);
    GL(glClear)(GL_COLOR_BUFFER_BIT);
    GL(glDisable)(GL_SCISSOR_TEST);
}

/* Waits for the GPU, and checks that ours really gave a frame. */
static void settle(method m)
{
    GL(glFinish)();
    capture(m, false);
    CHECK(tap_take(stage.cam, NULL) == (m == OURS) && GL(glGetError)() == GL_NO_ERROR);
}

/* One capture's worth of frames, with the GPU idle before and after, in ms a frame. */
static double play(method m, quantity q)
{
    int64_t start_ns = os_now_ns();
    int64_t thread_ns = 0;
    for (int frame = 0; frame < FRAMES_A_CAPTURE; frame++) {
        draw_game();
        thread_ns -= measure_thread_ns();
        capture(m, frame == 0);
        thread_ns += measure_thread_ns();
        GL(glFlush)();
    }
    GL(glFinish)();
    thread_ns -= measure_thread_ns();
    capture(m, false);
    thread_ns += measure_thread_ns();
    int64_t wall_ns = os_now_ns() - start_ns;
    settle(m);
    return ms(q == FRAME_TIME ? wall_ns : thread_ns) / FRAMES_A_CAPTURE;
}

/* A software renderer's timer misses the work that it does on the calling thread, so there the clock is used. */
static double gpu_time(method m, quantity q)
{
    GLuint64 timed_ns = 0;
    draw_game();
    GL(glFinish)();
    int64_t start_ns = os_now_ns();
    clock_t start = clock();
    GL(glBeginQuery)(GL_TIME_ELAPSED, stage.timer);
    capture(m, true);
    GL(glEndQuery)(GL_TIME_ELAPSED);
    GL(glFinish)();
    int64_t wall_ns = os_now_ns() - start_ns;
    double process_ms = (double)(clock() - start) * 1000 / CLOCKS_PER_SEC;
    GL(glGetQueryObjectui64v)(stage.timer, GL_QUERY_RESULT, &timed_ns);
    settle(m);
    return q == PROCESS_TIME ? process_ms : ms(stage.software ? wall_ns : (int64_t)timed_ns);
}

typedef struct probe {
    method method;
    quantity quantity;
} probe;

static double run_probe(void *context)
{
    const probe *p = context;
    return p->quantity >= GPU_TIME ? gpu_time(p->method, p->quantity)
                                   : play(p->method, p->quantity) - play(NOTHING, p->quantity);
}

typedef struct route {
    const char *name;
    uint32_t convert;
    bool by_texture;
    double gpu_target;
} route;

static void measure_route(const route *r, const char *device, size_t samples)
{
    static const char *const names[] = {"added frame time", "render-thread time a frame", "GPU time a capture",
                                        "CPU time of all threads a capture"};
    crashcam_gl_options options = {
        .struct_size = sizeof options, .convert = r->convert, .get_proc_address = test_gl_function};
    CHECK(crashcam_gl_create(stage.cam, &options, &stage.capture) == CRASHCAM_OK);
    stage.picture = (crashcam_gl_picture){.struct_size = sizeof stage.picture,
                                          .width = WIDTH,
                                          .height = HEIGHT,
                                          .framebuffer = r->by_texture ? 0 : stage.source.framebuffer,
                                          .texture = r->by_texture ? stage.source.texture : 0};
    for (quantity q = 0; q < QUANTITIES; q++) {
        char what[128];
        text_format(what, sizeof what, "OpenGL at 4K, %s: %s", r->name, names[q]);
        measure_row row = {what, "full-size copy and draw", "ms", device,
                           .target = q == (stage.software ? PROCESS_TIME : GPU_TIME) ? r->gpu_target : 0};
        measure_alternating(&row, (measure_work){run_probe, &(probe){OURS, q}},
                            (measure_work){run_probe, &(probe){BASELINE, q}}, samples);
        measure_print(&row);
        if (q == FRAME_TIME && !stage.software) {
            measure_print(&(measure_row){what, "the budget", "ms", device, 1, row.ours, {0.05, 0.05}});
        }
    }
    crashcam_gl_destroy(stage.capture);
}

/* Noise, which no GPU can compress. */
static void make_source(void)
{
    uint64_t chance = 1;
    uint32_t *noise = malloc(sizeof *noise * WIDTH * HEIGHT);
    CHECK(noise);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        noise[i] = (uint32_t)chance_next(&chance);
    }
    stage.source = test_target_make(GL_RGB10_A2, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, noise);
    free(noise);
}

int main(int count, char **arguments)
{
    static const route routes[] = {{"a texture", CRASHCAM_GL_CONVERT_GPU, true, 0.5},
                                   {"a framebuffer", CRASHCAM_GL_CONVERT_GPU, false, 1},
                                   {"as a software renderer is captured", CRASHCAM_GL_CONVERT_AUTO, false, 0.5}};
    headless_open(test_gl_version_named("core33"));
    const char *renderer = (const char *)GL(glGetString)(GL_RENDERER);
    stage.software = strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe");
    char device[256];
    text_format(device, sizeof device, "%s%s", renderer, stage.software ? " (software renderer)" : "");
    int samples = count > 1 ? atoi(arguments[1]) : stage.software ? 20 : 500;
    CHECK_THAT(samples > 0, "usage: bench_gl [SAMPLES]");

    stage.cam = tap_open(1280, 720);
    GL(glGenQueries)(1, &stage.timer);
    make_baseline();
    make_source();
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (stage.software || routes[i].convert != CRASHCAM_GL_CONVERT_AUTO) {
            measure_route(&routes[i], device, (size_t)samples);
        }
    }
    crashcam_stop(stage.cam);
    headless_close();
    return 0;
}
