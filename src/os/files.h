/* Files and folders. Paths are UTF-8, and '/' separates on every system.
 * A function that returns false or null leaves the cause in os_last_error(). */
#ifndef CRASHCAM_OS_FILES_H
#define CRASHCAM_OS_FILES_H

#include "os/os.h"

typedef struct os_file os_file;

/* Only regular files open, so that a pipe or a device named by a user cannot block us. No child inherits one. */
typedef enum os_open_mode {
    OS_OPEN_READ,
    OS_OPEN_UPDATE,        /* read and write a file that exists */
    OS_OPEN_REPLACE,       /* create, or empty */
    OS_OPEN_LOCK_FILE,     /* create or keep, for os_file_try_lock */
    OS_OPEN_CREATE_PRIVATE /* must not exist; for this user only */
} os_open_mode;

os_file *os_file_open(const char *path, os_open_mode mode);
void os_file_close(os_file *file); /* accepts null; keeps os_last_error() */
/* All of `size`, or false. Several threads may read and write one file at once. */
bool os_file_read(os_file *file, uint64_t offset, void *out, size_t size);
bool os_file_write(os_file *file, uint64_t offset, const void *data, size_t size);
bool os_file_size(os_file *file, uint64_t *size);
/* Sets the size and claims the disk space, so that later writes cannot find the disk full. */
bool os_file_reserve(os_file *file, uint64_t size);
bool os_file_truncate(os_file *file, uint64_t size);
bool os_file_sync(os_file *file);
/* Held until this open file closes or its process dies. It keeps out other lockers, in this process too, and
 * never a reader. Fails with OS_ERROR_BUSY. */
bool os_file_try_lock(os_file *file);

typedef struct os_file_facts {
    uint64_t size;
    int64_t modified_ms; /* as os_wall_ms */
    bool is_directory;
    bool is_link; /* the other facts are then the link's own */
} os_file_facts;

/* Whether the system's usual file systems take `Game.LOG` for `game.log`. */
extern const bool os_names_ignore_case;

bool os_path_facts(const char *path, os_file_facts *facts);
/* Atomic; replaces a file at `to`. Where a reader can block that, it retries for up to a second. */
bool os_rename(const char *from, const char *to);
bool os_remove_file(const char *path);
bool os_remove_directory(const char *path);
/* Fails with OS_ERROR_EXISTS if it is there already. */
bool os_make_directory(const char *path);
/* Makes a rename or a new entry in it survive a power cut. */
bool os_sync_directory(const char *path);
/* Calls `visit` with each name but "." and "..", until it returns false. `visit` may remove that entry. */
bool os_list_directory(const char *path, bool (*visit)(void *user, const char *name), void *user);
/* The path need not exist. */
bool os_absolute_path(const char *path, char *out, size_t size);

/* ---- The same on every system (paths.c) ---- */

bool path_join(char *out, size_t size, const char *directory, const char *name);
const char *path_base_name(const char *path);
/* Cuts the last name off, in place. */
void path_to_parent(char *path);
/* True only if the system says that nothing is there, not if it refuses to look. */
bool path_is_absent(const char *path);
/* Makes every missing folder of the path. */
bool path_make_directories(const char *path);
/* Removes a file, or a folder with all that is in it. Follows no link. */
bool path_remove_tree(const char *path);
/* The whole file with a terminator after it, to free(); null if it cannot be read or is over `limit` bytes. */
char *path_read_all(const char *path, size_t limit, size_t *size);
/* Creates or replaces the file, and syncs it if asked. */
bool path_write_all(const char *path, const void *data, size_t size, bool sync);

/* For the code above: sets os_last_error() to the system's own code for a failure that we found ourselves. */
typedef enum os_failure { OS_FAIL_PATH_TOO_LONG, OS_FAIL_FILE_TOO_BIG, OS_FAIL_NO_MEMORY } os_failure;
bool os_fail(os_failure failure);

#endif
