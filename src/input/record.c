/* The bytes of a record of input. */
#include "input/record.h"

#include <string.h>

enum { KIND_AT, STATE_AT, PAD_AT, CODE_AT = 4, X_AT = 8, Y_AT = 12 };

/* `value` is any four bytes, such as a float. */
static void put32(uint8_t *out, const void *value)
{
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    for (int i = 0; i < 4; i++) {
        out[i] = (uint8_t)(bits >> 8 * i);
    }
}

static void get32(const uint8_t *in, void *value)
{
    uint32_t bits = (uint32_t)in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
    memcpy(value, &bits, sizeof bits);
}

uint32_t input_record_write(const input_event *event, uint8_t out[INPUT_LARGEST_RECORD])
{
    size_t length = strlen(event->name);
    memset(out, 0, INPUT_RECORD_HEAD);
    out[KIND_AT] = (uint8_t)event->kind;
    out[STATE_AT] = (uint8_t)event->state;
    out[PAD_AT] = (uint8_t)event->pad;
    put32(out + CODE_AT, &event->code);
    put32(out + X_AT, &event->x);
    put32(out + Y_AT, &event->y);
    memcpy(out + INPUT_RECORD_HEAD, event->name, length);
    return (uint32_t)(INPUT_RECORD_HEAD + length);
}

bool input_record_read(int64_t time_ns, const uint8_t *data, uint32_t size, input_event *event)
{
    if (size < INPUT_RECORD_HEAD || size > INPUT_LARGEST_RECORD) {
        return false;
    }
    *event =
        (input_event){.time_ns = time_ns, .kind = data[KIND_AT], .state = data[STATE_AT], .pad = data[PAD_AT]};
    get32(data + CODE_AT, &event->code);
    get32(data + X_AT, &event->x);
    get32(data + Y_AT, &event->y);
    memcpy(event->name, data + INPUT_RECORD_HEAD, size - INPUT_RECORD_HEAD);
    return input_event_is_valid(event);
}
