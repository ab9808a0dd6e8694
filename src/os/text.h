/* Bounded text: copying, formatting, UTF-8 repair, and the sentence that explains a failure. */
#ifndef CRASHCAM_OS_TEXT_H
#define CRASHCAM_OS_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#else
#define PRINTF_LIKE(string, first)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* These always terminate `out`, and return false if they had to cut the text. */

/* A null `text` is empty. Async-signal-safe. */
bool text_copy(char *out, size_t size, const char *text);
bool text_format(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
bool text_vformat(char *out, size_t size, const char *format, va_list arguments) PRINTF_LIKE(3, 0);
/* Replaces each invalid sequence and NUL by U+FFFD, and cuts only between characters. */
bool text_copy_utf8(char *out, size_t size, const char *text, size_t length);
/* The same, with spaces for control characters: a game's or a server's words must not command a terminal. */
bool text_copy_printable(char *out, size_t size, const char *text);

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Why something failed, for a person: the thing, the cause and, where there is one, the way out. */
typedef struct problem {
    char text[512];
} problem;

/* Both return false, so that `return problem_set(...)` reads well. `why` may be null.
 * The second appends ": " and the text of os_last_error(), which it leaves unchanged. */
bool problem_set(problem *why, const char *format, ...) PRINTF_LIKE(2, 3);
bool problem_set_os(problem *why, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
