/* Runs a check: starts its game, ends it if it hangs, waits for its report, and has the clip judged. */
#include "selftest/selftest.h"

#include "channel/settings.h"
#include "os/child.h"
#include "os/outer_run.h"
#include "report/read.h"
#include "selftest/checks.h"
#include "selftest/judge.h"
#include "selftest/system.h"
#include "selftest/testimony.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_CLIP ((size_t)64 << 20)
enum { POLL_MS = 5 };

struct selftest {
    char program[OS_PATH_SIZE];
    char directory[OS_PATH_SIZE];
    bool is_temporary;
    uint32_t patience_ms;
    /* The check whose driver hung last. Its other routes are not tried, since each would take as long. */
    check hung;
};

typedef struct trial {
    const selftest *test;
    check check;
    char directory[OS_PATH_SIZE];
    testimony heard;
    problem *why;
} trial;

static int64_t deadline_of(const selftest *test)
{
    return os_now_ns() + test->patience_ms * NS_PER_MS;
}

/* ---- The game ---- */

static void listen_to(os_child *game, testimony *heard)
{
    char data[4096];
    /* So many at most, or a driver that never stops printing would keep us from the deadline. */
    for (size_t size, reads = 0; reads < 256 && (size = os_child_read(game, data, sizeof data)) > 0; reads++) {
        testimony_hear(heard, data, size);
    }
}

/* False if it takes too long over a step. */
static bool follow(trial *t, os_child *game, os_end *end)
{
    int64_t deadline_ns = deadline_of(t->test);
    for (; os_now_ns() < deadline_ns; os_sleep_ms(POLL_MS)) {
        unsigned steps = t->heard.steps;
        bool ended = os_child_ended(game, end);
        listen_to(game, &t->heard);
        if (ended) {
            return true;
        }
        deadline_ns = t->heard.steps == steps ? deadline_ns : deadline_of(t->test);
    }
    return false;
}

static const char *step_of(const trial *t)
{
    return t->heard.steps ? t->heard.told[TOLD_STEP] : "starting";
}

static selftest_verdict explain_end(trial *t, os_end end)
{
    const testimony *heard = &t->heard;
    if (heard->told[TOLD_ABSENT][0]) {
        problem_set(t->why, "%s", heard->told[TOLD_ABSENT]);
        return SELFTEST_ABSENT;
    }
    if (heard->told[TOLD_FAILURE][0]) {
        problem_set(t->why, "%s", heard->told[TOLD_FAILURE]);
        return SELFTEST_FAILS;
    }
    if (heard->told[TOLD_CAPTURE_NS][0]) {
        return SELFTEST_WORKS;
    }
    char cause[64];
    if (end.kind == OS_END_EXITED) {
        text_format(cause, sizeof cause, "status %" PRIu32, end.code);
    } else {
        os_fault_name(end.code, cause, sizeof cause);
    }
    problem_set(t->why, "ended with %s while %s%s%s", cause, step_of(t), heard->stray[0] ? ": " : "",
                heard->stray);
    return SELFTEST_FAILS;
}

static selftest_verdict play(trial *t)
{
    const char *const arguments[] = {t->test->program, SELFTEST_GAME_COMMAND, t->check.name, t->directory, NULL};
    os_child *game = os_child_start(arguments, true);
    if (!game) {
        problem_set_os(t->why, "cannot start %s", t->test->program);
        return SELFTEST_FAILS;
    }
    os_end end;
    bool ended = follow(t, game, &end);
    if (!ended) {
        const char *failure = t->heard.told[TOLD_FAILURE];
        problem_set(t->why, "no answer for %g s while %s%s%s", t->test->patience_ms / 1000.0, step_of(t),
                    failure[0] ? ": " : "", failure);
        os_child_kill(game);
        follow(t, game, &end);
    }
    os_child_close(game);
    return ended ? explain_end(t, end) : SELFTEST_HANGS;
}

/* ---- Its report ---- */

/* The recorder removes its ring last of all. A game that was ended early may leave no report. */
static bool wait_for_the_recorder(const trial *t)
{
    const char *id = t->heard.told[TOLD_RECORDING];
    for (int64_t deadline_ns = deadline_of(t->test); os_now_ns() < deadline_ns; os_sleep_ms(POLL_MS)) {
        if (!id[0] || recording_ring_is_gone(t->directory, id)) {
            return true;
        }
    }
    return false;
}

static bool tells_the_truth(const trial *t, const cJSON *report, const char *encoder)
{
    const char *reason = json_text_of(report, "reason", "");
    if (strcmp(reason, "crash") != 0) {
        return problem_set(t->why, "the report's reason is \"%s\", not \"crash\"", reason);
    }
    if (!encoder[0]) {
        return problem_set(t->why, "the report has no clip: %s", json_text_of(report, "problem", ""));
    }
    const char *note = cJSON_GetStringValue(cJSON_GetArrayItem(cJSON_GetObjectItem(report, "notes"), 0));
    if (note) {
        return problem_set(t->why, "%s", note);
    }
    return !t->check.is_encoder || strcmp(encoder, t->check.name) == 0 ||
           problem_set(t->why, "the clip was encoded by %s instead", encoder);
}

static bool has_the_right_clip(const trial *t, const char *folder, const cJSON *report)
{
    char path[OS_PATH_SIZE];
    size_t size = 0;
    char *file =
        path_join(path, sizeof path, folder, REPORT_CLIP) ? path_read_all(path, LARGEST_CLIP, &size) : NULL;
    if (!file) {
        return problem_set_os(t->why, "cannot read the clip");
    }
    double dropped = json_number_of(report, "dropped_frames", 0) - strtod(t->heard.told[TOLD_EARLY_DROPS], NULL);
    judgement j = {0};
    bool right = judge_clip(&j, (demux_span){(uint8_t *)file, size}, dropped > 0 ? (uint64_t)dropped : 0, t->why);
    free(file);
    if (right) {
        problem_set(t->why, "%" PRIu32 " of %d frames", j.frames, SCENE_LAST_FRAME);
    }
    return right;
}

static selftest_verdict judge_report(const trial *t, selftest_result *result)
{
    char folder[OS_PATH_SIZE];
    cJSON *report = report_locate(t->directory, t->heard.told[TOLD_RECORDING], folder, t->why)
                        ? report_read(folder, t->why)
                        : NULL;
    if (!report) {
        return SELFTEST_FAILS;
    }
    text_copy(result->encoder, sizeof result->encoder,
              json_text_of(cJSON_GetObjectItem(report, "clip"), "encoder", ""));
    bool right = tells_the_truth(t, report, result->encoder) && has_the_right_clip(t, folder, report);
    cJSON_Delete(report);
    return right ? SELFTEST_WORKS : SELFTEST_FAILS;
}

/* ---- The interface ---- */

void selftest_run(selftest *test, size_t index, selftest_result *result)
{
    *result = (selftest_result){.verdict = SELFTEST_FAILS};
    trial t = {.test = test, .check = check_at(index), .why = &result->detail};
    if (t.check.painter == test->hung.painter) {
        result->verdict = SELFTEST_HANGS;
        problem_set(t.why, "not tried, since %s hangs", test->hung.name);
        return;
    }
    if (!path_join(t.directory, sizeof t.directory, test->directory, t.check.name)) {
        problem_set_os(t.why, "cannot use %s", test->directory);
        return;
    }
    result->verdict = play(&t);
    text_copy_printable(result->gpu, sizeof result->gpu, t.heard.told[TOLD_GPU]);
    text_copy_printable(result->driver, sizeof result->driver, t.heard.told[TOLD_DRIVER]);
    result->capture_ns = strtoll(t.heard.told[TOLD_CAPTURE_NS], NULL, 10);
    if (result->verdict == SELFTEST_HANGS && t.check.painter != &painter_pixels) {
        test->hung = t.check;
    }
    bool reported = wait_for_the_recorder(&t);
    if (result->verdict == SELFTEST_WORKS && reported) {
        result->verdict = judge_report(&t, result);
    } else if (result->verdict == SELFTEST_WORKS) {
        result->verdict = SELFTEST_HANGS;
        problem_set(t.why, "no report %g s after the crash", test->patience_ms / 1000.0);
    }
}

static bool make_temporary_directory(char out[OS_PATH_SIZE], problem *why)
{
    char parent[OS_PATH_SIZE] = "";
    char name[48];
    uint64_t unique;
    return (system_temporary_folder(parent) && os_random(&unique, sizeof unique) &&
            text_format(name, sizeof name, "crashcam-selftest-%016" PRIx64, unique) &&
            path_join(out, OS_PATH_SIZE, parent, name) && os_make_directory(out)) ||
           problem_set_os(why, "cannot make a temporary folder in %s", parent);
}

static bool set_up(selftest *test, const char *directory, problem *why)
{
    os_outer_run run;
    if (os_find_run(&run) && os_run_may_live(&run)) {
        return problem_set(why, "selftest makes recordings of its own, so start it outside `crashcam run`");
    }
    if (settings_switched_off()) {
        return problem_set(why, "CRASHCAM_DISABLE is set, so nothing can be recorded");
    }
    if (!os_program_path(test->program, sizeof test->program)) {
        return problem_set_os(why, "cannot find this program's own file");
    }
    if (!directory) {
        return make_temporary_directory(test->directory, why);
    }
    return (os_absolute_path(directory, test->directory, sizeof test->directory) &&
            path_make_directories(test->directory)) ||
           problem_set_os(why, "cannot make %s", directory);
}

selftest *selftest_open(const char *directory, uint32_t patience_ms, problem *why)
{
    selftest *test = calloc(1, sizeof *test);
    if (!test) {
        problem_set(why, "out of memory");
        return NULL;
    }
    test->patience_ms = patience_ms;
    test->is_temporary = !directory;
    if (!set_up(test, directory, why)) {
        free(test);
        return NULL;
    }
    return test;
}

void selftest_close(selftest *test)
{
    /* The last recorder may still have a file open, which Windows then does not remove. */
    int64_t deadline_ns = deadline_of(test);
    while (test->is_temporary && !path_remove_tree(test->directory) && os_now_ns() < deadline_ns) {
        os_sleep_ms(POLL_MS);
    }
    free(test);
}
