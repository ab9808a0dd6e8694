/* Another name for a folder whose own cannot be written in a list such as LD_PRELOAD, which has no escapes. */
#include "launch/linux/plain_path.h"

#include "os/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whoever else could write in it could put code into the game. */
static bool make_own_folder(const char *path)
{
    struct stat facts;
    mkdir(path, 0755);
    return lstat(path, &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
           !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

/* The link is named after its target and stays, for the next run and for the processes that outlive this one. */
static bool link_from(const char *temporary, char folder[OS_PATH_SIZE], const char *separators)
{
    uint32_t hash = 0;
    for (const char *letter = folder; *letter; letter++) {
        hash = (uint32_t)((uint64_t)hash * 31 + (uint8_t)*letter);
    }
    char home[OS_PATH_SIZE];
    char link[OS_PATH_SIZE];
    char target[OS_PATH_SIZE] = "";
    if (!temporary || temporary[0] != '/' || strpbrk(temporary, separators) ||
        !text_format(home, sizeof home, "%s/crashcam-%u", temporary, geteuid()) || !make_own_folder(home) ||
        !text_format(link, sizeof link, "%s/hooks-%08x", home, hash)) {
        return false;
    }
    bool leads_there = symlink(folder, link) == 0 ||
                       (readlink(link, target, sizeof target - 1) > 0 && strcmp(target, folder) == 0);
    return leads_there && text_copy(folder, OS_PATH_SIZE, link);
}

void plain_path(char folder[OS_PATH_SIZE], const char *separators, int *descriptor)
{
    if (!strpbrk(folder, separators) || link_from(getenv("TMPDIR"), folder, separators) ||
        link_from("/tmp", folder, separators)) {
        return;
    }
    /* The last resort, since a game in another user namespace may not follow it. */
    *descriptor = *descriptor >= 0 ? *descriptor : open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    text_format(folder, OS_PATH_SIZE, "/proc/%u/fd/%d", os_pid(), *descriptor);
}
