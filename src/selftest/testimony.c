/* Both ends of the lines from a check's game to the runner. */
#include "selftest/testimony.h"

#include <stdio.h>
#include <string.h>

static const char *const marks[TOLD_KINDS] = {
    [TOLD_STEP] = "selftest step: ",
    [TOLD_ABSENT] = "selftest absent: ",
    [TOLD_FAILURE] = "selftest failure: ",
    [TOLD_GPU] = "selftest gpu: ",
    [TOLD_DRIVER] = "selftest driver: ",
    [TOLD_RECORDING] = "selftest recording: ",
    [TOLD_EARLY_DROPS] = "selftest early drops: ",
    [TOLD_CAPTURE_NS] = "selftest capture ns: ",
};

void testify(testimony_kind kind, const char *format, ...)
{
    char text[TESTIMONY_LINE_SIZE];
    char line[TESTIMONY_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    text_copy_printable(line, sizeof line, text);
    /* A driver may have left a line unfinished. */
    printf("\n%s%s\n", marks[kind], line);
    fflush(stdout);
}

static void hear_line(testimony *t, const char *line)
{
    for (size_t kind = 0; kind < TOLD_KINDS; kind++) {
        if (text_starts_with(line, marks[kind])) {
            if (kind != TOLD_FAILURE || !t->told[kind][0]) {
                text_copy_printable(t->told[kind], sizeof t->told[kind], line + strlen(marks[kind]));
            }
            t->steps += kind == TOLD_STEP;
            return;
        }
    }
    if (line[0]) {
        text_copy_printable(t->stray, sizeof t->stray, line);
    }
}

void testimony_hear(testimony *t, const char *data, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n' || data[i] == '\r') {
            t->line[t->length] = '\0';
            t->length = 0;
            hear_line(t, t->line);
        } else if (t->length + 1 < sizeof t->line) {
            t->line[t->length++] = data[i];
        }
    }
}
