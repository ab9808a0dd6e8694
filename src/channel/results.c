/* The sentence for each result. Both sides say them, so they lie below both. */
#include "crashcam.h"
#include "os/text.h"

const char *crashcam_result_string(crashcam_result result)
{
    static const struct {
        crashcam_result result;
        const char *text;
    } sentences[] = {
        {CRASHCAM_OK, "no error"},
        {CRASHCAM_OFF, "nothing is being recorded"},
        {CRASHCAM_ERROR_ARGUMENT, "an argument is missing or out of range"},
        {CRASHCAM_ERROR_STRUCT_SIZE, "struct_size is wrong: set it to sizeof the struct"},
        {CRASHCAM_ERROR_UNKNOWN_FIELD, "a field is set that this version of crashcam does not know"},
        {CRASHCAM_ERROR_OUT_OF_MEMORY, "out of memory"},
        {CRASHCAM_ERROR_SYSTEM, "the system refused shared memory, a thread or a file"},
        {CRASHCAM_ERROR_DIRECTORY, "the directory cannot be made or written to"},
        {CRASHCAM_ERROR_RECORDER_NOT_FOUND,
         "the recorder (the crashcam executable) was not found: put it beside the game, or set recorder_path"},
        {CRASHCAM_ERROR_RECORDER_FAILED, "the recorder cannot be started, or has died too often"},
        {CRASHCAM_ERROR_TIMEOUT, "the work was not finished within the timeout"},
        {CRASHCAM_ERROR_NO_CLIP, "the report has no clip: its report.json says why"},
        {CRASHCAM_ERROR_REPORT, "the report could not be written: the stats' last_error says why"},
        {CRASHCAM_ERROR_PATH_SIZE, "the path does not fit its buffer: give CRASHCAM_PATH_SIZE bytes"},
        {CRASHCAM_ERROR_LIMIT, "past a limit on tags, attachments, recordings or waiting saves"},
        {CRASHCAM_ERROR_MASKS,
         "more than 64 masks, or one that is not finite or has a negative size: the picture is black"},
        {CRASHCAM_ERROR_FORMAT, "the format or colour space is not supported"},
        {CRASHCAM_ERROR_PICTURE_SIZE, "a side of the picture is over 16384, or its stride is less than a row"},
        {CRASHCAM_ERROR_GRAPHICS, "the graphics API refused the capture: the stats' last_error says why"},
        {CRASHCAM_ERROR_DEVICE_LOST, "the graphics device is lost"},
        {CRASHCAM_ERROR_NOT_FOUND, "there is no such report"},
        {CRASHCAM_ERROR_OPTION_DIRECTORY, "the directory option is missing or too long"},
        {CRASHCAM_ERROR_OPTION_WINDOW_MS, "window_ms must be from 1000 to 600000"},
        {CRASHCAM_ERROR_OPTION_FPS, "fps must be from 1 to 120"},
        {CRASHCAM_ERROR_OPTION_SIZE, "width and height must be even, from 128 to 4096"},
        {CRASHCAM_ERROR_OPTION_BITRATE_KBPS, "bitrate_kbps must be from 100 to 50000"},
        {CRASHCAM_ERROR_OPTION_KEYFRAME_MS, "keyframe_ms must be from 100 to 10000"},
        {CRASHCAM_ERROR_OPTION_ENCODER,
         "encoder must be auto, hardware, software or an H.264 encoder's libavcodec name"},
        {CRASHCAM_ERROR_OPTION_MAX_CLIP_BYTES, "max_clip_bytes must be at least 65536"},
        {CRASHCAM_ERROR_OPTION_HANG_MS, "hang_ms must be from 100 to 3600000"},
        {CRASHCAM_ERROR_OPTION_SNAPSHOT_PATH, "snapshot_path is too long, or cannot be written to"},
        {CRASHCAM_ERROR_OPTION_SNAPSHOT_MS, "snapshot_ms must be from 100 to 600000"},
        {CRASHCAM_ERROR_OPTION_KEEP_REPORTS, "keep_reports must be from 1 to 10000"},
        {CRASHCAM_ERROR_OPTION_SENTRY_DSN, "sentry_dsn is not a DSN of the form https://KEY@HOST/PROJECT"},
        {CRASHCAM_ERROR_OPTION_SENTRY_MODE, "sentry_mode is not a CRASHCAM_SENTRY_ value"},
        {CRASHCAM_ERROR_OPTION_RELEASE, "release is over 200 bytes"},
        {CRASHCAM_ERROR_OPTION_ENVIRONMENT, "environment is over 64 bytes"},
        {CRASHCAM_ERROR_OPTION_CLIP_LIMIT, "clip_limit must be from 1 to 1000, or CRASHCAM_NO_LIMIT"},
        {CRASHCAM_ERROR_OPTION_SEND, "send is not a CRASHCAM_SEND_ value"},
        {CRASHCAM_ERROR_OPTION_USER, "user is over 128 bytes"},
        {CRASHCAM_ERROR_OPTION_SAMPLE_RATE, "sample_rate must be from 0 to 1, or CRASHCAM_SAMPLE_NONE"},
        {CRASHCAM_ERROR_OPTION_PIXEL_ASPECT,
         "pixel_aspect_width and pixel_aspect_height must each be from 1 to 1000, in a ratio from 1:4 to 4:1"},
        {CRASHCAM_ERROR_OPTION_AFTER_MS, "after_ms must be at most 60000"},
    };
    for (size_t i = 0; i < COUNT_OF(sentences); i++) {
        if (sentences[i].result == result) {
            return sentences[i].text;
        }
    }
    return "an error of a later version of crashcam";
}
