/* A game with a window, which gives its pictures to `crashcam run` and leaves its input to the hook. It says each
 * key that it gets. F1 crashes it, F2 pauses and resumes, F3 discards, and F4 submits events of its own.
 * Usage: input_game WAY */
#include "crashcam_input.h"
#include "os/os.h"
#include "support/check.h"
#include "window.h"

static crashcam *cam;

static void submit_own_events(void)
{
    static const crashcam_input events[] = {
        {.kind = CRASHCAM_INPUT_PAD_BUTTON, .pad = 1, .code = CRASHCAM_PAD_X, .state = CRASHCAM_PRESSED},
        {.kind = CRASHCAM_INPUT_PAD_AXIS, .code = CRASHCAM_AXIS_LEFT_Y, .x = -0.52f},
        {.kind = CRASHCAM_INPUT_ACTION, .name = "<b>jump</b>", .state = CRASHCAM_PRESSED}};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        crashcam_input event = events[i];
        event.struct_size = sizeof event;
        CHECK(crashcam_submit_input(cam, &event) == CRASHCAM_OK);
    }
}

void game_take_key(int function_key)
{
    static bool paused;
    if (function_key == 1) {
        abort();
    } else if (function_key == 2) {
        paused = !paused;
        crashcam_set_paused(cam, paused);
    } else if (function_key == 3) {
        crashcam_discard(cam);
    } else if (function_key == 4) {
        submit_own_events();
    }
    printf("key %d\n", function_key);
    fflush(stdout);
}

int main(int count, char **arguments)
{
    static uint32_t pixels[WINDOW_WIDTH * WINDOW_HEIGHT];
    crashcam_pixels picture = {
        .struct_size = sizeof picture, .data = pixels, .width = WINDOW_WIDTH, .height = WINDOW_HEIGHT};
    CHECK(count == 2);
    CHECK(crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options)}, &cam) == CRASHCAM_OK);
    window_open(arguments[1], &picture);
    for (uint32_t frame = 0; frame < 6000; frame++) {
        window_pump();
        pixels[frame] = 0xffffff;
        CHECK(crashcam_submit_pixels(cam, &picture) == CRASHCAM_OK);
        if (frame == 20) {
            crashcam_stats stats = {.struct_size = sizeof stats};
            crashcam_get_stats(cam, &stats);
            printf("ready %llu %u\n", (unsigned long long)picture.window, (unsigned)stats.recorder_pid);
            fflush(stdout);
        }
        os_sleep_ms(15);
    }
    return 1;
}
