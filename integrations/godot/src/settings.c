/* One row a setting: its name, its default, its editor and the field that it fills. */
#include "settings.h"

#include "engine.h"

#include <string.h>

enum { HINT_NONE = 0, HINT_RANGE = 1, HINT_ENUM = 2, HINT_ENUM_SUGGESTION = 3 };

typedef struct setting {
    const char *name;
    size_t offset; /* of a uint32_t for a bool or an int, of a float, or of a setting_text */
    variant_type type;
    int32_t number;
    const char *text;
    int32_t hint;
    const char *hint_text;
} setting;

#define FIELD(name, field) "crashcam/" name, offsetof(project_settings, field)
#define SWITCH(initial) .type = TYPE_BOOL, .number = (initial)
#define RANGE(initial, range) .type = TYPE_INT, .number = (initial), .hint = HINT_RANGE, .hint_text = (range)
#define WORDS(initial) .type = TYPE_STRING, .text = (initial)

static const setting settings[] = {
    {FIELD("recording/enabled", enabled), SWITCH(true)},
    {FIELD("recording/window_ms", options.window_ms), RANGE(10000, "1000,600000")},
    {FIELD("recording/fps", options.fps), RANGE(30, "1,120")},
    {FIELD("recording/width", options.width), RANGE(1280, "128,4096,2")},
    {FIELD("recording/height", options.height), RANGE(720, "128,4096,2")},
    {FIELD("recording/bitrate_kbps", options.bitrate_kbps), RANGE(2000, "100,50000")},
    {FIELD("recording/encoder", encoder), WORDS("auto"), .hint = HINT_ENUM_SUGGESTION,
     .hint_text = "auto,hardware,software"},
    {FIELD("recording/sound", sound), SWITCH(true)},
    {FIELD("recording/log", log), SWITCH(true)},
    {FIELD("recording/input", input), SWITCH(false)},
    {FIELD("recording/input_keys", input_keys), WORDS("WASD")},

    {FIELD("reports/directory", directory), WORDS("user://crashcam")},
    {FIELD("reports/keep", options.keep_reports), RANGE(20, "1,10000")},
    {FIELD("reports/stacks", options.stacks), SWITCH(true)},
    {FIELD("reports/minidump", options.minidump), SWITCH(false)},
    {FIELD("reports/script_errors", script_errors), SWITCH(true)},
    {FIELD("reports/pushed_errors", pushed_errors), SWITCH(false)},
    {FIELD("reports/hang_ms", options.hang_ms), RANGE(0, "0,3600000,100")},
    {FIELD("reports/after_ms", options.after_ms), RANGE(0, "0,60000")},

    {FIELD("sentry/dsn", dsn), WORDS("")},
    {FIELD("sentry/environment", environment), WORDS("")},
    {FIELD("sentry/wait_for_consent", options.hold_uploads), SWITCH(false)},
    {FIELD("sentry/send", options.send), .type = TYPE_INT, .hint = HINT_ENUM,
     .hint_text = "Both,Replay,Attachment"},
    {FIELD("sentry/sample_rate", options.sample_rate), .type = TYPE_FLOAT, .number = 1, .hint = HINT_RANGE,
     .hint_text = "0,1,0.01"},
    {FIELD("sentry/clip_limit", options.clip_limit), RANGE(5, "0,1000")},
};

/* To the recorder, the editor's Stop button is a crash and a breakpoint is a hang. */
static const char *const not_from_the_editor[] = {"crashcam/sentry/dsn", "crashcam/reports/hang_ms"};

static variant initial_value(const setting *s)
{
    switch (s->type) {
    case TYPE_BOOL:
        return of_bool(s->number);
    case TYPE_INT:
        return of_int(s->number);
    case TYPE_FLOAT:
        return of_float(s->number);
    default:
        return of_text(s->text);
    }
}

static void declare(const variant *project, const char *name, const setting *s)
{
    if (!as_bool(CALL(project, "has_setting", of_text(name)))) {
        DO(project, "set_setting", of_text(name), initial_value(s));
    }
    DO(project, "set_initial_value", of_text(name), initial_value(s));
    DO(project, "set_as_basic", of_text(name), of_bool(true));
    variant info = of_empty(TYPE_DICTIONARY);
    dictionary_set(&info, "name", of_text(name));
    dictionary_set(&info, "type", of_int(s->type));
    dictionary_set(&info, "hint", of_int(s->hint));
    dictionary_set(&info, "hint_string", of_text(s->hint_text ? s->hint_text : ""));
    DO(project, "add_property_info", info);
}

void settings_declare(void)
{
    variant project = of_singleton("ProjectSettings");
    for (const setting *s = settings; s < settings + COUNT_OF(settings); s++) {
        declare(&project, s->name, s);
        for (size_t i = 0; i < COUNT_OF(not_from_the_editor); i++) {
            if (strcmp(s->name, not_from_the_editor[i]) == 0) {
                char name[64];
                text_format(name, sizeof name, "%s.editor", s->name);
                declare(&project, name, s);
            }
        }
    }
    release(project);
}

static variant value_of(const char *name)
{
    return ASK("ProjectSettings", "get_setting_with_override", of_text(name));
}

static void read_field(const setting *s, void *field)
{
    if (s->type == TYPE_STRING) {
        as_text(value_of(s->name), field, sizeof(setting_text));
    } else if (s->type == TYPE_FLOAT) {
        *(float *)field = (float)as_float(value_of(s->name));
    } else if (s->type == TYPE_BOOL) {
        *(uint32_t *)field = as_bool(value_of(s->name));
    } else {
        /* What does not fit is out of every option's range, and the library says so. */
        int64_t number = as_int(value_of(s->name));
        *(uint32_t *)field = number < 0 || number > INT32_MAX ? INT32_MAX : (uint32_t)number;
    }
}

static const char *unless_empty(const char *text)
{
    return text[0] ? text : NULL;
}

void settings_read(project_settings *read)
{
    crashcam_options *options = &read->options;
    *options = (crashcam_options){.struct_size = sizeof *options};
    for (const setting *s = settings; s < settings + COUNT_OF(settings); s++) {
        read_field(s, (char *)read + s->offset);
    }
    options->directory = as_text(ASK("ProjectSettings", "globalize_path", of_text(read->directory)),
                                 read->directory, sizeof read->directory);
    options->encoder = unless_empty(read->encoder);
    options->sentry_dsn = unless_empty(read->dsn);
    options->environment = unless_empty(read->environment);
    options->program =
        unless_empty(as_text(value_of("application/config/name"), read->program, sizeof read->program));
    options->release =
        unless_empty(as_text(value_of("application/config/version"), read->release, sizeof read->release));
    /* To the library, zero is the default. */
    options->sample_rate = options->sample_rate == 0 ? CRASHCAM_SAMPLE_NONE : options->sample_rate;
    options->clip_limit = options->clip_limit == 0 ? CRASHCAM_NO_LIMIT : options->clip_limit;
}
