/* The file is one little-endian 64-bit word, changed in place: bit 0 is the hold, bits 1 to 31 are zero in version
 * 1, and the top half counts withdrawals. */
#include "store/consent.h"

#include "os/files.h"
#include "os/mapping.h"

struct consent_file {
    _Atomic uint64_t word;
};

static consent decode(uint64_t word)
{
    return (consent){.held = (uint32_t)word != 0, .withdrawals = (uint32_t)(word >> 32)};
}

consent consent_read(const char *directory)
{
    char path[OS_PATH_SIZE];
    os_file *file =
        path_join(path, sizeof path, directory, CONSENT_FILE) ? os_file_open(path, OS_OPEN_READ) : NULL;
    if (!file) {
        return (consent){.held = os_error_kind_of(os_last_error()) != OS_ERROR_NOT_FOUND};
    }
    /* An empty file is one that is being made, or whose maker found the disk full before it could say yes. */
    uint64_t word;
    bool read = os_file_read(file, 0, &word, sizeof word);
    os_file_close(file);
    return read ? decode(word) : (consent){.held = true};
}

consent_file *consent_open(const char *directory, bool create)
{
    char path[OS_PATH_SIZE];
    return path_join(path, sizeof path, directory, CONSENT_FILE) ? os_map_file(path, create, sizeof(consent_file))
                                                                 : NULL;
}

void consent_close(consent_file *file)
{
    os_unmap_file(file, sizeof *file);
}

bool consent_change_to(consent_file *file, consent_change change)
{
    if (!os_mapping_is_usable(file, sizeof *file)) {
        return false;
    }
    uint64_t seen = atomic_load(&file->word);
    uint64_t changed;
    do {
        uint32_t withdrawals = decode(seen).withdrawals + (change == CONSENT_WITHDRAW);
        changed = (uint64_t)withdrawals << 32 | (change != CONSENT_ALLOW);
    } while (!atomic_compare_exchange_weak(&file->word, &seen, changed));
    return true;
}

bool consent_sync(consent_file *file)
{
    return file && os_mapping_sync(file, sizeof *file);
}
