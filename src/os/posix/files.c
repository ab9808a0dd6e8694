/* Files and folders on Linux and macOS. */
#include "os/files.h"
#include "os/posix/posix.h"
#include "os/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct os_file {
    int descriptor;
};

#ifdef __APPLE__
const bool os_names_ignore_case = true;
#else
const bool os_names_ignore_case = false;
#endif

static bool is_regular(int descriptor)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0) {
        return false;
    }
    if (!S_ISREG(facts.st_mode)) {
        errno = S_ISDIR(facts.st_mode) ? EISDIR : ENOTSUP;
        return false;
    }
    return true;
}

os_file *os_file_open(const char *path, os_open_mode mode)
{
    static const int flags[] = {
        [OS_OPEN_READ] = O_RDONLY,
        [OS_OPEN_UPDATE] = O_RDWR,
        [OS_OPEN_REPLACE] = O_RDWR | O_CREAT | O_TRUNC,
        [OS_OPEN_LOCK_FILE] = O_RDWR | O_CREAT,
        [OS_OPEN_CREATE_PRIVATE] = O_RDWR | O_CREAT | O_EXCL,
    };
    os_file *file = malloc(sizeof *file);
    if (!file) {
        return NULL;
    }
    /* O_NONBLOCK is for the open of a pipe; it does nothing to a regular file. */
    file->descriptor = posix_above_streams(
        open(path, flags[mode] | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, mode == OS_OPEN_CREATE_PRIVATE ? 0600 : 0666));
    if (file->descriptor < 0 || !is_regular(file->descriptor)) {
        os_file_close(file);
        return NULL;
    }
    return file;
}

void os_file_close(os_file *file)
{
    int error = errno;
    if (file && file->descriptor >= 0) {
        close(file->descriptor);
    }
    free(file);
    errno = error;
}

/* Whether a transfer that returned `result` may go on. */
static bool made_progress(ssize_t result, size_t *done)
{
    if (result > 0) {
        *done += (size_t)result;
    } else if (result == 0) {
        errno = EIO;
    }
    return result > 0 || errno == EINTR;
}

bool os_file_read(os_file *file, uint64_t offset, void *out, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (!made_progress(pread(file->descriptor, (char *)out + done, size - done, (off_t)(offset + done)),
                           &done)) {
            return false;
        }
    }
    return true;
}

bool os_file_write(os_file *file, uint64_t offset, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        /* A write that starts below the limit is cut short with no signal, and the file's size then shows the
         * room. */
        if (!posix_file_may_reach(offset + done + 1)) {
            return false;
        }
        ssize_t result = pwrite(file->descriptor, (const char *)data + done, size - done, (off_t)(offset + done));
        if (!made_progress(result, &done)) {
            return false;
        }
    }
    return true;
}

bool os_file_size(os_file *file, uint64_t *size)
{
    struct stat facts;
    if (fstat(file->descriptor, &facts) != 0) {
        return false;
    }
    *size = (uint64_t)facts.st_size;
    return true;
}

bool os_file_reserve(os_file *file, uint64_t size)
{
    if (!posix_file_may_reach(size)) {
        return false;
    }
#ifdef __APPLE__
    fstore_t store = {.fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = (off_t)size};
    if (fcntl(file->descriptor, F_PREALLOCATE, &store) != 0 && errno != ENOTSUP) {
        return false;
    }
#else
    /* Not posix_fallocate, which would write the whole file where the file system cannot reserve. */
    int result;
    do {
        result = fallocate(file->descriptor, 0, 0, (off_t)size);
    } while (result != 0 && errno == EINTR);
    if (result != 0 && errno != EOPNOTSUPP && errno != ENOSYS) {
        return false;
    }
#endif
    return os_file_truncate(file, size);
}

bool os_file_truncate(os_file *file, uint64_t size)
{
    uint64_t old_size;
    bool shrinks = os_file_size(file, &old_size) && size <= old_size;
    return (shrinks || posix_file_may_reach(size)) && ftruncate(file->descriptor, (off_t)size) == 0;
}

bool os_file_sync(os_file *file)
{
#ifdef __APPLE__
    /* fsync alone leaves the data in the drive's cache. */
    return fcntl(file->descriptor, F_FULLFSYNC) == 0 || fsync(file->descriptor) == 0;
#else
    return fdatasync(file->descriptor) == 0;
#endif
}

bool os_file_try_lock(os_file *file)
{
    return flock(file->descriptor, LOCK_EX | LOCK_NB) == 0;
}

bool os_path_facts(const char *path, os_file_facts *facts)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        return false;
    }
#ifdef __APPLE__
    struct timespec modified = status.st_mtimespec;
#else
    struct timespec modified = status.st_mtim;
#endif
    *facts = (os_file_facts){.size = (uint64_t)status.st_size,
                             .modified_ms = (int64_t)modified.tv_sec * 1000 + modified.tv_nsec / NS_PER_MS,
                             .is_directory = S_ISDIR(status.st_mode),
                             .is_link = S_ISLNK(status.st_mode)};
    return true;
}

bool os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool os_remove_file(const char *path)
{
    return unlink(path) == 0;
}

bool os_remove_directory(const char *path)
{
    return rmdir(path) == 0;
}

bool os_make_directory(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool os_sync_directory(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    /* Some network and FUSE file systems have no such operation, and nothing more can be done there. */
    bool synced = fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
    int error = errno;
    close(descriptor);
    errno = error;
    return synced;
}

bool os_list_directory(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    DIR *directory = opendir(path);
    if (!directory) {
        return false;
    }
    int error = 0;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (!entry) {
            error = errno;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 && !visit(user, entry->d_name)) {
            break;
        }
    }
    closedir(directory);
    errno = error;
    return error == 0;
}

bool os_absolute_path(const char *path, char *out, size_t size)
{
    char base[OS_PATH_SIZE] = "";
    if (path[0] != '/' && !getcwd(base, sizeof base)) {
        return false;
    }
    if (!text_copy(out, size, strcmp(base, "/") == 0 ? "" : base)) {
        return os_fail(OS_FAIL_PATH_TOO_LONG);
    }
    /* ".." stays: past a symbolic link only the system knows where it leads. */
    size_t length = strlen(out);
    while (*path) {
        size_t name = strcspn(path, "/");
        if (name > 1 || (name == 1 && path[0] != '.')) {
            if (!text_format(out + length, size - length, "/%.*s", (int)name, path)) {
                return os_fail(OS_FAIL_PATH_TOO_LONG);
            }
            length += name + 1;
        }
        path += name + (path[name] == '/');
    }
    return length > 0 || text_copy(out, size, "/");
}
