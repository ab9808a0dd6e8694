/* Runs victim.c, takes its dump, lets it end, and only then resolves the dump and prints it as a report would.
 * Usage: stacks_tool live|copy|again|traced LIMIT_MS PROGRAM [ARGUMENT...]
 * With STACKS_REPORT_IN set to a directory, it makes a report there instead, and prints its folder. */
#include "victim.h"

#include "os/linux/proc.h"
#include "report/scene.h"
#include "report/stacks_json.h"
#include "stacks/dump.h"
#include "stacks/title.h"
#include "support/check.h"

#include <signal.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start_victim(char **arguments, int *socket)
{
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    pid_t victim = fork();
    if (victim == 0) {
        dup2(ends[1], VICTIM_SOCKET);
        execvp(arguments[0], arguments);
        _exit(127);
    }
    close(ends[1]);
    *socket = ends[0];
    return victim;
}

/* The victim itself, where a program such as unshare has started it as its child. */
static pid_t innermost(pid_t pid)
{
    char name[64];
    char children[64];
    text_format(name, sizeof name, "task/%d/children", (int)pid);
    return proc_read_of((uint32_t)pid, name, children, sizeof children) ? innermost(atoi(children)) : pid;
}

static stack_dump *take(const char *mode, pid_t victim, const char *received, size_t size)
{
    victim_message message;
    CHECK(size >= sizeof message);
    memcpy(&message, received, sizeof message);
    const char *maps = received + sizeof message + message.stack_size;
    if (strcmp(mode, "copy") == 0) {
        return stack_dump_from_copy(&(stack_copy){message.fault, "copied", message.stack_address,
                                                  received + sizeof message, (size_t)message.stack_size, maps,
                                                  (size_t)(received + size - maps)});
    }
    CHECK(strcmp(mode, "traced") != 0 || ptrace(PTRACE_SEIZE, victim, NULL, NULL) == 0);
    stack_target target = {proc_identify((uint32_t)victim), message.fault.code ? &message.fault : NULL,
                           message.fault.code ? 0 : message.fault.thread};
    stack_dump *dump = NULL;
    for (int left = strcmp(mode, "again") == 0 ? 200 : 1; left > 0; left--) {
        problem why;
        stack_dump_free(dump);
        dump = stack_dump_take(&target, &why);
        CHECK_THAT(dump, "%s", why.text);
    }
    CHECK(strcmp(mode, "traced") != 0 || kill(victim, SIGKILL) == 0);
    return dump;
}

static void print(const stacks *s, int status, int64_t resolve_ns)
{
    bool failed;
    char text[TITLE_SIZE];
    json_node root = json_root(&failed);
    json_put_text(root, "reason", s->fault.happened ? "crash" : "hang");
    text_format(text, sizeof text, "SIG%s", WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : "");
    json_put_text_or_null(root, "signal", WIFSIGNALED(status) ? text : "");
    json_put_integer(root, "status", status);
    json_put_integer(root, "resolve_ms", resolve_ns / NS_PER_MS);
    json_node notes = json_put_array(root, "notes");
    for (size_t i = 0; i < s->note_count; i++) {
        json_put_text(notes, NULL, s->notes[i]);
    }
    stacks_json_put(root, s);
    title_derive(root.item, text);
    json_put_text(root, "title", text);
    fingerprint_derive(root.item, text);
    json_put_text(root, "fingerprint", text);
    char *json = json_finish(root, true);
    CHECK(json);
    puts(json);
    free(json);
}

static void make_report(const char *directory, const stack_dump *dump, int status)
{
    scene s;
    scene_start(&s, directory, 30);
    s.request.dump = dump;
    s.request.reason = WIFSIGNALED(status) ? REPORT_CRASH : REPORT_HANG;
    s.request.signal[0] = '\0';
    if (WIFSIGNALED(status)) {
        text_format(s.request.signal, sizeof s.request.signal, "SIG%s", sigabbrev_np(WTERMSIG(status)));
    }
    cJSON_Delete(scene_report(&s));
    puts(s.outcome.folder);
    CHECK(ring_delete(s.r, NULL));
    free(s.rec);
}

static void resolve_and_print(const stack_dump *dump, uint32_t limit_ms, int status)
{
    stacks s;
    int64_t began_ns = os_now_ns();
    stack_dump_resolve(dump, limit_ms, &s);
    print(&s, status, os_now_ns() - began_ns);
    stacks_clear(&s);
}

int main(int count, char **arguments)
{
    static char received[1 << 20];
    CHECK(count > 3);
    int socket;
    pid_t victim = start_victim(arguments + 3, &socket);
    size_t size = 0;
    for (ssize_t got; (got = read(socket, received + size, sizeof received - size)) > 0;) {
        size += (size_t)got;
    }
    stack_dump *dump = take(arguments[1], innermost(victim), received, size);
    close(socket);
    int status;
    CHECK(waitpid(victim, &status, 0) == victim);

    const char *directory = getenv("STACKS_REPORT_IN");
    if (directory) {
        make_report(directory, dump, status);
    } else {
        resolve_and_print(dump, (uint32_t)atoi(arguments[2]), status);
    }
    stack_dump_free(dump);
    return 0;
}
