/* Keeps FFmpeg off the game's stderr, and turns what it would have printed into the reason for a failure. */
#include "encode/av.h"

#include <libavutil/avutil.h>
#include <libavutil/error.h>
#include <libavutil/log.h>

#include <stdatomic.h>
#include <string.h>

/* The first error names the cause; those after it name its consequences. */
static _Thread_local char first_error[200];

static PRINTF_LIKE(3, 0) void keep_first_error(void *source, int level, const char *format, va_list arguments)
{
    (void)source;
    if (level > AV_LOG_ERROR || first_error[0]) {
        return;
    }
    text_vformat(first_error, sizeof first_error, format, arguments);
    size_t length = strcspn(first_error, "\r\n");
    if (length > 0 && first_error[length - 1] == '.') {
        length--;
    }
    first_error[length] = '\0';
}

void ffmpeg_listen(void)
{
    static atomic_flag installed = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&installed)) {
        av_log_set_level(AV_LOG_ERROR);
        av_log_set_callback(keep_first_error);
    }
    first_error[0] = '\0';
}

bool ffmpeg_failed(problem *why, const char *what, int error)
{
    if (!first_error[0]) {
        av_strerror(error, first_error, sizeof first_error);
    }
    return problem_set(why, "%s: %s", what, first_error);
}

const char *ffmpeg_version(void)
{
    return av_version_info();
}
