/* Starts a game on Windows with our hook inside it, and follows its descendants. */
#include "launch/windows/hooks.h"
#include "launch/windows/job.h"
#include "launch/windows/relay.h"

#include <psapi.h>
#include <stdlib.h>

struct launched_game {
    launch_request request;
    os_process child;
    hooks hooks;
    HANDLE sign;
    job job;
    relay relays[2];
    uint32_t interruptions_passed_on;
};

static _Atomic uint32_t interruptions;

/* The console tells the game too, so we stay to see how it ends. */
static BOOL WINAPI on_console_event(DWORD event)
{
    atomic_fetch_add(&interruptions, 1);
    /* When the console is closing, our return from here ends this process. Windows allows five seconds. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

typedef struct closing {
    const job *job;
    bool found;
} closing;

static BOOL CALLBACK close_if_ours(HWND window, LPARAM user)
{
    closing *c = (closing *)user;
    DWORD pid = 0;
    GetWindowThreadProcessId(window, &pid);
    for (size_t i = 0; i < JOB_MEMBERS; i++) {
        if (c->job->members[i].living && c->job->members[i].pid == pid && IsWindowVisible(window)) {
            c->found = PostMessageW(window, WM_CLOSE, 0, 0) || c->found;
        }
    }
    return TRUE;
}

bool launch_ask_to_end(launched_game *launch)
{
    closing c = {.job = &launch->job};
    EnumWindows(close_if_ours, (LPARAM)&c);
    return c.found;
}

void launch_kill(launched_game *launch, uint32_t status)
{
    job_kill(&launch->job, status);
}

static HANDLE inheritable(DWORD standard)
{
    HANDLE handle = GetStdHandle(standard);
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

static bool create_suspended(const launched_game *launch, PROCESS_INFORMATION *game)
{
    const char *const *arguments = (const char *const *)launch->request.arguments;
    const relay *relays = launch->relays;
    HANDLE errors = relays[1].games ? relays[1].games : relays[0].games;
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = inheritable(STD_INPUT_HANDLE),
                            .hStdOutput = relays[0].games ? relays[0].games : inheritable(STD_OUTPUT_HANDLE),
                            .hStdError = errors ? errors : inheritable(STD_ERROR_HANDLE)};
    win_path program;
    wchar_t *line =
        win_find_program(arguments[0], &program) ? win_command_line(program.text, arguments + 1) : NULL;
    bool created =
        line && CreateProcessW(program.text, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, game);
    DWORD error = GetLastError();
    free(line);
    return created || win_fail(error);
}

static int start_child(launched_game *launch, problem *why)
{
    const char *name = launch->request.arguments[0];
    PROCESS_INFORMATION game = {0};
    if (!create_suspended(launch, &game)) {
        bool missing = os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND;
        if (GetLastError() == ERROR_BAD_ARGUMENTS) {
            problem_set(why, "cannot run %s: a batch file cannot be given a quote, a %% or a line break", name);
        } else {
            problem_set_os(why, "cannot run %s", name);
        }
        return missing ? LAUNCH_NOT_FOUND : LAUNCH_NOT_RUNNABLE;
    }
    SetConsoleCtrlHandler(on_console_event, TRUE);
    launch->child = win_process_of(game.hProcess);
    job_open(&launch->job, game.hProcess);
    hooks_enter(&launch->hooks, &game);
    ResumeThread(game.hThread);
    win_close(game.hThread);
    return 0;
}

int launch_start(const launch_request *request, launched_game **out, problem *why)
{
    launched_game *launch = calloc(1, sizeof *launch);
    if (!launch) {
        problem_set(why, "there is no memory to start the game");
        return LAUNCH_FAILED;
    }
    launch->request = *request;
    bool ready = hooks_prepare(&launch->hooks, request, why);
    if (ready && request->memory) {
        launch->sign = win_put_up_sign(&(os_outer_run){os_this_process(), request->masked}, request->memory);
        ready = launch->sign || problem_set_os(why, "cannot make the recording known to the game");
    }
    int relay_count = !request->on_output ? 0 : relay_streams_are_one() ? 1 : 2;
    for (int i = 0; ready && i < relay_count; i++) {
        ready = relay_open(&launch->relays[i], i + 1, &launch->request) ||
                problem_set_os(why, "cannot read the game's output");
    }
    int status = ready ? start_child(launch, why) : LAUNCH_FAILED;
    if (status != 0) {
        launch_close(launch);
        return status;
    }
    *out = launch;
    return 0;
}

void launch_close(launched_game *launch)
{
    relay_close(&launch->relays[0]);
    relay_close(&launch->relays[1]);
    job_close(&launch->job);
    win_close(launch->sign);
    free(launch);
}

os_process launch_child(const launched_game *launch)
{
    return launch->child;
}

bool launch_next(launched_game *launch, uint32_t timeout_ms, uint32_t *pid, os_end *end)
{
    if (launch->interruptions_passed_on != atomic_load(&interruptions)) {
        launch->interruptions_passed_on = atomic_load(&interruptions);
        /* A game that has windows and no console hears nothing of Ctrl+C. */
        launch_ask_to_end(launch);
    }
    if (job_next_end(&launch->job, pid, end)) {
        return true;
    }
    job_update(&launch->job, timeout_ms);
    return job_next_end(&launch->job, pid, end);
}

static bool any_living(launched_game *launch, bool (*wanted)(HANDLE process))
{
    job_update(&launch->job, 0);
    for (size_t i = 0; i < JOB_MEMBERS; i++) {
        const job_member *member = &launch->job.members[i];
        if (member->living && (!wanted || wanted(member->process))) {
            return true;
        }
    }
    return false;
}

bool launch_has_descendants(launched_game *launch)
{
    return any_living(launch, NULL);
}

bool launch_may_present(launched_game *launch)
{
    return any_living(launch, hooks_uses_graphics);
}

os_process launch_likely_game(launched_game *launch)
{
    os_process likeliest = launch->child;
    uint64_t best = 0;
    for (const job_member *m = launch->job.members; m < launch->job.members + JOB_MEMBERS; m++) {
        PROCESS_MEMORY_COUNTERS memory = {0};
        if (m->living && K32GetProcessMemoryInfo(m->process, &memory, sizeof memory)) {
            uint64_t rank = (uint64_t)hooks_uses_graphics(m->process) << 63 | memory.WorkingSetSize;
            if (rank > best) {
                best = rank;
                likeliest = win_process_of(m->process);
            }
        }
    }
    return likeliest;
}

bool launch_interrupted(const launched_game *launch)
{
    (void)launch;
    return atomic_load(&interruptions) > 0;
}

void launch_inspect(launched_game *launch)
{
    for (size_t i = 0; i < JOB_MEMBERS; i++) {
        const job_member *member = &launch->job.members[i];
        if (member->living && WaitForSingleObject(member->process, 0) == WAIT_TIMEOUT) {
            hooks_inspect(&launch->hooks, member->process);
        }
    }
}

bool launch_explain(const launched_game *launch, problem *why)
{
    *why = launch->hooks.suspicion;
    return launch->hooks.likelihood >= LAUNCH_KEPT_OUT;
}
