/* The forms that a summary is written in. `base` is the folder that it will be in, from link_absolute_path. */
#ifndef CRASHCAM_SUMMARY_FORMATS_H
#define CRASHCAM_SUMMARY_FORMATS_H

#include "report/markup.h"
#include "summary/bugs.h"

typedef void summary_format(markup *out, const bug_list *list, const char *base);

summary_format summary_html, summary_junit, summary_markdown;

#endif
