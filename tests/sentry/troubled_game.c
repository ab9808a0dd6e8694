/* A linked game that ends in a way that only a game can tell of: troubled_game DIRECTORY DSN HOW
 *   exceptions  survives one script error from two callers, under a clip limit of 1, and then a fatal one ends it
 *   slow        dies by SIGSEGV after a handler that takes 4 s
 *   slow-noted  the same, but the handler first calls crashcam_note_fault
 * It prints "last_frame MS", the date of its last frame. */
#include "crashcam.h"
#include "os/os.h"
#include "support/check.h"

#include <inttypes.h>
#include <signal.h>

enum { SIDE = 128, PATIENCE_MS = 20000 };

static crashcam *cam;
static bool notes_fault;

static void play(void)
{
    static uint32_t pixels[SIDE * SIDE];
    crashcam_stats stats = {.struct_size = sizeof stats};
    int64_t last_frame_ms = 0;
    while (stats.frames_encoded < 5) {
        os_sleep_ms(40);
        last_frame_ms = os_wall_ms();
        crashcam_submit_pixels(
            cam, &(crashcam_pixels){
                     .struct_size = sizeof(crashcam_pixels), .data = pixels, .width = SIDE, .height = SIDE});
        CHECK(crashcam_get_stats(cam, &stats) == CRASHCAM_OK);
    }
    printf("last_frame %" PRId64 "\n", last_frame_ms);
    fflush(stdout);
}

static void throw_from(const char *caller, const char *type, bool fatal)
{
    const crashcam_frame frames[] = {{.function = "Bag.Take", .file = "/home/Ann/bag.cs", .line = 3},
                                     {.function = caller}};
    crashcam_exception exception = {.struct_size = sizeof exception,
                                    .fatal = fatal,
                                    .type = type,
                                    .message = "no item",
                                    .frames = frames,
                                    .frame_count = COUNT_OF(frames)};
    CHECK(crashcam_report_exception(cam, &exception, PATIENCE_MS, NULL, 0) == CRASHCAM_OK);
}

static void on_fault(int number)
{
    /* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): both are async-signal-safe. */
    if (notes_fault) {
        crashcam_note_fault(cam, (uint32_t)number);
    }
    os_sleep_ms(4000);
    /* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */
    signal(number, SIG_DFL);
    raise(number);
}

int main(int count, char **arguments)
{
    CHECK(count == 4);
    crashcam_options options = {.struct_size = sizeof options,
                                .directory = arguments[1],
                                .sentry_dsn = arguments[2],
                                .width = SIDE,
                                .height = SIDE,
                                .clip_limit = 1};
    CHECK(crashcam_start(&options, &cam) == CRASHCAM_OK);
    play();
    if (strcmp(arguments[3], "exceptions") == 0) {
        throw_from("Player.Use", "KeyError", false);
        throw_from("Shop.Sell", "KeyError", false);
        throw_from("Game.Update", "NullReferenceException", true);
        return 1;
    }
    notes_fault = strcmp(arguments[3], "slow-noted") == 0;
    signal(SIGSEGV, on_fault);
    return raise(SIGSEGV);
}
