/* The defaults and the ranges of the options. */
#include "channel/settings.h"

#include "os/files.h"
#include "store/dsn.h"

#include <string.h>

/* What a report's folder and its longest file name add to the directory. */
enum { ROOM_BELOW_DIRECTORY = 400, ROOM_AFTER_SNAPSHOT = 64 };

static uint32_t or_default(uint32_t value, uint32_t fallback)
{
    return value ? value : fallback;
}

static bool copy_label(char *out, size_t most, const char *text)
{
    return text_copy_utf8(out, most + 1, text, text ? strlen(text) : 0);
}

static bool copy_path(char out[OS_PATH_SIZE], const char *path)
{
    return !path || !path[0] || os_absolute_path(path, out, OS_PATH_SIZE);
}

static crashcam_result copy_texts(const crashcam_options *options, settings *s)
{
    copy_label(s->program, sizeof s->program - 1, options->program);
    const char *encoder = options->encoder && options->encoder[0] ? options->encoder : "auto";
    /* An empty DSN is how a build turns uploads off; one from a file may be only a line end. */
    const char *address = options->sentry_dsn ? options->sentry_dsn + strspn(options->sentry_dsn, " \t\r\n") : "";
    return !copy_path(s->directory, options->directory)                       ? CRASHCAM_ERROR_OPTION_DIRECTORY
           : !copy_path(s->snapshot_path, options->snapshot_path)             ? CRASHCAM_ERROR_OPTION_SNAPSHOT_PATH
           : !text_copy(s->encoder, sizeof s->encoder, encoder)               ? CRASHCAM_ERROR_OPTION_ENCODER
           : !text_copy(s->sentry_dsn, sizeof s->sentry_dsn, address)         ? CRASHCAM_ERROR_OPTION_SENTRY_DSN
           : !copy_label(s->release, SETTINGS_MOST_RELEASE, options->release) ? CRASHCAM_ERROR_OPTION_RELEASE
           : !copy_label(s->user, CRASHCAM_MAX_USER, options->user)           ? CRASHCAM_ERROR_OPTION_USER
           : !copy_label(s->environment, SETTINGS_MOST_ENVIRONMENT, options->environment)
               ? CRASHCAM_ERROR_OPTION_ENVIRONMENT
               : CRASHCAM_OK;
}

crashcam_result settings_from_options(const crashcam_options *options, settings *s)
{
    memset(s, 0, sizeof *s);
    s->window_ms = or_default(options->window_ms, 10000);
    s->fps = or_default(options->fps, 30);
    s->width = or_default(options->width, 1280);
    s->height = or_default(options->height, 720);
    s->bitrate_kbps = or_default(options->bitrate_kbps, 2000);
    s->keyframe_ms = or_default(options->keyframe_ms, 1000);
    s->snapshot_ms = or_default(options->snapshot_ms, 1000);
    s->keep_reports = or_default(options->keep_reports, 20);
    s->fragmented = options->fragmented != 0;
    s->clip_limit = options->clip_limit;
    s->stacks = options->stacks != 0;
    s->minidump = options->minidump != 0;
    s->send = options->send;
    s->sample_rate = options->sample_rate;
    s->pixel_aspect_width = options->pixel_aspect_width;
    s->pixel_aspect_height = options->pixel_aspect_height;
    s->after_ms = options->after_ms;
    s->hang_ms = options->hang_ms;
    s->sentry_mode = options->sentry_mode;
    crashcam_result result = copy_texts(options, s);
    /* Sentry takes a replay of 10 MiB, with its event and breadcrumbs. */
    s->max_clip_bytes = options->max_clip_bytes || !s->sentry_dsn[0] ? options->max_clip_bytes : 9 << 20;
    return result == CRASHCAM_OK ? settings_check(s) : result;
}

static bool within(uint32_t value, uint32_t least, uint32_t most)
{
    return value >= least && value <= most;
}

static bool is_side(uint32_t side)
{
    return within(side, SETTINGS_LEAST_SIDE, SETTINGS_MOST_SIDE) && side % 2 == 0;
}

#define ENDS_WITHIN(text, room) (memchr(text, '\0', sizeof(text) - (room)) != NULL)

/* Only the recorder knows which encoders there are; this much tells a name from a slip of the pen. */
static bool is_encoder(const char *name)
{
    return strcmp(name, "auto") == 0 || strcmp(name, "hardware") == 0 || strcmp(name, "software") == 0 ||
           (strstr(name, "264") && name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '\0');
}

/* By the bits, because a game that builds us with -ffast-math would have isfinite optimised away. */
static bool is_finite(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x7f800000) != 0x7f800000;
}

static bool is_sample_rate(float rate)
{
    return is_finite(rate) && (rate == CRASHCAM_SAMPLE_NONE || (rate >= 0 && rate <= 1));
}

bool settings_aspect_is_valid(uint32_t width, uint32_t height)
{
    return width <= SETTINGS_MOST_ASPECT_TERM && height <= SETTINGS_MOST_ASPECT_TERM &&
           width <= height * SETTINGS_MOST_STRETCH && height <= width * SETTINGS_MOST_STRETCH;
}

bool settings_mask_is_valid(crashcam_rect mask)
{
    return is_finite(mask.x) && is_finite(mask.y) && is_finite(mask.width) && is_finite(mask.height) &&
           mask.width >= 0 && mask.height >= 0;
}

static bool masks_are_valid(const settings *s)
{
    bool valid = s->mask_count <= CRASHCAM_MAX_MASKS;
    for (uint32_t i = 0; valid && i < s->mask_count; i++) {
        valid = settings_mask_is_valid(s->masks[i]);
    }
    return valid;
}

crashcam_result settings_check(const settings *s)
{
    const struct {
        bool holds;
        crashcam_result otherwise;
    } rules[] = {
        {ENDS_WITHIN(s->directory, ROOM_BELOW_DIRECTORY) && s->directory[0], CRASHCAM_ERROR_OPTION_DIRECTORY},
        {within(s->window_ms, SETTINGS_LEAST_WINDOW_MS, SETTINGS_MOST_WINDOW_MS), CRASHCAM_ERROR_OPTION_WINDOW_MS},
        {within(s->fps, 1, SETTINGS_MOST_FPS), CRASHCAM_ERROR_OPTION_FPS},
        {is_side(s->width) && is_side(s->height), CRASHCAM_ERROR_OPTION_SIZE},
        {within(s->bitrate_kbps, SETTINGS_LEAST_KBPS, SETTINGS_MOST_KBPS), CRASHCAM_ERROR_OPTION_BITRATE_KBPS},
        {within(s->keyframe_ms, SETTINGS_LEAST_INTERVAL_MS, SETTINGS_MOST_KEYFRAME_MS),
         CRASHCAM_ERROR_OPTION_KEYFRAME_MS},
        {ENDS_WITHIN(s->encoder, 0) && is_encoder(s->encoder), CRASHCAM_ERROR_OPTION_ENCODER},
        {!s->max_clip_bytes || s->max_clip_bytes >= SETTINGS_LEAST_CLIP_BYTES,
         CRASHCAM_ERROR_OPTION_MAX_CLIP_BYTES},
        {!s->hang_ms || within(s->hang_ms, SETTINGS_LEAST_INTERVAL_MS, SETTINGS_MOST_HANG_MS),
         CRASHCAM_ERROR_OPTION_HANG_MS},
        {ENDS_WITHIN(s->snapshot_path, ROOM_AFTER_SNAPSHOT), CRASHCAM_ERROR_OPTION_SNAPSHOT_PATH},
        {within(s->snapshot_ms, SETTINGS_LEAST_INTERVAL_MS, SETTINGS_MOST_SNAPSHOT_MS),
         CRASHCAM_ERROR_OPTION_SNAPSHOT_MS},
        {within(s->keep_reports, 1, SETTINGS_MOST_REPORTS), CRASHCAM_ERROR_OPTION_KEEP_REPORTS},
        {ENDS_WITHIN(s->sentry_dsn, 0) && (!s->sentry_dsn[0] || dsn_check(s->sentry_dsn, NULL)),
         CRASHCAM_ERROR_OPTION_SENTRY_DSN},
        {s->sentry_mode <= CRASHCAM_SENTRY_REPLAY_ONLY, CRASHCAM_ERROR_OPTION_SENTRY_MODE},
        {ENDS_WITHIN(s->release, 0), CRASHCAM_ERROR_OPTION_RELEASE},
        {ENDS_WITHIN(s->environment, 0), CRASHCAM_ERROR_OPTION_ENVIRONMENT},
        {s->clip_limit <= SETTINGS_MOST_CLIP_LIMIT || s->clip_limit == CRASHCAM_NO_LIMIT,
         CRASHCAM_ERROR_OPTION_CLIP_LIMIT},
        {s->send <= CRASHCAM_SEND_ATTACHMENT, CRASHCAM_ERROR_OPTION_SEND},
        {ENDS_WITHIN(s->user, 0), CRASHCAM_ERROR_OPTION_USER},
        {is_sample_rate(s->sample_rate), CRASHCAM_ERROR_OPTION_SAMPLE_RATE},
        {settings_aspect_is_valid(s->pixel_aspect_width, s->pixel_aspect_height),
         CRASHCAM_ERROR_OPTION_PIXEL_ASPECT},
        {s->after_ms <= SETTINGS_MOST_AFTER_MS, CRASHCAM_ERROR_OPTION_AFTER_MS},
        {masks_are_valid(s), CRASHCAM_ERROR_MASKS},
        {ENDS_WITHIN(s->id, 0) && ENDS_WITHIN(s->program, 0) && ENDS_WITHIN(s->on_report, 0),
         CRASHCAM_ERROR_ARGUMENT},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (!rules[i].holds) {
            return rules[i].otherwise;
        }
    }
    return CRASHCAM_OK;
}

uint32_t settings_clip_limit(const settings *s)
{
    return s->clip_limit == CRASHCAM_NO_LIMIT ? 0 : or_default(s->clip_limit, 5);
}

float settings_sample_rate(const settings *s)
{
    return s->sample_rate < 0 ? 0 : s->sample_rate > 0 ? s->sample_rate : 1;
}

bool settings_switched_off(void)
{
    char value[64] = "";
    if (!os_get_environment("CRASHCAM_DISABLE", value, sizeof value)) {
        /* One that is too long to read is no word for no. */
        return strlen(value) == sizeof value - 1;
    }
    /* A batch file leaves spaces and quotes in a value, and a script from Windows a carriage return. */
    char word[sizeof value];
    size_t length = 0;
    for (const char *c = value; *c; c++) {
        if (!strchr(" \t\r\n\"'", *c)) {
            word[length++] = *c >= 'A' && *c <= 'Z' ? (char)(*c - 'A' + 'a') : *c;
        }
    }
    word[length] = '\0';
    static const char *const noes[] = {"", "0", "false", "f", "no", "n", "off"};
    for (size_t i = 0; i < COUNT_OF(noes); i++) {
        if (strcmp(word, noes[i]) == 0) {
            return false;
        }
    }
    return true;
}
