/* The part of Godot's C interface that we use, as of 4.5. The engine only ever adds to that interface. */
#ifndef CRASHCAM_GODOT_INTERFACE_H
#define CRASHCAM_GODOT_INTERFACE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum variant_type {
    TYPE_NIL = 0,
    TYPE_BOOL = 1,
    TYPE_INT = 2,
    TYPE_FLOAT = 3,
    TYPE_STRING = 4,
    TYPE_VECTOR2 = 5,
    TYPE_RECT2 = 7,
    TYPE_TRANSFORM2D = 11,
    TYPE_OBJECT = 24,
    TYPE_CALLABLE = 25,
    TYPE_DICTIONARY = 27,
    TYPE_ARRAY = 28,
    TYPE_BYTES = 29
} variant_type;

/* The sizes are those of a single-precision engine, the only kind that crashcam.gdextension names. */
typedef struct variant {
    uint64_t opaque[3]; /* all zero is nil */
} variant;

/* A String or a StringName. */
typedef struct godot_string {
    void *opaque;
} godot_string;

typedef struct vector2 {
    float x, y;
} vector2;

typedef struct rect2 {
    vector2 position, size;
} rect2;

typedef struct transform2d {
    vector2 x, y, origin;
} transform2d;

enum { CALL_OK = 0, CALL_INVALID_ARGUMENT = 2, CALL_TOO_MANY_ARGUMENTS = 3, CALL_TOO_FEW_ARGUMENTS = 4 };

typedef struct call_error {
    int32_t error, argument, expected;
} call_error;

/* A virtual method. Each argument is a pointer to its own type, not to a variant. */
typedef void (*virtual_method)(void *instance, const void *const *arguments, void *result);

typedef struct class_info {
    bool is_virtual, is_abstract, is_exposed, is_runtime;
    const godot_string *icon_path;
    void *property_and_reference_callbacks[11];
    void *(*create)(void *class_data, bool notify);
    void (*free)(void *class_data, void *instance);
    void *recreate;
    virtual_method (*find_virtual)(void *class_data, const godot_string *name, uint32_t hash);
    void *virtual_data_callbacks[2];
    void *class_data;
} class_info;

typedef struct property_info {
    variant_type type;
    godot_string *name, *class_name;
    uint32_t hint;
    godot_string *hint_string;
    uint32_t usage;
} property_info;

typedef struct method_info {
    godot_string *name;
    void *method_data;
    void (*call)(void *method_data, void *instance, const variant *const *arguments, int64_t count,
                 variant *result, call_error *error);
    void (*typed_call)(void *method_data, void *instance, const void *const *arguments, void *result);
    uint32_t flags;
    bool has_result;
    property_info *result;
    int32_t result_metadata;
    uint32_t argument_count;
    property_info *arguments;
    int32_t *argument_metadata;
    uint32_t default_count;
    variant **defaults;
} method_info;

typedef struct callable_info {
    void *data, *library;
    uint64_t object_id;
    void (*call)(void *data, const variant *const *arguments, int64_t count, variant *result, call_error *error);
    void *optional_callbacks[7];
} callable_info;

typedef struct main_loop_callbacks {
    void (*startup)(void);
    void (*shutdown)(void);
    void (*frame)(void);
} main_loop_callbacks;

enum { LEVEL_SCENE = 2 };

typedef struct initialization {
    int32_t minimum_level;
    void *data;
    void (*initialize)(void *data, int32_t level);
    void (*deinitialize)(void *data, int32_t level);
} initialization;

typedef void (*interface_function)(void);
typedef interface_function (*interface_lookup)(const char *name);
typedef void (*variant_wrapper)(variant *out, const void *value);
typedef void (*variant_unwrapper)(void *out, const variant *value);
typedef void (*value_destructor)(void *value);

/* Result, name, parameters. */
#define GODOT_FUNCTIONS(F)                                                                                \
    F(void, variant_call,                                                                                 \
      (const variant *, const godot_string *, const variant *const *, int64_t, variant *, call_error *))  \
    F(void, variant_construct, (variant_type, variant *, const variant *const *, int32_t, call_error *))  \
    F(void, variant_new_copy, (variant *, const variant *))                                               \
    F(void, variant_destroy, (variant *))                                                                 \
    F(variant_type, variant_get_type, (const variant *))                                                  \
    F(bool, variant_can_convert_strict, (variant_type, variant_type))                                     \
    F(bool, variant_booleanize, (const variant *))                                                        \
    F(void, variant_stringify, (const variant *, godot_string *))                                         \
    F(void, variant_set, (variant *, const variant *, const variant *, bool *))                           \
    F(uint64_t, variant_get_object_instance_id, (const variant *))                                        \
    F(variant_wrapper, get_variant_from_type_constructor, (variant_type))                                 \
    F(variant_unwrapper, get_variant_to_type_constructor, (variant_type))                                 \
    F(value_destructor, variant_get_ptr_destructor, (variant_type))                                       \
    F(void, string_new_with_utf8_chars, (godot_string *, const char *))                                   \
    F(int64_t, string_to_utf8_chars, (const godot_string *, char *, int64_t))                             \
    F(void, string_name_new_with_latin1_chars, (godot_string *, const char *, bool))                      \
    F(const uint8_t *, packed_byte_array_operator_index_const, (const void *, int64_t))                   \
    F(void *, global_get_singleton, (const godot_string *))                                               \
    F(void *, object_get_instance_from_id, (uint64_t))                                                    \
    F(void, object_set_instance, (void *, const godot_string *, void *))                                  \
    F(void, ref_set_object, (void *, void *))                                                             \
    F(void, callable_custom_create2, (void *, callable_info *))                                           \
    F(void *, classdb_construct_object2, (const godot_string *))                                          \
    F(void, classdb_register_extension_class5,                                                            \
      (void *, const godot_string *, const godot_string *, const class_info *))                           \
    F(void, classdb_register_extension_class_method, (void *, const godot_string *, const method_info *)) \
    F(void, classdb_unregister_extension_class, (void *, const godot_string *))                           \
    F(void, register_main_loop_callbacks, (void *, const main_loop_callbacks *))                          \
    F(void, get_library_path, (void *, godot_string *))                                                   \
    F(void, print_error, (const char *, const char *, const char *, int32_t, bool))                       \
    F(void, print_warning, (const char *, const char *, const char *, int32_t, bool))

typedef struct godot_interface {
    void *library;
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define GODOT_MEMBER(result, name, parameters) result(*name) parameters;
    GODOT_FUNCTIONS(GODOT_MEMBER)
} godot_interface;

#endif
