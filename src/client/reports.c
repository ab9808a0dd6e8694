/* crashcam_reports.h: the game lists reports, and sends or deletes them. */
#include "crashcam_reports.h"

#include "sink/sink.h"
#include "store/delivery.h"
#include "store/folders.h"
#include "store/report_facts.h"
#include "supervisor/locate.h"

#include <stdlib.h>
#include <string.h>

/* The sizes of the structs in the first release. */
#define FIRST_OPTIONS_SIZE (offsetof(crashcam_reports_options, recorder_path) + sizeof(const char *))
#define FIRST_INFO_SIZE (offsetof(crashcam_report_info, clip_path) + CRASHCAM_PATH_SIZE)

struct crashcam_reports {
    char directory[OS_PATH_SIZE]; /* absolute */
    report_list list;
    dsn_parts fallback;               /* its text is empty if there is none */
    char recorder_path[OS_PATH_SIZE]; /* absolute, or empty */
};

static crashcam_result fill(crashcam_reports *reports, const crashcam_reports_options *options)
{
    if (options->reserved) {
        return CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    /* Absolute, because the game may change its working directory, and the uploader has another. */
    if (!options->directory || !options->directory[0] ||
        !os_absolute_path(options->directory, reports->directory, sizeof reports->directory)) {
        return CRASHCAM_ERROR_OPTION_DIRECTORY;
    }
    if (options->sentry_dsn && options->sentry_dsn[0] &&
        !dsn_parse(options->sentry_dsn, &reports->fallback, NULL)) {
        return CRASHCAM_ERROR_OPTION_SENTRY_DSN;
    }
    if (options->recorder_path && options->recorder_path[0] &&
        !os_absolute_path(options->recorder_path, reports->recorder_path, sizeof reports->recorder_path)) {
        return CRASHCAM_ERROR_RECORDER_NOT_FOUND;
    }
    return report_list_read(reports->directory, &reports->list, NULL) ? CRASHCAM_OK : CRASHCAM_ERROR_DIRECTORY;
}

crashcam_result crashcam_reports_open(const crashcam_reports_options *options, crashcam_reports **reports)
{
    if (!reports) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    *reports = NULL;
    crashcam_reports_options known;
    crashcam_result result = sink_read_struct(&known, sizeof known, FIRST_OPTIONS_SIZE, options);
    if (result != CRASHCAM_OK) {
        return result;
    }
    crashcam_reports *opened = calloc(1, sizeof *opened);
    result = opened ? fill(opened, &known) : CRASHCAM_ERROR_OUT_OF_MEMORY;
    if (result == CRASHCAM_OK) {
        *reports = opened;
    } else {
        free(opened);
    }
    return result;
}

void crashcam_reports_close(crashcam_reports *reports)
{
    if (reports) {
        report_list_free(&reports->list);
        free(reports);
    }
}

size_t crashcam_reports_count(const crashcam_reports *reports)
{
    return reports ? reports->list.count : 0;
}

static const report_entry *entry_at(const crashcam_reports *reports, size_t index)
{
    return &reports->list.entries[reports->list.count - 1 - index];
}

static crashcam_result find_folder(const crashcam_reports *reports, size_t index, char folder[OS_PATH_SIZE])
{
    if (!reports) {
        return CRASHCAM_OFF;
    }
    if (index >= reports->list.count) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    os_file_facts facts;
    return report_list_path(&reports->list, entry_at(reports, index), folder) && os_path_facts(folder, &facts)
               ? CRASHCAM_OK
               : CRASHCAM_ERROR_NOT_FOUND;
}

/* From the folder that `info` names. */
static void describe(crashcam_report_info *info)
{
    delivery d;
    info->state = delivery_read(info->folder, &d);
    delivery_last_error(&d, info->last_error, sizeof info->last_error);
    report_facts s;
    if (report_facts_read(info->folder, &s)) {
        info->time_ms = s.time_ms;
        text_copy(info->reason, sizeof info->reason, s.reason);
    }
    os_file_facts clip;
    if (path_join(info->clip_path, sizeof info->clip_path, info->folder, REPORT_CLIP) &&
        os_path_facts(info->clip_path, &clip)) {
        info->clip_bytes = clip.size;
    } else {
        info->clip_path[0] = '\0';
    }
}

crashcam_result crashcam_reports_get(const crashcam_reports *reports, size_t index, crashcam_report_info *info)
{
    if (!info) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    if (info->struct_size < FIRST_INFO_SIZE || info->struct_size > 8 * FIRST_INFO_SIZE) {
        return CRASHCAM_ERROR_STRUCT_SIZE;
    }
    crashcam_report_info known = {.struct_size = info->struct_size};
    crashcam_result result = find_folder(reports, index, known.folder);
    if (result == CRASHCAM_OK) {
        text_copy(known.id, sizeof known.id, entry_at(reports, index)->id);
        describe(&known);
    }
    memset(info, 0, known.struct_size);
    memcpy(info, &known, known.struct_size < sizeof known ? known.struct_size : sizeof known);
    return result;
}

/* Writes the consent down first, so that it holds even if no uploader starts. */
static crashcam_result queue_locked(const crashcam_reports *reports, const char *folder, bool *queued)
{
    delivery d;
    delivery_state state = delivery_read(folder, &d);
    if (state == DELIVERY_UNKNOWN || state == DELIVERY_SENT) {
        return state == DELIVERY_SENT ? CRASHCAM_OK : CRASHCAM_ERROR_REPORT;
    }
    if (!delivery_release(&d, reports->directory,
                          !d.dsn[0] && reports->fallback.text[0] ? &reports->fallback : NULL, NULL)) {
        return CRASHCAM_ERROR_OPTION_SENTRY_DSN;
    }
    *queued = delivery_state_of(&d) == DELIVERY_QUEUED;
    return !*queued || delivery_write(folder, &d, NULL) ? CRASHCAM_OK : CRASHCAM_ERROR_REPORT;
}

static crashcam_result start_uploader(const crashcam_reports *reports, const char *folder)
{
    char recorder[OS_PATH_SIZE];
    if (!locate_recorder(reports->recorder_path[0] ? reports->recorder_path : NULL, recorder, sizeof recorder,
                         NULL)) {
        return CRASHCAM_ERROR_RECORDER_NOT_FOUND;
    }
    /* Given the folder, the uploader would release the report anew, and so undo a withdrawal that came while it
     * started. Given the state file it obeys that. A flag would do, but older recorders would refuse it. */
    char state[OS_PATH_SIZE];
    const char *arguments[] = {recorder, "upload", state, NULL};
    os_process uploader;
    return path_join(state, sizeof state, folder, DELIVERY_FILE) && os_spawn_detached(arguments, NULL, &uploader)
               ? CRASHCAM_OK
               : CRASHCAM_ERROR_RECORDER_FAILED;
}

crashcam_result crashcam_reports_send(const crashcam_reports *reports, size_t index)
{
    char folder[OS_PATH_SIZE];
    crashcam_result result = find_folder(reports, index, folder);
    if (result != CRASHCAM_OK) {
        return result;
    }
    os_file *lock = delivery_lock(folder);
    if (!lock) {
        /* Only a sender holds the lock, so what was asked for is happening. */
        return os_error_kind_of(os_last_error()) == OS_ERROR_BUSY ? CRASHCAM_OK : CRASHCAM_ERROR_DIRECTORY;
    }
    bool queued = false;
    result = queue_locked(reports, folder, &queued);
    os_file_close(lock);
    return result == CRASHCAM_OK && queued ? start_uploader(reports, folder) : result;
}

crashcam_result crashcam_reports_delete(const crashcam_reports *reports, size_t index)
{
    char folder[OS_PATH_SIZE];
    crashcam_result result = find_folder(reports, index, folder);
    return result != CRASHCAM_OK || report_remove(folder) ? result : CRASHCAM_ERROR_DIRECTORY;
}
