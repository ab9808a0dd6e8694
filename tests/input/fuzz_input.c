/* The spelling of a hotkey and of a list of keys; and records of input, which then go through the filter. */
#include "input/filter.h"
#include "input/keys.h"
#include "input/record.h"
#include "support/fuzz.h"

static void read_as_text(const uint8_t *data, size_t size)
{
    char *text = calloc(1, size + 1);
    char name[KEY_NAME_SIZE];
    hotkey key;
    key_list list;
    CHECK(text);
    memcpy(text, data, size);
    CHECK(!hotkey_read(text, &key) || key_name(key.code, name));
    CHECK(!key_list_read(text, &list) || !text[0] || key_list_has(&list, key_fold((unsigned char)text[0])));
    free(text);
}

static void check_given(void *typed_ns, const input_event *event)
{
    uint8_t bytes[INPUT_LARGEST_RECORD];
    input_event again;
    bool is_valid = input_record_read(event->time_ns, bytes, input_record_write(event, bytes), &again);
    CHECK(is_valid == input_event_is_valid(event));
    if (event->kind == CRASHCAM_INPUT_KEY && event->state == CRASHCAM_PRESSED &&
        key_class_of(event->code) != KEY_PLAIN) {
        CHECK(event->time_ns - *(int64_t *)typed_ns > FILTER_GUARD_NS);
    }
}

/* The spare byte of each record says how much time has passed. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { RECORD = INPUT_RECORD_HEAD + 2 };
    static input_filter filter;
    int64_t now_ns = 10 * NS_PER_SECOND;
    int64_t typed_ns = 0;
    input_event event;
    read_as_text(data, size);
    input_record_read(now_ns, data, (uint32_t)size, &event);
    filter_open(&filter, (input_output){check_given, &typed_ns}, now_ns);
    for (size_t at = 0; at + RECORD <= size; at += RECORD) {
        now_ns += 16 * NS_PER_MS * data[at + 3];
        if (input_record_read(now_ns, data + at, RECORD, &event)) {
            filter_take(&filter, &event);
            typed_ns = event.kind == CRASHCAM_INPUT_TYPING ? now_ns : typed_ns;
        } else {
            filter_cut(&filter, now_ns, false);
        }
    }
    filter_cut(&filter, now_ns, true);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    uint8_t records[27][INPUT_RECORD_HEAD + 2];
    for (uint32_t i = 0; i < COUNT_OF(records); i++) {
        uint8_t bytes[INPUT_LARGEST_RECORD];
        input_event event = {.kind = 1 + i % 9, .code = i % 9 ? 1 : 'W', .state = i % 2, .x = 0.5f, .name = "go"};
        memcpy(records[i], bytes, input_record_write(&event, bytes));
        records[i][3] = (uint8_t)(i * 3);
    }
    add(records, sizeof records);
    add("Ctrl+Shift+F9", sizeof "Ctrl+Shift+F9");
}
