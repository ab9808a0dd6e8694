/* Starts a game on Linux and follows its descendants. As a subreaper we adopt the children of a launcher that
 * exits, so we see them end too. */
#include "launch/linux/doorman.h"
#include "launch/linux/hooks.h"
#include "launch/linux/relay.h"
#include "os/files.h"
#include "os/linux/proc.h"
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

enum { MOST_PROCESSES = 32768, MOST_DESCENDANTS = 256 };

struct launched_game {
    launch_request request;
    os_process child;
    bool child_ended, interrupted;
    uint64_t start_ticks; /* the child's */
    int signals, owed_signal;
    hooks hooks;
    doorman doorman;
    relay relays[2];
    bool one_relay; /* the first serves both streams */
    uint32_t descendants[MOST_DESCENDANTS];
    size_t descendant_count;
    struct {
        uint32_t pid, parent;
    } everyone[MOST_PROCESSES];
    size_t population;
};

static bool note_process(void *user, const char *name)
{
    launched_game *launch = user;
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
    return first < length &&
           (strcmp(command + first, "record") == 0 || strcmp(command + first, LAUNCH_HELPER_COMMAND) == 0) &&
           getsid((pid_t)pid) == (pid_t)pid;
}

/* We adopt a recorder that was started again, and our helpers, and as a container's first process the relays'
 * standbys too. They are not the game's. */
static void add_children(launched_game *launch, uint32_t parent)
{
    for (size_t i = 0; i < launch->population && launch->descendant_count < MOST_DESCENDANTS; i++) {
        uint32_t pid = launch->everyone[i].pid;
        if (launch->everyone[i].parent == parent && !is_recorder(pid) && !relay_is_standby(pid)) {
            launch->descendants[launch->descendant_count++] = pid;
        }
    }
}

static void find_descendants(launched_game *launch)
{
    launch->population = 0;
    launch->descendant_count = 0;
    os_list_directory("/proc", note_process, launch);
    add_children(launch, os_pid());
    for (size_t i = 0; i < launch->descendant_count; i++) {
        add_children(launch, launch->descendants[i]);
    }
}

static void signal_descendants(launched_game *launch, int number)
{
    find_descendants(launch);
    for (size_t i = 0; i < launch->descendant_count; i++) {
        kill((pid_t)launch->descendants[i], number);
    }
}

static void pass_signal_on(launched_game *launch, const struct signalfd_siginfo *signal)
{
    int number = (int)signal->ssi_signo;
    if (number == SIGCHLD || number == SIGPIPE || number == SIGXFSZ) {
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
    signal_descendants(launch, number);
}

/* Runs in the forked child, beside no other thread: only async-signal-safe calls. */
static _Noreturn void become_game(launched_game *launch, char **environment, const sigset_t *mask,
                                  bool ignore_children, int failure)
{
    for (size_t i = 0; i < COUNT_OF(launch->relays); i++) {
        if (launch->relays[i].games >= 0) {
            dup2(launch->relays[i].games, launch->relays[i].stream);
        }
    }
    if (launch->one_relay) {
        dup2(STDOUT_FILENO, STDERR_FILENO);
    }
    signal(SIGCHLD, ignore_children ? SIG_IGN : SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    /* Unlike posix_spawnp, this also runs a script that has no #! line, as a shell would. */
    execvpe(launch->request.arguments[0], launch->request.arguments, environment);
    int error = errno;
    _exit(write(failure, &error, sizeof error) < 0 ? LAUNCH_FAILED : LAUNCH_NOT_RUNNABLE);
}

static int start_child(launched_game *launch, char **environment, problem *why)
{
    static const int handled[] = {SIGCHLD, SIGPIPE, SIGXFSZ, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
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
        return LAUNCH_FAILED;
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
        return error == ENOENT ? LAUNCH_NOT_FOUND : LAUNCH_NOT_RUNNABLE;
    }
    proc_stat stat;
    launch->child = proc_identify((uint32_t)child);
    launch->start_ticks = proc_read_stat((uint32_t)child, &stat) ? stat.start_ticks : 0;
    hooks_inspect(&launch->hooks, launch->child.pid);
    return 0;
}

int launch_start(const launch_request *request, launched_game **out, problem *why)
{
    launched_game *launch = calloc(1, sizeof *launch);
    if (!launch) {
        problem_set_os(why, "cannot start the game");
        return LAUNCH_FAILED;
    }
    launch->request = *request;
    launch->signals = -1;
    launch->doorman = DOORMAN_CLOSED;
    if (request->memory) {
        doorman_open(&launch->doorman, request);
    }
    bool ready = hooks_prepare(&launch->hooks, request, why);
    launch->one_relay = request->on_output && relay_streams_are_one();
    for (int i = 0; i < 2; i++) {
        launch->relays[i] = RELAY_CLOSED(i + 1);
        if (ready && request->on_output && !(i == 1 && launch->one_relay) &&
            !relay_open(&launch->relays[i], i + 1)) {
            ready = problem_set_os(why, "cannot read the game's output");
        }
    }
    char **environment = ready ? posix_changed_environment((const char *const *)launch->hooks.changes) : NULL;
    if (ready && !environment) {
        problem_set_os(why, "cannot prepare the game's environment");
    }
    int status = environment ? start_child(launch, environment, why) : LAUNCH_FAILED;
    free(environment);
    relay_close_games_end(&launch->relays[0]);
    relay_close_games_end(&launch->relays[1]);
    if (status != 0) {
        launch_close(launch);
        return status;
    }
    *out = launch;
    return 0;
}

void launch_close(launched_game *launch)
{
    for (size_t i = 0; i < COUNT_OF(launch->relays); i++) {
        relay_pump(&launch->relays[i], &launch->request);
        relay_close(&launch->relays[i]);
    }
    if (launch->signals >= 0) {
        close(launch->signals);
    }
    doorman_close(&launch->doorman);
    hooks_free(&launch->hooks);
    free(launch);
}

os_process launch_child(const launched_game *launch)
{
    return launch->child;
}

static bool reap(launched_game *launch, uint32_t *pid, os_end *end)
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

bool launch_next(launched_game *launch, uint32_t timeout_ms, uint32_t *pid, os_end *end)
{
    bool ended = reap(launch, pid, end);
    struct pollfd sources[] = {{.fd = launch->signals, .events = POLLIN},
                               {.fd = launch->doorman.door, .events = POLLIN},
                               {.fd = launch->relays[0].ours, .events = POLLIN},
                               {.fd = launch->relays[1].ours, .events = POLLIN}};
    poll(sources, COUNT_OF(sources), ended ? 0 : (int)timeout_ms);
    struct signalfd_siginfo signal;
    while (sources[0].revents && read(launch->signals, &signal, sizeof signal) == sizeof signal) {
        pass_signal_on(launch, &signal);
    }
    ended = ended || reap(launch, pid, end);
    /* An end is told first, since a knock may restart the recording. */
    if (sources[1].revents && !ended) {
        doorman_answer(&launch->doorman, &launch->request);
    }
    relay_pump(&launch->relays[0], &launch->request);
    relay_pump(&launch->relays[1], &launch->request);
    return ended;
}

bool launch_has_descendants(launched_game *launch)
{
    find_descendants(launch);
    return launch->descendant_count > 0;
}

bool launch_may_present(launched_game *launch)
{
    find_descendants(launch);
    for (size_t i = 0; i < launch->descendant_count; i++) {
        if (hooks_uses_graphics(launch->descendants[i])) {
            return true;
        }
    }
    return false;
}

static uint64_t resident_pages(uint32_t pid)
{
    char sizes[128];
    proc_read_of(pid, "statm", sizes, sizeof sizes);
    return strtoull(sizes + strcspn(sizes, " "), NULL, 10);
}

os_process launch_likely_game(launched_game *launch)
{
    uint32_t likeliest = launch->child.pid;
    uint64_t best = 0;
    find_descendants(launch);
    for (size_t i = 0; i < launch->descendant_count; i++) {
        uint32_t pid = launch->descendants[i];
        uint64_t rank = (uint64_t)hooks_uses_graphics(pid) << 63 | resident_pages(pid);
        if (rank > best) {
            best = rank;
            likeliest = pid;
        }
    }
    return proc_identify(likeliest);
}

bool launch_ask_to_end(launched_game *launch)
{
    signal_descendants(launch, SIGTERM);
    /* One that is stopped would not hear it. */
    signal_descendants(launch, SIGCONT);
    return true;
}

void launch_kill(launched_game *launch, uint32_t status)
{
    (void)status;
    signal_descendants(launch, SIGKILL);
}

bool launch_interrupted(const launched_game *launch)
{
    return launch->interrupted;
}

void launch_inspect(launched_game *launch)
{
    find_descendants(launch);
    for (size_t i = 0; i < launch->descendant_count; i++) {
        hooks_inspect(&launch->hooks, launch->descendants[i]);
    }
}

bool launch_explain(const launched_game *launch, problem *why)
{
    *why = launch->hooks.suspicion;
    return launch->hooks.likelihood >= LAUNCH_KEPT_OUT;
}
