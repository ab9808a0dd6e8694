/* Relative links, so that a summary and its reports can be moved or served together. */
#ifndef CRASHCAM_SUMMARY_LINKS_H
#define CRASHCAM_SUMMARY_LINKS_H

#include "os/files.h"
#include "report/markup.h"

/* An absolute path with no "..", which is resolved as a browser would. */
bool link_absolute_path(const char *path, char out[OS_PATH_SIZE]);

/* Writes the URL of `file` in `folder`, for a page in `base`. Both are from link_absolute_path. */
void link_write(markup *out, const char *base, const char *folder, const char *file);

#endif
