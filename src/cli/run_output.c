/* `crashcam run --log`: turns what the game prints into marks, a line each, and shows the lines to the trigger. */
#include "cli/run_output.h"

#include "channel/run.h"
#include "channel/status.h"

/* Less than the recorder waits. */
enum { TRIGGER_PATIENCE_MS = CHANNEL_OUTPUT_PATIENCE_MS - 50 };

static void mark_line(run_output *output, size_t index)
{
    run_line *line = &output->lines[index];
    if (line->length > line->marked) {
        channel_push_mark(output->channel, MARKS_OF_OUTPUT, line->written_ns, index == 0 ? "stdout" : "stderr",
                          line->text + line->marked, line->length - line->marked);
    }
    line->marked = line->length;
}

static void end_line(run_output *output, size_t index)
{
    run_line *line = &output->lines[index];
    mark_line(output, index);
    if (line->length > 0) {
        log_trigger_take(output->trigger, line->text, line->length);
    }
    line->length = line->marked = 0;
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

static uint64_t flush(run_output *output, void (*deal_with)(run_output *output, size_t index))
{
    os_monitor_enter(output->monitor);
    for (size_t index = 0; index < COUNT_OF(output->lines); index++) {
        deal_with(output, index);
    }
    os_monitor_leave(output->monitor);
    return log_trigger_taken(output->trigger);
}

uint64_t run_output_end(run_output *output)
{
    return flush(output, end_line);
}

void run_output_answer(run_output *output, uint32_t request)
{
    if (request != output->request) {
        /* A game's last words often have no line end. While it lives the rest may yet come, so only the timeline
         * gets half a line. */
        channel_status status;
        channel_read_status(output->channel, &status);
        output->request = request;
        output->owed_lines = flush(output, status.ending.kind == ENDING_NOT_YET ? mark_line : end_line);
        output->owed_by_ns = os_now_ns() + TRIGGER_PATIENCE_MS * NS_PER_MS;
    }
    if (log_trigger_has_done(output->trigger, output->owed_lines) || os_now_ns() > output->owed_by_ns) {
        channel_give_output(output->channel, request);
    }
}
