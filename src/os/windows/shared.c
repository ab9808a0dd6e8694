/* Shared memory on Windows: a named section, and a named event beside it for the bell. */
#include "os/windows/win32.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct os_shared {
    HANDLE section, bell;
    void *memory;
    size_t size;
    char name[OS_SHARED_NAME_SIZE];
};

SECURITY_ATTRIBUTES *win_private_attributes(win_private *storage)
{
    union {
        TOKEN_USER user;
        char bytes[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } owner;
    HANDLE token = NULL;
    DWORD size;
    ACL *list = (ACL *)storage->list;
    bool made = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
                GetTokenInformation(token, TokenUser, &owner, sizeof owner, &size) &&
                InitializeAcl(list, sizeof storage->list, ACL_REVISION) &&
                AddAccessAllowedAce(list, ACL_REVISION, GENERIC_ALL, owner.user.User.Sid) &&
                InitializeSecurityDescriptor(&storage->descriptor, SECURITY_DESCRIPTOR_REVISION) &&
                SetSecurityDescriptorDacl(&storage->descriptor, TRUE, list, FALSE) &&
                SetSecurityDescriptorControl(&storage->descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    win_close(token);
    storage->attributes = (SECURITY_ATTRIBUTES){sizeof storage->attributes, &storage->descriptor, FALSE};
    return made ? &storage->attributes : NULL;
}

typedef struct object_names {
    wchar_t section[OS_SHARED_NAME_SIZE + 16], bell[OS_SHARED_NAME_SIZE + 16];
} object_names;

static bool name_objects(const char *name, object_names *names)
{
    char section[COUNT_OF(names->section)];
    char bell[COUNT_OF(names->bell)];
    return text_format(section, sizeof section, "Local\\%s", name) &&
           text_format(bell, sizeof bell, "Local\\%s-bell", name) &&
           win_widen(section, names->section, COUNT_OF(names->section)) &&
           win_widen(bell, names->bell, COUNT_OF(names->bell));
}

/* Takes over the handles, either of which may be null. */
static os_shared *map_section(const char *name, HANDLE section, HANDLE bell)
{
    os_shared *shared = section && bell ? malloc(sizeof *shared) : NULL;
    if (!shared) {
        if (section && bell) {
            os_fail(OS_FAIL_NO_MEMORY);
        }
        win_close(section);
        win_close(bell);
        return NULL;
    }
    *shared = (os_shared){.section = section, .bell = bell};
    text_copy(shared->name, sizeof shared->name, name);
    MEMORY_BASIC_INFORMATION region;
    shared->memory = MapViewOfFile(section, FILE_MAP_READ | FILE_MAP_WRITE, 0, 0, 0);
    if (!shared->memory || !VirtualQuery(shared->memory, &region, sizeof region)) {
        os_shared_close(shared);
        return NULL;
    }
    shared->size = region.RegionSize;
    return shared;
}

os_shared *os_shared_create(size_t size)
{
    uint64_t unique[2];
    char name[OS_SHARED_NAME_SIZE];
    object_names names;
    win_private storage;
    SECURITY_ATTRIBUTES *attributes = win_private_attributes(&storage);
    if (!attributes || !os_random(unique, sizeof unique) ||
        !text_format(name, sizeof name, "crashcam-%016" PRIx64 "%016" PRIx64, unique[0], unique[1]) ||
        !name_objects(name, &names)) {
        return NULL;
    }
    HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, attributes, PAGE_READWRITE,
                                        (DWORD)((uint64_t)size >> 32), (DWORD)size, names.section);
    return map_section(name, section, section ? CreateEventW(attributes, FALSE, FALSE, names.bell) : NULL);
}

os_shared *os_shared_create_reachable(size_t size)
{
    return os_shared_create(size);
}

os_shared *os_shared_open(const char *name)
{
    object_names names;
    if (!text_starts_with(name, "crashcam-") || strlen(name) >= OS_SHARED_NAME_SIZE ||
        !name_objects(name, &names)) {
        win_fail(ERROR_FILE_NOT_FOUND);
        return NULL;
    }
    HANDLE section = OpenFileMappingW(FILE_MAP_READ | FILE_MAP_WRITE, FALSE, names.section);
    return map_section(name, section,
                       section ? OpenEventW(SYNCHRONIZE | EVENT_MODIFY_STATE, FALSE, names.bell) : NULL);
}

void os_shared_close(os_shared *shared)
{
    if (!shared) {
        return;
    }
    DWORD error = GetLastError();
    if (shared->memory) {
        UnmapViewOfFile(shared->memory);
    }
    win_close(shared->section);
    win_close(shared->bell);
    free(shared);
    SetLastError(error);
}

void *os_shared_memory(const os_shared *shared)
{
    return shared->memory;
}

size_t os_shared_size(const os_shared *shared)
{
    return shared->size;
}

const char *os_shared_name(const os_shared *shared)
{
    return shared->name;
}

bool os_shared_outlives_us(const os_shared *shared)
{
    (void)shared;
    return true;
}

intptr_t os_shared_handle(const os_shared *shared)
{
    return (intptr_t)shared->section;
}

bool win_keep_shared_in(HANDLE process, const os_shared *shared)
{
    return win_keep_alive_in(process, shared->section) && win_keep_alive_in(process, shared->bell);
}

void os_shared_wake(const os_shared *shared, _Atomic uint32_t *word)
{
    DWORD error = GetLastError();
    atomic_fetch_add(word, 1);
    SetEvent(shared->bell);
    SetLastError(error);
}

void os_shared_wait(const os_shared *shared, _Atomic uint32_t *word, uint32_t seen, uint32_t timeout_ms)
{
    if (atomic_load(word) == seen) {
        WaitForSingleObject(shared->bell, timeout_ms);
    }
}
