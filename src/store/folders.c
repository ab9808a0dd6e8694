/* Which folders are our reports, and finding, locking or removing one. Both sides use it. */
#include "store/folders.h"

#include "store/date.h"
#include "store/id.h"
#include "store/report_facts.h"

#include <stdlib.h>
#include <string.h>

/* In a pattern '9' is a digit and '#' is a hex digit. */
#define ID_PATTERN "################################"
#define DATE_PATTERN "99999999T999999.999Z"
#define DRAFT_PREFIX ".draft-"
#define TRASH_PREFIX ".trash-"

static const char report_pattern[] = DATE_PATTERN "-" ID_PATTERN;
static const char draft_pattern[] = DRAFT_PREFIX ID_PATTERN "-" ID_PATTERN; /* the recording's, the report's */
static const char trash_pattern[] = TRASH_PREFIX ID_PATTERN;

static bool matches(const char *name, const char *pattern)
{
    for (; *pattern && *name; pattern++, name++) {
        bool digit = *name >= '0' && *name <= '9';
        bool hex = digit || (*name >= 'a' && *name <= 'f');
        if (!(*pattern == '9' ? digit : *pattern == '#' ? hex : *name == *pattern)) {
            return false;
        }
    }
    return *pattern == *name;
}

static bool is_missing(void)
{
    return os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND;
}

static bool is_real_folder(const char *path)
{
    os_file_facts facts;
    return os_path_facts(path, &facts) && facts.is_directory && !facts.is_link;
}

void report_name(char out[REPORT_NAME_SIZE], int64_t wall_ms, const char *id)
{
    char date[DATE_SIZE];
    date_for_name(wall_ms, date);
    text_format(out, REPORT_NAME_SIZE, "%s-%s", date, id);
}

bool report_draft_path(char out[OS_PATH_SIZE], const char *parent, const char *recording_id, const char *id)
{
    char name[sizeof draft_pattern];
    text_format(name, sizeof name, DRAFT_PREFIX "%s-%s", recording_id, id);
    return path_join(out, OS_PATH_SIZE, parent, name);
}

/* ---- Listing ---- */

typedef struct listing {
    report_list *list;
    bool takes_all, out_of_memory;
} listing;

/* Gives it the name that it had, which sorts it. */
static bool describe_renamed(report_entry *entry, const char *folder, const char *name)
{
    report_facts head;
    if (!report_facts_read_id(folder, entry->id)) {
        entry->id[0] = '\0';
    }
    report_name(entry->name, report_facts_read(folder, &head) ? head.time_ms : entry->written_ms, entry->id);
    size_t size = strlen(name) + 1;
    entry->renamed_to = malloc(size);
    return entry->renamed_to && text_copy(entry->renamed_to, size, name);
}

static bool list_one(void *user, const char *name)
{
    listing *l = user;
    report_list *list = l->list;
    char folder[OS_PATH_SIZE];
    char json[OS_PATH_SIZE];
    os_file_facts facts = {0};
    bool has_our_name = matches(name, report_pattern);
    if (!(has_our_name || (l->takes_all && name[0] != '.')) ||
        !path_join(folder, sizeof folder, list->parent, name) || !is_real_folder(folder) ||
        !path_join(json, sizeof json, folder, REPORT_JSON) ||
        !(os_path_facts(json, &facts) || (l->takes_all && has_our_name))) {
        return true;
    }
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 32;
        report_entry *grown = realloc(list->entries, capacity * sizeof *grown);
        if (!grown) {
            l->out_of_memory = true;
            return false;
        }
        list->entries = grown;
        list->capacity = capacity;
    }
    report_entry *entry = &list->entries[list->count++];
    *entry = (report_entry){.written_ms = facts.modified_ms};
    if (has_our_name) {
        text_copy(entry->name, sizeof entry->name, name);
        text_copy(entry->id, sizeof entry->id, name + strlen(DATE_PATTERN "-"));
    } else {
        l->out_of_memory = !describe_renamed(entry, folder, name);
    }
    return !l->out_of_memory;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const report_entry *)a)->name, ((const report_entry *)b)->name);
}

static bool read_list(const char *directory, bool takes_all, report_list *list, problem *why)
{
    *list = (report_list){0};
    listing l = {list, takes_all, false};
    bool listed = path_join(list->parent, sizeof list->parent, directory, REPORT_FOLDERS) &&
                  (os_list_directory(list->parent, list_one, &l) || is_missing()) &&
                  (!l.out_of_memory || os_fail(OS_FAIL_NO_MEMORY));
    if (!listed) {
        problem_set_os(why, "cannot list the reports in %s", directory);
        report_list_free(list);
    } else if (list->entries) {
        qsort(list->entries, list->count, sizeof *list->entries, by_name);
    }
    return listed;
}

bool report_list_read(const char *directory, report_list *list, problem *why)
{
    return read_list(directory, false, list, why);
}

bool report_list_read_all(const char *directory, report_list *list, problem *why)
{
    return read_list(directory, true, list, why);
}

void report_list_free(report_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->entries[i].renamed_to);
    }
    free(list->entries);
    list->entries = NULL;
    list->count = list->capacity = 0;
}

static bool ends_recording(const report_list *list, const report_entry *entry, const char *start_of_id)
{
    char folder[OS_PATH_SIZE];
    char id[CRASHCAM_ID_SIZE];
    return report_list_path(list, entry, folder) && report_facts_read_recording_id(folder, id) &&
           text_starts_with(id, start_of_id);
}

const report_entry *report_list_find(const report_list *list, const char *id)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->entries[i].id, id) == 0) {
            return &list->entries[i];
        }
    }
    for (size_t i = id_is_valid(id) ? list->count : 0; i-- > 0;) {
        if (ends_recording(list, &list->entries[i], id)) {
            return &list->entries[i];
        }
    }
    return NULL;
}

bool report_list_path(const report_list *list, const report_entry *entry, char out[OS_PATH_SIZE])
{
    return path_join(out, OS_PATH_SIZE, list->parent, entry->renamed_to ? entry->renamed_to : entry->name);
}

/* ---- Finding one ---- */

static bool holds_report(const char *folder)
{
    char json[OS_PATH_SIZE];
    os_file_facts facts;
    return path_join(json, sizeof json, folder, REPORT_JSON) && os_path_facts(json, &facts);
}

static bool locate_by_path(const char *path, char folder[OS_PATH_SIZE])
{
    os_file_facts facts;
    if (!os_absolute_path(path, folder, OS_PATH_SIZE) || !os_path_facts(folder, &facts)) {
        return false;
    }
    if (!facts.is_directory && !holds_report(folder)) {
        path_to_parent(folder);
    }
    return holds_report(folder);
}

static bool is_meant(const report_list *list, const report_entry *entry, const char *wanted)
{
    return !wanted || text_starts_with(entry->id, wanted) || text_starts_with(entry->name, wanted) ||
           (entry->renamed_to && strcmp(entry->renamed_to, wanted) == 0) || ends_recording(list, entry, wanted);
}

bool report_locate(const char *directory, const char *wanted, char folder[OS_PATH_SIZE], problem *why)
{
    if (wanted && !wanted[0]) {
        return problem_set(why, "a report's name cannot be empty");
    }
    if (wanted && locate_by_path(wanted, folder)) {
        return true;
    }
    report_list list;
    if (!report_list_read_all(directory, &list, why)) {
        return false;
    }
    size_t found = 0;
    char path[OS_PATH_SIZE];
    for (size_t i = 0; i < list.count; i++) {
        const report_entry *entry = &list.entries[i];
        if (is_meant(&list, entry, wanted) && report_list_path(&list, entry, folder) && holds_report(folder)) {
            found += text_copy(path, sizeof path, folder);
        }
    }
    report_list_free(&list);
    if (found == 0) {
        return wanted ? problem_set(why, "there is no report %s in %s: see `crashcam list`", wanted, directory)
                      : problem_set(why, "no reports in %s", directory);
    }
    if (wanted && found > 1) {
        return problem_set(why, "%zu reports in %s start with '%s': give more of the id", found, directory,
                           wanted);
    }
    return os_absolute_path(path, folder, OS_PATH_SIZE) || problem_set_os(why, "cannot find %s", path);
}

/* ---- Locking ---- */

/* The lock is DIRECTORY/.locks/NAME, outside the folder, because Windows renames no folder with an open file in
 * it: the maker holds the lock while the folder appears, and retention while it goes. */
static bool lock_path(const char *folder, char out[OS_PATH_SIZE])
{
    char directory[OS_PATH_SIZE];
    char name[sizeof REPORT_LOCKS + REPORT_NAME_SIZE];
    if (!os_absolute_path(folder, directory, sizeof directory)) {
        return false;
    }
    text_format(name, sizeof name, REPORT_LOCKS "/%s", path_base_name(directory));
    path_to_parent(directory);
    path_to_parent(directory);
    return path_join(out, OS_PATH_SIZE, directory, name);
}

static os_file *take_lock(const char *path)
{
    char locks[OS_PATH_SIZE];
    text_copy(locks, sizeof locks, path);
    path_to_parent(locks);
    os_make_directory(locks);
    os_file *lock = os_file_open(path, OS_OPEN_LOCK_FILE);
    if (lock && !os_file_try_lock(lock)) {
        os_file_close(lock);
        return NULL;
    }
    return lock;
}

os_file *report_folder_lock_ahead(const char *folder)
{
    char path[OS_PATH_SIZE];
    return lock_path(folder, path) ? take_lock(path) : NULL;
}

os_file *report_folder_lock(const char *folder)
{
    /* A lock file is removed only after its folder, so if the folder is still there, this is the true lock. */
    os_file *lock = report_folder_lock_ahead(folder);
    if (lock && !holds_report(folder)) {
        os_file_close(lock);
        return NULL;
    }
    return lock;
}

/* ---- Removing ---- */

bool report_remove(const char *folder)
{
    char parent[OS_PATH_SIZE];
    text_copy(parent, sizeof parent, folder);
    path_to_parent(parent);
    char unique[CRASHCAM_ID_SIZE];
    char name[sizeof trash_pattern];
    char trash[OS_PATH_SIZE];
    if (!id_make(unique) || !text_format(name, sizeof name, TRASH_PREFIX "%s", unique) ||
        !path_join(trash, sizeof trash, parent, name)) {
        return false;
    }
    if (!os_rename(folder, trash)) {
        /* A full disk can refuse even a rename, and then room matters more than tidiness. */
        return is_missing() ||
               (os_error_kind_of(os_last_error()) == OS_ERROR_NO_SPACE && path_remove_tree(folder));
    }
    /* If this fails, a later sweep goes on with it. */
    path_remove_tree(trash);
    return true;
}

bool report_remove_unless_locked(const char *folder)
{
    char path[OS_PATH_SIZE];
    if (!lock_path(folder, path)) {
        return false;
    }
    /* Any other failure, as on a full disk, means that nobody has the lock. */
    os_file *lock = take_lock(path);
    if (!lock && os_error_kind_of(os_last_error()) == OS_ERROR_BUSY) {
        return false;
    }
    bool removed = report_remove(folder);
    os_file_close(lock);
    if (removed) {
        os_remove_file(path);
    }
    return removed;
}

typedef struct sweeping {
    const char *directory;
    char parent[OS_PATH_SIZE], locks[OS_PATH_SIZE];
} sweeping;

static bool is_abandoned_draft(const char *directory, const char *name)
{
    return matches(name, draft_pattern) && recording_ring_is_gone(directory, name + strlen(DRAFT_PREFIX));
}

static bool sweep_one(void *user, const char *name)
{
    const sweeping *s = user;
    char path[OS_PATH_SIZE];
    if (name[0] != '.' || !path_join(path, sizeof path, s->parent, name) || !is_real_folder(path)) {
        return true;
    }
    if (matches(name, trash_pattern)) {
        path_remove_tree(path);
    } else if (is_abandoned_draft(s->directory, name)) {
        report_remove(path);
    }
    return true;
}

static bool sweep_lock(void *user, const char *name)
{
    /* A younger one may belong to a folder that is about to appear. */
    enum { STALE_MS = 60 * 60 * 1000 };
    const sweeping *s = user;
    char path[OS_PATH_SIZE];
    char folder[OS_PATH_SIZE];
    os_file_facts facts;
    if (matches(name, report_pattern) && path_join(path, sizeof path, s->locks, name) &&
        path_join(folder, sizeof folder, s->parent, name) && path_is_absent(folder) &&
        os_path_facts(path, &facts) && facts.size == 0 && facts.modified_ms < os_wall_ms() - STALE_MS) {
        os_remove_file(path);
    }
    return true;
}

void report_sweep(const char *directory)
{
    sweeping s = {.directory = directory};
    if (path_join(s.parent, sizeof s.parent, directory, REPORT_FOLDERS) &&
        path_join(s.locks, sizeof s.locks, directory, REPORT_LOCKS)) {
        os_list_directory(s.parent, sweep_one, &s);
        os_list_directory(s.locks, sweep_lock, &s);
    }
}
