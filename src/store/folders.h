/* Which folders are our reports, and finding, locking or removing one. Both sides use it. */
#ifndef CRASHCAM_STORE_FOLDERS_H
#define CRASHCAM_STORE_FOLDERS_H

#include "crashcam.h"
#include "os/files.h"
#include "os/text.h"
#include "store/paths.h"

#define REPORT_NAME_SIZE 56

typedef struct report_entry {
    char name[REPORT_NAME_SIZE]; /* "20260131T120000.123Z-ID" */
    char id[CRASHCAM_ID_SIZE];
    char *renamed_to;   /* null, unless the folder no longer has that name */
    int64_t written_ms; /* when its report.json was, which for a recovered report is long after its date */
} report_entry;

typedef struct report_list {
    char parent[OS_PATH_SIZE]; /* DIRECTORY/reports */
    report_entry *entries;     /* oldest first */
    size_t count, capacity;
} report_list;

/* Lists the finished reports: real folders that are named as we name them and hold a report.json. A directory
 * that does not exist has none. On failure there is nothing to free. */
bool report_list_read(const char *directory, report_list *list, problem *why);
/* For a person: also those that were renamed, and those that have lost their report.json. */
bool report_list_read_all(const char *directory, report_list *list, problem *why);
void report_list_free(report_list *list);
/* The report with this id, or else the hang's report that ends the recording with this id, or null. */
const report_entry *report_list_find(const report_list *list, const char *id);
bool report_list_path(const report_list *list, const report_entry *entry, char out[OS_PATH_SIZE]);

/* The absolute folder of the report that a person means: by the path of the folder or of a file in it, or by the
 * start of its id, name or recording's id in `directory`. With a null `wanted`, the newest. */
bool report_locate(const char *directory, const char *wanted, char folder[OS_PATH_SIZE], problem *why);

/* Renames a folder out of sight first, so that nobody ever sees half a report. */
bool report_remove(const char *folder);

/* Keeps retention, in every process, from removing this folder until os_file_close. Fails if the folder is gone,
 * and with OS_ERROR_BUSY if it is locked already. */
os_file *report_folder_lock(const char *folder);
/* Retention's report_remove. Fails with OS_ERROR_BUSY for a locked folder. */
bool report_remove_unless_locked(const char *folder);

/* For the making of one. */
void report_name(char out[REPORT_NAME_SIZE], int64_t wall_ms, const char *id);
bool report_draft_path(char out[OS_PATH_SIZE], const char *parent, const char *recording_id, const char *id);
/* report_folder_lock, for a folder that is yet to appear. */
os_file *report_folder_lock_ahead(const char *folder);
/* Removes what interrupted removals left, the drafts of recordings that have no ring any more, and the lock files
 * of reports that are gone. */
void report_sweep(const char *directory);

#endif
