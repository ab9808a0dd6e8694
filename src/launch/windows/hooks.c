/* How a launched game gets our hooks on Windows, and why it might not. */
#include "launch/windows/hooks.h"

#include "launch/windows/inject.h"

#include <stdlib.h>
#include <tlhelp32.h>
#include <wchar.h>

#define VULKAN_MANIFEST "crashcam_layer.json"
#define VULKAN_LAYER L"VK_LAYER_CRASHCAM_capture"

static bool find_hook(const char *name, char path[OS_PATH_SIZE], problem *why)
{
    char folder[OS_PATH_SIZE];
    if (!os_program_path(folder, sizeof folder)) {
        return problem_set_os(why, "cannot find this program's own file");
    }
    path_to_parent(folder);
    return (path_join(path, OS_PATH_SIZE, folder, name) && os_is_program(path)) ||
           problem_set_os(why, "the hook %s is not installed beside %s", name, os_recorder_file_name);
}

static bool add_to_list(const wchar_t *variable, const wchar_t *entry)
{
    wchar_t *users = win_variable(variable);
    size_t length = users ? wcslen(users) + 1 : 0;
    wchar_t *list = malloc((length + wcslen(entry) + 1) * sizeof *list);
    if (list && users) {
        wmemcpy(list, users, length);
        list[length - 1] = L';';
    }
    if (list) {
        wmemcpy(list + length, entry, wcslen(entry) + 1);
    }
    bool added = list && SetEnvironmentVariableW(variable, list);
    free(list);
    free(users);
    return added;
}

/* The loader finds implicit layers in the registry, which is not ours to change, so ours is named outright. */
static bool enable_vulkan_layer(const char *manifest)
{
    win_path native;
    /* The first of these makes the loader ignore the second. */
    const wchar_t *folders =
        GetEnvironmentVariableW(L"VK_LAYER_PATH", NULL, 0) > 1 ? L"VK_LAYER_PATH" : L"VK_ADD_LAYER_PATH";
    return win_path_from(manifest, &native) && add_to_list(folders, native.text) &&
           add_to_list(L"VK_INSTANCE_LAYERS", VULKAN_LAYER) &&
           SetEnvironmentVariableW(L"" WIN_VULKAN_VARIABLE, L"1");
}

bool hooks_prepare(hooks *h, const launch_request *request, problem *why)
{
    h->library.text[0] = L'\0';
    h->likelihood = 0;
    problem_set(&h->suspicion,
                "it may have ended before its first frame, handed over to a program that was already "
                "running, or draw with none of Direct3D 11, Direct3D 12, OpenGL and Vulkan");
    if (!request->memory) {
        return true;
    }
    char path[OS_PATH_SIZE];
    char run[OS_RUN_NAME_SIZE];
    os_run_name(&(os_outer_run){os_this_process(), request->masked}, run);
    bool ready = SetEnvironmentVariableA(OS_CHANNEL_VARIABLE, os_shared_name(request->memory)) &&
                 SetEnvironmentVariableA(OS_RUN_VARIABLE, run);
    if (find_hook(VULKAN_MANIFEST, path, NULL)) {
        ready = ready && enable_vulkan_layer(path);
    }
    if (find_hook(WIN_HOOK_FILE, path, &h->suspicion)) {
        ready = ready && win_path_from(path, &h->library);
    } else {
        h->likelihood = 4;
    }
    return ready || problem_set_os(why, "cannot prepare the game's environment");
}

static void suspect(hooks *h, int likelihood, HANDLE process, const char *reason)
{
    win_path native;
    char path[OS_PATH_SIZE];
    DWORD length = COUNT_OF(native.text);
    if (likelihood >= h->likelihood && QueryFullProcessImageNameW(process, 0, native.text, &length) &&
        win_path_to(native.text, path, sizeof path)) {
        h->likelihood = likelihood;
        problem_set(&h->suspicion, "%s %s", path_base_name(path), reason);
    }
}

static const char other_kind[] = "is a 32-bit or Arm program, and the hooks are for x64: link the library instead";

void hooks_enter(hooks *h, const PROCESS_INFORMATION *game)
{
    if (h->library.text[0] && !win_inject(game, h->library.text)) {
        bool foreign = GetLastError() == ERROR_EXE_MACHINE_TYPE_MISMATCH;
        suspect(h, 5, game->hProcess,
                foreign ? other_kind : "would not let the hook in: link the library instead");
    }
}

enum { HAS_HOOK = 1, HAS_GRAPHICS = 2, HAS_OLD_GRAPHICS = 4, HAS_VULKAN = 8, HAS_LAYER = 16 };

static unsigned libraries_of(HANDLE process)
{
    static const struct {
        const wchar_t *name;
        unsigned sign;
    } libraries[] = {{L"" WIN_HOOK_FILE, HAS_HOOK},      {L"dxgi.dll", HAS_GRAPHICS},
                     {L"opengl32.dll", HAS_GRAPHICS},    {L"vulkan-1.dll", HAS_GRAPHICS | HAS_VULKAN},
                     {L"crashcam_layer.dll", HAS_LAYER}, {L"d3d9.dll", HAS_OLD_GRAPHICS},
                     {L"ddraw.dll", HAS_OLD_GRAPHICS}};
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPMODULE | TH32CS_SNAPMODULE32, GetProcessId(process));
    MODULEENTRY32W module = {.dwSize = sizeof module};
    unsigned signs = 0;
    for (BOOL more = Module32FirstW(snapshot, &module); more; more = Module32NextW(snapshot, &module)) {
        for (size_t i = 0; i < COUNT_OF(libraries); i++) {
            signs |= _wcsicmp(module.szModule, libraries[i].name) == 0 ? libraries[i].sign : 0;
        }
    }
    win_close(snapshot);
    return signs;
}

bool hooks_uses_graphics(HANDLE process)
{
    return libraries_of(process) & HAS_GRAPHICS;
}

/* The Vulkan loader's own test, by which it ignores the variables that name a layer's folder. */
static bool is_elevated(HANDLE process)
{
    union {
        TOKEN_MANDATORY_LABEL label;
        BYTE room[sizeof(TOKEN_MANDATORY_LABEL) + SECURITY_MAX_SID_SIZE];
    } answer;
    HANDLE token = NULL;
    DWORD size;
    bool known = OpenProcessToken(process, TOKEN_QUERY, &token) &&
                 GetTokenInformation(token, TokenIntegrityLevel, &answer, sizeof answer, &size);
    win_close(token);
    return known && *GetSidSubAuthority(answer.label.Label.Sid, 0) >= SECURITY_MANDATORY_HIGH_RID;
}

void hooks_inspect(hooks *h, HANDLE process)
{
    /* A game's imports are loaded a moment before the hook is, so only a later look can blame its launcher. */
    const uint64_t settling_ticks = 1000 * WIN_TICKS_PER_MS;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    unsigned signs = libraries_of(process);
    if (!win_can_host_hook(process)) {
        suspect(h, 5, process, other_kind);
    } else if (signs & HAS_GRAPHICS && !(signs & HAS_HOOK)) {
        if (win_ticks_of(now) > win_process_of(process).birth + settling_ticks) {
            suspect(h, 3, process,
                    "runs without the hook: its launcher must pass " OS_CHANNEL_VARIABLE
                    " on, and must not elevate");
        }
    } else if (signs & HAS_VULKAN && !(signs & HAS_LAYER) && is_elevated(process)) {
        suspect(h, 3, process,
                "runs as an administrator, for whom Vulkan does not load our layer: use a console that is not "
                "elevated");
    } else if (signs & HAS_OLD_GRAPHICS) {
        suspect(h, 2, process, "loaded Direct3D 9 or older, which is not captured");
    } else if (signs & HAS_GRAPHICS) {
        suspect(h, 1, process, "loaded a graphics library, but presented nothing through DXGI, WGL or Vulkan");
    }
}

static void check_hook(hook_status *status, const char *name, const char *file, const char *library)
{
    char path[OS_PATH_SIZE];
    *status = (hook_status){.name = name};
    if (!find_hook(file, path, &status->detail)) {
        return;
    }
    status->works = os_library_open(library) != NULL;
    if (status->works) {
        problem_set(&status->detail, "%s", path);
    } else {
        problem_set(&status->detail, "this machine has no %s", library);
    }
}

size_t launch_check_hooks(hook_status *statuses, size_t capacity)
{
    if (capacity < 3) {
        return 0;
    }
    check_hook(&statuses[0], "direct3d", WIN_HOOK_FILE, "d3dcompiler_47.dll");
    check_hook(&statuses[1], "opengl", WIN_HOOK_FILE, "opengl32.dll");
    check_hook(&statuses[2], "vulkan", VULKAN_MANIFEST, "vulkan-1.dll");
    return 3;
}
