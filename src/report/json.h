/* Building and reading JSON over cJSON, without a check after every call. */
#ifndef CRASHCAM_REPORT_JSON_H
#define CRASHCAM_REPORT_JSON_H

#include <cJSON.h>
#include <stdbool.h>
#include <stdint.h>

/* cJSON does not say which. */
#define JSON_UNPARSED "is not JSON, or there is no memory to read it"

/* An object or an array being filled. Any failure to allocate sets `*failed`, which a whole document shares. */
typedef struct json_node {
    cJSON *item;
    bool *failed;
} json_node;

json_node json_root(bool *failed);
/* In each of these `name` is copied, and is null for an element of an array. */
json_node json_put(json_node parent, const char *name, cJSON *item);
json_node json_put_object(json_node parent, const char *name);
json_node json_put_array(json_node parent, const char *name);
void json_put_null(json_node parent, const char *name);
void json_put_bool(json_node parent, const char *name, bool value);
void json_put_integer(json_node parent, const char *name, int64_t value);
/* The same, but slower. Only this kind can be read from the document before it is printed. */
void json_put_number(json_node parent, const char *name, int64_t value);
/* Replaces invalid UTF-8. */
void json_put_text(json_node parent, const char *name, const char *text);
/* The same, with null for an empty text. */
void json_put_text_or_null(json_node parent, const char *name, const char *text);
/* json_put, except that a field that is there already keeps its place. */
void json_set(json_node object, const char *name, cJSON *item);
/* Frees the document. Its text is to free(); null if anything failed. */
char *json_finish(json_node root, bool indented);

/* These accept a null object, and give the fallback for a field that is missing or of another type. */
const cJSON *json_field(const cJSON *object, const char *name);
/* The first element or member of a field; the others follow by `next`. */
const cJSON *json_first(const cJSON *object, const char *name);
const char *json_text_of(const cJSON *object, const char *name, const char *fallback);
double json_number_of(const cJSON *object, const char *name, double fallback);

#endif
