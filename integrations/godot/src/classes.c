/* Registers classes, and turns both of the engine's ways to call a method into one. */
#include "classes.h"

#include <stdlib.h>

enum { METHOD_NORMAL = 1, USAGE_DEFAULT = 6, METADATA_NONE = 0 };

static uint32_t parameter_count(const method *m)
{
    uint32_t count = 0;
    while (count < MAX_PARAMETERS && m->parameters[count].name) {
        count++;
    }
    return count;
}

static variant run_and_release(const method *m, variant arguments[MAX_PARAMETERS])
{
    variant result = m->run(arguments);
    for (size_t i = 0; i < MAX_PARAMETERS; i++) {
        release(arguments[i]);
    }
    return result;
}

static call_error check_arguments(const method *m, const variant *const *given, int64_t count)
{
    int32_t most = (int32_t)parameter_count(m);
    int32_t least = most - (int32_t)m->optional;
    if (count > most) {
        return (call_error){CALL_TOO_MANY_ARGUMENTS, 0, most};
    }
    if (count < least) {
        return (call_error){CALL_TOO_FEW_ARGUMENTS, 0, least};
    }
    for (int32_t i = 0; i < count; i++) {
        if (!godot.variant_can_convert_strict(godot.variant_get_type(given[i]), m->parameters[i].type)) {
            return (call_error){CALL_INVALID_ARGUMENT, i, (int32_t)m->parameters[i].type};
        }
    }
    return (call_error){CALL_OK, 0, 0};
}

static void call_with_variants(void *data, void *self, const variant *const *given, int64_t count, variant *result,
                               call_error *error)
{
    (void)self;
    const method *m = data;
    *error = check_arguments(m, given, count);
    if (error->error == CALL_OK) {
        variant arguments[MAX_PARAMETERS] = {0};
        for (uint32_t i = 0; i < parameter_count(m); i++) {
            arguments[i] = i < count ? copy_of(given[i]) : of_empty(m->parameters[i].type);
        }
        *result = run_and_release(m, arguments);
    }
}

/* For a caller that has checked the types already. */
static void call_with_values(void *data, void *self, const void *const *given, void *result)
{
    (void)self;
    const method *m = data;
    variant arguments[MAX_PARAMETERS] = {0};
    for (uint32_t i = 0; i < parameter_count(m); i++) {
        arguments[i] = given[i] ? of_type(m->parameters[i].type, given[i]) : NIL;
    }
    variant value = run_and_release(m, arguments);
    if (!result || m->result == TYPE_NIL) {
        release(value);
        return;
    }
    value_destructor destroy = godot.variant_get_ptr_destructor(m->result);
    if (destroy) {
        destroy(result);
    }
    as_type(value, m->result, result);
}

static void register_method(const godot_string *class_name, const method *m)
{
    godot_string empty = {0};
    godot_string name = name_new(m->name);
    godot_string names[MAX_PARAMETERS];
    godot_string classes[MAX_PARAMETERS];
    property_info parameters[MAX_PARAMETERS];
    int32_t metadata[MAX_PARAMETERS] = {METADATA_NONE};
    variant defaults[MAX_PARAMETERS];
    variant *default_pointers[MAX_PARAMETERS];
    uint32_t count = parameter_count(m);
    for (uint32_t i = 0; i < count; i++) {
        const parameter *p = &m->parameters[i];
        names[i] = name_new(p->name);
        classes[i] = name_new(p->class_name ? p->class_name : "");
        parameters[i] = (property_info){p->type, &names[i], &classes[i], 0, &empty, USAGE_DEFAULT};
        defaults[i] = of_empty(p->type);
        default_pointers[i] = &defaults[i];
    }
    property_info result = {m->result, &empty, &empty, 0, &empty, USAGE_DEFAULT};
    method_info info = {.name = &name,
                        .method_data = (void *)m,
                        .call = call_with_variants,
                        .typed_call = call_with_values,
                        .flags = METHOD_NORMAL,
                        .has_result = m->result != TYPE_NIL,
                        .result = &result,
                        .argument_count = count,
                        .arguments = parameters,
                        .argument_metadata = metadata,
                        .default_count = m->optional,
                        .defaults = default_pointers + count - m->optional};
    godot.classdb_register_extension_class_method(godot.library, class_name, &info);
    for (uint32_t i = 0; i < count; i++) {
        name_free(&names[i]);
        name_free(&classes[i]);
        release(defaults[i]);
    }
    name_free(&name);
}

/* None of our parents waits for NOTIFICATION_POSTINITIALIZE, so it is never sent. */
static void *create(void *data, bool notify)
{
    (void)notify;
    const class_kind *kind = data;
    instance *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    godot_string name = name_new(kind->name);
    godot_string parent = name_new(kind->parent);
    void *object = godot.classdb_construct_object2(&parent);
    godot.object_set_instance(object, &name, self);
    name_free(&name);
    name_free(&parent);
    if (kind->created) {
        kind->created(self);
    }
    return object;
}

static void destroy(void *data, void *self)
{
    const class_kind *kind = data;
    if (kind->freeing) {
        kind->freeing(self);
    }
    free(self);
}

static virtual_method find_override(void *data, const godot_string *wanted, uint32_t hash)
{
    (void)hash;
    const class_kind *kind = data;
    virtual_method found = NULL;
    for (size_t i = 0; i < COUNT_OF(kind->overrides) && kind->overrides[i].name; i++) {
        /* Equal names are one pointer. */
        godot_string name = name_new(kind->overrides[i].name);
        found = name.opaque == wanted->opaque ? kind->overrides[i].run : found;
        name_free(&name);
    }
    return found;
}

void class_register(const class_kind *kind)
{
    godot_string name = name_new(kind->name);
    godot_string parent = name_new(kind->parent);
    class_info info = {.is_exposed = true,
                       .create = create,
                       .free = destroy,
                       .find_virtual = find_override,
                       .class_data = (void *)kind};
    godot.classdb_register_extension_class5(godot.library, &name, &parent, &info);
    for (size_t i = 0; i < kind->method_count; i++) {
        register_method(&name, &kind->methods[i]);
    }
    name_free(&name);
    name_free(&parent);
}

void class_unregister(const class_kind *kind)
{
    godot_string name = name_new(kind->name);
    godot.classdb_unregister_extension_class(godot.library, &name);
    name_free(&name);
}
