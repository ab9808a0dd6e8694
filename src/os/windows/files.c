/* Files, folders and the date on Windows. */
#include "os/windows/win32.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* As on POSIX, an open file keeps nobody from reading, renaming or removing it. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

struct os_file {
    HANDLE handle;
    _Atomic(HANDLE) spare_event; /* so that only calls which overlap need to make one */
};

const bool os_names_ignore_case = true;

static int64_t ms_since_1970(FILETIME time)
{
    const int64_t ms_from_1601_to_1970 = INT64_C(11644473600000);
    return (int64_t)(win_ticks_of(time) / WIN_TICKS_PER_MS) - ms_from_1601_to_1970;
}

int64_t os_wall_ms(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return ms_since_1970(now);
}

static HANDLE open_regular(const char *path, os_open_mode mode)
{
    static const DWORD dispositions[] = {[OS_OPEN_READ] = OPEN_EXISTING,
                                         [OS_OPEN_UPDATE] = OPEN_EXISTING,
                                         [OS_OPEN_REPLACE] = CREATE_ALWAYS,
                                         [OS_OPEN_LOCK_FILE] = OPEN_ALWAYS,
                                         [OS_OPEN_CREATE_PRIVATE] = CREATE_NEW};
    win_path native;
    win_private storage;
    SECURITY_ATTRIBUTES *attributes = mode == OS_OPEN_CREATE_PRIVATE ? win_private_attributes(&storage) : NULL;
    if ((mode == OS_OPEN_CREATE_PRIVATE && !attributes) || !win_path_from(path, &native)) {
        return INVALID_HANDLE_VALUE;
    }
    /* Overlapped, because the system runs one call at a time on any other handle: a sync would hold up writes. */
    HANDLE handle =
        CreateFileW(native.text, GENERIC_READ | (mode == OS_OPEN_READ ? 0 : GENERIC_WRITE), SHARE_ALL, attributes,
                    dispositions[mode], FILE_ATTRIBUTE_NORMAL | FILE_FLAG_OVERLAPPED, NULL);
    if (handle != INVALID_HANDLE_VALUE && GetFileType(handle) != FILE_TYPE_DISK) {
        win_close(handle);
        win_fail(ERROR_NOT_SUPPORTED);
        return INVALID_HANDLE_VALUE;
    }
    return handle;
}

os_file *os_file_open(const char *path, os_open_mode mode)
{
    os_file *file = malloc(sizeof *file);
    if (!file) {
        os_fail(OS_FAIL_NO_MEMORY);
        return NULL;
    }
    atomic_init(&file->spare_event, NULL);
    file->handle = open_regular(path, mode);
    if (file->handle == INVALID_HANDLE_VALUE) {
        os_file_close(file);
        return NULL;
    }
    return file;
}

void os_file_close(os_file *file)
{
    DWORD error = GetLastError();
    if (file) {
        win_close(file->handle);
        win_close(atomic_load(&file->spare_event));
    }
    free(file);
    SetLastError(error);
}

static bool begin_call(os_file *file, OVERLAPPED *call, uint64_t offset)
{
    HANDLE event = atomic_exchange(&file->spare_event, NULL);
    *call = (OVERLAPPED){.hEvent = event ? event : CreateEventW(NULL, TRUE, FALSE, NULL)};
    call->Offset = (DWORD)offset;
    call->OffsetHigh = (DWORD)(offset >> 32);
    return call->hEvent != NULL;
}

/* `moved` is set here only if the call did not finish at once. */
static bool end_call(os_file *file, OVERLAPPED *call, BOOL finished, DWORD *moved)
{
    finished =
        finished || (GetLastError() == ERROR_IO_PENDING && GetOverlappedResult(file->handle, call, moved, TRUE));
    win_close(atomic_exchange(&file->spare_event, call->hEvent));
    return finished;
}

/* One of `in` and `out` is null. */
static bool transfer(os_file *file, uint64_t offset, char *in, const char *out, size_t size)
{
    enum { MOST_AT_ONCE = 16 << 20 };
    DWORD moved = 0;
    for (size_t done = 0; done < size; done += moved) {
        OVERLAPPED call;
        DWORD part = size - done < MOST_AT_ONCE ? (DWORD)(size - done) : MOST_AT_ONCE;
        if (!begin_call(file, &call, offset + done)) {
            return false;
        }
        BOOL finished = in ? ReadFile(file->handle, in + done, part, &moved, &call)
                           : WriteFile(file->handle, out + done, part, &moved, &call);
        if (!end_call(file, &call, finished, &moved)) {
            return false;
        }
        if (moved == 0) {
            return win_fail(ERROR_HANDLE_EOF);
        }
    }
    return true;
}

bool os_file_read(os_file *file, uint64_t offset, void *out, size_t size)
{
    return transfer(file, offset, out, NULL, size);
}

bool os_file_write(os_file *file, uint64_t offset, const void *data, size_t size)
{
    return transfer(file, offset, NULL, data, size);
}

bool os_file_size(os_file *file, uint64_t *size)
{
    LARGE_INTEGER found;
    if (!GetFileSizeEx(file->handle, &found)) {
        return false;
    }
    *size = (uint64_t)found.QuadPart;
    return true;
}

bool os_file_reserve(os_file *file, uint64_t size)
{
    /* A file is sparse only on request, so growing it claims the space. */
    return os_file_truncate(file, size);
}

bool os_file_truncate(os_file *file, uint64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(file->handle, FileEndOfFileInfo, &end, sizeof end);
}

bool os_file_sync(os_file *file)
{
    return FlushFileBuffers(file->handle);
}

bool os_file_try_lock(os_file *file)
{
    /* A lock here also keeps readers from its bytes, so it is on a byte far past the end of any file. */
    OVERLAPPED call;
    DWORD unused;
    return begin_call(file, &call, UINT64_C(1) << 62) &&
           end_call(file, &call,
                    LockFileEx(file->handle, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &call),
                    &unused);
}

bool os_path_facts(const char *path, os_file_facts *facts)
{
    win_path native;
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!win_path_from(path, &native) || !GetFileAttributesExW(native.text, GetFileExInfoStandard, &data)) {
        return false;
    }
    *facts = (os_file_facts){.size = (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow,
                             .modified_ms = ms_since_1970(data.ftLastWriteTime),
                             .is_directory = data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY};
    if (data.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        /* Everything in a folder that is synced to a cloud is a reparse point too, and is no link. */
        WIN32_FIND_DATAW entry;
        HANDLE search = FindFirstFileW(native.text, &entry);
        facts->is_link = search == INVALID_HANDLE_VALUE || IsReparseTagNameSurrogate(entry.dwReserved0);
        if (search != INVALID_HANDLE_VALUE) {
            FindClose(search);
        }
    }
    return true;
}

static bool is_directory(const win_path *path)
{
    DWORD error = GetLastError();
    DWORD attributes = GetFileAttributesW(path->text);
    SetLastError(error);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

bool os_rename(const char *from, const char *to)
{
    /* A reader of the target blocks this, and so does a virus scanner in a folder that we have just filled. */
    win_path source;
    win_path target;
    if (!win_path_from(from, &source) || !win_path_from(to, &target)) {
        return false;
    }
    int64_t deadline_ns = os_now_ns() + NS_PER_SECOND;
    while (!MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING)) {
        DWORD error = GetLastError();
        if (is_directory(&target)) {
            return win_fail(ERROR_ALREADY_EXISTS);
        }
        if ((error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION) || os_now_ns() > deadline_ns) {
            return win_fail(error);
        }
        Sleep(10);
    }
    return true;
}

static bool is_open_somewhere(const win_path *path)
{
    HANDLE alone = CreateFileW(path->text, DELETE, 0, NULL, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    win_close(alone);
    return alone == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION;
}

bool os_remove_file(const char *path)
{
    win_path native;
    if (!win_path_from(path, &native)) {
        return false;
    }
    /* On FAT, on early Windows 10 and under Wine, a deleted file keeps its name until its last handle closes.
     * Callers take a name that is gone to mean a file that is, so an open one is moved aside first. */
    uint32_t unique;
    char text[OS_PATH_SIZE];
    win_path aside;
    bool moved = is_open_somewhere(&native) && os_random(&unique, sizeof unique) &&
                 text_format(text, sizeof text, "%s.%08x.deleted", path, unique) && win_path_from(text, &aside) &&
                 MoveFileExW(native.text, aside.text, 0);
    return DeleteFileW(moved ? aside.text : native.text);
}

bool os_remove_directory(const char *path)
{
    win_path native;
    return win_path_from(path, &native) && RemoveDirectoryW(native.text);
}

bool os_make_directory(const char *path)
{
    win_path native;
    if (!win_path_from(path, &native)) {
        return false;
    }
    /* The root of a drive answers "access denied". */
    return CreateDirectoryW(native.text, NULL) || (is_directory(&native) && win_fail(ERROR_ALREADY_EXISTS));
}

bool os_sync_directory(const char *path)
{
    win_path native;
    if (!win_path_from(path, &native)) {
        return false;
    }
    /* Only some file systems can flush a folder, and nothing more can be done on the others. */
    HANDLE directory =
        CreateFileW(native.text, GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (directory != INVALID_HANDLE_VALUE) {
        FlushFileBuffers(directory);
        win_close(directory);
    }
    return is_directory(&native) || win_fail(ERROR_PATH_NOT_FOUND);
}

bool os_list_directory(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    char text[OS_PATH_SIZE];
    win_path pattern;
    WIN32_FIND_DATAW entry;
    if (!path_join(text, sizeof text, path, "*") || !win_path_from(text, &pattern)) {
        return false;
    }
    HANDLE search = FindFirstFileExW(pattern.text, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE) {
        return false;
    }
    DWORD error = ERROR_NO_MORE_FILES;
    while (!win_narrow(entry.cFileName, text, sizeof text) || strcmp(text, ".") == 0 || strcmp(text, "..") == 0 ||
           visit(user, text)) {
        if (!FindNextFileW(search, &entry)) {
            error = GetLastError();
            break;
        }
    }
    FindClose(search);
    return error == ERROR_NO_MORE_FILES || win_fail(error);
}

bool os_absolute_path(const char *path, char *out, size_t size)
{
    win_path native;
    if (!win_path_from(path[0] ? path : ".", &native) || !win_path_to(native.text, out, size)) {
        return false;
    }
    size_t length = strlen(out);
    if (length > sizeof "C:/" - 1 && out[length - 1] == '/') {
        out[length - 1] = '\0';
    }
    return true;
}
