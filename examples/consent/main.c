/* A game that sends nothing without asking. It crashes; run it again, and it asks about that crash.
 *
 *     example_consent DIRECTORY DSN */
#include <crashcam.h>
#include <crashcam_reports.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A real game shows a dialog, and can play `clip_path` in it. */
static char ask_player(const crashcam_report_info *report)
{
    printf("An earlier session left a %s report.\n", report->reason);
    if (report->clip_bytes > 0) {
        printf("It has a video of the last moments: %s\n", report->clip_path);
    }
    printf("Send it to the developers? [y]es, [n]o and delete it, ask [l]ater\n");
    fflush(stdout);
    char answer[64];
    return *(fgets(answer, sizeof answer, stdin) ? answer : "l");
}

static crashcam_result settle_report(const crashcam_reports *reports, size_t index)
{
    crashcam_report_info report = {.struct_size = sizeof report};
    crashcam_result result = crashcam_reports_get(reports, index, &report);
    if (report.state == CRASHCAM_REPORT_QUEUED) {
        /* The player has said yes before, and the network was down. */
        return crashcam_reports_send(reports, index);
    }
    if (report.state != CRASHCAM_REPORT_HELD) {
        return result;
    }
    switch (ask_player(&report)) {
    case 'y':
        return crashcam_reports_send(reports, index);
    case 'n':
        return crashcam_reports_delete(reports, index);
    default:
        return CRASHCAM_OK;
    }
}

static void tell_failure(crashcam_result result)
{
    if (result != CRASHCAM_OK && result != CRASHCAM_OFF) {
        fprintf(stderr, "crashcam: %s\n", crashcam_result_string(result));
    }
}

static void settle_earlier_reports(const char *directory)
{
    crashcam_reports *reports;
    tell_failure(crashcam_reports_open(
        &(crashcam_reports_options){.struct_size = sizeof(crashcam_reports_options), .directory = directory},
        &reports));
    for (size_t i = 0; i < crashcam_reports_count(reports); i++) {
        tell_failure(settle_report(reports, i));
    }
    crashcam_reports_close(reports);
}

/* One second of a screen that fades in. */
static void play(crashcam *cam)
{
    enum { SIDE = 128 };
    static uint8_t pixels[SIDE * SIDE * 4];
    clock_t start = clock();
    for (clock_t elapsed = 0; elapsed < CLOCKS_PER_SEC; elapsed = clock() - start) {
        memset(pixels, (int)(255.0 * (double)elapsed / CLOCKS_PER_SEC), sizeof pixels);
        crashcam_submit_pixels(
            cam, &(crashcam_pixels){
                     .struct_size = sizeof(crashcam_pixels), .data = pixels, .width = SIDE, .height = SIDE});
    }
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fprintf(stderr, "usage: example_consent DIRECTORY DSN\n");
        return 2;
    }
    settle_earlier_reports(arguments[1]);

    crashcam *cam;
    tell_failure(crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options),
                                                    .directory = arguments[1],
                                                    .sentry_dsn = arguments[2],
                                                    .hold_uploads = 1,
                                                    .width = 128,
                                                    .height = 128},
                                &cam));
    play(cam);
    abort();
}
