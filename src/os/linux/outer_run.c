/* Finds the `crashcam run` above this process without the environment's help, and knocks at its door. */
#include "os/linux/door.h"
#include "os/linux/proc.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ANCESTORS = 256, COMMAND_LINE_BYTES = 65536, ANSWER_PATIENCE_MS = 8000 };

static bool has_door(const os_outer_run *run)
{
    int door = door_connect(run);
    posix_close(door);
    return door >= 0;
}

/* Whether the command line is `... run`, and whether it has a --mask. One that is too long to read may have. */
static bool command_is_run(uint32_t pid, bool *masked)
{
    char *line = malloc(COMMAND_LINE_BYTES);
    if (!line) {
        *masked = true;
        return true;
    }
    size_t size = proc_read_of(pid, "cmdline", line, COMMAND_LINE_BYTES);
    size_t at = strlen(line) + 1;
    bool is_run = at < size && strcmp(line + at, "run") == 0;
    *masked = false;
    for (; is_run && at < size && strcmp(line + at, "--") != 0; at += strlen(line + at) + 1) {
        *masked = *masked || strcmp(line + at, "--mask") == 0 || text_starts_with(line + at, "--mask=");
    }
    *masked = *masked || (at >= size && size == COMMAND_LINE_BYTES - 1);
    free(line);
    return is_run;
}

static bool is_run(uint32_t pid, const proc_stat *facts, os_outer_run *run)
{
    bool has_mask_flag;
    if (!command_is_run(pid, &has_mask_flag)) {
        return false;
    }
    /* A run can have masks with no flag, from a run around it. */
    *run = (os_outer_run){{.pid = pid, .birth = facts->birth, .realm = proc_realm()}, .masked = true};
    if (has_door(run)) {
        return true;
    }
    run->masked = false;
    if (has_door(run)) {
        return true;
    }
    /* Its door is in another network namespace, or it is of a release that had none. */
    char name[32];
    run->masked = has_mask_flag;
    return proc_read_of(pid, "comm", name, sizeof name) && text_starts_with(name, "crashcam");
}

/* A run adopts its orphans, so neither a double fork nor setsid leaves this line. */
static bool find_among_ancestors(os_outer_run *run)
{
    /* Not getpid: in a new pid namespace /proc may still be the old one's. */
    char self[16] = "";
    proc_stat facts;
    bool known = readlink("/proc/self", self, sizeof self - 1) > 0 &&
                 proc_read_stat((uint32_t)strtoul(self, NULL, 10), &facts);
    for (int count = 0; known && facts.parent && count < MOST_ANCESTORS; count++) {
        uint32_t pid = facts.parent;
        known = proc_read_stat(pid, &facts);
        if (known && is_run(pid, &facts, run)) {
            return true;
        }
    }
    return false;
}

bool os_find_inherited_run(os_outer_run *run)
{
    return door_inherited(run) >= 0 || find_among_ancestors(run);
}

bool os_run_may_live(const os_outer_run *run)
{
    if (run->process.realm != proc_realm()) {
        return true;
    }
    proc_stat facts;
    return proc_read_stat(run->process.pid, &facts) ? !facts.ended && facts.birth == run->process.birth
                                                    : os_process_alive(run->process);
}

static bool knock(const os_outer_run *run, const door_message *message)
{
    os_outer_run other;
    int inherited = door_inherited(&other);
    if (inherited >= 0 && other.process.pid == run->process.pid && other.process.birth == run->process.birth) {
        return door_send(inherited, message);
    }
    int door = door_connect(run);
    bool sent = door >= 0 && door_send(door, message);
    posix_close(door);
    return sent;
}

static bool await_answer(int socket, door_message *answer)
{
    int64_t deadline_ns = os_now_ns() + ANSWER_PATIENCE_MS * NS_PER_MS;
    for (int64_t left_ns; (left_ns = deadline_ns - os_now_ns()) > 0;) {
        if (poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, (int)(left_ns / NS_PER_MS) + 1) > 0) {
            return door_receive(socket, answer) && answer->text[0];
        }
    }
    return false;
}

static os_shared *open_answer(const door_message *answer, problem *why)
{
    /* Anyone can take an abstract name, and must not get the game's frames by it. */
    bool is_ours = answer->sender == getuid();
    if (!is_ours || answer->text[0] == DOOR_REFUSAL) {
        posix_close(answer->descriptor);
        problem_set(why, "%s", is_ours ? answer->text + 1 : "it belongs to another user");
        return NULL;
    }
    errno = EMFILE; /* if the descriptor did not arrive */
    os_shared *shared = answer->text[0] == DOOR_DESCRIPTOR ? shared_from_descriptor(answer->descriptor)
                                                           : os_shared_open(answer->text + 1);
    if (!shared) {
        problem_set_os(why, "its shared memory does not open");
    }
    return shared;
}

os_shared *os_ask_run(const os_outer_run *run, os_run_request request, problem *why)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        problem_set_os(why, "no socket can be made");
        return NULL;
    }
    int ours = posix_above_streams(ends[0]);
    int theirs = posix_above_streams(ends[1]);
    bool sent = setsockopt(ours, SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) == 0 &&
                knock(run, &(door_message){.text = {(char)request}, .descriptor = theirs});
    posix_close(theirs);
    door_message answer;
    bool answered = sent && await_answer(ours, &answer);
    posix_close(ours);
    if (!answered) {
        problem_set(why, sent ? "it does not answer"
                              : "it is of an older version, or a sandbox has taken away both the network "
                                "namespace and the inherited descriptors");
        errno = EHOSTUNREACH;
        return NULL;
    }
    return open_answer(&answer, why);
}
