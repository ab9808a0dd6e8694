/* Reads a Sentry DSN: scheme://key[:secret]@host[:port][/prefix]/project. */
#include "store/dsn.h"

#include <stdlib.h>
#include <string.h>

/* Spelled out, because <ctype.h> follows the game's locale. */
#define DIGITS "0123456789"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "-_"
#define WHITESPACE " \t\r\n\v\f"

enum { HIGHEST_PORT = 65535 };

static bool wrong(problem *why, const char *fault)
{
    return problem_set(why, "the Sentry DSN %s: it should look like https://KEY@HOST/PROJECT", fault);
}

static bool trim(const char *text, char out[DSN_SIZE], problem *why)
{
    text += strspn(text, WHITESPACE);
    size_t length = strcspn(text, WHITESPACE);
    if (text[length + strspn(text + length, WHITESPACE)] != '\0') {
        return wrong(why, "has whitespace inside it");
    }
    if (length >= DSN_SIZE) {
        return problem_set(why, "the Sentry DSN is too long: the most is %d bytes", DSN_SIZE - 1);
    }
    while (length > 0 && text[length - 1] == '/') {
        length--;
    }
    text_copy(out, length + 1, text);
    return length > 0 || wrong(why, "is empty");
}

/* Each of these returns what follows its part, or null. */

static const char *read_scheme(char *text)
{
    size_t length = strspn(text, "htpsHTPS");
    for (size_t i = 0; i < length; i++) {
        text[i] |= 'a' - 'A';
    }
    return text_starts_with(text, "https://") || text_starts_with(text, "http://") ? text + length + 3 : NULL;
}

static const char *read_word(const char *text, char out[DSN_SIZE])
{
    size_t length = strspn(text, WORD);
    text_copy(out, length + 1, text);
    return text + length;
}

static const char *read_credentials(const char *text, dsn_parts *out)
{
    text = read_word(text, out->key);
    text = read_word(text + (*text == ':'), out->secret);
    return out->key[0] && *text == '@' ? text + 1 : NULL;
}

static const char *read_host(const char *text)
{
    bool is_ipv6 = *text == '[';
    size_t length = strspn(text + is_ipv6, is_ipv6 ? DIGITS "abcdefABCDEF:." : WORD ".");
    const char *end = text + is_ipv6 + length;
    if (length == 0 || (is_ipv6 && *end++ != ']')) {
        return NULL;
    }
    return *end == ':' || *end == '/' || *end == '\0' ? end : NULL;
}

static const char *read_port(const char *text)
{
    if (*text != ':') {
        return text;
    }
    const char *end = text + 1 + strspn(text + 1, DIGITS);
    if (end == text + 1 || (*end != '/' && *end != '\0')) {
        return NULL;
    }
    unsigned long port = strtoul(text + 1, NULL, 10);
    return port >= 1 && port <= HIGHEST_PORT ? end : NULL;
}

bool dsn_parse(const char *text, dsn_parts *out, problem *why)
{
    *out = (dsn_parts){0};
    if (!trim(text ? text : "", out->text, why)) {
        return false;
    }
    const char *credentials = read_scheme(out->text);
    if (!credentials) {
        return wrong(why, "does not start with https:// or http://");
    }
    const char *host = read_credentials(credentials, out);
    if (!host) {
        return wrong(why, "has no valid key before an @");
    }
    const char *port = read_host(host);
    if (!port) {
        return wrong(why, "has no valid host");
    }
    const char *path = read_port(port);
    if (!path) {
        return wrong(why, "has a port that is not a number from 1 to 65535");
    }
    if (path[strspn(path, WORD "/.~%+")] != '\0') {
        return wrong(why, "has a query, or another character that cannot be in its path");
    }
    const char *project = *path ? strrchr(path, '/') + 1 : NULL;
    if (!project || project[strspn(project, WORD)] != '\0') {
        return wrong(why, "does not end with a project id");
    }
    return text_format(out->url, sizeof out->url, "%.*s%.*sapi/%s/envelope/", (int)(credentials - out->text),
                       out->text, (int)(project - host), host, project);
}

bool dsn_check(const char *text, problem *why)
{
    dsn_parts parsed;
    return dsn_parse(text, &parsed, why);
}
