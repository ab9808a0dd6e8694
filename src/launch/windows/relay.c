/* One thread for each stream, since a pipe on Windows cannot be polled. */
#include "launch/windows/relay.h"

enum { PIPE_BYTES = 64 << 10 };

static bool pass_on(const relay *r)
{
    char data[PIPE_BYTES];
    DWORD size;
    if (!ReadFile(r->ours, data, sizeof data, &size, NULL)) {
        return GetLastError() == ERROR_OPERATION_ABORTED;
    }
    r->request->on_output(r->request->user, r->stream, data, size);
    /* If our own stream is closed the game's words are dropped, so that it is never blocked. */
    HANDLE stream = GetStdHandle(r->stream == 1 ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    for (DWORD done = 0, step; done < size && WriteFile(stream, data + done, size - done, &step, NULL);) {
        done += step;
    }
    return true;
}

static void run(void *argument)
{
    relay *r = argument;
    while (!atomic_load(&r->closing) && pass_on(r)) {
    }
    DWORD waiting;
    if (PeekNamedPipe(r->ours, NULL, 0, NULL, &waiting, NULL) && waiting > 0) {
        pass_on(r);
    }
    atomic_store(&r->done, true);
}

bool relay_streams_are_one(void)
{
    HANDLE out = GetStdHandle(STD_OUTPUT_HANDLE);
    HANDLE error = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetFileType(out) != FILE_TYPE_DISK && GetFileType(out) != FILE_TYPE_PIPE) {
        return GetConsoleMode(out, &mode) && GetConsoleMode(error, &mode);
    }
    typedef BOOL(WINAPI * comparison)(HANDLE, HANDLE);
    comparison are_same = (comparison)win_function(L"kernelbase.dll", "CompareObjectHandles");
    if (out == error || (are_same && are_same(out, error))) {
        return true;
    }
    BY_HANDLE_FILE_INFORMATION a;
    BY_HANDLE_FILE_INFORMATION b;
    return GetFileInformationByHandle(out, &a) && GetFileInformationByHandle(error, &b) &&
           (a.nFileIndexLow || a.nFileIndexHigh) && a.nFileIndexLow == b.nFileIndexLow &&
           a.nFileIndexHigh == b.nFileIndexHigh && a.dwVolumeSerialNumber == b.dwVolumeSerialNumber;
}

bool relay_open(relay *r, int stream, const launch_request *request)
{
    r->request = request;
    r->stream = stream;
    if (!CreatePipe(&r->ours, &r->games, NULL, PIPE_BYTES)) {
        r->ours = r->games = NULL;
        return false;
    }
    r->thread = SetHandleInformation(r->games, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT)
                    ? os_thread_start("relay", run, r)
                    : NULL;
    return r->thread != NULL;
}

void relay_close(relay *r)
{
    atomic_store(&r->closing, true);
    while (r->thread && !atomic_load(&r->done)) {
        CancelIoEx(r->ours, NULL);
        Sleep(1);
    }
    os_thread_join(r->thread);
    win_close(r->games);
    win_close(r->ours);
}
