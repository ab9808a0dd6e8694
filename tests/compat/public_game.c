/* A game that knows only the released public header, so that it builds against any version and for any processor.
 * Its picture is a small copy of game.c's: the frame number along the top, and a magenta secret at the bottom.
 * Usage: public_game DIR [mask] [hold] [stay] [dsn DSN]
 * It says the number of its last frame and crashes; with `stay` it saves a report and waits to be killed. */
#include <crashcam.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 320, HEIGHT = 180, CELLS = 20, FRAMES = 10, SOUND_FRAMES = 1920 };

static void require(crashcam_result result)
{
    if (result != CRASHCAM_OK) {
        printf("failed %s\n", crashcam_result_string(result));
        exit(1);
    }
}

static void print_message(void *user, uint32_t level, const char *message)
{
    (void)user;
    printf("%s %s\n", level == CRASHCAM_LOG_WARNING ? "warning" : "log", message);
}

static void present(crashcam *cam, uint32_t number)
{
    static uint32_t picture[HEIGHT][WIDTH];
    static const float silence[SOUND_FRAMES][2];
    uint32_t code = number | ((number ^ number >> 4 ^ number >> 8 ^ number >> 12 ^ 5) & 15) << 16;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            bool lit = y < HEIGHT / 8 && code >> (x * CELLS / WIDTH) & 1;
            bool secret = y > HEIGHT * 4 / 5 && x > WIDTH * 4 / 5;
            picture[y][x] = lit ? 0xffffff : secret ? 0xff00ff : 0x606060;
        }
    }
    crashcam_pixels pixels = {.struct_size = sizeof pixels, .data = picture, .width = WIDTH, .height = HEIGHT};
    crashcam_audio audio = {.struct_size = sizeof audio, .data = silence, .frames = SOUND_FRAMES};
    require(crashcam_submit_pixels(cam, &pixels));
    require(crashcam_submit_audio(cam, &audio));
}

/* Returns the number of the last frame, which is one that the recorder received. */
static uint32_t play(crashcam *cam)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    for (uint32_t number = 1;; number++) {
        uint64_t captured = stats.frames_captured;
        nanosleep(&(struct timespec){.tv_nsec = 40000000}, NULL);
        present(cam, number);
        require(crashcam_get_stats(cam, &stats));
        if (stats.state == CRASHCAM_STATE_FAILED) {
            crashcam_stop(cam); /* which passes on the last messages */
            require(CRASHCAM_ERROR_RECORDER_FAILED);
        }
        if (stats.frames_encoded >= FRAMES && stats.frames_captured > captured) {
            printf("recorder %u\n", stats.recorder_pid);
            return number;
        }
    }
}

static int find(char **arguments, const char *word)
{
    for (int i = 2; arguments[i]; i++) {
        if (strcmp(arguments[i], word) == 0) {
            return i;
        }
    }
    return 0;
}

int main(int count, char **arguments)
{
    if (count < 2) {
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    int dsn = find(arguments, "dsn");
    crashcam_options options = {.struct_size = sizeof options,
                                .directory = arguments[1],
                                .window_ms = 2000,
                                .width = WIDTH,
                                .height = HEIGHT,
                                .bitrate_kbps = 300,
                                .hold_uploads = find(arguments, "hold") != 0,
                                .sentry_dsn = dsn ? arguments[dsn + 1] : NULL,
                                .log_callback = print_message};
    crashcam *cam;
    require(crashcam_start(&options, &cam));
    require(crashcam_set_tag(cam, "level", "caves"));
    require(crashcam_mark(cam, "loot", "opened the chest"));
    if (find(arguments, "mask")) {
        require(crashcam_set_masks(cam, &(crashcam_rect){0.75f, 0.75f, 0.25f, 0.25f}, 1));
    }
    printf("last %u\n", play(cam));
    if (find(arguments, "stay")) {
        require(crashcam_save(cam, 60000, NULL, 0));
        puts("saved yes");
        pause();
    }
    abort();
}
