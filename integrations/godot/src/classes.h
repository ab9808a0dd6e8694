/* Gives Godot classes of ours, from tables. */
#ifndef CRASHCAM_GODOT_CLASSES_H
#define CRASHCAM_GODOT_CLASSES_H

#include "engine.h"

typedef struct parameter {
    const char *name;
    variant_type type;
    const char *class_name; /* of an object */
} parameter;

#define MAX_PARAMETERS 3

/* A method that scripts call. `run` is lent one argument for each parameter. */
typedef struct method {
    const char *name;
    variant (*run)(const variant *arguments);
    parameter parameters[MAX_PARAMETERS];
    variant_type result;
    uint32_t optional; /* how many of the last parameters default to their type's empty value */
} method;

/* A virtual method that the engine calls. */
typedef struct override {
    const char *name;
    virtual_method run;
} override;

/* What a virtual method gets as its `instance`. */
typedef struct instance {
    uint32_t counter; /* from 0, for the class's own use */
} instance;

typedef struct class_kind {
    const char *name, *parent;
    const method *methods;
    size_t method_count;
    override overrides[2];
    void (*created)(instance *self);
    void (*freeing)(instance *self);
} class_kind;

void class_register(const class_kind *kind);
/* Once its last object is gone. */
void class_unregister(const class_kind *kind);

#endif
