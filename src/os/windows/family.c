/* Follows a family of processes through a job object. */
#include "os/windows/family.h"

static void add_member(family *f, HANDLE process)
{
    /* In turn, so that the handle given up is that of the oldest end. */
    for (size_t tried = 0; process && tried < FAMILY_SIZE; tried++) {
        family_member *member = &f->members[f->next++ % FAMILY_SIZE];
        if (!member->living) {
            win_close(member->process);
            *member = (family_member){process, GetProcessId(process), true};
            return;
        }
    }
    win_close(process);
}

static const family_member *find_member(const family *f, uint32_t pid)
{
    for (const family_member *member = f->members; member < f->members + FAMILY_SIZE; member++) {
        if (member->process && member->pid == pid) {
            return member;
        }
    }
    return NULL;
}

static bool belongs(const family *f, HANDLE process)
{
    BOOL inside = FALSE;
    return IsProcessInJob(process, f->job, &inside) && inside;
}

void family_open(family *f, HANDLE first)
{
    add_member(f, first);
    f->job = CreateJobObjectW(NULL, NULL);
    f->port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1);
    /* The job limits nothing. A process that asks to leave it may, as it could have without us. */
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_BREAKAWAY_OK};
    JOBOBJECT_ASSOCIATE_COMPLETION_PORT news = {.CompletionPort = f->port};
    if (!f->job || !f->port ||
        !SetInformationJobObject(f->job, JobObjectExtendedLimitInformation, &limits, sizeof limits) ||
        !SetInformationJobObject(f->job, JobObjectAssociateCompletionPortInformation, &news, sizeof news) ||
        !AssignProcessToJobObject(f->job, first)) {
        win_close(f->job);
        win_close(f->port);
        f->job = f->port = NULL;
    }
}

void family_close(family *f)
{
    for (size_t i = 0; i < FAMILY_SIZE; i++) {
        win_close(f->members[i].process);
    }
    win_close(f->job);
    win_close(f->port);
}

static void take_news(family *f, DWORD message, uint32_t pid)
{
    const family_member *member = find_member(f, pid);
    if (message == JOB_OBJECT_MSG_NEW_PROCESS && !member) {
        /* By now the pid may be a stranger's. */
        HANDLE process = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
        if (process && belongs(f, process)) {
            add_member(f, process);
        } else {
            win_close(process);
        }
    } else if (member &&
               (message == JOB_OBJECT_MSG_EXIT_PROCESS || message == JOB_OBJECT_MSG_ABNORMAL_EXIT_PROCESS)) {
        /* The news can come a moment before the handle says so. */
        WaitForSingleObject(member->process, 100);
    }
}

void family_update(family *f, uint32_t timeout_ms)
{
    if (!f->port) {
        if (f->members[0].living) {
            WaitForSingleObject(f->members[0].process, timeout_ms);
        } else {
            Sleep(timeout_ms);
        }
        return;
    }
    DWORD message;
    ULONG_PTR key;
    OVERLAPPED *pid;
    for (; GetQueuedCompletionStatus(f->port, &message, &key, &pid, timeout_ms); timeout_ms = 0) {
        take_news(f, message, (uint32_t)(uintptr_t)pid);
    }
}

bool family_next_end(family *f, uint32_t *pid, os_end *end)
{
    /* Windows does not promise to deliver the news, so the handles have the last word. */
    for (family_member *member = f->members; member < f->members + FAMILY_SIZE; member++) {
        if (member->living && WaitForSingleObject(member->process, 0) == WAIT_OBJECT_0) {
            member->living = false;
            *pid = member->pid;
            *end = win_end_of(member->process);
            return true;
        }
    }
    return false;
}
