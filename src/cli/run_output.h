/* `crashcam run --log`: turns what the game prints into marks, a line each, and shows the lines to the trigger. */
#ifndef CRASHCAM_CLI_RUN_OUTPUT_H
#define CRASHCAM_CLI_RUN_OUTPUT_H

#include "channel/marks.h"
#include "cli/log_trigger.h"

typedef struct run_line {
    char text[LOG_TRIGGER_LINE_BYTES];
    size_t length;
    size_t marked;      /* how much of it a cut has made a mark of already */
    int64_t written_ns; /* when its text last grew */
    enum { LINE_PLAIN, LINE_ESCAPE, LINE_CONTROL_SEQUENCE } state;
} run_line;

typedef struct run_output {
    channel *channel;
    log_trigger *trigger; /* or null */
    os_monitor *monitor;
    run_line lines[2];

    /* The recorder's last request, what the trigger must get through before the answer, and by when. */
    uint32_t request;
    uint64_t owed_lines;
    int64_t owed_by_ns;
} run_output;

/* `stream` is 1 or 2. */
void run_output_take(run_output *output, int stream, const char *data, size_t size);
/* Once what is in the pipes has been taken: answers the recorder's request to catch up, if it can yet. */
void run_output_answer(run_output *output, uint32_t request);
/* At the game's end: ends the lines in progress. Returns how many the trigger has taken. */
uint64_t run_output_end(run_output *output);

#endif
