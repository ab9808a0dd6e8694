/* `crashcam run --log`: turns what the game prints into marks, a line each. */
#ifndef CRASHCAM_CLI_RUN_OUTPUT_H
#define CRASHCAM_CLI_RUN_OUTPUT_H

#include "channel/marks.h"

typedef struct run_line {
    char text[CRASHCAM_MAX_MARK_TEXT + 4]; /* a little more than fits, so that the cut is seen and counted */
    size_t length;
    int64_t written_ns; /* when its text last grew */
    enum { LINE_PLAIN, LINE_ESCAPE, LINE_CONTROL_SEQUENCE } state;
} run_line;

typedef struct run_output {
    channel *channel;
    os_monitor *monitor;
    run_line lines[2];
} run_output;

/* `stream` is 1 or 2. */
void run_output_take(run_output *output, int stream, const char *data, size_t size);
/* Ends the lines in progress: a game's last words often have no line end. */
void run_output_flush(run_output *output);

#endif
