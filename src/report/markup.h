/* Puts users' text into HTML or XML so that it stays text. */
#ifndef CRASHCAM_REPORT_MARKUP_H
#define CRASHCAM_REPORT_MARKUP_H

#include "os/text.h"

#include <libavutil/bprint.h>

/* A text that grows as far as memory allows. A failure is remembered until markup_finish. */
typedef AVBPrint markup;

void markup_start(markup *out);
/* The text, to free(); null if memory ran out. */
char *markup_finish(markup *out);

/* As it is. */
void markup_raw(markup *out, const char *raw);
void markup_format(markup *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* For an element or a quoted attribute. What XML forbids becomes a space or U+FFFD; line breaks stay. */
void markup_text(markup *out, const char *text);
/* The text between two pieces of markup. */
void markup_wrap(markup *out, const char *before, const char *text, const char *after);
/* A relative path as a URL, which needs no further escape in HTML, XML or Markdown. */
void markup_url(markup *out, const char *path);
/* Copies a template up to `marker`, and returns what follows that. With no such marker it copies all. */
const char *markup_until(markup *out, const char *template, const char *marker);

#endif
