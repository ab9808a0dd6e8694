/* The command line of `crashcam run`, and the output that --log reads. NULs separate the input's words. */
#include "cli/run_flags.h"
#include "cli/run_output.h"
#include "client/fixture.h"
#include "support/fuzz.h"

static void read_as_output(const uint8_t *input, size_t size)
{
    static run_output output;
    static queue_reader reader;
    if (!output.channel) {
        output = (run_output){.channel = small_channel(false), .monitor = os_monitor_create()};
        reader = queue_open(output.channel->marks[MARKS_OF_OUTPUT].q);
    }
    run_output_take(&output, 1, (const char *)input, size);
    run_output_end(&output);
    channel_mark mark;
    for (size_t length; queue_pop(&reader, 1, true, &mark, &length);) {
        char again[sizeof mark.text];
        const char *text = mark.text + sizeof "stdout";
        length -= (size_t)(text - (char *)&mark);
        CHECK(length <= CRASHCAM_MAX_MARK_TEXT && !memchr(text, '\x1b', length) && !memchr(text, '\n', length));
        CHECK(text_copy_utf8(again, sizeof again, text, length) && memcmp(again, text, length) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    static run_flags flags;
    char *text = calloc(1, size + 1);
    char *words[200];
    int count = 0;
    CHECK(text);
    memcpy(text, input, size);
    for (char *word = text; word < text + size && count + 1 < (int)COUNT_OF(words); word += strlen(word) + 1) {
        words[count++] = word;
    }
    memset(&flags, 0, sizeof flags);
    if (run_flags_read(&flags, count, words) == FLAGS_READ) {
        CHECK(settings_check(&flags.settings) == CRASHCAM_OK && words[0]);
    }
    free(text);
    read_as_output(input, size);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char flags[] =
        "--window=1.5m\0--size=640x360\0--bitrate=2M\0--max-clip=9MiB\0--fps=60\0--tag\0a=b\0"
        "--attach=~/game.log\0--mask=.1,10%,0.4,0.2\0--log\0--\0game\0\x1b[1;31mred\x1b[0m\r\ncaf\xc3\xa9\n";
    add(flags, sizeof flags);
}
