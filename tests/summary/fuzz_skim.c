/* Any text as a report. Skimming an object must give what parsing it and shortening its arrays gives. */
#include "report/skim.h"
#include "support/fuzz.h"

#include <cJSON.h>

static void shorten_arrays(cJSON *object)
{
    for (cJSON *member = object->child; member; member = member->next) {
        while (cJSON_IsArray(member) && cJSON_GetArraySize(member) > 1) {
            cJSON_DeleteItemFromArray(member, 1);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(1, size + 1);
    CHECK(text);
    memcpy(text, data, size);
    cJSON *whole = strlen(text) == size ? cJSON_Parse(text) : NULL;
    /* cJSON takes any four characters after a "\u" in a string, a backslash among them. */
    bool is_comparable = whole && cJSON_IsObject(whole) && !strstr(text, "\\u");
    size_t skimmed_size = skim_json(text, size);
    CHECK(skimmed_size <= size && text[skimmed_size] == '\0');
    if (is_comparable) {
        cJSON *skimmed = cJSON_Parse(text);
        shorten_arrays(whole);
        char *expected = cJSON_PrintUnformatted(whole);
        char *got = cJSON_PrintUnformatted(skimmed);
        CHECK(expected && got && strcmp(expected, got) == 0);
        free(expected);
        free(got);
        cJSON_Delete(skimmed);
    }
    cJSON_Delete(whole);
    free(text);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[] = {
        "{\"a\":[1,2,3],\"b\":{\"c\":[4,5],\"d\":6},\"e\":[],\"f\":\"[,]\"}",
        "{\"marks\": [{\"text\": \"]\\\",\\\\\"}, {\"text\": \"}\"}], \"threads\": [[1, 2], [3]], \"x\": null}"};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        add(seeds[i], strlen(seeds[i]));
    }
}
