/* The work on paths and whole files that is the same on every system. */
#include "os/files.h"
#include "os/text.h"

#include <stdlib.h>
#include <string.h>

/* Reports are two folders deep; anything much deeper is not ours. */
enum { DEEPEST_TREE = 16 };

static bool is_separator(char c)
{
#ifdef _WIN32
    return c == '/' || c == '\\';
#else
    return c == '/';
#endif
}

bool path_join(char *out, size_t size, const char *directory, const char *name)
{
    size_t length = strlen(directory);
    const char *separator = length > 0 && !is_separator(directory[length - 1]) ? "/" : "";
    return text_format(out, size, "%s%s%s", directory, separator, name) || os_fail(OS_FAIL_PATH_TOO_LONG);
}

const char *path_base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1])) {
        name--;
    }
    return name;
}

void path_to_parent(char *path)
{
    size_t length = (size_t)(path_base_name(path) - path);
    path[length > 1 ? length - 1 : length] = '\0';
}

static bool make_one_directory(const char *path)
{
    return os_make_directory(path) || os_error_kind_of(os_last_error()) == OS_ERROR_EXISTS;
}

bool path_is_absent(const char *path)
{
    os_file_facts facts;
    return !os_path_facts(path, &facts) && os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND;
}

bool path_make_directories(const char *path)
{
    char prefix[OS_PATH_SIZE];
    if (!text_copy(prefix, sizeof prefix, path)) {
        return os_fail(OS_FAIL_PATH_TOO_LONG);
    }
    /* Climb until a folder can be made, then make the rest on the way down: those above may refuse us. */
    while (!make_one_directory(prefix)) {
        size_t length = strlen(prefix);
        if (os_error_kind_of(os_last_error()) != OS_ERROR_NOT_FOUND) {
            return false;
        }
        path_to_parent(prefix);
        if (prefix[0] == '\0' || strlen(prefix) == length) {
            return false;
        }
    }
    for (size_t length = strlen(prefix); path[length];) {
        do {
            prefix[length] = path[length];
            length++;
        } while (path[length] && !is_separator(path[length]));
        prefix[length] = '\0';
        if (!make_one_directory(prefix)) {
            return false;
        }
    }
    return true;
}

typedef struct removal {
    const char *directory;
    int depth;
} removal;

static bool remove_at_depth(const char *path, int depth);

static bool remove_entry(void *user, const char *name)
{
    const removal *parent = user;
    char path[OS_PATH_SIZE];
    if (path_join(path, sizeof path, parent->directory, name)) {
        remove_at_depth(path, parent->depth + 1);
    }
    return true;
}

static bool remove_at_depth(const char *path, int depth)
{
    os_file_facts facts;
    if (!os_path_facts(path, &facts)) {
        return os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND;
    }
    if (facts.is_directory && !facts.is_link && depth < DEEPEST_TREE) {
        os_list_directory(path, remove_entry, &(removal){path, depth});
    }
    return facts.is_directory ? os_remove_directory(path) : os_remove_file(path);
}

bool path_remove_tree(const char *path)
{
    return remove_at_depth(path, 0);
}

static char *read_open_file(os_file *file, size_t limit, size_t *size)
{
    uint64_t length;
    if (!os_file_size(file, &length)) {
        return NULL;
    }
    char *data = length <= limit ? malloc((size_t)length + 1) : NULL;
    if (!data) {
        os_fail(length <= limit ? OS_FAIL_NO_MEMORY : OS_FAIL_FILE_TOO_BIG);
        return NULL;
    }
    if (!os_file_read(file, 0, data, (size_t)length)) {
        int error = os_last_error();
        free(data);
        os_set_last_error(error);
        return NULL;
    }
    data[length] = '\0';
    if (size) {
        *size = (size_t)length;
    }
    return data;
}

char *path_read_all(const char *path, size_t limit, size_t *size)
{
    os_file *file = os_file_open(path, OS_OPEN_READ);
    char *data = file ? read_open_file(file, limit, size) : NULL;
    os_file_close(file);
    return data;
}

bool path_write_all(const char *path, const void *data, size_t size, bool sync)
{
    os_file *file = os_file_open(path, OS_OPEN_REPLACE);
    bool written = file && os_file_write(file, 0, data, size) && (!sync || os_file_sync(file));
    os_file_close(file);
    return written;
}
