/* A small file as memory, on Windows. */
#include "os/mapping.h"

#include "os/windows/win32.h"

/* By a write past the mapped part, which cannot undo another process's store. */
static bool grow(HANDLE file, size_t size)
{
    LARGE_INTEGER length;
    DWORD written;
    OVERLAPPED place = {0};
    place.Offset = (DWORD)size;
    return GetFileSizeEx(file, &length) &&
           (length.QuadPart >= (LONGLONG)size || WriteFile(file, "\n", 1, &written, &place));
}

void *os_map_file(const char *path, bool create, size_t size)
{
    win_path native;
    if (!win_path_from(path, &native)) {
        return NULL;
    }
    HANDLE file = CreateFileW(native.text, GENERIC_READ | GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              create ? OPEN_ALWAYS : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    HANDLE section = file != INVALID_HANDLE_VALUE && grow(file, size)
                         ? CreateFileMappingW(file, NULL, PAGE_READWRITE, 0, 0, NULL)
                         : NULL;
    void *memory = section ? MapViewOfFile(section, FILE_MAP_READ | FILE_MAP_WRITE, 0, 0, size) : NULL;
    win_close(section);
    win_close(file);
    return memory;
}

void os_unmap_file(void *memory, size_t size)
{
    (void)size;
    if (memory) {
        UnmapViewOfFile(memory);
    }
}

/* Windows lets nobody shorten a file that is mapped. */
bool os_mapping_is_usable(void *memory, size_t size)
{
    (void)size;
    return memory != NULL;
}

bool os_mapping_sync(void *memory, size_t size)
{
    return FlushViewOfFile(memory, size);
}
