/* Changes a finished report: its JSON, and the copy of that in its page. */
#include "report/rewrite.h"

#include "report/document.h"
#include "report/read.h"

#include <stdlib.h>
#include <string.h>

/* Not report_folder_lock's, which the recorder holds while an --on-report program runs, and which lies outside
 * a folder that may have been copied anywhere. */
#define WRITERS_LOCK ".rewriting"

enum { LOCK_PATIENCE_MS = 10000, LOCK_POLL_MS = 10 };

typedef struct replacement {
    char path[OS_PATH_SIZE], draft[OS_PATH_SIZE];
} replacement;

static bool write_draft(const replacement *file, const char *text, problem *why)
{
    return path_write_all(file->draft, text, strlen(text), true) ||
           problem_set_os(why, "cannot write %s", file->draft);
}

static bool put_in_place(const replacement *file, problem *why)
{
    return os_rename(file->draft, file->path) || problem_set_os(why, "cannot replace %s", file->path);
}

static bool replace_page(const replacement *file, const char *json, problem *why)
{
    /* In a page each '<' takes six bytes. */
    char *old = path_read_all(file->path, 6 * REPORT_LARGEST_JSON, NULL);
    if (!old) {
        return path_is_absent(file->path) || problem_set_os(why, "cannot read %s", file->path);
    }
    char *page = document_page_with_json(old, json);
    free(old);
    bool replaced = page ? write_draft(file, page, why) && put_in_place(file, why)
                         : problem_set(why, "cannot rewrite %s: out of memory", file->path);
    free(page);
    return replaced;
}

/* report.json goes last: once it names the recording, nobody makes another report of this end. */
static bool replace_texts(const char *folder, const char *json, problem *why)
{
    replacement report;
    replacement page;
    if (!path_join(report.path, OS_PATH_SIZE, folder, REPORT_JSON) ||
        !path_join(report.draft, OS_PATH_SIZE, folder, "." REPORT_JSON) ||
        !path_join(page.path, OS_PATH_SIZE, folder, REPORT_PAGE) ||
        !path_join(page.draft, OS_PATH_SIZE, folder, "." REPORT_PAGE)) {
        return problem_set_os(why, "cannot write in %s", folder);
    }
    if (!write_draft(&report, json, why) || !replace_page(&page, json, why) || !put_in_place(&report, why)) {
        os_remove_file(report.draft);
        os_remove_file(page.draft);
        return false;
    }
    return os_sync_directory(folder) || problem_set_os(why, "cannot sync %s", folder);
}

static bool edit_and_replace(const char *folder, rewrite_edit edit, void *user, problem *why)
{
    bool failed = false;
    json_node root = {report_read(folder, why), &failed};
    rewrite_verdict verdict = root.item ? edit(root, user, why) : REWRITE_REFUSED;
    if (verdict == REWRITE_REFUSED || (verdict == REWRITE_UNCHANGED && !failed)) {
        cJSON_Delete(root.item);
        return verdict == REWRITE_UNCHANGED;
    }
    char *json = json_finish(root, true);
    bool replaced =
        json ? replace_texts(folder, json, why) : problem_set(why, "cannot rewrite %s: out of memory", folder);
    free(json);
    return replaced;
}

/* The file is opened anew each time, since its last holder removes it. */
static os_file *wait_for_lock(const char *path)
{
    int64_t deadline_ns = os_now_ns() + LOCK_PATIENCE_MS * NS_PER_MS;
    for (;;) {
        os_file *lock = os_file_open(path, OS_OPEN_LOCK_FILE);
        if (!lock || os_file_try_lock(lock)) {
            return lock;
        }
        os_file_close(lock);
        if (os_error_kind_of(os_last_error()) != OS_ERROR_BUSY || os_now_ns() >= deadline_ns) {
            return NULL;
        }
        os_sleep_ms(LOCK_POLL_MS);
    }
}

bool report_rewrite(const char *folder, rewrite_edit edit, void *user, problem *why)
{
    char path[OS_PATH_SIZE];
    os_file *lock = path_join(path, sizeof path, folder, WRITERS_LOCK) ? wait_for_lock(path) : NULL;
    if (!lock) {
        return problem_set_os(why, "cannot lock %s to rewrite it", folder);
    }
    bool rewritten = edit_and_replace(folder, edit, user, why);
    os_file_close(lock);
    os_remove_file(path);
    return rewritten;
}
