/* crashcam_gl.h on a real context, behind a loader that can play a GPU which is slow, broken or real. */
#include "channel/channel.h"
#include "client/client.h"
#include "conformance/tap.h"
#include "gl/awkward.h"
#include "gl/headless.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 128, WHITE_LUMA = 235 };

static struct driver {
    GLenum fence_status; /* 0: the truth */
    const char *renderer;
    const char *missing;
    bool spoils_shaders;
    int draws, blits, copies, compiles, queries;
} driver;

static crashcam *cam;
static crashcam_gl *gl;
static test_target target;

/* ---- The driver ---- */

static GLenum client_wait_sync(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    CHECK(timeout == 0);
    return driver.fence_status ? driver.fence_status : GL(glClientWaitSync)(fence, flags, timeout);
}

static const GLubyte *get_string(GLenum name)
{
    return name == GL_RENDERER ? (const GLubyte *)(driver.renderer ? driver.renderer : "a GPU")
                               : GL(glGetString)(name);
}

static void shader_source(GLuint shader, GLsizei count, const char *const *texts, const GLint *lengths)
{
    GL(glShaderSource)
    (shader, driver.spoils_shaders ? 1 : count, driver.spoils_shaders ? (const char *[]){"nonsense"} : texts,
     lengths);
}

/* clang-format off */
#define COUNTED(X) \
    X(draws, glDrawArrays, (GLenum a, GLint b, GLsizei c), (a, b, c)) \
    X(draws, glDispatchCompute, (GLuint a, GLuint b, GLuint c), (a, b, c)) \
    X(blits, glBlitFramebuffer, (GLint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLbitfield i, \
                                 GLenum j), (a, b, c, d, e, f, g, h, i, j)) \
    X(copies, glCopyTexSubImage2D, (GLenum a, GLint b, GLint c, GLint d, GLint e, GLint f, GLsizei g, GLsizei h), \
      (a, b, c, d, e, f, g, h)) \
    X(compiles, glCompileShader, (GLuint a), (a)) \
    X(queries, glGetIntegerv, (GLenum a, GLint *b), (a, b))

#define DEFINE_COUNTED(counter, name, parameters, arguments) \
    static void counted_##name parameters { driver.counter++; GL(name) arguments; } /* NOLINT: a call */
#define COUNTED_ROW(counter, name, parameters, arguments) {#name, (crashcam_gl_function)counted_##name},
COUNTED(DEFINE_COUNTED)
/* clang-format on */

static crashcam_gl_function loader(const char *name)
{
    static const struct {
        const char *name;
        crashcam_gl_function function;
    } ours[] = {{"glClientWaitSync", (crashcam_gl_function)client_wait_sync},
                {"glGetString", (crashcam_gl_function)get_string},
                {"glShaderSource", (crashcam_gl_function)shader_source},
                COUNTED(COUNTED_ROW)};
    CHECK(strcmp(name, "glFinish") != 0 && strcmp(name, "glGetError") != 0);
    for (size_t i = 0; i < COUNT_OF(ours); i++) {
        if (strcmp(name, ours[i].name) == 0) {
            return ours[i].function;
        }
    }
    return driver.missing && strcmp(name, driver.missing) == 0 ? NULL : test_gl_function(name);
}

/* ---- A game with a white picture ---- */

static crashcam_result create(uint32_t convert)
{
    crashcam_gl_options options = {.struct_size = sizeof options, .convert = convert, .get_proc_address = loader};
    return crashcam_gl_create(cam, &options, &gl);
}

static void paint(float level)
{
    GL(glBindFramebuffer)(GL_FRAMEBUFFER, target.framebuffer);
    GL(glClearColor)(level, level, level, 1);
    GL(glClear)(GL_COLOR_BUFFER_BIT);
}

static void begin(struct driver behaviour, uint32_t convert)
{
    driver = behaviour;
    cam = tap_open(SIDE, SIDE);
    target = test_target_make(GL_RGBA8, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    paint(1);
    CHECK(create(convert) == CRASHCAM_OK);
}

static void end(void)
{
    crashcam_gl_destroy(gl);
    crashcam_stop(cam);
    test_target_delete(target);
    CHECK(GL(glGetError)() == GL_NO_ERROR);
}

static crashcam_result capture_this(crashcam_gl_picture picture)
{
    picture.struct_size = sizeof picture;
    picture.width = picture.width ? picture.width : SIDE;
    picture.height = picture.height ? picture.height : SIDE;
    tap_make_due(cam);
    return crashcam_gl_capture(gl, &picture);
}

static crashcam_result capture(void)
{
    return capture_this((crashcam_gl_picture){.framebuffer = target.framebuffer});
}

/* The luma of the next frame, which must be flat; or -1 if there is none. */
static int next_luma(void)
{
    static uint8_t frame[256 * SIDE * 3 / 2];
    GL(glFinish)();
    CHECK(crashcam_gl_poll(gl) == CRASHCAM_OK && canvas_bytes(sink_canvas(cam)) == sizeof frame);
    if (!tap_take(cam, frame)) {
        return -1;
    }
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        CHECK(frame[i / SIDE * 256 + i % SIDE] == frame[0]);
    }
    return frame[0];
}

static bool last_error_has(const char *words)
{
    channel_error error;
    return channel_read_game_error(cam->sink.channel, &error) && strstr(error.text, words);
}

/* ---- Tests ---- */

static void a_gpu_that_is_behind_costs_frames_and_never_a_wait(void)
{
    begin((struct driver){.fence_status = GL_TIMEOUT_EXPIRED}, CRASHCAM_GL_CONVERT_GPU);
    for (int frame = 0; frame < 5; frame++) {
        paint((float)frame / 5);
        CHECK(capture() == CRASHCAM_OK);
    }
    CHECK(next_luma() == -1 && tap_dropped(cam) == 2);
    driver.fence_status = 0;
    CHECK(next_luma() == 16);
    CHECK(next_luma() == 60);
    CHECK(next_luma() == 104);
    CHECK(next_luma() == -1);
    end();
}

static void a_failed_fence_drops_its_frame_and_capture_goes_on(void)
{
    begin((struct driver){.fence_status = GL_WAIT_FAILED}, CRASHCAM_GL_CONVERT_GPU);
    CHECK(capture() == CRASHCAM_OK && next_luma() == -1 && tap_dropped(cam) == 1);
    driver.fence_status = 0;
    CHECK(capture() == CRASHCAM_OK && next_luma() == WHITE_LUMA);
    end();
}

static void a_frame_that_is_not_due_polls_and_asks_nothing_else(void)
{
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
    CHECK(capture() == CRASHCAM_OK && !tap_take(cam, NULL));
    GL(glFinish)();
    driver.queries = 0;
    tap_make_not_due(cam);
    crashcam_gl_picture picture = {.struct_size = sizeof picture, .width = SIDE, .height = SIDE};
    CHECK(crashcam_gl_capture(gl, &picture) == CRASHCAM_OK && tap_take(cam, NULL) && driver.queries == 0);
    end();
}

static void the_renderer_chooses_the_path_unless_the_game_does(void)
{
    static const struct {
        const char *renderer;
        uint32_t convert;
        bool draws, is_queued;
    } rows[] = {{"llvmpipe (LLVM 15)", CRASHCAM_GL_CONVERT_AUTO, false, false},
                {"llvmpipe (LLVM 15)", CRASHCAM_GL_CONVERT_GPU, true, false},
                {"NVIDIA GeForce RTX 3080", CRASHCAM_GL_CONVERT_AUTO, true, true},
                {"NVIDIA GeForce RTX 3080", CRASHCAM_GL_CONVERT_CPU, false, true}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        begin((struct driver){.renderer = rows[i].renderer}, rows[i].convert);
        CHECK(capture() == CRASHCAM_OK && tap_take(cam, NULL) == !rows[i].is_queued);
        CHECK(!rows[i].is_queued || next_luma() == WHITE_LUMA);
        CHECK((driver.draws > 0) == rows[i].draws);
        end();
    }
}

static void a_shader_that_does_not_compile_leaves_the_work_to_the_cpu(void)
{
    begin((struct driver){.spoils_shaders = true}, CRASHCAM_GL_CONVERT_GPU);
    for (int frame = 0; frame < 2; frame++) {
        CHECK(capture() == CRASHCAM_OK && next_luma() == WHITE_LUMA && driver.draws == 0);
    }
    end();
}

static void no_frame_waits_for_the_compiler(void)
{
    static const uint32_t sides[] = {SIDE / 2, SIDE * 3 / 2, SIDE * 3, SIDE * 7};
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
    int at_creation = driver.compiles;
    bool has_compute = test_gl_current_version().number >= 43;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        test_target_delete(target);
        target = test_target_make(GL_RGBA8, sides[i], sides[i], GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        paint(1);
        crashcam_gl_picture picture = {.texture = target.texture, .width = sides[i], .height = sides[i]};
        CHECK(capture_this(picture) == CRASHCAM_OK && next_luma() == WHITE_LUMA);
        picture.color_space = has_compute ? CRASHCAM_COLOR_SPACE_PQ : 0;
        CHECK(capture_this(picture) == CRASHCAM_OK && next_luma() == WHITE_LUMA);
    }
    CHECK(at_creation > 0 && driver.compiles == at_creation);
    end();
}

static void a_picture_is_halved_in_place_of_its_copy_where_that_is_exact(void)
{
    for (uint32_t ratio = 2; ratio <= 4; ratio++) {
        begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
        test_target_delete(target);
        target = test_target_make(GL_RGBA8, ratio * SIDE, ratio * SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        paint(1);
        crashcam_gl_picture picture = {
            .framebuffer = target.framebuffer, .width = ratio * SIDE, .height = ratio * SIDE};
        CHECK(capture_this(picture) == CRASHCAM_OK && next_luma() == WHITE_LUMA);
        CHECK(driver.blits == (ratio != 3) && driver.copies == (ratio == 3));
        end();
    }
}

static void halving_an_srgb_picture_blends_its_stored_values(void)
{
    static uint32_t stripes[4 * SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(stripes); i++) {
        stripes[i] = i % 2 ? UINT32_MAX : 0;
    }
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
    test_target_delete(target);
    target = test_target_make(GL_SRGB8_ALPHA8, 2 * SIDE, 2 * SIDE, GL_RGBA, GL_UNSIGNED_BYTE, stripes);
    GL(glEnable)(GL_FRAMEBUFFER_SRGB);
    crashcam_gl_picture picture = {.framebuffer = target.framebuffer, .width = 2 * SIDE, .height = 2 * SIDE};
    CHECK(capture_this(picture) == CRASHCAM_OK && abs(next_luma() - (16 + WHITE_LUMA) / 2) <= 1);
    CHECK(driver.blits == (test_gl_current_version().number >= 44));
    GL(glDisable)(GL_FRAMEBUFFER_SRGB);
    end();
}

static long page_faults(void)
{
    struct rusage usage;
    CHECK(getrusage(RUSAGE_THREAD, &usage) == 0);
    return usage.ru_minflt;
}

static void the_first_slots_are_mapped_before_the_first_frame(void)
{
    enum { PAGE = 4096, PAGES = 48 };
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_CPU);
    volatile uint8_t *slots = sink_slots(cam).data;
    long before = page_faults();
    for (size_t page = 0; page < PAGES; page++) {
        slots[page * PAGE] = 1;
    }
    /* A sanitizer's own pages fault too. */
    CHECK(page_faults() - before < PAGES / 4);
    end();
}

static void an_open_query_counts_nothing_of_ours(void)
{
    static const GLenum kinds[] = {GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED};
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        GLuint query = 0;
        GLuint count = 1;
        GL(glGenQueries)(1, &query);
        GL(glBeginQuery)(kinds[i], query);
        CHECK(capture() == CRASHCAM_OK);
        GL(glEndQuery)(kinds[i]);
        GL(glGetQueryObjectuiv)(query, GL_QUERY_RESULT, &count);
        GL(glDeleteQueries)(1, &query);
        CHECK(count == 0 && next_luma() == WHITE_LUMA);
    }
    CHECK(capture() == CRASHCAM_OK && next_luma() == WHITE_LUMA && driver.draws > 0);
    end();
}

static void a_program_that_lives_only_by_being_in_use_survives(void)
{
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
    GLuint program = awkward_program();
    GL(glUseProgram)(program);
    GL(glDeleteProgram)(program);
    CHECK(capture() == CRASHCAM_OK && next_luma() == WHITE_LUMA && GL(glIsProgram)(program));
    GL(glUseProgram)(0);
    end();
}

static void a_picture_can_be_a_corner_of_its_texture(void)
{
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
    GL(glEnable)(GL_SCISSOR_TEST);
    GL(glScissor)(0, 0, 50, 50);
    paint(0);
    GL(glDisable)(GL_SCISSOR_TEST);
    CHECK(capture_this((crashcam_gl_picture){.texture = target.texture, .width = 50, .height = 50}) ==
          CRASHCAM_OK);
    CHECK(next_luma() == 16);
    end();
}

static void the_games_own_framebuffer_keeps_its_read_buffer(void)
{
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
    GLint buffer = -1;
    GL(glReadBuffer)(GL_NONE);
    CHECK(capture() == CRASHCAM_OK && next_luma() == WHITE_LUMA);
    GL(glGetIntegerv)(GL_READ_BUFFER, &buffer);
    CHECK(buffer == GL_NONE);
    end();
}

static int count_objects(void)
{
    int count = 0;
    for (GLuint name = 1; name < 1000; name++) {
        count += GL(glIsTexture)(name) + GL(glIsBuffer)(name) + GL(glIsFramebuffer)(name) + GL(glIsProgram)(name) +
                 GL(glIsShader)(name) + GL(glIsVertexArray)(name) + GL(glIsSampler)(name);
    }
    return count;
}

static void destroy_leaves_no_object_even_after_the_stop(void)
{
    int before = count_objects();
    begin((struct driver){.fence_status = GL_TIMEOUT_EXPIRED}, CRASHCAM_GL_CONVERT_GPU);
    CHECK(capture() == CRASHCAM_OK);
    CHECK(capture_this((crashcam_gl_picture){.texture = target.texture, .color_space = CRASHCAM_COLOR_SPACE_PQ}) ==
          CRASHCAM_OK);
    crashcam_stop(cam);
    cam = NULL;
    CHECK(crashcam_gl_poll(gl) == CRASHCAM_OFF && count_objects() > before + 8);
    end();
    CHECK(count_objects() == before);
}

static void a_source_that_cannot_be_read_is_named_and_raises_no_gl_error(void)
{
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
    test_target integers = test_target_make(GL_RGBA8UI, SIDE, SIDE, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, NULL);
    test_target sampled = test_target_make(GL_RGBA8, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    GLuint samples = 0;
    GL(glGenRenderbuffers)(1, &samples);
    GL(glBindRenderbuffer)(GL_RENDERBUFFER, samples);
    GL(glRenderbufferStorageMultisample)(GL_RENDERBUFFER, 4, GL_RGBA8, SIDE, SIDE);
    GL(glFramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
    const struct {
        crashcam_gl_picture picture;
        crashcam_result result;
        const char *words;
    } rows[] = {{{.framebuffer = 9999}, CRASHCAM_ERROR_GRAPHICS, "9999 is not a framebuffer"},
                {{.texture = 9999}, CRASHCAM_ERROR_GRAPHICS, "9999 is not a texture"},
                {{0}, CRASHCAM_ERROR_GRAPHICS, "no window"},
                {{.texture = integers.texture}, CRASHCAM_ERROR_FORMAT, "not RGB"},
                {{.framebuffer = sampled.framebuffer}, CRASHCAM_ERROR_FORMAT, "multisampled"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        CHECK(capture_this(rows[i].picture) == rows[i].result && next_luma() == -1);
        CHECK_THAT(last_error_has(rows[i].words), "%s", rows[i].words);
        CHECK(capture() == CRASHCAM_OK && next_luma() == WHITE_LUMA);
    }
    GL(glDeleteRenderbuffers)(1, &samples);
    test_target_delete(sampled);
    test_target_delete(integers);
    end();
}

static void bad_arguments_are_refused(void)
{
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_AUTO);
    uint64_t before = tap_heartbeats(cam);
    CHECK(crashcam_gl_capture(gl, NULL) == CRASHCAM_ERROR_ARGUMENT);
    CHECK(crashcam_gl_capture(gl, &(crashcam_gl_picture){.struct_size = 8}) == CRASHCAM_ERROR_STRUCT_SIZE);
    CHECK(capture_this((crashcam_gl_picture){.reserved = 1}) == CRASHCAM_ERROR_UNKNOWN_FIELD);
    CHECK(capture_this((crashcam_gl_picture){.framebuffer = 1, .texture = 1}) == CRASHCAM_ERROR_ARGUMENT);
    CHECK_THAT(tap_heartbeats(cam) == before + 4, "a refused picture is no hang");
    CHECK(capture_this((crashcam_gl_picture){.width = 20000}) == CRASHCAM_ERROR_PICTURE_SIZE);
    crashcam_gl_destroy(gl);
    CHECK(create(3) == CRASHCAM_ERROR_ARGUMENT && !gl);
    CHECK(crashcam_gl_create(cam, &(crashcam_gl_options){.struct_size = sizeof(crashcam_gl_options)}, &gl) ==
          CRASHCAM_ERROR_ARGUMENT);
    driver.missing = "glFenceSync";
    CHECK(create(0) == CRASHCAM_ERROR_GRAPHICS && last_error_has("get_proc_address"));
    CHECK(crashcam_gl_create(NULL, NULL, &gl) == CRASHCAM_OFF && capture() == CRASHCAM_OFF);
    end();
}

static void a_forked_child_makes_no_gl_call(void)
{
    begin((struct driver){0}, CRASHCAM_GL_CONVERT_GPU);
    driver.queries = 0;
    pid_t child = fork();
    if (child == 0) {
        crashcam_result result = capture();
        crashcam_gl_destroy(gl);
        _exit(result != CRASHCAM_OFF || driver.queries != 0);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    end();
}

static void with_no_context_create_says_so(void)
{
    cam = tap_open(SIDE, SIDE);
    CHECK(create(CRASHCAM_GL_CONVERT_AUTO) == CRASHCAM_ERROR_GRAPHICS && last_error_has("no OpenGL context"));
    crashcam_stop(cam);
}

int main(void)
{
    RUN(with_no_context_create_says_so);
    headless_open(test_gl_version_named("core33"));
    RUN(a_gpu_that_is_behind_costs_frames_and_never_a_wait);
    RUN(a_failed_fence_drops_its_frame_and_capture_goes_on);
    RUN(a_frame_that_is_not_due_polls_and_asks_nothing_else);
    RUN(the_renderer_chooses_the_path_unless_the_game_does);
    RUN(a_shader_that_does_not_compile_leaves_the_work_to_the_cpu);
    RUN(no_frame_waits_for_the_compiler);
    RUN(a_picture_is_halved_in_place_of_its_copy_where_that_is_exact);
    RUN(halving_an_srgb_picture_blends_its_stored_values);
    RUN(the_first_slots_are_mapped_before_the_first_frame);
    RUN(an_open_query_counts_nothing_of_ours);
    RUN(a_program_that_lives_only_by_being_in_use_survives);
    RUN(a_picture_can_be_a_corner_of_its_texture);
    RUN(the_games_own_framebuffer_keeps_its_read_buffer);
    RUN(destroy_leaves_no_object_even_after_the_stop);
    RUN(a_source_that_cannot_be_read_is_named_and_raises_no_gl_error);
    RUN(bad_arguments_are_refused);
    RUN(a_forked_child_makes_no_gl_call);
    headless_close();
    return 0;
}
