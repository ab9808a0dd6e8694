/* Bounded text: copying, formatting, UTF-8 repair, and the sentence that explains a failure. */
#include "os/text.h"

#include "os/os.h"

#include <stdio.h>
#include <string.h>

bool text_copy(char *out, size_t size, const char *text)
{
    size_t length = 0;
    for (; text && text[length] && length + 1 < size; length++) {
        out[length] = text[length];
    }
    bool whole = !text || !text[length];
    if (size > 0) {
        out[length] = '\0';
    }
    return whole && size > 0;
}

bool text_vformat(char *out, size_t size, const char *format, va_list arguments)
{
    int length = vsnprintf(out, size, format, arguments);
    if (length < 0 && size > 0) {
        out[0] = '\0';
    }
    return length >= 0 && (size_t)length < size;
}

bool text_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool whole = text_vformat(out, size, format, arguments);
    va_end(arguments);
    return whole;
}

/* The length of the character at `text`, or of the longest prefix that could have begun one. */
static size_t measure_character(const unsigned char *text, size_t available, bool *valid)
{
    unsigned lead = text[0];
    *valid = lead >= 0x01 && lead <= 0x7f;
    if (lead < 0xc2 || lead > 0xf4) {
        return 1;
    }
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    /* The second byte's range is what rules out overlong forms, surrogates and values past U+10FFFF. */
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++) {
        if (i >= available || text[i] < low || text[i] > high) {
            return i;
        }
        low = 0x80;
        high = 0xbf;
    }
    *valid = true;
    return length;
}

bool text_copy_utf8(char *out, size_t size, const char *text, size_t length)
{
    if (size == 0) {
        return false;
    }
    size_t read = 0;
    size_t written = 0;
    while (read < length) {
        bool valid;
        size_t step = measure_character((const unsigned char *)text + read, length - read, &valid);
        const char *character = valid ? text + read : "\xef\xbf\xbd";
        size_t bytes = valid ? step : 3;
        if (written + bytes >= size) {
            break;
        }
        for (size_t i = 0; i < bytes; i++) {
            out[written++] = character[i];
        }
        read += step;
    }
    out[written] = '\0';
    return read == length;
}

bool text_copy_printable(char *out, size_t size, const char *text)
{
    bool whole = text_copy_utf8(out, size, text, strlen(text));
    for (unsigned char *c = (unsigned char *)out; size > 0 && *c; c++) {
        size_t control_bytes = c[0] == 0xc2 && c[1] < 0xa0 ? 2 : *c < ' ' || *c == 0x7f;
        memset(c, ' ', control_bytes);
    }
    return whole;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

/* Goes through a buffer of its own, because a caller may pass why->text as an argument. */
PRINTF_LIKE(3, 0) static void explain(problem *why, const char *cause, const char *format, va_list arguments)
{
    char text[sizeof why->text];
    /* A long path must not push the cause out. */
    text_vformat(text, sizeof text - (cause ? strlen(cause) + 2 : 0), format, arguments);
    size_t length = strlen(text);
    if (cause) {
        text_format(text + length, sizeof text - length, ": %s", cause);
    }
    text_copy_utf8(why->text, sizeof why->text, text, strlen(text));
}

bool problem_set(problem *why, const char *format, ...)
{
    if (why) {
        va_list arguments;
        va_start(arguments, format);
        explain(why, NULL, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool problem_set_os(problem *why, const char *format, ...)
{
    if (why) {
        int error = os_last_error();
        char cause[160];
        os_error_text(error, cause, sizeof cause);
        va_list arguments;
        va_start(arguments, format);
        explain(why, cause, format, arguments);
        va_end(arguments);
        os_set_last_error(error);
    }
    return false;
}
