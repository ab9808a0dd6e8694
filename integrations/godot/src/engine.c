/* Variants, and calls into the engine. */
#include "engine.h"

#include <stdatomic.h>
#include <string.h>

enum { TYPE_STRING_NAME = 21 };

godot_interface godot;

bool engine_open(interface_lookup lookup, void *library)
{
    godot.library = library;
    bool complete = true;
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type */
#define LOOK_UP(result, name, parameters) complete &= (godot.name = (result(*) parameters)lookup(#name)) != NULL;
    GODOT_FUNCTIONS(LOOK_UP)
    return complete;
}

PRINTF_LIKE(2, 0) static void say(bool is_error, const char *format, va_list arguments)
{
    char text[1024] = "crashcam: ";
    size_t used = strlen(text);
    text_vformat(text + used, sizeof text - used, format, arguments);
    (is_error ? godot.print_error : godot.print_warning)(text, "Crashcam", "addons/crashcam", 0, false);
}

void engine_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(true, format, arguments);
    va_end(arguments);
}

void engine_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(false, format, arguments);
    va_end(arguments);
}

godot_string name_new(const char *ascii)
{
    godot_string name;
    godot.string_name_new_with_latin1_chars(&name, ascii, false);
    return name;
}

void name_free(godot_string *name)
{
    godot.variant_get_ptr_destructor((variant_type)TYPE_STRING_NAME)(name);
}

/* Making a name costs about as much as the call that needs it, so each literal's is kept for good. The engine
 * expects no release of a static one, and so two threads that both make it do no harm. */
static godot_string name_of_literal(const char *literal)
{
    enum { SLOTS = 512 };
    static struct {
        _Atomic(const char *) literal;
        _Atomic(void *) name;
    } kept[SLOTS];
    size_t slot = (uintptr_t)literal % SLOTS;
    for (size_t tries = 0; tries < SLOTS; tries++, slot = (slot + 1) % SLOTS) {
        const char *found = kept[slot].literal;
        if (found == literal || (!found && atomic_compare_exchange_strong(&kept[slot].literal, &found, literal))) {
            break;
        }
    }
    bool is_ours = kept[slot].literal == literal;
    godot_string name = {is_ours ? kept[slot].name : NULL};
    if (!name.opaque) {
        godot.string_name_new_with_latin1_chars(&name, literal, true);
        if (is_ours) {
            kept[slot].name = name.opaque;
        }
    }
    return name;
}

/* ---- Into variants ---- */

void release(variant value)
{
    godot.variant_destroy(&value);
}

variant copy_of(const variant *value)
{
    variant copy;
    godot.variant_new_copy(&copy, value);
    return copy;
}

variant of_type(variant_type type, const void *value)
{
    variant wrapped;
    godot.get_variant_from_type_constructor(type)(&wrapped, value);
    return wrapped;
}

static variant of_temporary(variant_type type, void *value)
{
    variant wrapped = of_type(type, value);
    godot.variant_get_ptr_destructor(type)(value);
    return wrapped;
}

variant of_empty(variant_type type)
{
    variant empty;
    call_error error;
    godot.variant_construct(type, &empty, NULL, 0, &error);
    return empty;
}

variant of_bool(bool value)
{
    return of_type(TYPE_BOOL, &value);
}

variant of_int(int64_t value)
{
    return of_type(TYPE_INT, &value);
}

variant of_float(double value)
{
    return of_type(TYPE_FLOAT, &value);
}

variant of_text(const char *utf8)
{
    godot_string string;
    godot.string_new_with_utf8_chars(&string, utf8);
    return of_temporary(TYPE_STRING, &string);
}

static void call_back(void *data, const variant *const *arguments, int64_t count, variant *result,
                      call_error *error)
{
    (void)result;
    ((callback)(uintptr_t)data)(count > 0 ? arguments[0] : &NIL);
    error->error = CALL_OK;
}

variant of_function(callback function)
{
    uint64_t callable[2];
    godot.callable_custom_create2(
        callable,
        &(callable_info){.data = (void *)(uintptr_t)function, .library = godot.library, .call = call_back});
    return of_temporary(TYPE_CALLABLE, callable);
}

static variant of_object(void *object)
{
    return object ? of_type(TYPE_OBJECT, &object) : NIL;
}

variant of_singleton(const char *literal)
{
    godot_string name = name_of_literal(literal);
    return of_object(godot.global_get_singleton(&name));
}

variant of_new(const char *class_name)
{
    return ASK("ClassDB", "instantiate", of_text(class_name));
}

variant of_instance_id(uint64_t id)
{
    return of_object(godot.object_get_instance_from_id(id));
}

/* ---- Out of variants ---- */

bool as_type(variant value, variant_type type, void *out)
{
    bool matches = godot.variant_get_type(&value) == type;
    if (matches) {
        godot.get_variant_to_type_constructor(type)(out, &value);
    }
    release(value);
    return matches;
}

bool as_bool(variant value)
{
    bool truth = godot.variant_booleanize(&value);
    release(value);
    return truth;
}

int64_t as_int(variant value)
{
    int64_t number = 0;
    double real = 0;
    if (godot.variant_get_type(&value) != TYPE_FLOAT) {
        as_type(value, TYPE_INT, &number);
    } else if (as_type(value, TYPE_FLOAT, &real) && real > -1e18 && real < 1e18) {
        number = (int64_t)real;
    }
    return number;
}

double as_float(variant value)
{
    double real = 0;
    if (godot.variant_get_type(&value) != TYPE_FLOAT) {
        return (double)as_int(value);
    }
    as_type(value, TYPE_FLOAT, &real);
    return real;
}

char *text_of_string(const godot_string *string, char *out, size_t size)
{
    size_t length = (size_t)godot.string_to_utf8_chars(string, out, (int64_t)size);
    if (length >= size) {
        length = size - 1;
        while (length > 0 && ((unsigned char)out[length] & 0xc0) == 0x80) {
            length--;
        }
    }
    out[length] = '\0';
    return out;
}

char *as_text(variant value, char *out, size_t size)
{
    godot_string string = {0};
    godot.variant_stringify(&value, &string);
    text_of_string(&string, out, size);
    godot.variant_get_ptr_destructor(TYPE_STRING)(&string);
    release(value);
    return out;
}

/* ---- Calls ---- */

variant engine_call(const variant *self, const char *method, variant *arguments, size_t count)
{
    const variant *pointers[ENGINE_MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++) {
        pointers[i] = &arguments[i];
    }
    variant result;
    call_error error;
    godot_string name = name_of_literal(method);
    godot.variant_call(self, &name, pointers, (int64_t)count, &result, &error);
    for (size_t i = 0; i < count; i++) {
        release(arguments[i]);
    }
    if (error.error != CALL_OK) {
        engine_error("this Godot refused a call to %s (call error %d)", method, error.error);
    }
    return result;
}

variant engine_ask(const char *singleton, const char *method, variant *arguments, size_t count)
{
    variant object = of_singleton(singleton);
    variant result = engine_call(&object, method, arguments, count);
    release(object);
    return result;
}

bool is_a(const variant *object, const char *class_name)
{
    return godot.variant_get_type(object) == TYPE_OBJECT && godot.variant_booleanize(object) &&
           as_bool(CALL(object, "is_class", of_text(class_name)));
}

void dictionary_set(variant *dictionary, const char *key, variant value)
{
    bool valid;
    variant name = of_text(key);
    godot.variant_set(dictionary, &name, &value, &valid);
    release(name);
    release(value);
}

void on_render_thread(callback function)
{
    release(ASK("RenderingServer", "call_on_render_thread", of_function(function)));
}
