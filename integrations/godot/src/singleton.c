/* The singleton `Crashcam`: one method for each call of the library that a script needs. */
#include "classes.h"
#include "masks.h"
#include "parts.h"

/* One byte more than the library keeps, and a whole character, so that it sees that a text is too long. */
#define ROOM_FOR(bytes) ((bytes) + 5)
#define TEXT_OF(index, buffer) as_text(copy_of(&arguments[index]), buffer, sizeof(buffer))

static variant singleton;

/* Being off is no error: a game calls the same methods either way. */
static variant checked(const char *method_name, crashcam_result result)
{
    if (result != CRASHCAM_OK && result != CRASHCAM_OFF) {
        engine_error("Crashcam.%s failed: %s", method_name, crashcam_result_string(result));
    }
    return NIL;
}

static variant mark(const variant *arguments)
{
    char category[ROOM_FOR(CRASHCAM_MAX_MARK_CATEGORY)];
    char text[ROOM_FOR(CRASHCAM_MAX_MARK_TEXT)];
    return checked(__func__, crashcam_mark(recording, TEXT_OF(0, category), TEXT_OF(1, text)));
}

static variant set_tag(const variant *arguments)
{
    char key[ROOM_FOR(CRASHCAM_MAX_TAG_KEY)];
    char value[ROOM_FOR(CRASHCAM_MAX_TAG_VALUE)];
    return checked(__func__, crashcam_set_tag(recording, TEXT_OF(0, key), TEXT_OF(1, value)));
}

static variant remove_tag(const variant *arguments)
{
    char key[ROOM_FOR(CRASHCAM_MAX_TAG_KEY)];
    return checked(__func__, crashcam_set_tag(recording, TEXT_OF(0, key), NULL));
}

static variant attach_file(const variant *arguments)
{
    char path[ROOM_FOR(CRASHCAM_PATH_SIZE)];
    as_text(ASK("ProjectSettings", "globalize_path", copy_of(&arguments[0])), path, sizeof path);
    return checked(__func__, crashcam_attach_file(recording, path));
}

static variant save(const variant *arguments)
{
    char title[ROOM_FOR(CRASHCAM_MAX_TITLE)];
    char description[ROOM_FOR(CRASHCAM_MAX_DESCRIPTION)];
    char path[CRASHCAM_PATH_SIZE] = "";
    crashcam_words words = {
        .struct_size = sizeof words, .title = TEXT_OF(0, title), .description = TEXT_OF(1, description)};
    int64_t timeout_ms = as_int(copy_of(&arguments[2]));
    timeout_ms = timeout_ms < 0 ? 0 : timeout_ms > INT32_MAX ? INT32_MAX : timeout_ms;
    checked(__func__, crashcam_save_with_words(recording, &words, (uint32_t)timeout_ms, path, sizeof path));
    return of_text(path);
}

static variant set_paused(const variant *arguments)
{
    return checked(__func__, crashcam_set_paused(recording, godot.variant_booleanize(&arguments[0])));
}

static variant discard(const variant *arguments)
{
    (void)arguments;
    return checked(__func__, crashcam_discard(recording));
}

static variant set_upload_allowed(const variant *arguments)
{
    return checked(__func__, crashcam_set_upload_allowed(recording, godot.variant_booleanize(&arguments[0])));
}

static variant add_mask(const variant *arguments)
{
    if (!is_a(&arguments[0], "Control")) {
        engine_error("Crashcam.add_mask needs a Control");
    } else if (recording) {
        masks_add(godot.variant_get_object_instance_id(&arguments[0]));
    }
    return NIL;
}

static variant remove_mask(const variant *arguments)
{
    masks_remove(godot.variant_get_object_instance_id(&arguments[0]));
    return NIL;
}

static variant heartbeat(const variant *arguments)
{
    (void)arguments;
    crashcam_heartbeat(recording);
    return NIL;
}

static variant get_id(const variant *arguments)
{
    (void)arguments;
    return of_text(crashcam_id(recording));
}

static crashcam_stats current_stats(void)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    crashcam_get_stats(recording, &stats);
    return stats;
}

static variant is_recording(const variant *arguments)
{
    (void)arguments;
    uint32_t state = current_stats().state;
    return of_bool(state != CRASHCAM_STATE_OFF && state != CRASHCAM_STATE_FAILED && state != CRASHCAM_STATE_ENDED);
}

static variant get_stats(const variant *arguments)
{
    (void)arguments;
    crashcam_stats stats = current_stats();
    variant result = of_empty(TYPE_DICTIONARY);
#define COUNT(field) dictionary_set(&result, #field, of_int((int64_t)stats.field))
    COUNT(state);
    COUNT(frames_presented);
    COUNT(frames_captured);
    COUNT(frames_dropped);
    COUNT(frames_encoded);
    COUNT(bytes_encoded);
    COUNT(audio_blocks_dropped);
    COUNT(marks_dropped);
    COUNT(marks_cut);
    COUNT(reports);
    COUNT(recorder_restarts);
    COUNT(recorder_pid);
    dictionary_set(&result, "encoder", of_text(stats.encoder));
    dictionary_set(&result, "last_error", of_text(stats.last_error));
    return result;
}

#define METHOD(function) .name = #function, .run = (function)

static const method methods[] = {
    {METHOD(mark), .parameters = {{"category", TYPE_STRING, NULL}, {"text", TYPE_STRING, NULL}}},
    {METHOD(set_tag), .parameters = {{"key", TYPE_STRING, NULL}, {"value", TYPE_STRING, NULL}}},
    {METHOD(remove_tag), .parameters = {{"key", TYPE_STRING, NULL}}},
    {METHOD(attach_file), .parameters = {{"path", TYPE_STRING, NULL}}},
    {METHOD(save), .result = TYPE_STRING, .optional = 3,
     .parameters = {{"title", TYPE_STRING, NULL},
                    {"description", TYPE_STRING, NULL},
                    {"timeout_ms", TYPE_INT, NULL}}},
    {METHOD(set_paused), .parameters = {{"paused", TYPE_BOOL, NULL}}},
    {METHOD(discard)},
    {METHOD(set_upload_allowed), .parameters = {{"allowed", TYPE_BOOL, NULL}}},
    {METHOD(add_mask), .parameters = {{"control", TYPE_OBJECT, "Control"}}},
    {METHOD(remove_mask), .parameters = {{"control", TYPE_OBJECT, "Control"}}},
    {METHOD(heartbeat)},
    {METHOD(is_recording), .result = TYPE_BOOL},
    {METHOD(get_id), .result = TYPE_STRING},
    {METHOD(get_stats), .result = TYPE_DICTIONARY},
};

static const class_kind singleton_class = {
    .name = "Crashcam", .parent = "Object", .methods = methods, .method_count = COUNT_OF(methods)};

void singleton_start(void)
{
    class_register(&singleton_class);
    singleton = of_new(singleton_class.name);
    release(ASK("Engine", "register_singleton", of_text(singleton_class.name), copy_of(&singleton)));
}

void singleton_stop(void)
{
    release(ASK("Engine", "unregister_singleton", of_text(singleton_class.name)));
    DO(&singleton, "free");
    class_unregister(&singleton_class);
}
