/* The shared memory and the detached start that macOS uses, on Linux's POSIX. */
#include "os/linux/proc.h"
#include "os/macos/macos.h"
#include "support/check.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define AWKWARD "a b; $(exit) 'c' \"d\" * &"
enum { SIZE = 65536, PATIENCE_MS = 60000 };

typedef struct meeting {
    _Atomic uint32_t bell, may_go;
    uint32_t pid, session;
    char word[64];
} meeting;

os_process macos_identify(uint32_t pid)
{
    return proc_identify(pid);
}

static bool can_open(const char *name)
{
    os_shared *shared = os_shared_open(name);
    os_shared_close(shared);
    return shared != NULL;
}

static void await_word(const os_shared *shared, _Atomic uint32_t *word)
{
    for (int64_t deadline_ns = os_now_ns() + PATIENCE_MS * NS_PER_MS; *word == 0;
         os_shared_wait(shared, word, 0, 100)) {
        CHECK(os_now_ns() < deadline_ns);
    }
}

static int be_the_recorder(const char *word, const char *name)
{
    os_shared *shared = os_shared_open(name);
    CHECK(shared);
    meeting *m = os_shared_memory(shared);
    m->pid = os_pid();
    m->session = (uint32_t)getsid(0);
    text_copy(m->word, sizeof m->word, word);
    os_shared_wake(shared, &m->bell);
    await_word(shared, &m->may_go);
    os_shared_close(shared);
    return 0;
}

static void the_name_outlives_visitors_and_forks_but_not_its_creator(void)
{
    os_shared *shared = os_shared_create(SIZE);
    CHECK(shared && os_shared_size(shared) == SIZE && strlen(os_shared_name(shared)) <= 31);
    char name[OS_SHARED_NAME_SIZE];
    text_copy(name, sizeof name, os_shared_name(shared));
    pid_t child = fork();
    if (child == 0) {
        os_shared_close(shared);
        _exit(0);
    }
    CHECK(waitpid(child, NULL, 0) == child && can_open(name) && can_open(name));
    os_shared_close(shared);
    CHECK(!can_open(name) && errno == ENOENT);
}

static void check_detached_start(void)
{
    char self[OS_PATH_SIZE];
    os_process started;
    os_shared *shared = os_shared_create(SIZE);
    CHECK(shared && os_program_path(self, sizeof self));
    CHECK(os_spawn_detached((const char *[]){self, AWKWARD, NULL}, shared, &started));
    CHECK(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);

    meeting *m = os_shared_memory(shared);
    await_word(shared, &m->bell);
    CHECK(m->pid == started.pid && m->session != (uint32_t)getsid(0) && strcmp(m->word, AWKWARD) == 0);
    CHECK(can_open(os_shared_name(shared)));
    os_shared_wake(shared, &m->may_go);
    for (int waited_ms = 0; os_process_alive(started); waited_ms++, os_sleep_ms(1)) {
        CHECK(waited_ms < PATIENCE_MS);
    }
    /* As after a crash, when the game closes nothing. */
    CHECK(!can_open(os_shared_name(shared)));
    os_shared_close(shared);
}

static void the_recorder_is_no_child_gets_its_words_whole_and_removes_the_name(void)
{
    check_detached_start();
}

static void so_too_with_sigchld_ignored_and_standard_streams_closed(void)
{
    signal(SIGCHLD, SIG_IGN);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    check_detached_start();
}

static void a_missing_program_is_an_error(void)
{
    CHECK(!os_spawn_detached((const char *[]){"./missing", NULL}, NULL, NULL) && errno == ENOENT);
}

int main(int count, char **arguments)
{
    if (count == 3) {
        return be_the_recorder(arguments[1], arguments[2]);
    }
    RUN(the_name_outlives_visitors_and_forks_but_not_its_creator);
    RUN(a_missing_program_is_an_error);
    RUN(the_recorder_is_no_child_gets_its_words_whole_and_removes_the_name);
    RUN(so_too_with_sigchld_ignored_and_standard_streams_closed);
    return 0;
}
