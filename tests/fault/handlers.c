/* Fault handlers as games have them. Each says "handler SIGNAL" first, unless it mends the fault. */
#include "fault/handlers.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

crashcam *handlers_cam;
_Thread_local sigjmp_buf handlers_way_out;
char *handlers_locked_page;

static struct sigaction earlier;

static void speak(int number)
{
    dprintf(STDOUT_FILENO, "handler %d\n", number);
}

static void exit_2(int number)
{
    speak(number);
    exit(2);
}

static void exit_0_at_once(int number)
{
    speak(number);
    _exit(0);
}

/* As a sanitizer does. */
static void exit_unseen(int number)
{
    speak(number);
    syscall(SYS_exit_group, 3);
}

static void give_up(int number)
{
    speak(number);
    signal(SIGABRT, SIG_DFL);
    abort();
}

static void let_it_recur(int number)
{
    speak(number);
    signal(number, SIG_DFL);
}

static void raise_again(int number)
{
    let_it_recur(number);
    raise(number);
}

static void dialog(int number)
{
    speak(number);
    os_sleep_ms(1200);
    exit(2);
}

static void endless_dialog(int number)
{
    speak(number);
    for (;;) {
        pause();
    }
}

static void fault_again(int number)
{
    speak(number);
    static volatile uintptr_t unmapped = 0x77;
    *(volatile int *)unmapped = 1;
}

static void shut_down(int number)
{
    speak(number);
    crashcam_stop(handlers_cam);
    exit(2);
}

static void report(int number)
{
    crashcam_report_crash(handlers_cam, 20000, NULL, 0);
    raise_again(number);
}

static void note_and_linger(int number)
{
    crashcam_note_fault(handlers_cam, (uint32_t)number);
    os_sleep_ms(1000);
    raise_again(number);
}

/* As Breakpad does. */
static void restore_earlier(int number)
{
    speak(number);
    sigaction(number, &earlier, NULL);
}

/* As sentry-native does. */
static void call_earlier(int number, siginfo_t *info, void *context)
{
    restore_earlier(number);
    if (earlier.sa_flags & SA_SIGINFO) {
        earlier.sa_sigaction(number, info, context);
    }
}

static void unlock(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_addr != handlers_locked_page) {
        exit_2(number);
    }
    mprotect(handlers_locked_page, 1, PROT_READ | PROT_WRITE);
}

static void jump(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_addr != handlers_locked_page) {
        exit_2(number);
    }
    siglongjmp(handlers_way_out, 1);
}

/* Needs more stack than any signal stack has. */
static void think_deeply(int number)
{
    volatile char thoughts[1 << 20];
    for (size_t i = sizeof thoughts; i > 0; i -= 1024) {
        thoughts[i - 1] = 0;
    }
    exit_2(number + thoughts[1023]);
}

void handlers_install(const char *name)
{
    static const struct {
        const char *name;
        struct sigaction action;
    } handlers[] = {
        {"exit", {.sa_handler = exit_2}},
        {"_exit", {.sa_handler = exit_0_at_once}},
        {"unseen", {.sa_handler = exit_unseen, .sa_flags = SA_ONSTACK}},
        {"abort", {.sa_handler = give_up}},
        {"return", {.sa_handler = speak, .sa_flags = SA_RESETHAND}},
        {"default", {.sa_handler = let_it_recur}},
        {"raise", {.sa_handler = raise_again}},
        {"dialog", {.sa_handler = dialog}},
        {"endless", {.sa_handler = endless_dialog}},
        {"fault", {.sa_handler = fault_again, .sa_flags = SA_NODEFER | SA_RESETHAND}},
        {"shut-down", {.sa_handler = shut_down}},
        {"report", {.sa_handler = report}},
        {"note", {.sa_handler = note_and_linger}},
        {"restore", {.sa_handler = restore_earlier, .sa_flags = SA_ONSTACK}},
        {"chain", {.sa_sigaction = call_earlier, .sa_flags = SA_SIGINFO | SA_ONSTACK}},
        {"unlock", {.sa_sigaction = unlock, .sa_flags = SA_SIGINFO}},
        {"jump", {.sa_sigaction = jump, .sa_flags = SA_SIGINFO}},
        {"deep", {.sa_handler = think_deeply}},
    };
    size_t i = 0;
    while (strcmp(handlers[i].name, name) != 0) {
        i++;
        CHECK_THAT(i < COUNT_OF(handlers), "no such handler: %s", name);
    }
    CHECK(sigaction(SIGSEGV, &handlers[i].action, &earlier) == 0);
    CHECK(sigaction(SIGABRT, &handlers[i].action, NULL) == 0);
}
