/* Finds the recorder executable. */
#include "supervisor/locate.h"

#include "os/files.h"

static bool use_given(const char *path, const char *source, char *out, size_t size, problem *why)
{
    return (os_absolute_path(path, out, size) && os_is_program(out)) ||
           problem_set_os(why, "cannot run the recorder %s, from %s", path, source);
}

static bool is_in(const char *directory, char *out, size_t size)
{
    return path_join(out, size, directory, os_recorder_file_name) && os_is_program(out);
}

static bool is_beside_the_library(char *out, size_t size)
{
    char directory[OS_PATH_SIZE];
    char bin[OS_PATH_SIZE];
    if (!os_module_path(directory, sizeof directory)) {
        return false;
    }
    path_to_parent(directory);
    bool found = is_in(directory, out, size);
    /* Installed, the library is in lib/ or lib/<architecture>/, and the recorder in bin/. */
    for (int depth = 0; !found && depth < 2; depth++) {
        bool in_lib = text_starts_with(path_base_name(directory), "lib");
        path_to_parent(directory);
        found = in_lib && path_join(bin, sizeof bin, directory, "bin") && is_in(bin, out, size);
    }
    return found;
}

bool locate_recorder(const char *given, char *out, size_t size, problem *why)
{
    char path[OS_PATH_SIZE];
    if (given && given[0]) {
        return use_given(given, "recorder_path", out, size, why);
    }
    if (os_get_environment("CRASHCAM_RECORDER", path, sizeof path)) {
        return use_given(path, "CRASHCAM_RECORDER", out, size, why);
    }
    if (os_program_path(path, sizeof path)) {
        path_to_parent(path);
        if (is_in(path, out, size)) {
            return true;
        }
    }
    return is_beside_the_library(out, size) || os_find_in_path(os_recorder_file_name, out, size) ||
           problem_set(
               why,
               "cannot find the recorder, %s, beside the game, beside the library or on PATH: put it there, "
               "or set recorder_path or CRASHCAM_RECORDER",
               os_recorder_file_name);
}
