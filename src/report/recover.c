/* Recovery: turns the rings of recordings that died with their recorder into reports. */
#include "report/report.h"
#include "store/folders.h"
#include "store/privacy_file.h"
#include "store/snapshot.h"

#include <stdlib.h>
#include <string.h>

typedef struct recovery {
    char directory[OS_PATH_SIZE];
    char rings[OS_PATH_SIZE];
    report_recovery_callback told;
    void *user;
    bool any_failed, hands_locks_over;
    const char *sought_id; /* of a privacy file; null once a ring that needs it is found */
    recording rec;
} recovery;

typedef enum verdict { RECOVERED, LEFT_ALONE, FAILED } verdict;

/* Frees `header`, which is null if it could not be read. */
static bool take_header(char *header, size_t size, recording *rec, problem *why)
{
    bool taken = header && recording_from_header(header, size, rec, why);
    free(header);
    return taken;
}

/* Asked without the lock: holding it even for a moment would turn away the owner's next recorder. */
static bool has_living_owner(const char *path, recording *rec)
{
    size_t size = 0;
    char *header = ring_peek_header(path, &size, NULL);
    return take_header(header, size, rec, NULL) && os_process_alive(rec->owner);
}

/* Nobody saw the end, so the cut is one frame after the last sign of life. */
static int64_t time_of_end_ns(ring *r, const char *path, recording *rec)
{
    int64_t newest_ns = ring_newest_ns(r);
    if (newest_ns > 0 && newest_ns < INT64_MAX - NS_PER_SECOND) {
        return newest_ns + NS_PER_SECOND / rec->settings.fps;
    }
    /* With no record there is only the file's own date. */
    os_file_facts facts;
    rec->wall_minus_monotonic_ms = os_path_facts(path, &facts) ? facts.modified_ms : os_wall_ms();
    return 0;
}

/* In doubt, it was. */
static bool consent_was_withdrawn(const recovery *job)
{
    char hold[OS_PATH_SIZE];
    return !recording_hold_path(hold, sizeof hold, job->directory, job->rec.settings.id) || !path_is_absent(hold);
}

/* One that was written later belongs to another run. */
static void remove_discarded_snapshot(const recording *rec)
{
    enum { SLACK_MS = 2000 };
    os_file_facts facts;
    if (rec->settings.snapshot_path[0] && os_path_facts(rec->settings.snapshot_path, &facts) &&
        facts.modified_ms - rec->discarded_ns / NS_PER_MS - SLACK_MS <= rec->wall_minus_monotonic_ms) {
        snapshot_remove(rec->settings.snapshot_path, NULL);
    }
}

/* Adds to the header what the game said too late for its recorder. */
static bool obey_last_wishes(recovery *job, problem *why)
{
    recording *rec = &job->rec;
    privacy_wishes wishes = {0};
    if (rec->first_id[0] && !privacy_file_read(job->directory, rec->first_id, &wishes)) {
        return problem_set_os(why, "cannot tell what the game discarded from %s" RECORDING_PRIVACY_SUFFIX,
                              rec->first_id);
    }
    rec->upload_allowed = rec->upload_allowed && !wishes.withheld && !consent_was_withdrawn(job);
    if (wishes.discarded_ns > rec->discarded_ns) {
        rec->discarded_ns = wishes.discarded_ns;
        text_copy(rec->no_video, sizeof rec->no_video, RECORDING_ALL_DISCARDED);
    }
    if (rec->discarded_ns) {
        remove_discarded_snapshot(rec);
    }
    return true;
}

static verdict recover_locked(recovery *job, ring *r, const char *path, report_outcome *outcome, problem *why)
{
    recording *rec = &job->rec;
    size_t size = 0;
    char *header = ring_read_header(r, &size, why);
    if (!take_header(header, size, rec, why)) {
        return FAILED;
    }
    if (os_process_alive(rec->owner)) {
        return LEFT_ALONE;
    }
    /* The directory may have been moved since, or brought from another machine. */
    text_copy(rec->settings.directory, sizeof rec->settings.directory, job->directory);
    if (!obey_last_wishes(job, why)) {
        return FAILED;
    }
    report_request request = {.reason = REPORT_RECOVERED,
                              .end_unseen = true,
                              .cut_ns = time_of_end_ns(r, path, rec),
                              .lock = job->hands_locks_over};
    text_copy(request.id, sizeof request.id, rec->settings.id);
    return report_make(r, rec, &request, outcome, why) ? RECOVERED : FAILED;
}

static verdict recover_ring(recovery *job, const char *path, report_outcome *outcome, problem *why)
{
    if (has_living_owner(path, &job->rec)) {
        return LEFT_ALONE;
    }
    ring *r = NULL;
    ring_open_result opened = ring_open(path, &r, why);
    if (opened != RING_OPENED) {
        return opened == RING_MISSING || opened == RING_LIVE ? LEFT_ALONE : FAILED;
    }
    verdict result = recover_locked(job, r, path, outcome, why);
    if (result != RECOVERED) {
        ring_close(r);
        return result;
    }
    report_remove_snapshot_draft(&job->rec);
    return ring_delete(r, why) ? RECOVERED : FAILED;
}

static void tell(recovery *job, const report_outcome *outcome, const problem *why)
{
    job->any_failed = job->any_failed || why;
    if (job->told) {
        job->told(job->user, outcome, why);
    }
}

/* A recorder that was killed inside ring_create leaves one, with a header and nothing else. */
static void remove_if_stale_draft(const char *name, const char *path)
{
    enum { STALE_MS = 60 * 60 * 1000 };
    char id[CRASHCAM_ID_SIZE];
    os_file_facts facts;
    text_copy(id, sizeof id, name);
    if (id_is_valid(id) && strcmp(name + strlen(id), RECORDING_RING_SUFFIX ".new") == 0 &&
        os_path_facts(path, &facts) && facts.modified_ms < os_wall_ms() - STALE_MS) {
        os_remove_file(path);
    }
}

static bool recover_one(void *user, const char *name)
{
    recovery *job = user;
    char path[OS_PATH_SIZE];
    if (name[0] == '.' || !path_join(path, sizeof path, job->rings, name)) {
        return true;
    }
    if (!text_ends_with(name, RECORDING_RING_SUFFIX)) {
        remove_if_stale_draft(name, path);
        return true;
    }
    report_outcome outcome = {0};
    problem why = {""};
    verdict result = recover_ring(job, path, &outcome, &why);
    if (result == RECOVERED) {
        tell(job, &outcome, NULL);
    } else if (result == FAILED) {
        os_file_close(outcome.lock);
        problem_set(&why, "the ring %s is kept as it is: %s", name, why.text);
        tell(job, NULL, &why);
    }
    return true;
}

static bool remove_if_idle_hold(void *user, const char *name)
{
    const recovery *job = user;
    char hold[OS_PATH_SIZE];
    if (recording_hold_path(hold, sizeof hold, job->directory, name) && strcmp(path_base_name(hold), name) == 0 &&
        recording_ring_is_gone(job->directory, name)) {
        os_remove_file(hold);
    }
    return true;
}

/* In doubt, it does. */
static bool find_ring_that_needs_it(void *user, const char *name)
{
    recovery *job = user;
    char path[OS_PATH_SIZE];
    size_t size = 0;
    if (text_ends_with(name, RECORDING_RING_SUFFIX) && path_join(path, sizeof path, job->rings, name)) {
        char *header = ring_peek_header(path, &size, NULL);
        if (!take_header(header, size, &job->rec, NULL) || strcmp(job->rec.first_id, job->sought_id) == 0) {
            job->sought_id = NULL;
        }
    }
    return job->sought_id != NULL;
}

/* An owner makes the file a moment before there is a ring, and one in another pid namespace cannot be seen to
 * live. */
static bool owner_is_gone(const char *path, os_process owner)
{
    enum { LONGEST_START_MS = 60000 };
    os_file_facts facts;
    bool is_visible = owner.pid && owner.realm == os_this_process().realm;
    return is_visible ? !os_process_alive(owner)
                      : os_path_facts(path, &facts) && facts.modified_ms < os_wall_ms() - LONGEST_START_MS;
}

static bool remove_if_idle_privacy_file(void *user, const char *name)
{
    recovery *job = user;
    char id[CRASHCAM_ID_SIZE];
    char path[OS_PATH_SIZE];
    privacy_wishes wishes;
    text_copy(id, sizeof id, name);
    job->sought_id = id;
    if (id_is_valid(id) && recording_privacy_path(path, sizeof path, job->directory, id) &&
        strcmp(path_base_name(path), name) == 0 && privacy_file_read(job->directory, id, &wishes) &&
        owner_is_gone(path, wishes.owner) && os_list_directory(job->rings, find_ring_that_needs_it, job) &&
        job->sought_id) {
        os_remove_file(path);
    }
    job->sought_id = NULL;
    return true;
}

static bool recover_all(recovery *job, const char *directory)
{
    bool listed = os_absolute_path(directory, job->directory, sizeof job->directory) &&
                  path_join(job->rings, sizeof job->rings, job->directory, RECORDING_RINGS) &&
                  os_list_directory(job->rings, recover_one, job) &&
                  os_list_directory(job->rings, remove_if_idle_hold, job) &&
                  os_list_directory(job->rings, remove_if_idle_privacy_file, job);
    if (!listed && os_error_kind_of(os_last_error()) != OS_ERROR_NOT_FOUND) {
        problem why;
        problem_set_os(&why, "cannot list the rings in %s", directory);
        tell(job, NULL, &why);
    }
    report_sweep(directory);
    return !job->any_failed;
}

static bool recover(const char *directory, bool hands_locks_over, report_recovery_callback told, void *user)
{
    recovery *job = calloc(1, sizeof *job);
    if (!job) {
        if (told) {
            told(user, NULL, &(problem){"cannot recover: out of memory"});
        }
        return false;
    }
    job->told = told;
    job->user = user;
    job->hands_locks_over = hands_locks_over;
    bool recovered = recover_all(job, directory);
    free(job);
    return recovered;
}

bool report_recover(const char *directory, report_recovery_callback told, void *user)
{
    return recover(directory, false, told, user);
}

bool report_recover_locked(const char *directory, report_recovery_callback told, void *user)
{
    return recover(directory, true, told, user);
}
