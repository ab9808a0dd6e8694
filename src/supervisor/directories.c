/* Makes and tries the folders that a recording writes in. */
#include "supervisor/directories.h"

#include "os/files.h"
#include "store/paths.h"
#include "store/snapshot.h"

static bool can_write_in(const char *directory, const char *id, problem *why)
{
    char probe[OS_PATH_SIZE];
    text_format(probe, sizeof probe, "%s/.%s.probe", directory, id);
    os_file *file = path_make_directories(directory) ? os_file_open(probe, OS_OPEN_CREATE_PRIVATE) : NULL;
    if (!file) {
        return problem_set_os(why, "cannot write in the directory %s", directory);
    }
    os_file_close(file);
    os_remove_file(probe);
    return true;
}

static bool stop_listing(void *user, const char *name)
{
    (void)user;
    (void)name;
    return false;
}

/* One that is missing is made with the first report. */
static bool can_take_reports(const settings *s, problem *why)
{
    char reports[OS_PATH_SIZE];
    path_join(reports, sizeof reports, s->directory, REPORT_FOLDERS);
    return path_is_absent(reports) ||
           (can_write_in(reports, s->id, why) &&
            (os_list_directory(reports, stop_listing, NULL) || problem_set_os(why, "cannot list %s", reports)));
}

/* A snapshot left by an earlier run must be gone before this run can crash. */
static bool prepare_snapshot(const settings *s, problem *why)
{
    char directory[OS_PATH_SIZE];
    text_copy(directory, sizeof directory, s->snapshot_path);
    path_to_parent(directory);
    return can_write_in(directory, s->id, why) && snapshot_remove(s->snapshot_path, why);
}

crashcam_result directories_prepare(const settings *s, problem *why)
{
    if (!can_write_in(s->directory, s->id, why) || !can_take_reports(s, why)) {
        return CRASHCAM_ERROR_DIRECTORY;
    }
    return !s->snapshot_path[0] || prepare_snapshot(s, why) ? CRASHCAM_OK : CRASHCAM_ERROR_OPTION_SNAPSHOT_PATH;
}
