/* The paths of a recording's files. */
#include "store/paths.h"

#include "os/files.h"
#include "os/text.h"

static bool path_among_rings(char *out, size_t size, const char *directory, const char *id, const char *suffix)
{
    char name[64];
    text_format(name, sizeof name, RECORDING_RINGS "/%.32s%s", id, suffix);
    return path_join(out, size, directory, name);
}

bool recording_ring_path(char *out, size_t size, const char *directory, const char *id)
{
    return path_among_rings(out, size, directory, id, RECORDING_RING_SUFFIX);
}

bool recording_hold_path(char *out, size_t size, const char *directory, const char *id)
{
    return path_among_rings(out, size, directory, id, RECORDING_HOLD_SUFFIX);
}

bool recording_privacy_path(char *out, size_t size, const char *directory, const char *id)
{
    return path_among_rings(out, size, directory, id, RECORDING_PRIVACY_SUFFIX);
}

bool recording_ring_is_gone(const char *directory, const char *id)
{
    char path[OS_PATH_SIZE];
    return recording_ring_path(path, sizeof path, directory, id) && path_is_absent(path);
}
