/* How a launched game gets our hooks, and why it might not. */
#include "launch/linux/hooks.h"

#include "launch/linux/plain_path.h"
#include "os/files.h"
#include "os/linux/door.h"
#include "os/linux/proc.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GL_HOOK "libcrashcam_gl_hook.so"
#define INPUT_HOOK "libcrashcam_input_hook.so"
#define VULKAN_MANIFEST "vulkan/implicit_layer.d/crashcam_layer.json"
#define PRELOAD_SEPARATORS " :"

/* Beside the command, as in a folder that ships with a game, or in ../lib/crashcam, as when installed. */
static bool find_hook(const char *name, char folder[OS_PATH_SIZE], problem *why)
{
    char program[OS_PATH_SIZE];
    char path[OS_PATH_SIZE];
    if (!os_program_path(program, sizeof program)) {
        return problem_set_os(why, "cannot find this program's own file");
    }
    path_to_parent(program);
    text_copy(folder, OS_PATH_SIZE, program);
    if (path_join(path, sizeof path, folder, name) && access(path, R_OK) == 0) {
        return true;
    }
    path_to_parent(program);
    bool found = path_join(folder, OS_PATH_SIZE, program, "lib/crashcam") &&
                 path_join(path, sizeof path, folder, name) && access(path, R_OK) == 0;
    return found || problem_set_os(why, "the hook %s is not installed", path);
}

PRINTF_LIKE(2, 3) static bool add_change(hooks *h, const char *format, ...)
{
    char **change = h->changes;
    while (*change) {
        change++;
    }
    va_list arguments;
    va_start(arguments, format);
    bool added = vasprintf(change, format, arguments) >= 0;
    va_end(arguments);
    *change = added ? *change : NULL;
    return added;
}

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && value[0] ? value : fallback;
}

/* How much of the start of a list of preloads names sanitizers' runtimes, which must stay first. */
static int sanitizers_length(const char *list)
{
    static const char *const runtimes[] = {"libasan.", "libhwasan.", "liblsan.",
                                           "libtsan.", "libubsan.",  "libclang_rt."};
    const char *end = list;
    for (bool is_runtime = true; is_runtime;) {
        const char *entry = end + strspn(end, PRELOAD_SEPARATORS);
        size_t length = strcspn(entry, PRELOAD_SEPARATORS);
        const char *slash = memrchr(entry, '/', length);
        const char *name = slash ? slash + 1 : entry;
        is_runtime = false;
        for (size_t i = 0; i < sizeof runtimes / sizeof *runtimes; i++) {
            is_runtime = is_runtime || strncmp(name, runtimes[i], strlen(runtimes[i])) == 0;
        }
        end = is_runtime ? entry + length : end;
    }
    return (int)(end - list);
}

/* Each client library puts these on its streams. PipeWire's is one object, in which the last of a name counts. */
static bool tag_sound(hooks *h)
{
    const char *users = variable_or("PIPEWIRE_PROPS", "");
    const char *end = users[strspn(users, " \t\n")] == '{' ? strrchr(users, '}') : NULL;
    return add_change(h, "PULSE_PROP_" LAUNCH_SOUND_TAG "=%s", h->run) &&
           add_change(h, "PIPEWIRE_PROPS=%s%.*s " LAUNCH_SOUND_TAG "=%s }", end ? "" : "{ ",
                      (int)(end ? (size_t)(end - users) : strlen(users)), users, h->run);
}

bool hooks_prepare(hooks *h, const launch_request *request, problem *why)
{
    *h = (hooks){.descriptor = -1};
    problem_set(&h->suspicion, "it may have ended before its first frame, or draw with neither OpenGL nor Vulkan");
    if (!request->memory) {
        return true;
    }
    char folder[OS_PATH_SIZE];
    problem missing = {""};
    if (request->watches_input && !find_hook(INPUT_HOOK, folder, why)) {
        return false;
    }
    os_run_name(&(os_outer_run){os_this_process(), request->masked}, h->run);
    bool added = add_change(h, OS_CHANNEL_VARIABLE "=%s", os_shared_name(request->memory)) &&
                 add_change(h, OS_RUN_VARIABLE "=%s", h->run) && (!request->tags_sound || tag_sound(h));
    if (find_hook(GL_HOOK, folder, &missing)) {
        /* Ahead of any overlay, which then draws after the capture and stays out of the clip. */
        const char *users = variable_or("LD_PRELOAD", "");
        int first = sanitizers_length(users);
        const char *rest = users + first + strspn(users + first, PRELOAD_SEPARATORS);
        plain_path(folder, PRELOAD_SEPARATORS, &h->descriptor);
        char input[OS_PATH_SIZE + sizeof ":/" INPUT_HOOK] = "";
        if (request->watches_input) {
            text_format(input, sizeof input, ":%s/" INPUT_HOOK, folder);
        }
        added = added && add_change(h, "LD_PRELOAD=%.*s%s%s/" GL_HOOK "%s%s%s", first, users, first ? ":" : "",
                                    folder, input, rest[0] ? ":" : "", rest);
        /* A game built with AddressSanitizer refuses to start behind a preload, lest that replace malloc. */
        added =
            added && add_change(h, "ASAN_OPTIONS=verify_asan_link_order=0:%s", variable_or("ASAN_OPTIONS", ""));
    }
    if (find_hook(VULKAN_MANIFEST, folder, &missing)) {
        /* An implicit layer found this way works beside VK_LAYER_PATH, and comes before the overlays that Steam
         * and others keep in the data folders. */
        const char *users = variable_or("XDG_CONFIG_DIRS", "/etc/xdg");
        plain_path(folder, ":", &h->descriptor);
        added = added && add_change(h, "XDG_CONFIG_DIRS=%s:%s", folder, users) &&
                add_change(h, "CRASHCAM_VULKAN_LAYER=1");
    }
    if (missing.text[0]) {
        h->suspicion = missing;
        h->likelihood = 3;
    }
    return added || problem_set_os(why, "cannot prepare the game's environment");
}

void hooks_free(hooks *h)
{
    for (char **change = h->changes; *change; change++) {
        free(*change);
    }
    if (h->descriptor >= 0) {
        close(h->descriptor);
    }
}

/* Whether any line or entry of a process's file holds one of the words. */
static bool mentions(uint32_t pid, const char *name, int separator, const char *const *words)
{
    char path[64];
    text_format(path, sizeof path, "/proc/%u/%s", pid, name);
    FILE *file = fopen(path, "re");
    char *entry = NULL;
    size_t capacity = 0;
    bool found = false;
    while (file && !found && getdelim(&entry, &capacity, separator, file) > 0) {
        for (const char *const *word = words; *word && !found; word++) {
            found = strstr(entry, *word) != NULL;
        }
    }
    free(entry);
    if (file) {
        fclose(file);
    }
    return found;
}

bool hooks_uses_graphics(uint32_t pid)
{
    return mentions(pid, "maps", '\n', (const char *[]){"/libGL", "/libEGL", "/libvulkan", "/libSDL", NULL});
}

static bool environment_has(uint32_t pid, const char *word)
{
    return mentions(pid, "environ", '\0', (const char *[]){word, NULL});
}

static void suspect(hooks *h, int likelihood, uint32_t pid, const char *reason)
{
    char name[32];
    if (likelihood >= h->likelihood && proc_read_of(pid, "comm", name, sizeof name)) {
        name[strcspn(name, "\n")] = '\0';
        h->likelihood = likelihood;
        problem_set(&h->suspicion, "%s %s", name, reason);
    }
}

static bool link_of(uint32_t pid, const char *name, char target[64])
{
    char path[64];
    text_format(path, sizeof path, "/proc/%u/%s", pid, name);
    memset(target, 0, 64);
    return readlink(path, target, 63) > 0;
}

static bool has_own(uint32_t pid, const char *namespace)
{
    char theirs[64];
    char ours[64];
    return link_of(pid, namespace, theirs) && link_of(os_pid(), namespace, ours) && strcmp(theirs, ours) != 0;
}

/* It has none of the three roads to us: the segment, the door, and the socket that it should have inherited. */
static bool is_cut_off(uint32_t pid)
{
    char name[16];
    char target[64];
    text_format(name, sizeof name, "fd/%d", DOOR_FIRST_INHERITED);
    return has_own(pid, "ns/ipc") && has_own(pid, "ns/net") &&
           !(link_of(pid, name, target) && text_starts_with(target, "socket:"));
}

void hooks_inspect(hooks *h, uint32_t pid)
{
    char start[EI_NIDENT];
    char command[2];
    /* In the middle of an exec a process has no arguments or environment yet. */
    if (proc_read_of(pid, "exe", start, sizeof start) <= EI_CLASS ||
        !proc_read_of(pid, "cmdline", command, sizeof command)) {
        return;
    }
    bool graphical = hooks_uses_graphics(pid);
    if (start[EI_CLASS] == ELFCLASS32 && sizeof(void *) == 8) {
        suspect(h, 5, pid, "is a 32-bit program, and the hooks are 64-bit: link the library instead");
    } else if (!environment_has(pid, GL_HOOK) && !environment_has(pid, OS_CHANNEL_VARIABLE "=")) {
        suspect(h, graphical ? 4 : 2, pid,
                "was started with a cleared environment: keep LD_PRELOAD, XDG_CONFIG_DIRS and the CRASHCAM_ "
                "variables in its launcher");
    } else if (!environment_has(pid, GL_HOOK)) {
        suspect(h, graphical ? 4 : 2, pid,
                "was started without our LD_PRELOAD: make its launcher add to that variable, not replace it");
    } else if (environment_has(pid, OS_RUN_VARIABLE "=") && !environment_has(pid, h->run)) {
        suspect(h, 4, pid, "was under a second `crashcam run`, which has its recording");
    } else if (!mentions(pid, "maps", '\n', (const char *[]){"/ld-", NULL})) {
        suspect(h, 2, pid, "is linked statically, so no hook can enter it: link the library instead");
    } else if (graphical && !mentions(pid, "maps", '\n', (const char *[]){GL_HOOK, NULL})) {
        suspect(h, 4, pid,
                "could not load the hook: if it is in a sandbox, let that read the folders in LD_PRELOAD");
    } else if (graphical && is_cut_off(pid)) {
        suspect(h, 4, pid,
                "is in a sandbox with no way to the recording: let it share the IPC or the network namespace, or "
                "keep the descriptors that it inherits");
    } else if (graphical) {
        suspect(h, 1, pid, "loaded a graphics library, but presented nothing through GLX, EGL or Vulkan");
    }
}

static void check_hook(hook_status *status, const char *name, const char *file, const char *const *loaders)
{
    char folder[OS_PATH_SIZE];
    *status = (hook_status){.name = name};
    if (!find_hook(file, folder, &status->detail)) {
        return;
    }
    for (const char *const *loader = loaders; *loader && !status->works; loader++) {
        status->works = os_library_open(*loader) != NULL;
    }
    if (status->works) {
        problem_set(&status->detail, "%s/%s", folder, file);
    } else {
        problem_set(&status->detail, "this machine has no %s", loaders[0]);
    }
}

size_t launch_check_hooks(hook_status *statuses, size_t capacity)
{
    if (capacity < 2) {
        return 0;
    }
    check_hook(&statuses[0], "opengl", GL_HOOK, (const char *[]){"libGL.so.1", "libEGL.so.1", NULL});
    check_hook(&statuses[1], "vulkan", VULKAN_MANIFEST, (const char *[]){"libvulkan.so.1", NULL});
    return 2;
}
