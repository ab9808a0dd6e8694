/* A path may hold spaces, colons and quotes, and may have been cut short, so nothing shows where one begins or
 * ends. We therefore never cut a path out of a message: we keep the known words, and drop all the rest. */
#include "sentry/redact.h"

#include "os/os.h"

#include <string.h>

/* Past the errors of POSIX, and those of Windows about files, memory and devices. */
enum { LAST_SYSTEM_ERROR = 1500 };

/* Several may follow each other, in this order. */
static const char *const known_openings[] = {
    "crashcam: ",         "no frames seen: ",
    "recording is off: ", "sound is lost: ",
    "the encoder ",       "cannot create ",
    "cannot make ",       "cannot open ",
    "cannot read ",       "cannot sync ",
    "cannot delete ",     "cannot wipe ",
    "cannot write ",      "to ",
    "the header of ",     "the folder of ",
    "a record of ",
};

static bool is_system_error(const char *text)
{
    char known[256];
    for (int error = 1; error <= LAST_SYSTEM_ERROR; error++) {
        os_error_text(error, known, sizeof known);
        if (strcmp(text, known) == 0) {
            return true;
        }
    }
    return false;
}

/* The ": " and the system's words that problem_set_os ends a message with, or else nothing. */
static const char *known_cause(const char *message)
{
    const char *last = NULL;
    for (const char *next = message; (next = strstr(next, ": ")); next++) {
        last = next;
    }
    return last && is_system_error(last + 2) ? last : "";
}

problem redact_message(const char *message)
{
    problem safe;
    if (!strpbrk(message, "/\\")) {
        text_copy_utf8(safe.text, sizeof safe.text, message, strlen(message));
        return safe;
    }
    const char *rest = message;
    for (size_t i = 0; i < COUNT_OF(known_openings); i++) {
        rest += text_starts_with(rest, known_openings[i]) ? strlen(known_openings[i]) : 0;
    }
    problem_set(&safe, "%.*s[left out for privacy]%s", (int)(rest - message), message, known_cause(rest));
    return safe;
}

const char *redact_path(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, "/\\"));) {
        path = separator + 1;
    }
    return path;
}
