/* For the fuzz targets whose parsers take a terminated text. */
#ifndef CRASHCAM_TESTS_FUZZ_TEXT_H
#define CRASHCAM_TESTS_FUZZ_TEXT_H

#include "support/fuzz.h"

/* To free(). */
static inline char *fuzz_text(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    CHECK(text);
    memcpy(text, data, size);
    return text;
}

static inline void fuzz_add_texts(void (*add)(const void *data, size_t size), const char *const *texts,
                                  size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add(texts[i], strlen(texts[i]));
    }
}

#endif
