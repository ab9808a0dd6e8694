/* Starts a game on Linux and follows its family. As a subreaper we adopt the children of a launcher that exits,
 * so we see them end too. */
#include "os/files.h"
#include "os/linux/hooks.h"
#include "os/linux/proc.h"
#include "os/linux/relay.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_PROCESSES = 32768, LARGEST_FAMILY = 256 };

struct os_launch {
    os_launch_request request;
    os_process child;
    bool child_ended, interrupted;
    uint64_t start_ticks; /* the child's */
    int signals, owed_signal;
    hooks hooks;
    relay relays[2];
    uint32_t family[LARGEST_FAMILY];
    size_t family_size;
    struct {
        uint32_t pid, parent;
    } everyone[MOST_PROCESSES];
    size_t population;
};

static bool note_process(void *user, const char *name)
{
    os_launch *launch = user;
    uint32_t pid = (uint32_t)strtoul(name, NULL, 10);
    proc_stat stat;
    /* A descendant is younger than the child; what is not may have been started by the shell that became us. */
    if (pid && proc_read_stat(pid, &stat) && !stat.ended && stat.start_ticks >= launch->start_ticks) {
        launch->everyone[launch->population].pid = pid;
        launch->everyone[launch->population++].parent = stat.parent;
    }
    return launch->population < MOST_PROCESSES;
}

static bool is_recorder(uint32_t pid)
{
    char command[OS_PATH_SIZE + 64];
    size_t length = proc_read_of(pid, "cmdline", command, sizeof command);
    size_t first = strlen(command) + 1;
    return first < length && strcmp(command + first, "record") == 0 && getsid((pid_t)pid) == (pid_t)pid;
}

/* We adopt a recorder that was started again, and as a container's first process the relays' standbys too. They
 * are not of the family. */
static void add_children(os_launch *launch, uint32_t parent)
{
    for (size_t i = 0; i < launch->population && launch->family_size < LARGEST_FAMILY; i++) {
        uint32_t pid = launch->everyone[i].pid;
        if (launch->everyone[i].parent == parent && !is_recorder(pid) && !relay_is_standby(pid)) {
            launch->family[launch->family_size++] = pid;
        }
    }
}

static void find_family(os_launch *launch)
{
    launch->population = 0;
    launch->family_size = 0;
    os_list_directory("/proc", note_process, launch);
    add_children(launch, os_pid());
    for (size_t i = 0; i < launch->family_size; i++) {
        add_children(launch, launch->family[i]);
    }
}

static void pass_signal_on(os_launch *launch, const struct signalfd_siginfo *signal)
{
    int number = (int)signal->ssi_signo;
    if (number == SIGCHLD || number == SIGPIPE) {
        return;
    }
    launch->interrupted = launch->interrupted || (number != SIGUSR1 && number != SIGUSR2);
    /* The terminal has sent its keys to the whole group already. A hangup goes to the session's leader alone. */
    if (signal->ssi_code == SI_KERNEL && !(number == SIGHUP && getsid(0) == getpid())) {
        return;
    }
    if (!launch->child_ended) {
        kill((pid_t)launch->child.pid, number);
        launch->owed_signal = launch->interrupted ? number : launch->owed_signal;
        return;
    }
    find_family(launch);
    for (size_t i = 0; i < launch->family_size; i++) {
        kill((pid_t)launch->family[i], number);
    }
}

/* Runs in the forked child, beside no other thread: only async-signal-safe calls. */
static _Noreturn void become_game(os_launch *launch, char **environment, const sigset_t *mask,
                                  bool ignore_children, int failure)
{
    for (size_t i = 0; i < COUNT_OF(launch->relays); i++) {
        if (launch->relays[i].games >= 0) {
            dup2(launch->relays[i].games, launch->relays[i].stream);
        }
    }
    signal(SIGCHLD, ignore_children ? SIG_IGN : SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    /* Unlike posix_spawnp, this also runs a script that has no #! line, as a shell would. */
    execvpe(launch->request.arguments[0], launch->request.arguments, environment);
    int error = errno;
    _exit(write(failure, &error, sizeof error) < 0 ? OS_LAUNCH_FAILED : OS_LAUNCH_NOT_RUNNABLE);
}

static int start_child(os_launch *launch, char **environment, problem *why)
{
    static const int handled[] = {SIGCHLD, SIGPIPE, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
    sigset_t ours;
    sigset_t inherited;
    sigemptyset(&ours);
    for (size_t i = 0; i < COUNT_OF(handled); i++) {
        /* One that is ignored, as under nohup, stays ignored. */
        struct sigaction action;
        if (handled[i] == SIGCHLD || (sigaction(handled[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)) {
            sigaddset(&ours, handled[i]);
        }
    }
    bool ignore_children = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
    pthread_sigmask(SIG_BLOCK, &ours, &inherited);
    launch->signals = signalfd(-1, &ours, SFD_CLOEXEC | SFD_NONBLOCK);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    int failure[2];
    pid_t child = launch->signals >= 0 && pipe2(failure, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        problem_set_os(why, "cannot start a process");
        return OS_LAUNCH_FAILED;
    }
    if (child == 0) {
        become_game(launch, environment, &inherited, ignore_children, failure[1]);
    }
    close(failure[1]);
    int error = 0;
    bool failed = read(failure[0], &error, sizeof error) == sizeof error;
    close(failure[0]);
    if (failed) {
        waitpid(child, NULL, 0);
        errno = error;
        problem_set_os(why, "cannot run %s", launch->request.arguments[0]);
        return error == ENOENT ? OS_LAUNCH_NOT_FOUND : OS_LAUNCH_NOT_RUNNABLE;
    }
    proc_stat stat;
    launch->child = proc_identify((uint32_t)child);
    launch->start_ticks = proc_read_stat((uint32_t)child, &stat) ? stat.start_ticks : 0;
    hooks_inspect(&launch->hooks, launch->child.pid);
    return 0;
}

int os_launch_start(const os_launch_request *request, os_launch **out, problem *why)
{
    os_launch *launch = calloc(1, sizeof *launch);
    if (!launch) {
        problem_set_os(why, "cannot start the game");
        return OS_LAUNCH_FAILED;
    }
    launch->request = *request;
    launch->signals = -1;
    bool ready = hooks_prepare(&launch->hooks, request->channel_name, why);
    for (int i = 0; i < 2; i++) {
        launch->relays[i] = RELAY_CLOSED(i + 1);
        if (ready && request->on_output && !relay_open(&launch->relays[i], i + 1)) {
            ready = problem_set_os(why, "cannot read the game's output");
        }
    }
    char **environment = ready ? posix_changed_environment((const char *const *)launch->hooks.changes) : NULL;
    if (ready && !environment) {
        problem_set_os(why, "cannot prepare the game's environment");
    }
    int status = environment ? start_child(launch, environment, why) : OS_LAUNCH_FAILED;
    free(environment);
    relay_close_games_end(&launch->relays[0]);
    relay_close_games_end(&launch->relays[1]);
    if (status != 0) {
        os_launch_close(launch);
        return status;
    }
    *out = launch;
    return 0;
}

void os_launch_close(os_launch *launch)
{
    for (size_t i = 0; i < COUNT_OF(launch->relays); i++) {
        relay_pump(&launch->relays[i], &launch->request);
        relay_close(&launch->relays[i]);
    }
    if (launch->signals >= 0) {
        close(launch->signals);
    }
    hooks_free(&launch->hooks);
    free(launch);
}

os_process os_launch_child(const os_launch *launch)
{
    return launch->child;
}

static bool reap(os_launch *launch, uint32_t *pid, os_end *end)
{
    int status;
    pid_t reaped = waitpid(-1, &status, WNOHANG);
    if (reaped <= 0) {
        return false;
    }
    *pid = (uint32_t)reaped;
    *end = posix_end_of(status);
    if (*pid == launch->child.pid && !launch->child_ended) {
        launch->child_ended = true;
        /* A launcher script dies of a signal without passing it on, and it was meant for the game. */
        if (launch->owed_signal && end->kind != OS_END_EXITED) {
            pass_signal_on(launch, &(struct signalfd_siginfo){.ssi_signo = (uint32_t)launch->owed_signal});
        }
    }
    return true;
}

bool os_launch_next(os_launch *launch, uint32_t timeout_ms, uint32_t *pid, os_end *end)
{
    bool ended = reap(launch, pid, end);
    struct pollfd sources[] = {{.fd = launch->signals, .events = POLLIN},
                               {.fd = launch->relays[0].ours, .events = POLLIN},
                               {.fd = launch->relays[1].ours, .events = POLLIN}};
    poll(sources, COUNT_OF(sources), ended ? 0 : (int)timeout_ms);
    struct signalfd_siginfo signal;
    while (sources[0].revents && read(launch->signals, &signal, sizeof signal) == sizeof signal) {
        pass_signal_on(launch, &signal);
    }
    ended = ended || reap(launch, pid, end);
    relay_pump(&launch->relays[0], &launch->request);
    relay_pump(&launch->relays[1], &launch->request);
    return ended;
}

bool os_launch_has_descendants(os_launch *launch)
{
    find_family(launch);
    return launch->family_size > 0;
}

bool os_launch_may_present(os_launch *launch)
{
    find_family(launch);
    for (size_t i = 0; i < launch->family_size; i++) {
        if (hooks_uses_graphics(launch->family[i])) {
            return true;
        }
    }
    return false;
}

bool os_launch_interrupted(const os_launch *launch)
{
    return launch->interrupted;
}

void os_launch_inspect(os_launch *launch)
{
    find_family(launch);
    for (size_t i = 0; i < launch->family_size; i++) {
        hooks_inspect(&launch->hooks, launch->family[i]);
    }
}

void os_launch_explain(const os_launch *launch, problem *why)
{
    *why = launch->hooks.suspicion;
}
