/* Building and reading JSON over cJSON, without a check after every call. */
#include "report/json.h"

#include "os/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

json_node json_root(bool *failed)
{
    cJSON *item = cJSON_CreateObject();
    *failed = !item;
    return (json_node){item, failed};
}

json_node json_put(json_node parent, const char *name, cJSON *item)
{
    bool added = item && parent.item &&
                 (name ? cJSON_AddItemToObject(parent.item, name, item) : cJSON_AddItemToArray(parent.item, item));
    if (!added) {
        cJSON_Delete(item);
        *parent.failed = true;
    }
    return (json_node){added ? item : NULL, parent.failed};
}

json_node json_put_object(json_node parent, const char *name)
{
    return json_put(parent, name, cJSON_CreateObject());
}

json_node json_put_array(json_node parent, const char *name)
{
    return json_put(parent, name, cJSON_CreateArray());
}

void json_put_null(json_node parent, const char *name)
{
    json_put(parent, name, cJSON_CreateNull());
}

void json_put_bool(json_node parent, const char *name, bool value)
{
    json_put(parent, name, cJSON_CreateBool(value));
}

void json_put_integer(json_node parent, const char *name, int64_t value)
{
    /* cJSON's own numbers are doubles, which it prints slowly, and with an exponent when they are large. */
    char digits[24];
    text_format(digits, sizeof digits, "%" PRId64, value);
    json_put(parent, name, cJSON_CreateRaw(digits));
}

void json_put_number(json_node parent, const char *name, int64_t value)
{
    json_put(parent, name, cJSON_CreateNumber((double)value));
}

void json_put_text(json_node parent, const char *name, const char *text)
{
    size_t length = strlen(text);
    size_t size = 3 * length + 1; /* a replacement character for every byte */
    char *repaired = malloc(size);
    if (repaired) {
        text_copy_utf8(repaired, size, text, length);
    }
    json_put(parent, name, repaired ? cJSON_CreateString(repaired) : NULL);
    free(repaired);
}

void json_put_text_or_null(json_node parent, const char *name, const char *text)
{
    if (text[0]) {
        json_put_text(parent, name, text);
    } else {
        json_put_null(parent, name);
    }
}

void json_set(json_node object, const char *name, cJSON *item)
{
    cJSON *old = cJSON_GetObjectItemCaseSensitive(object.item, name);
    if (!old || !item) {
        json_put(object, name, item);
        return;
    }
    /* The name is handed over, because cJSON's own way copies it and hides a failure to do so. */
    item->string = old->string;
    old->string = NULL;
    cJSON_ReplaceItemViaPointer(object.item, old, item);
}

char *json_finish(json_node root, bool indented)
{
    char *printed = *root.failed ? NULL : cJSON_PrintBuffered(root.item, 4096, indented);
    cJSON_Delete(root.item);
    /* On Windows cJSON may be a DLL with a heap of its own. */
    size_t size = printed ? strlen(printed) + 1 : 0;
    char *text = printed ? malloc(size) : NULL;
    if (text) {
        memcpy(text, printed, size);
    }
    cJSON_free(printed);
    return text;
}

const cJSON *json_field(const cJSON *object, const char *name)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

const cJSON *json_first(const cJSON *object, const char *name)
{
    const cJSON *list = json_field(object, name);
    return list ? list->child : NULL;
}

const char *json_text_of(const cJSON *object, const char *name, const char *fallback)
{
    const char *text = cJSON_GetStringValue(json_field(object, name));
    return text ? text : fallback;
}

double json_number_of(const cJSON *object, const char *name, double fallback)
{
    const cJSON *field = json_field(object, name);
    return cJSON_IsNumber(field) ? field->valuedouble : fallback;
}
