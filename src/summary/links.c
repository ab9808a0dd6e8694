/* Relative links, so that a summary and its reports can be moved or served together. */
#include "summary/links.h"

#include "os/text.h"

#include <string.h>

bool link_absolute_path(const char *path, char out[OS_PATH_SIZE])
{
    if (!os_absolute_path(path, out, OS_PATH_SIZE)) {
        return false;
    }
    for (char *up = out; (up = strstr(up, "/.."));) {
        const char *rest = up + strlen("/..");
        if (*rest && *rest != '/') {
            up++;
            continue;
        }
        while (up > out && *--up != '/') {
        }
        memmove(up, rest, strlen(rest) + 1);
    }
    return out[0] || text_copy(out, OS_PATH_SIZE, "/");
}

static bool ends_name(char c)
{
    return c == '/' || c == '\0';
}

void link_write(markup *out, const char *base, const char *folder, const char *file)
{
    size_t shared = 0;
    for (size_t i = 0; i == 0 || (base[i - 1] && base[i - 1] == folder[i - 1]); i++) {
        shared = ends_name(base[i]) && ends_name(folder[i]) ? i : shared;
    }
    if (shared == 0 && (base[0] != '/' || folder[0] != '/')) {
        /* No relative link leads to another drive of Windows. */
        bool has_drive = folder[0] != '/';
        markup_format(out, "file:%s%.*s", has_drive ? "///" : "", has_drive ? 2 : 0, folder);
        shared = has_drive ? 2 : 0;
        markup_raw(out, "/");
    } else {
        for (const char *c = base + shared; *c; c++) {
            markup_raw(out, c[0] == '/' && c[1] ? "../" : "");
        }
    }
    if (folder[shared]) {
        markup_url(out, folder + shared + 1);
        markup_raw(out, "/");
    }
    markup_url(out, file);
}
