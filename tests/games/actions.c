/* What a test can tell a game to do, as NAME or NAME:ARGUMENT. */
#include "games/game.h"

#include "client/client.h"

#include <inttypes.h>
#include <signal.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/wait.h>
#include <unistd.h>
#endif

enum { PATIENCE_MS = 20000 };

static void say_result(const char *name, crashcam_result result)
{
    printf("%s %d\n", name, result);
}

static void act_stop(game *g, const char *argument)
{
    /* game_end does it, once the game has freed what it has. */
    (void)argument;
    g->frames = g->frame;
}

/* Stops recording, and plays on. */
static void act_leave(game *g, const char *argument)
{
    (void)argument;
    crashcam_stop(g->cam);
    g->cam = NULL;
}

static void act_die(game *g, const char *how)
{
    (void)g;
#ifdef _WIN32
    if (strcmp(how, "kill") == 0) {
        TerminateProcess(GetCurrentProcess(), 0xdead);
    } else if (text_starts_with(how, "kill:")) {
        TerminateProcess(GetCurrentProcess(), (UINT)atoi(how + strlen("kill:")));
    }
#else
    if (strcmp(how, "segv") == 0) {
        /* Takes the fault away from a sanitizer, which would turn it into an exit. */
        signal(SIGSEGV, SIG_DFL);
    } else if (strcmp(how, "abort") != 0) {
        kill(strcmp(how, "killgroup") == 0 ? 0 : getpid(), strcmp(how, "term") == 0 ? SIGTERM : SIGKILL);
    }
#endif
    if (strcmp(how, "segv") == 0) {
        static volatile uintptr_t unmapped = 16;
        *(volatile int *)unmapped = 1;
    }
    abort();
}

static void act_exit(game *g, const char *status)
{
    (void)g;
    exit(atoi(status));
}

static void act_sleep(game *g, const char *ms)
{
    (void)g;
    os_sleep_ms((uint32_t)atoi(ms));
}

/* Like a loading screen: no frames, but signs of life. */
static void act_load(game *g, const char *ms)
{
    for (int waited = 0; waited < atoi(ms); waited += 20) {
        crashcam_heartbeat(g->cam);
        os_sleep_ms(20);
    }
}

/* Says that it has come this far, and stands still until the file exists. */
static void act_await(game *g, const char *path)
{
    os_file_facts facts;
    printf("awaiting %" PRIu32 "\n", g->frame);
    fflush(stdout);
    while (!os_path_facts(path, &facts)) {
        os_sleep_ms(5);
    }
}

static void act_say(game *g, const char *text)
{
    (void)g;
    printf("%s\n", text);
}

static void act_resize(game *g, const char *size)
{
    CHECK(sscanf(size, "%" SCNu32 "x%" SCNu32, &g->width, &g->height) == 2);
}

static void act_mark(game *g, const char *text)
{
    say_result("mark", crashcam_mark(g->cam, "test", text));
}

/* KEY=VALUE, or KEY to remove it. */
static void act_tag(game *g, const char *assignment)
{
    char key[128];
    const char *value = strchr(assignment, '=');
    text_format(key, sizeof key, "%.*s", (int)strcspn(assignment, "="), assignment);
    say_result("tag", crashcam_set_tag(g->cam, key, value ? value + 1 : NULL));
}

/* X,Y,W,H, or nothing to clear. */
static void act_mask(game *g, const char *area)
{
    crashcam_rect r;
    size_t count = sscanf(area, "%f,%f,%f,%f", &r.x, &r.y, &r.width, &r.height) == 4;
    say_result("mask", crashcam_set_masks(g->cam, &r, count));
}

static void act_pause(game *g, const char *paused)
{
    say_result("pause", crashcam_set_paused(g->cam, atoi(paused) != 0));
}

static void act_upload(game *g, const char *allowed)
{
    say_result("upload", crashcam_set_upload_allowed(g->cam, atoi(allowed) != 0));
}

static void act_discard(game *g, const char *argument)
{
    (void)argument;
    say_result("discard", crashcam_discard(g->cam));
}

static void act_attach(game *g, const char *path)
{
    say_result("attach", crashcam_attach_file(g->cam, path));
}

static uint32_t timeout_of(const char *ms)
{
    return ms[0] ? (uint32_t)atoi(ms) : PATIENCE_MS;
}

static void act_save(game *g, const char *timeout_ms)
{
    char path[CRASHCAM_PATH_SIZE];
    crashcam_result result = crashcam_save(g->cam, timeout_of(timeout_ms), path, sizeof path);
    printf("save %d %s\n", result, path);
}

/* TITLE|DESCRIPTION. It does not wait. */
static void act_words(game *g, const char *texts)
{
    char title[1024];
    const char *bar = strchr(texts, '|');
    text_format(title, sizeof title, "%.*s", (int)strcspn(texts, "|"), texts);
    crashcam_words words = {.struct_size = sizeof words, .title = title, .description = bar ? bar + 1 : NULL};
    say_result("words", crashcam_save_with_words(g->cam, &words, 0, NULL, 0));
}

static void act_report_crash(game *g, const char *timeout_ms)
{
    char path[CRASHCAM_PATH_SIZE];
    crashcam_result result = crashcam_report_crash(g->cam, timeout_of(timeout_ms), path, sizeof path);
    printf("report_crash %d %s\n", result, path);
}

static void act_stats(game *g, const char *argument)
{
    (void)argument;
    crashcam_stats s = {.struct_size = sizeof s};
    crashcam_get_stats(g->cam, &s);
    printf("state %" PRIu32 "\npresented %" PRIu64 "\ncaptured %" PRIu64 "\ndropped %" PRIu64 "\nencoded %" PRIu64
           "\nrestarts %" PRIu32 "\nencoder %s\nlast_error %s\nrecorder %" PRIu32 "\n",
           s.state, s.frames_presented, s.frames_captured, s.frames_dropped, s.frames_encoded, s.recorder_restarts,
           s.encoder, s.last_error, s.recorder_pid);
}

/* Waits until the encoder is open, and gives the stats. */
static void act_ready(game *g, const char *argument)
{
    crashcam_stats s = {.struct_size = sizeof s};
    for (int waited = 0; waited < PATIENCE_MS; waited += 5) {
        crashcam_get_stats(g->cam, &s);
        if (s.state == CRASHCAM_STATE_RECORDING || s.state == CRASHCAM_STATE_OFF) {
            break;
        }
        os_sleep_ms(5);
    }
    act_stats(g, argument);
}

/* Waits until each frame that reached the channel has been encoded or dropped, and gives the stats. */
static void act_settle(game *g, const char *argument)
{
    crashcam_stats s = {.struct_size = sizeof s};
    for (int waited = 0; waited < PATIENCE_MS; waited += 5) {
        crashcam_get_stats(g->cam, &s);
        if (s.frames_encoded + s.frames_dropped >= s.frames_captured) {
            break;
        }
        os_sleep_ms(5);
    }
    act_stats(g, argument);
}

/* Overwrites the whole channel, as a wild pointer might: with one byte, or above 255 with chance from that seed.
 */
static void act_scribble(game *g, const char *fill)
{
    uint64_t *words = os_shared_memory(channel_memory(g->cam->sink.channel));
    uint64_t chance = (uint64_t)atoi(fill);
    for (size_t i = 0; i < os_shared_size(channel_memory(g->cam->sink.channel)) / sizeof *words; i++) {
        words[i] = chance > 255 ? chance_next(&chance) : chance * UINT64_C(0x0101010101010101);
    }
}

#ifndef _WIN32
/* The child does the action. The parent waits for it, unless the action is to sleep. */
static void act_fork(game *g, const char *action)
{
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        game_act(g, action);
        exit(game_end(g));
    }
    printf("child %d\n", (int)child);
    if (!text_starts_with(action, "sleep")) {
        CHECK(waitpid(child, NULL, 0) == child);
    }
}
#endif

bool (*game_own_actions)(game *g, const char *action);

void game_act(game *g, const char *action)
{
    static const struct {
        const char *name;
        void (*run)(game *g, const char *argument);
    } actions[] = {
        {"stop", act_stop},       {"leave", act_leave},
        {"segv", act_die},        {"abort", act_die},
        {"kill", act_die},        {"killgroup", act_die},
        {"term", act_die},        {"exit", act_exit},
        {"sleep", act_sleep},     {"load", act_load},
        {"await", act_await},     {"say", act_say},
        {"resize", act_resize},   {"mark", act_mark},
        {"tag", act_tag},         {"mask", act_mask},
        {"pause", act_pause},     {"upload", act_upload},
        {"discard", act_discard}, {"attach", act_attach},
        {"save", act_save},       {"report_crash", act_report_crash},
        {"stats", act_stats},     {"ready", act_ready},
        {"settle", act_settle},   {"scribble", act_scribble},
        {"words", act_words},
#ifndef _WIN32
        {"fork", act_fork},
#endif
    };
    size_t length = strcspn(action, ":");
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (strlen(actions[i].name) == length && strncmp(actions[i].name, action, length) == 0) {
            actions[i].run(g, actions[i].run == act_die ? action : action + length + (action[length] == ':'));
            fflush(stdout);
            return;
        }
    }
    CHECK_THAT(game_own_actions && game_own_actions(g, action), "no such action: %s", action);
    fflush(stdout);
}
