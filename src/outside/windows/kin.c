/* The game's processes on Windows: those in the job of our `run`. */
#include "outside/kin.h"

#include "launch/windows/job.h"

#include <string.h>

uint64_t kin_mark(void)
{
    return 0;
}

static bool is_in(HANDLE process, HANDLE games)
{
    BOOL inside = FALSE;
    return games && IsProcessInJob(process, games, &inside) && inside;
}

/* A second `run` is itself in our job, and has one of its own. */
static bool is_under_another_run(HANDLE process, HANDLE ours)
{
    static union {
        JOBOBJECT_BASIC_PROCESS_ID_LIST list;
        ULONG_PTR room[2 + JOB_MEMBERS];
    } members;
    bool found = !QueryInformationJobObject(ours, JobObjectBasicProcessIdList, &members, sizeof members, NULL);
    const ULONG_PTR *pids = members.list.ProcessIdList;
    for (DWORD i = 0; !found && i < members.list.NumberOfProcessIdsInList; i++) {
        HANDLE theirs = job_of_run((uint32_t)pids[i]);
        found = is_in(process, theirs);
        win_close(theirs);
    }
    return found;
}

static void name_program(HANDLE process, member_identity *identity)
{
    win_path native;
    DWORD length = COUNT_OF(native.text);
    char path[OS_PATH_SIZE];
    if (QueryFullProcessImageNameW(process, 0, native.text, &length) &&
        win_path_to(native.text, path, sizeof path)) {
        const char *name = path_base_name(path);
        text_copy_utf8(identity->program, sizeof identity->program, name, strlen(name));
    }
}

bool kin_identify(const kin *k, uint32_t pid, member_identity *identity)
{
    HANDLE ours = job_of_run(k->run.pid);
    HANDLE process = ours ? job_open_member(ours, pid) : NULL;
    bool is_kin = process && os_process_alive(k->run) && !is_under_another_run(process, ours);
    if (is_kin) {
        *identity = (member_identity){.process = win_process_of(process)};
        name_program(process, identity);
    }
    win_close(process);
    win_close(ours);
    return is_kin;
}
