/* A Logger: lines become marks, and a script's error becomes a report. The engine calls it on any thread. */
#include "classes.h"
#include "parts.h"

#include <stdatomic.h>
#include <string.h>

enum { ERROR_OF_ENGINE = 0, ERROR_WARNING = 1, ERROR_OF_SCRIPT = 2 };

#define MAX_PLACES 256
#define MAX_FRAMES 32
#define MAX_TEXT 2048

typedef struct script_stack {
    uint32_t count;
    crashcam_frame frames[MAX_FRAMES];
    struct {
        char function[128], file[256];
    } names[MAX_FRAMES];
} script_stack;

static const project_settings *settings;
static variant logger;
static _Atomic uint64_t reported[MAX_PLACES];

static void log_message(void *self, const void *const *arguments, void *result)
{
    (void)self, (void)result;
    if (!settings->log) {
        return;
    }
    char text[MAX_TEXT];
    const char *category = *(const bool *)arguments[1] ? "stderr" : "stdout";
    for (char *line = text_of_string(arguments[0], text, sizeof text), *end; line; line = end ? end + 1 : NULL) {
        end = strchr(line, '\n');
        if (end) {
            *end = '\0';
        }
        if (line[0]) {
            crashcam_mark(recording, category, line);
        }
    }
}

static void read_frames(const variant *backtrace, uint32_t most, script_stack *stack)
{
    int64_t count = as_int(CALL(backtrace, "get_frame_count"));
    for (uint32_t i = 0; i < count && i < most; i++) {
        stack->frames[stack->count++] =
            (crashcam_frame){.function = as_text(CALL(backtrace, "get_frame_function", of_int(i)),
                                                 stack->names[i].function, sizeof stack->names[i].function),
                             .file = as_text(CALL(backtrace, "get_frame_file", of_int(i)), stack->names[i].file,
                                             sizeof stack->names[i].file),
                             .line = (uint32_t)as_int(CALL(backtrace, "get_frame_line", of_int(i)))};
    }
}

/* There is a backtrace for each language. Where none has a frame, the error's own place stands in. */
static void read_stack(const void *const *arguments, uint32_t most, script_stack *stack)
{
    variant backtraces = of_type(TYPE_ARRAY, arguments[7]);
    stack->count = 0;
    for (int64_t i = 0; stack->count == 0 && i < as_int(CALL(&backtraces, "size")); i++) {
        variant backtrace = CALL(&backtraces, "get", of_int(i));
        read_frames(&backtrace, most, stack);
        release(backtrace);
    }
    release(backtraces);
    if (stack->count == 0) {
        stack->frames[stack->count++] = (crashcam_frame){
            .function = text_of_string(arguments[0], stack->names[0].function, sizeof stack->names[0].function),
            .file = text_of_string(arguments[1], stack->names[0].file, sizeof stack->names[0].file),
            .line = (uint32_t) * (const int64_t *)arguments[2]};
    }
}

/* An error in _process comes again on every frame. */
static bool is_first_at(const crashcam_frame *place)
{
    variant file = of_text(place->file);
    uint64_t key = (uint64_t)as_int(CALL(&file, "hash")) << 32 | place->line | 1u << 31;
    release(file);
    for (size_t i = 0; i < MAX_PLACES; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&reported[i], &found, key) || found == key) {
            return found == 0;
        }
    }
    return false;
}

static void report(const char *type, const char *message, const script_stack *stack)
{
    crashcam_exception exception = {.struct_size = sizeof exception,
                                    .type = type,
                                    .message = message,
                                    .frames = stack->frames,
                                    .frame_count = stack->count};
    crashcam_report_exception(recording, &exception, 0, NULL, 0);
}

/* Arguments: function, file, line, code, rationale, editor_notify, error_type, script_backtraces. */
static void log_error(void *self, const void *const *arguments, void *result)
{
    (void)self, (void)result;
    int64_t type = *(const int64_t *)arguments[6];
    char function[32];
    char message[MAX_TEXT];
    script_stack stack;
    text_of_string(arguments[0], function, sizeof function);
    if (!text_of_string(arguments[4], message, sizeof message)[0]) {
        text_of_string(arguments[3], message, sizeof message);
    }
    read_stack(arguments, 1, &stack);
    if (settings->log) {
        char line[MAX_TEXT];
        const char *slash = strrchr(stack.frames[0].file, '/');
        text_format(line, sizeof line, "%s:%u: %s", slash ? slash + 1 : stack.frames[0].file, stack.frames[0].line,
                    message);
        crashcam_mark(recording, type == ERROR_WARNING ? "warning" : "error", line);
    }
    bool is_pushed = type == ERROR_OF_ENGINE && strcmp(function, "push_error") == 0;
    bool is_wanted = is_pushed ? settings->pushed_errors : type == ERROR_OF_SCRIPT && settings->script_errors;
    if (is_wanted && is_first_at(&stack.frames[0])) {
        read_stack(arguments, MAX_FRAMES, &stack);
        report(is_pushed ? "Error" : "Script error", message, &stack);
    }
}

static const class_kind logger_class = {.name = "CrashcamLogger",
                                        .parent = "Logger",
                                        .overrides = {{"_log_message", log_message}, {"_log_error", log_error}}};

void log_start(const project_settings *given)
{
    settings = given;
    class_register(&logger_class);
    logger = of_new(logger_class.name);
    release(ASK("OS", "add_logger", copy_of(&logger)));
}

void log_stop(void)
{
    if (settings) {
        release(ASK("OS", "remove_logger", logger));
        class_unregister(&logger_class);
    }
}
