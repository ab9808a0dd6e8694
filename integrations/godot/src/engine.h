/* Calls Godot by name, as a script does, so that no method's hash ties us to one release.
 *
 * A variant that is returned belongs to the caller. One that is passed by value is given away; one that is passed
 * by pointer is lent. So calls nest, and as_int(CALL(&list, "size")) leaves nothing behind. */
#ifndef CRASHCAM_GODOT_ENGINE_H
#define CRASHCAM_GODOT_ENGINE_H

#include "interface.h"
#include "os/text.h"

extern godot_interface godot;

/* False if the engine is too old. */
bool engine_open(interface_lookup lookup, void *library);
/* Both go to Godot's log, after "crashcam: ". */
void engine_error(const char *format, ...) PRINTF_LIKE(1, 2);
void engine_warning(const char *format, ...) PRINTF_LIKE(1, 2);

#define NIL ((variant){{0}})

void release(variant value);
variant copy_of(const variant *value);
variant of_type(variant_type type, const void *value);
variant of_empty(variant_type type);
variant of_bool(bool value);
variant of_int(int64_t value);
variant of_float(double value);
variant of_text(const char *utf8);
/* A Callable, which lends the function its first argument, or nil. Two of one function are equal. */
typedef void (*callback)(const variant *argument);
variant of_function(callback function);
variant of_singleton(const char *literal);
variant of_new(const char *class_name);
/* Nil if the object has been freed. */
variant of_instance_id(uint64_t id);

/* False, with `out` untouched, if the value is of another type. */
bool as_type(variant value, variant_type type, void *out);
bool as_bool(variant value);
/* Zero unless the value is a number. */
int64_t as_int(variant value);
double as_float(variant value);
/* As str() gives it, cut between characters. Both return `out`. */
char *as_text(variant value, char *out, size_t size);
char *text_of_string(const godot_string *string, char *out, size_t size);

bool is_a(const variant *object, const char *class_name);
void dictionary_set(variant *dictionary, const char *key, variant value);

godot_string name_new(const char *ascii);
void name_free(godot_string *name);

/* CALL(&object, "method", arguments...), on a built-in type too. A call that fails gives nil and a logged error.
 * DO drops the result, and ASK calls one of the engine's singletons. Names are string literals. */
#define CALL(self, ...) CALL_WITH(engine_call, self, __VA_ARGS__, NIL)
#define DO(self, ...) release(CALL(self, __VA_ARGS__))
#define ASK(singleton, ...) CALL_WITH(engine_ask, "" singleton, __VA_ARGS__, NIL)

#define CALL_WITH(caller, self, method, ...) \
    caller(self, "" method, (variant[]){__VA_ARGS__}, sizeof((variant[]){__VA_ARGS__}) / sizeof(variant) - 1)
#define ENGINE_MAX_ARGUMENTS 4
variant engine_call(const variant *self, const char *method, variant *arguments, size_t count);
variant engine_ask(const char *singleton, const char *method, variant *arguments, size_t count);

/* Runs the function on the thread that renders, after all that has been asked of it so far. */
void on_render_thread(callback function);

#endif
