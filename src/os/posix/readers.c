/* Who may read a file, on Linux and macOS. */
#include "os/readers.h"

#include "os/files.h"
#include "os/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The read bits for a file of `group` that let in only people whom `facts` gives a right. */
static mode_t classes_let_in(const struct stat *facts, mode_t group_right, mode_t others_right, gid_t group)
{
    if (!(facts->st_mode & group_right)) {
        return 0;
    }
    return facts->st_mode & others_right ? S_IRGRP | S_IROTH : facts->st_gid == group ? S_IRGRP : 0;
}

static bool is_inside(const char *path, const char *folder)
{
    return text_starts_with(path, folder) && path[strlen(folder)] == '/';
}

bool os_copy_readers(const char *original, const char *copy)
{
    char from[OS_PATH_SIZE];
    char to[OS_PATH_SIZE];
    struct stat ours;
    struct stat facts;
    if (!realpath(original, from) || !realpath(copy, to) || stat(to, &ours) != 0 || stat(from, &facts) != 0) {
        return false;
    }
    mode_t classes = classes_let_in(&facts, S_IRGRP, S_IROTH, ours.st_gid);
    /* A private folder guards a file as well as its own mode does. One that holds the copy too guards both. */
    for (char *end; (end = strrchr(from, '/')) > from;) {
        *end = '\0';
        if (is_inside(to, from)) {
            break;
        }
        classes &= stat(from, &facts) == 0 ? classes_let_in(&facts, S_IXGRP, S_IXOTH, ours.st_gid) : 0;
    }
    return chmod(to, S_IRUSR | S_IWUSR | classes) == 0;
}
