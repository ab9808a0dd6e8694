/* Puts users' text into HTML or XML so that it stays text. */
#include "report/markup.h"

#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>

void markup_start(markup *out)
{
    av_bprint_init(out, 0, AV_BPRINT_SIZE_UNLIMITED);
}

char *markup_finish(markup *out)
{
    char *text = av_bprint_is_complete(out) ? malloc((size_t)out->len + 1) : NULL;
    if (text) {
        memcpy(text, out->str, (size_t)out->len + 1);
    }
    av_bprint_finalize(out, NULL);
    return text;
}

static void put_bytes(markup *out, const void *bytes, size_t size)
{
    av_bprint_append_data(out, bytes, (unsigned)size);
}

void markup_raw(markup *out, const char *raw)
{
    put_bytes(out, raw, strlen(raw));
}

void markup_format(markup *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    av_vbprintf(out, format, arguments);
    va_end(arguments);
}

void markup_text(markup *out, const char *text)
{
    const uint8_t *next = (const uint8_t *)text;
    const uint8_t *end = next + strlen(text);
    while (next < end) {
        const uint8_t *start = next;
        int32_t code;
        if (av_utf8_decode(&code, &next, end, 0) < 0) {
            markup_raw(out, "\xef\xbf\xbd");
        } else if (code == '<' || code == '>' || code == '&' || code == '"') {
            markup_raw(out, code == '<' ? "&lt;" : code == '>' ? "&gt;" : code == '&' ? "&amp;" : "&quot;");
        } else if ((code < ' ' && code != '\n') || (code >= 0x7f && code < 0xa0)) {
            markup_raw(out, " ");
        } else {
            put_bytes(out, start, (size_t)(next - start));
        }
    }
}

void markup_wrap(markup *out, const char *before, const char *text, const char *after)
{
    markup_raw(out, before);
    markup_text(out, text);
    markup_raw(out, after);
}

void markup_url(markup *out, const char *path)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._/";
    while (*path) {
        size_t length = strspn(path, plain);
        put_bytes(out, path, length);
        path += length;
        if (*path) {
            markup_format(out, "%%%02X", (unsigned char)*path++);
        }
    }
}

const char *markup_until(markup *out, const char *template, const char *marker)
{
    const char *found = strstr(template, marker);
    size_t length = found ? (size_t)(found - template) : strlen(template);
    put_bytes(out, template, length);
    return template + length + (found ? strlen(marker) : 0);
}
