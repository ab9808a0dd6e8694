/* Shortens a report's JSON before it is parsed. Marks, threads and modules are nearly all of it, and building them
 * takes cJSON ten times as long as stepping over them. */
#include "report/skim.h"

#include <string.h>

/* From an opening quote to the closing one, or to a zero byte. */
static char *end_of_string(char *json)
{
    for (json++;; json += 1 + (json[1] != '\0')) {
        json += strcspn(json, "\"\\");
        if (*json != '\\') {
            return json;
        }
    }
}

size_t skim_json(char *json, size_t size)
{
    char *out = json;
    const char *kept = json;    /* what is from here on has yet to be moved */
    const char *dropped = NULL; /* the comma after the first element */
    long depth = 0;
    char opened = 0; /* the bracket that led to depth 2 */
    for (char *c = json; *c; c += *c != '\0') {
        c += strcspn(c, depth == 2 ? "\"{}[]," : "\"{}[]");
        if (*c == '"') {
            c = end_of_string(c);
        } else if (*c == '{' || *c == '[') {
            if (++depth == 2) {
                opened = *c;
            }
        } else if (*c == ',' && opened == '[' && !dropped) {
            dropped = c;
        } else if ((*c == '}' || *c == ']') && --depth == 1 && dropped) {
            memmove(out, kept, (size_t)(dropped - kept));
            out += dropped - kept;
            kept = c;
            dropped = NULL;
        }
    }
    size_t rest = (size_t)(json + size - kept);
    memmove(out, kept, rest + 1);
    return (size_t)(out - json) + rest;
}
