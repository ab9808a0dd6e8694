/* Makes a whole folder survive a power cut. A file system serves the syncs that wait together with one commit of
 * its journal and one flush of the drive, so each gets a thread: in turn, they would be most of a cut's time. */
#include "report/sync.h"

#include "os/files.h"

#include <stdlib.h>

typedef struct sync_job {
    struct sync_job *next;
    os_thread *thread;
    bool is_directory;
    int error; /* 0: none */
    char path[OS_PATH_SIZE];
} sync_job;

typedef struct walk {
    sync_job **jobs;
    const char *folder;
    int error;
} walk;

static void run_job(void *argument)
{
    sync_job *job = argument;
    os_file *file = job->is_directory ? NULL : os_file_open(job->path, OS_OPEN_UPDATE);
    bool synced = job->is_directory ? os_sync_directory(job->path) : file && os_file_sync(file);
    job->error = synced ? 0 : os_last_error();
    os_file_close(file);
}

static bool start_jobs(sync_job **jobs, const char *path);

static bool start_entry(void *user, const char *name)
{
    walk *w = user;
    char path[OS_PATH_SIZE];
    bool started = path_join(path, sizeof path, w->folder, name) && start_jobs(w->jobs, path);
    w->error = started ? 0 : os_last_error();
    return started;
}

static bool start_jobs(sync_job **jobs, const char *path)
{
    os_file_facts facts;
    if (!os_path_facts(path, &facts)) {
        return false;
    }
    sync_job *job = malloc(sizeof *job);
    if (!job) {
        return os_fail(OS_FAIL_NO_MEMORY);
    }
    *job = (sync_job){.next = *jobs, .is_directory = facts.is_directory};
    *jobs = job;
    text_copy(job->path, sizeof job->path, path);
    job->thread = os_thread_start("crashcam-sync", run_job, job);
    if (!job->thread) {
        run_job(job);
    }
    walk w = {jobs, path, 0};
    if (facts.is_directory && !facts.is_link && !os_list_directory(path, start_entry, &w)) {
        return false;
    }
    os_set_last_error(w.error);
    return w.error == 0;
}

bool sync_tree(const char *folder, problem *why)
{
    sync_job *jobs = NULL;
    bool synced = start_jobs(&jobs, folder) || problem_set_os(why, "cannot sync %s", folder);
    while (jobs) {
        sync_job *job = jobs;
        jobs = job->next;
        if (job->thread) {
            os_thread_join(job->thread);
        }
        if (synced && job->error) {
            os_set_last_error(job->error);
            synced = problem_set_os(why, "cannot sync %s", job->path);
        }
        free(job);
    }
    return synced;
}
