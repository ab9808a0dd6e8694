/* The flags of `crashcam run`. */
#include "cli/run_flags.h"

#include "cli/input_flags.h"
#include "cli/log_trigger.h"
#include "encode/video.h"
#include "os/files.h"
#include "store/dsn.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TIMEOUT_MS = 14 * 24 * 3600 * 1000 };

typedef struct typed {
    crashcam_options options;
    uint32_t size[2];
    bool fragmented, save_on_exit, no_stacks, minidump, kill_on_hang;
    const char *on_report, *program;
    crashcam_rect masks[CRASHCAM_MAX_MASKS];
    uint32_t mask_count;
    bool input;
    key_list input_keys;
    hotkey hotkey;
    bool sound, capture_is_given;
    uint32_t capture;
} typed;

/* A fraction or a percentage, and the comma after it. */
static const char *read_fraction(const char *text, float *value, bool last)
{
    char *end;
    *value = strtof(text, &end);
    if (end == text) {
        return NULL;
    }
    *value /= *end == '%' ? 100 : 1;
    end += *end == '%';
    end += strspn(end, " ");
    return *end == (last ? '\0' : ',') && *value >= 0 && *value <= 1 ? end + 1 : NULL;
}

static bool flag_mask(const flag *self, const char *text, problem *why)
{
    typed *t = self->target;
    float values[4];
    for (size_t i = 0; text && i < COUNT_OF(values); i++) {
        text = read_fraction(text, &values[i], i + 1 == COUNT_OF(values));
    }
    /* Pixels would read as a rectangle far off the picture, and hide nothing. */
    if (!text || values[2] == 0 || values[3] == 0) {
        return problem_set(why, "is not X,Y,W,H in fractions of the picture, such as 0.1,0.8,0.4,0.2");
    }
    if (values[0] == 1 || values[1] == 1) {
        return problem_set(why, "lies off the picture, and would hide nothing: X and Y must be less than 1, and "
                                "0,0,1,1 hides everything");
    }
    if (t->mask_count == CRASHCAM_MAX_MASKS) {
        return problem_set(why, "is one too many: the most is %d masks", CRASHCAM_MAX_MASKS);
    }
    t->masks[t->mask_count++] = (crashcam_rect){values[0], values[1], values[2], values[3]};
    return true;
}

static bool flag_pixel_aspect(const flag *self, const char *text, problem *why)
{
    crashcam_options *options = self->target;
    char *end;
    unsigned long width = strtoul(text, &end, 10);
    unsigned long height = *end == ':' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || !width || !height) {
        return problem_set(why, "is not a pixel's width to its height, such as 5:6");
    }
    options->pixel_aspect_width = (uint32_t)width;
    options->pixel_aspect_height = (uint32_t)height;
    return (width <= self->most && height <= self->most &&
            settings_aspect_is_valid((uint32_t)width, (uint32_t)height)) ||
           problem_set(why, "is out of range: from 1:%d to %d:1, in numbers up to %u", SETTINGS_MOST_STRETCH,
                       SETTINGS_MOST_STRETCH, (unsigned)self->most);
}

static bool flag_capture(const flag *self, const char *text, problem *why)
{
    static const char *const names[] = {
        [SETTINGS_CAPTURE_HOOK] = "hook", [SETTINGS_CAPTURE_AUTO] = "auto", [SETTINGS_CAPTURE_WINDOW] = "window"};
    typed *t = self->target;
    t->capture_is_given = true;
    for (t->capture = 0; t->capture < COUNT_OF(names); t->capture++) {
        if (strcmp(text, names[t->capture]) == 0) {
            return true;
        }
    }
    return problem_set(why, "is not auto, hook or window");
}

static bool flag_list(const flag *self, const char *text, problem *why)
{
    run_list *list = self->target;
    if (list->count == self->most) {
        return problem_set(why, "is one too many: the most is %u", (unsigned)self->most);
    }
    list->items[list->count++] = text;
    return text[0] || problem_set(why, "is empty");
}

static bool flag_attachment(const flag *self, const char *text, problem *why)
{
    const char *path = flags_expand_home(text, why);
    return path && flag_list(self, path, why);
}

static bool flag_tag(const flag *self, const char *text, problem *why)
{
    size_t key = strcspn(text, "=");
    return key > 0 && key <= CRASHCAM_MAX_TAG_KEY && text[key]
               ? flag_list(self, text, why)
               : problem_set(why, "is not KEY=VALUE with a key of up to %d bytes", CRASHCAM_MAX_TAG_KEY);
}

/* An empty one is what an unset variable gives in a script, and means none. */
static bool flag_dsn(const flag *self, const char *text, problem *why)
{
    (void)why;
    *(const char **)self->target = text;
    return true;
}

/* In the options 0 is the default, as it is for every field. */
static bool flag_clip_limit(const flag *self, const char *text, problem *why)
{
    uint32_t *limit = self->target;
    if (!flag_count(self, text, why)) {
        return false;
    }
    *limit = *limit ? *limit : CRASHCAM_NO_LIMIT;
    return true;
}

static flags_result read_words(run_flags *out, typed *t, int *count, char **arguments)
{
    crashcam_options *o = &t->options;
    const flag flags[] = {
        {"--dir", "DIR", "where reports go (" CLI_DEFAULT_DIRECTORY ")", flag_path, &o->directory, 0, 0},
        {"--window", "TIME", "footage to keep, 1s to 10m (10s)", flag_duration, &o->window_ms,
         SETTINGS_LEAST_WINDOW_MS, SETTINGS_MOST_WINDOW_MS},
        {"--fps", "N", "frames a second, 1 to 120 (30)", flag_count, &o->fps, 1, SETTINGS_MOST_FPS},
        {"--size", "WxH", "the clip's size; the game is fitted into it (1280x720)", flag_size, t->size,
         SETTINGS_LEAST_SIDE, SETTINGS_MOST_SIDE},
        {"--pixel-aspect", "W:H", "a pixel's shape, such as 5:6 for 320x200 shown at 4:3 (1:1)", flag_pixel_aspect,
         o, 0, SETTINGS_MOST_ASPECT_TERM},
        {"--bitrate", "RATE", "100k to 50M (2000k)", flag_bitrate, &o->bitrate_kbps, SETTINGS_LEAST_KBPS,
         SETTINGS_MOST_KBPS},
        {"--keyframe", "TIME", "between keyframes, 100ms to 10s (1s)", flag_duration, &o->keyframe_ms,
         SETTINGS_LEAST_INTERVAL_MS, SETTINGS_MOST_KEYFRAME_MS},
        {"--encoder", "NAME", "auto, hardware, software or a name from `crashcam doctor` (auto)", flag_text,
         &o->encoder, 0, 0},
        {"--capture", "HOW", "hook, window (read from outside), or auto for either (auto; hook with --dsn)",
         flag_capture, t, 0, 0},
        {"--sound", NULL, "record the game's own sound", flag_switch, &t->sound, 0, 0},
        {"--fragmented", NULL, "write fragmented MP4", flag_switch, &t->fragmented, 0, 0},
        {"--max-clip", "SIZE", "drop the oldest footage to fit, at least 64K (none; 9M with --dsn)", flag_bytes,
         &o->max_clip_bytes, SETTINGS_LEAST_CLIP_BYTES, UINT64_C(1) << 40},
        {"--hang", "TIME", "report after this long with no frame (off)", flag_duration, &o->hang_ms,
         SETTINGS_LEAST_INTERVAL_MS, SETTINGS_MOST_HANG_MS},
        {"--kill-on-hang", NULL, "after that report, end the game and its descendants; status 124", flag_switch,
         &t->kill_on_hang, 0, 0},
        {"--timeout", "TIME", "after this long, report, and end them likewise (off)", flag_duration,
         &out->timeout_ms, SETTINGS_LEAST_INTERVAL_MS, MOST_TIMEOUT_MS},
        {"--save-on-log", "REGEX",
         "report when a line of output matches (POSIX extended); implies --log; repeatable", flag_list,
         &out->log_patterns, 0, LOG_TRIGGER_MOST_PATTERNS},
        {"--after", "TIME", "a saved clip, or a line's, also holds this much of what followed, up to 1m (0)",
         flag_duration, &o->after_ms, 0, SETTINGS_MOST_AFTER_MS},
        {"--save-on-exit", NULL, "report even when the game ends well", flag_switch, &t->save_on_exit, 0, 0},
        {"--no-stacks", NULL, "install no fault handler, and read no thread", flag_switch, &t->no_stacks, 0, 0},
        {"--minidump", NULL, "on Windows, write crash.dmp too; it holds stack memory and paths", flag_switch,
         &t->minidump, 0, 0},
        {"--snapshot", "FILE", "keep a complete, recent clip at this path", flag_path, &o->snapshot_path, 0, 0},
        {"--snapshot-every", "TIME", "how often it is replaced (1s)", flag_duration, &o->snapshot_ms,
         SETTINGS_LEAST_INTERVAL_MS, SETTINGS_MOST_SNAPSHOT_MS},
        {"--keep", "N", "reports to keep (20)", flag_count, &o->keep_reports, 1, SETTINGS_MOST_REPORTS},
        {"--mask", "X,Y,W,H", "black out this area, in fractions from the top left; repeatable", flag_mask, t, 0,
         0},
        {"--log", NULL, "put the game's output on the report's timeline", flag_switch, &out->log, 0, 0},
        {"--input", NULL, "put keys and the mouse on the timeline; typing stays private", flag_switch, &t->input,
         0, 0},
        {"--input-keys", "KEYS", "the character keys that may be named (" KEY_LIST_DEFAULT ")", flag_key_list,
         &t->input_keys, 0, 0},
        {"--hotkey", "KEY", "save a report when the game gets this key, such as F9 or Ctrl+Shift+F9", flag_hotkey,
         &t->hotkey, 0, 0},
        {"--attach", "PATTERN", "copy this file into each report; its name may have * and ?; repeatable",
         flag_attachment, &out->attachments, 0, CRASHCAM_MAX_ATTACHMENTS},
        {"--tag", "KEY=VALUE", "a tag of each report; repeatable", flag_tag, &out->tags, 0, CRASHCAM_MAX_TAGS},
        {"--dsn", "DSN", "send reports to this Sentry project", flag_dsn, &o->sentry_dsn, 0, 0},
        {"--send", "HOW", "the clip goes as replay, attachment or both (both)", flag_send, &o->send, 0, 0},
        {"--sample-rate", "SHARE", "of automatic reports whose clip is uploaded, 0 to 1 (1)", flag_share,
         &o->sample_rate, 0, 0},
        {"--clip-limit", "N", "the most clips uploaded in an hour for one title; 0 for no limit (5)",
         flag_clip_limit, &o->clip_limit, 0, SETTINGS_MOST_CLIP_LIMIT},
        {"--user", "ID", "the user of each report and event", flag_text, &o->user, 0, CRASHCAM_MAX_USER},
        {"--program", "NAME", "the game's name in reports (its executable's)", flag_text, &t->program, 0,
         sizeof out->settings.program - 1},
        {"--release", "NAME", "the game's version", flag_text, &o->release, 0, SETTINGS_MOST_RELEASE},
        {"--environment", "NAME", "such as qa or production", flag_text, &o->environment, 0,
         SETTINGS_MOST_ENVIRONMENT},
        {"--on-report", "PROGRAM", "run it with each report's folder as its argument", flag_path, &t->on_report, 0,
         0},
        {"--verbose", NULL, "say what the recorder is doing", flag_switch, &out->verbose, 0, 0},
    };
    flag_table table = {.command = "run",
                        .usage = "[options] -- GAME [ARGS...]",
                        .about =
                            "Runs a game unchanged. If it crashes, the last seconds become a report with a clip.",
                        .flags = flags,
                        .flag_count = COUNT_OF(flags),
                        .takes_operands = true,
                        .operands_end_flags = true};
    return flags_read(&table, count, arguments);
}

/* Found now: the recorder would find out only after the crash. */
static bool find_program(const char *name, char out[OS_PATH_SIZE], problem *why)
{
    char found[OS_PATH_SIZE];
    bool on_path = path_base_name(name) == name && os_find_in_path(name, found, sizeof found);
    return (os_absolute_path(on_path ? found : name, out, OS_PATH_SIZE) && os_is_program(out)) ||
           problem_set_os(why, "--on-report takes one program, with no arguments, and cannot run %s", name);
}

static bool settle(run_flags *out, typed *t, problem *why)
{
    settings *s = &out->settings;
    t->options.width = t->size[0];
    t->options.height = t->size[1];
    t->options.fragmented = t->fragmented;
    t->options.stacks = !t->no_stacks;
    t->options.minidump = t->minidump;
    if (t->minidump && t->no_stacks) {
        return problem_set(why, "--minidump needs stacks: leave out --no-stacks");
    }
    if (key_list_is_given(&t->input_keys) && !t->input) {
        return problem_set(why, "--input-keys needs --input");
    }
    if (t->kill_on_hang && !t->options.hang_ms) {
        return problem_set(why, "--kill-on-hang needs --hang, such as --hang 30s");
    }
    t->options.program = t->program ? t->program : t->options.program;
    if (t->options.encoder && !video_check_choice(t->options.encoder, why)) {
        return problem_set(why, "--encoder: %s", why->text);
    }
    crashcam_result result = settings_from_options(&t->options, s);
    if (result == CRASHCAM_ERROR_OPTION_SENTRY_DSN && !dsn_check(t->options.sentry_dsn, why)) {
        return problem_set(why, "--dsn: %s", why->text);
    }
    if (result != CRASHCAM_OK) {
        return problem_set(why, "%s", crashcam_result_string(result));
    }
    s->launched = true;
    /* Nothing is uploaded from a route that nobody has asked for. */
    s->capture = t->capture_is_given ? t->capture
                 : s->sentry_dsn[0]  ? SETTINGS_CAPTURE_HOOK
                                     : SETTINGS_CAPTURE_AUTO;
    s->sound = t->sound;
    s->kill_on_hang = t->kill_on_hang;
    s->program_is_given = t->program != NULL;
    out->log = out->log || out->log_patterns.count > 0;
    s->save_on_exit = t->save_on_exit;
    s->input = t->input;
    s->input_keys = t->input_keys;
    s->hotkey = t->hotkey;
    s->mask_count = t->mask_count;
    memcpy(s->masks, t->masks, sizeof s->masks);
    out->directory = t->options.directory;
    return !t->on_report || find_program(t->on_report, s->on_report, why);
}

flags_result run_flags_read(run_flags *out, int count, char **arguments)
{
    typed t = {.options = {.directory = CLI_DEFAULT_DIRECTORY}};
    flags_result result = read_words(out, &t, &count, arguments);
    if (result != FLAGS_READ) {
        return result;
    }
    problem why = {"run needs a game: crashcam run [options] -- GAME [ARGS...]"};
    t.options.program = count > 0 ? path_base_name(arguments[0]) : NULL;
    if (count == 0 || !settle(out, &t, &why)) {
        cli_say("%s", why.text);
        return FLAGS_WRONG;
    }
    return FLAGS_READ;
}
