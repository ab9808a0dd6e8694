/* Starts the rest of its command line, in the manner that its first argument names:
 *   leave      and exits at once, as the small launcher of a packaged game does
 *   narrow     with CreateProcessA and a copy of its environment, and waits
 *   suspended  suspended, checks that it is, resumes it and waits
 *   forgetful  without CRASHCAM_CHANNEL and CRASHCAM_RUN, and waits
 *   job        in a job that it may leave, and ends that job as soon as the program has ended */
#include "os/windows/win32.h"
#include "support/check.h"

static HANDLE put_in_job(HANDLE process)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_BREAKAWAY_OK};
    CHECK(job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits));
    CHECK(AssignProcessToJobObject(job, process));
    return job;
}

static PROCESS_INFORMATION start(const char *manner, const char *const *command, DWORD flags)
{
    win_path program;
    PROCESS_INFORMATION child;
    CHECK(win_find_program(command[0], &program));
    wchar_t *line = win_command_line(program.text, command + 1);
    if (strcmp(manner, "narrow") == 0) {
        static char narrow[WIN_COMMAND_LINE_CAPACITY];
        char *(WINAPI * environment)(void) =
            (char *(WINAPI *)(void))win_function(L"kernel32.dll", "GetEnvironmentStringsA");
        CHECK(win_narrow(line, narrow, sizeof narrow));
        CHECK(CreateProcessA(NULL, narrow, NULL, NULL, TRUE, flags, environment(), NULL,
                             &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &child));
    } else {
        CHECK(CreateProcessW(NULL, line, NULL, NULL, TRUE, flags, NULL, NULL,
                             &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child));
    }
    free(line);
    return child;
}

int main(int count, char **arguments)
{
    os_prepare_main(&count, &arguments);
    CHECK(count > 2);
    const char *manner = arguments[1];
    bool in_job = strcmp(manner, "job") == 0;
    bool suspended = in_job || strcmp(manner, "suspended") == 0;
    CHECK(strcmp(manner, "forgetful") != 0 ||
          (SetEnvironmentVariableW(L"CRASHCAM_CHANNEL", NULL) && SetEnvironmentVariableW(L"CRASHCAM_RUN", NULL)));
    PROCESS_INFORMATION child =
        start(manner, (const char *const *)arguments + 2, suspended ? CREATE_SUSPENDED : 0);
    HANDLE job = in_job ? put_in_job(child.hProcess) : NULL;
    CHECK(!suspended || ResumeThread(child.hThread) == 1);
    DWORD status = 0;
    if (strcmp(manner, "leave") != 0) {
        CHECK(WaitForSingleObject(child.hProcess, INFINITE) == WAIT_OBJECT_0 &&
              GetExitCodeProcess(child.hProcess, &status));
        /* Wine's shell shows only the low byte of a status. */
        printf("status %lu\n", status);
    }
    CHECK(!job || TerminateJobObject(job, 1));
    return (int)status;
}
