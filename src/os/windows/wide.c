/* Between our UTF-8 and the system's UTF-16: text, paths and command lines. */
#include "os/windows/win32.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static const wchar_t long_prefix[] = L"\\\\?\\";
static const wchar_t long_network_prefix[] = L"\\\\?\\UNC\\";

static bool converted(int length)
{
    return length > 0 || (GetLastError() == ERROR_INSUFFICIENT_BUFFER && os_fail(OS_FAIL_PATH_TOO_LONG));
}

bool win_widen(const char *text, wchar_t *out, size_t capacity)
{
    return converted(MultiByteToWideChar(CP_UTF8, 0, text, -1, out, (int)capacity));
}

bool win_narrow(const wchar_t *text, char *out, size_t size)
{
    if (converted(WideCharToMultiByte(CP_UTF8, 0, text, -1, out, (int)size, NULL, NULL))) {
        return true;
    }
    text_copy(out, size, "");
    return false;
}

static bool starts_with(const wchar_t *text, const wchar_t *prefix)
{
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

/* Puts `prefix` in place of the first `replaced` characters. */
static void add_prefix(win_path *path, const wchar_t *prefix, size_t replaced)
{
    wmemmove(path->text + wcslen(prefix), path->text + replaced, wcslen(path->text + replaced) + 1);
    wmemcpy(path->text, prefix, wcslen(prefix));
}

bool win_path_from(const char *path, win_path *native)
{
    win_path given;
    if (!path[0]) {
        return win_fail(ERROR_PATH_NOT_FOUND);
    }
    if (!win_widen(path, given.text, OS_PATH_SIZE)) {
        return false;
    }
    /* What is left of "C:/a" without its last name means the root, not that drive's working directory. */
    if (given.text[1] == L':' && !given.text[2]) {
        wcscpy(given.text + 2, L"\\");
    }
    DWORD length = GetFullPathNameW(given.text, OS_PATH_SIZE, native->text, NULL);
    if (length == 0 || length >= OS_PATH_SIZE) {
        return length > 0 && os_fail(OS_FAIL_PATH_TOO_LONG);
    }
    /* A folder's limit leaves room for an 8.3 name. Short paths stay plain, which other programs prefer. */
    if (length >= MAX_PATH - 12 && !starts_with(native->text, long_prefix)) {
        bool network = starts_with(native->text, L"\\\\");
        add_prefix(native, network ? long_network_prefix : long_prefix, network ? 2 : 0);
    }
    return true;
}

bool win_path_to(const wchar_t *native, char *out, size_t size)
{
    bool network = starts_with(native, long_network_prefix);
    if (network) {
        native += wcslen(long_network_prefix) - 2;
    } else if (starts_with(native, long_prefix) && native[4] && native[5] == L':') {
        native += wcslen(long_prefix);
    }
    if (!win_narrow(native, out, size)) {
        return false;
    }
    for (char *c = out; *c; c++) {
        *c = *c == '\\' || (network && c == out) ? '/' : *c;
    }
    return true;
}

typedef struct line_writer {
    wchar_t *text;
    size_t length; /* may pass the capacity; nothing is then written */
} line_writer;

static void put(line_writer *line, wchar_t c, size_t count)
{
    for (; count > 0; count--, line->length++) {
        if (line->length < WIN_COMMAND_LINE_CAPACITY) {
            line->text[line->length] = c;
        }
    }
}

/* Backslashes are doubled only where a quote follows them. */
static void put_word(line_writer *line, const wchar_t *word, const wchar_t *needs_quotes)
{
    size_t quotes = !word[0] || wcspbrk(word, needs_quotes);
    size_t backslashes = 0;
    put(line, L'"', quotes);
    for (; *word; word++) {
        put(line, L'\\', *word == L'"' ? backslashes + 1 : 0);
        put(line, *word, 1);
        backslashes = *word == L'\\' ? backslashes + 1 : 0;
    }
    put(line, L'\\', quotes * backslashes);
    put(line, L'"', quotes);
}

static bool is_batch_file(const wchar_t *program)
{
    const wchar_t *extension = wcsrchr(program, L'.');
    return extension && (_wcsicmp(extension, L".bat") == 0 || _wcsicmp(extension, L".cmd") == 0);
}

static bool put_words(line_writer *line, const wchar_t *program, const char *const *arguments, wchar_t *word)
{
    bool batch = is_batch_file(program);
    const wchar_t *needs_quotes = batch ? L" \t&|<>^(),;=!" : L" \t\n\v\"";
    put_word(line, program, needs_quotes);
    for (; *arguments; arguments++) {
        if (!win_widen(*arguments, word, WIN_COMMAND_LINE_CAPACITY)) {
            return false;
        }
        /* No quoting hides these from cmd.exe. */
        if (batch && wcspbrk(word, L"\"%\r\n")) {
            return win_fail(ERROR_BAD_ARGUMENTS);
        }
        put(line, L' ', 1);
        put_word(line, word, needs_quotes);
    }
    put(line, L'\0', 1);
    return line->length <= WIN_COMMAND_LINE_CAPACITY || os_fail(OS_FAIL_PATH_TOO_LONG);
}

wchar_t *win_command_line(const wchar_t *program, const char *const *arguments)
{
    /* The second half holds one word at a time. */
    line_writer line = {.text = malloc(2 * sizeof(wchar_t) * WIN_COMMAND_LINE_CAPACITY)};
    if (!line.text) {
        os_fail(OS_FAIL_NO_MEMORY);
    } else if (!put_words(&line, program, arguments, line.text + WIN_COMMAND_LINE_CAPACITY)) {
        DWORD error = GetLastError();
        free(line.text);
        win_fail(error);
        return NULL;
    }
    return line.text;
}
