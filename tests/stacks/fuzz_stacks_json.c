/* Any text as a function's name, and as a report whose stacks are read, titled and written back. */
#include "report/stacks_json.h"
#include "stacks/own_code.h"
#include "stacks/title.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(1, size + 1);
    CHECK(text);
    memcpy(text, data, size);
    char name[64];
    function_short_name(text, name, sizeof name);
    CHECK(strlen(name) <= strlen(text) && !name[0] == !text[0]);

    cJSON *report = cJSON_Parse(text);
    char title[TITLE_SIZE], fingerprint[FINGERPRINT_SIZE];
    title_of(report, title);
    fingerprint_derive(report, fingerprint);
    CHECK(title[0] && !strpbrk(title, "\n\x1b") && strlen(fingerprint) == 16);
    stacks s;
    stacks_json_read(report, &s);
    CHECK(stacks_json_replace_frames(report, &s));
    stacks_clear(&s);
    cJSON_Delete(report);
    free(text);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char *const seeds[] = {
        "int (anonymous namespace)::A<b>::{lambda()#1}::operator<< <c>[abi:d](e) const::operator()",
        "{\"reason\":\"log\",\"title\":\"a -1.5 0xfe\",\"exit_code\":-5}",
        "{\"reason\":\"crash\",\"fault\":{\"stack_overflow\":true},\"modules\":[{\"name\":\"g\",\"base\":\"0x10\","
        "\"size\":99}],\"threads\":[{\"crashed\":true,\"frames\":[{\"module\":\"libc.so\"},{\"address\":\"0x20\","
        "\"module\":\"g\",\"function\":\"a<b>(c)\",\"line\":3,\"inlined\":true,\"at_signal\":true}]}]}"};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        add(seeds[i], strlen(seeds[i]));
    }
}
