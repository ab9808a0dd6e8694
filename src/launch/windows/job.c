/* Follows a game and its descendants through a job object. */
#include "launch/windows/job.h"

static void add_member(job *j, HANDLE process)
{
    /* In turn, so that the handle given up is that of the oldest end. */
    for (size_t tried = 0; process && tried < JOB_MEMBERS; tried++) {
        job_member *member = &j->members[j->next++ % JOB_MEMBERS];
        if (!member->living) {
            win_close(member->process);
            *member = (job_member){process, GetProcessId(process), true};
            return;
        }
    }
    win_close(process);
}

static const job_member *find_member(const job *j, uint32_t pid)
{
    for (const job_member *member = j->members; member < j->members + JOB_MEMBERS; member++) {
        if (member->process && member->pid == pid) {
            return member;
        }
    }
    return NULL;
}

/* By now the pid may be a stranger's. Wine wants the fuller right for asking that; a guarded game may deny it. */
HANDLE job_open_member(HANDLE games, uint32_t pid)
{
    const DWORD rights = SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION;
    HANDLE process = OpenProcess(rights | PROCESS_QUERY_INFORMATION, FALSE, pid);
    process = process ? process : OpenProcess(rights, FALSE, pid);
    BOOL inside = FALSE;
    if (process && IsProcessInJob(process, games, &inside) && inside) {
        return process;
    }
    win_close(process);
    return NULL;
}

enum { NAME_CAPACITY = 32 };

static const wchar_t *name_job(uint32_t run_pid, wchar_t name[NAME_CAPACITY])
{
    char text[NAME_CAPACITY];
    text_format(text, sizeof text, "crashcam-job-%u", (unsigned)run_pid);
    win_widen(text, name, NAME_CAPACITY);
    return name;
}

HANDLE job_of_run(uint32_t run_pid)
{
    wchar_t name[NAME_CAPACITY];
    return OpenJobObjectW(JOB_OBJECT_QUERY, FALSE, name_job(run_pid, name));
}

/* A job that has our name already is somebody else's. */
static HANDLE create_job(void)
{
    wchar_t name[NAME_CAPACITY];
    HANDLE named = CreateJobObjectW(NULL, name_job(os_pid(), name));
    if (named && GetLastError() != ERROR_ALREADY_EXISTS) {
        return named;
    }
    win_close(named);
    return CreateJobObjectW(NULL, NULL);
}

void job_open(job *j, HANDLE first)
{
    add_member(j, first);
    j->handle = create_job();
    j->port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1);
    /* The job limits nothing. A process that asks to leave it may, as it could have without us. */
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_BREAKAWAY_OK};
    JOBOBJECT_ASSOCIATE_COMPLETION_PORT news = {.CompletionPort = j->port};
    if (!j->handle || !j->port ||
        !SetInformationJobObject(j->handle, JobObjectExtendedLimitInformation, &limits, sizeof limits) ||
        !SetInformationJobObject(j->handle, JobObjectAssociateCompletionPortInformation, &news, sizeof news) ||
        !AssignProcessToJobObject(j->handle, first)) {
        win_close(j->handle);
        win_close(j->port);
        j->handle = j->port = NULL;
    }
}

void job_close(job *j)
{
    for (size_t i = 0; i < JOB_MEMBERS; i++) {
        win_close(j->members[i].process);
    }
    win_close(j->handle);
    win_close(j->port);
}

void job_kill(job *j, uint32_t status)
{
    if (j->handle) {
        TerminateJobObject(j->handle, status);
    } else {
        TerminateProcess(j->members[0].process, status);
    }
}

static void take_news(job *j, DWORD message, uint32_t pid)
{
    const job_member *member = find_member(j, pid);
    if (message == JOB_OBJECT_MSG_NEW_PROCESS && !member) {
        add_member(j, job_open_member(j->handle, pid));
    } else if (member &&
               (message == JOB_OBJECT_MSG_EXIT_PROCESS || message == JOB_OBJECT_MSG_ABNORMAL_EXIT_PROCESS)) {
        /* The news can come a moment before the handle says so. */
        WaitForSingleObject(member->process, 100);
    }
}

void job_update(job *j, uint32_t timeout_ms)
{
    if (!j->port) {
        if (j->members[0].living) {
            WaitForSingleObject(j->members[0].process, timeout_ms);
        } else {
            Sleep(timeout_ms);
        }
        return;
    }
    DWORD message;
    ULONG_PTR key;
    OVERLAPPED *pid;
    for (; GetQueuedCompletionStatus(j->port, &message, &key, &pid, timeout_ms); timeout_ms = 0) {
        take_news(j, message, (uint32_t)(uintptr_t)pid);
    }
}

/* Under Wine a process that has no thread yet is signalled too. */
static bool has_ended(HANDLE process)
{
    FILETIME ended = {0};
    FILETIME unused[3];
    return WaitForSingleObject(process, 0) == WAIT_OBJECT_0 &&
           (!GetProcessTimes(process, unused, &ended, unused + 1, unused + 2) || win_ticks_of(ended) != 0);
}

bool job_next_end(job *j, uint32_t *pid, os_end *end)
{
    /* Windows does not promise to deliver the news, so the handles have the last word. */
    for (job_member *member = j->members; member < j->members + JOB_MEMBERS; member++) {
        if (member->living && has_ended(member->process)) {
            member->living = false;
            *pid = member->pid;
            *end = win_end_of(member->process);
            return true;
        }
    }
    return false;
}
