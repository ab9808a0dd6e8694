/* `crashcam run --log`: turns what the game prints into marks, a line each. */
#include "cli/run_output.h"

static void end_line(run_output *output, size_t index)
{
    run_line *line = &output->lines[index];
    if (line->length > 0) {
        channel_push_mark(output->channel, MARKS_OF_OUTPUT, line->written_ns, index == 0 ? "stdout" : "stderr",
                          line->text, line->length);
    }
    line->length = 0;
    line->state = LINE_PLAIN;
}

/* Leaves out a terminal's colours and cursor movements. */
static void add_byte(run_line *line, char byte, int64_t now_ns)
{
    if (byte == '\x1b') {
        line->state = LINE_ESCAPE;
    } else if (line->state == LINE_ESCAPE) {
        line->state = byte == '[' ? LINE_CONTROL_SEQUENCE : LINE_PLAIN;
    } else if (line->state == LINE_CONTROL_SEQUENCE) {
        line->state = byte >= '@' && byte <= '~' ? LINE_PLAIN : LINE_CONTROL_SEQUENCE;
    } else if (line->length < sizeof line->text) {
        line->text[line->length++] = byte;
        line->written_ns = now_ns;
    }
}

void run_output_take(run_output *output, int stream, const char *data, size_t size)
{
    size_t index = stream == 2;
    int64_t now_ns = os_now_ns();
    os_monitor_enter(output->monitor);
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n' || data[i] == '\r') {
            end_line(output, index);
        } else {
            add_byte(&output->lines[index], data[i], now_ns);
        }
    }
    os_monitor_leave(output->monitor);
}

void run_output_flush(run_output *output)
{
    os_monitor_enter(output->monitor);
    for (size_t index = 0; index < COUNT_OF(output->lines); index++) {
        end_line(output, index);
    }
    os_monitor_leave(output->monitor);
}
