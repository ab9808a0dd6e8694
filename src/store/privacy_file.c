/* The file is this struct, little-endian, changed in place. Later versions add to its end. */
#include "store/privacy_file.h"

#include "os/files.h"
#include "os/mapping.h"
#include "store/paths.h"

struct privacy_file {
    os_process owner;
    _Atomic int64_t discarded_ns;
    _Atomic uint64_t withheld;
};
_Static_assert(sizeof(privacy_file) == 32, "games of either word size share the file");

static privacy_file *map(const char *directory, const char *id, bool create)
{
    char path[OS_PATH_SIZE];
    return recording_privacy_path(path, sizeof path, directory, id)
               ? os_map_file(path, create, sizeof(privacy_file))
               : NULL;
}

bool privacy_file_create(const char *directory, const char *id)
{
    char rings[OS_PATH_SIZE];
    bool has_folder = path_join(rings, sizeof rings, directory, RECORDING_RINGS) && path_make_directories(rings);
    privacy_file *file = has_folder ? map(directory, id, true) : NULL;
    if (!file) {
        int error = os_last_error();
        privacy_file_remove(directory, id);
        os_set_last_error(error);
        return false;
    }
    file->owner = os_this_process();
    privacy_file_close(file);
    return true;
}

void privacy_file_remove(const char *directory, const char *id)
{
    char path[OS_PATH_SIZE];
    if (recording_privacy_path(path, sizeof path, directory, id)) {
        os_remove_file(path);
    }
}

bool privacy_file_read(const char *directory, const char *id, privacy_wishes *out)
{
    char path[OS_PATH_SIZE];
    privacy_file copy = {0};
    uint64_t size;
    os_file *file =
        recording_privacy_path(path, sizeof path, directory, id) ? os_file_open(path, OS_OPEN_READ) : NULL;
    /* A power cut can leave a new file empty. The ring's header then knows as much as there is to know. */
    bool read = file ? os_file_size(file, &size) && (size == 0 || os_file_read(file, 0, &copy, sizeof copy))
                     : os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND;
    os_file_close(file);
    *out = (privacy_wishes){copy.owner, copy.discarded_ns, copy.withheld != 0};
    return read;
}

privacy_file *privacy_file_open(const char *directory, const char *id)
{
    return map(directory, id, false);
}

void privacy_file_close(privacy_file *file)
{
    os_unmap_file(file, sizeof *file);
}

void privacy_file_note_discard(privacy_file *file, int64_t time_ns)
{
    if (os_mapping_is_usable(file, sizeof *file)) {
        int64_t seen_ns = file->discarded_ns;
        while (seen_ns < time_ns && !atomic_compare_exchange_weak(&file->discarded_ns, &seen_ns, time_ns)) {
        }
    }
}

void privacy_file_note_consent(privacy_file *file, bool allowed)
{
    if (os_mapping_is_usable(file, sizeof *file)) {
        file->withheld = !allowed;
    }
}
