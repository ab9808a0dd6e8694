/* Keeps FFmpeg off the game's stderr, and turns what it would have printed into the reason for a failure. */
#ifndef CRASHCAM_ENCODE_AV_H
#define CRASHCAM_ENCODE_AV_H

#include "os/text.h"

/* Forgets what FFmpeg has logged on this thread. Call it before the calls that ffmpeg_failed may explain. */
void ffmpeg_listen(void);

/* Says "`what`: the cause": the first error logged since ffmpeg_listen, or else the text of `error`.
 * Returns false. */
bool ffmpeg_failed(problem *why, const char *what, int error);

/* That of the libraries that are loaded, such as "7.1.2". */
const char *ffmpeg_version(void);

#endif
