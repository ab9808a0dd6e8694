/* The handlers with no recorder, so that each processor's way of moving a signal frame is run. */
#include "channel/status.h"
#include "client/fixture.h"
#include "fault/fault.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static channel *c;
static char *page;
static sigjmp_buf way_out;
static volatile bool jumps, ran_on_signal_stack;
static volatile double seed = 1.5;

static fault_state latest_state(channel_fault *fault)
{
    *fault = (channel_fault){0};
    for (uint32_t place = 0; place < CHANNEL_FAULTS; place++) {
        channel_fault seen;
        if (channel_read_fault(c, place, &seen) && seen.note.time_ns > fault->note.time_ns) {
            *fault = seen;
        }
    }
    return fault->state;
}

static void on_other_signal(int number)
{
    volatile char litter[8192];
    for (size_t i = 0; i < sizeof litter; i++) {
        litter[i] = (char)number;
    }
}

static void mend(int number, siginfo_t *info, void *context)
{
    stack_t stack;
    channel_fault fault;
    CHECK(number == SIGSEGV && info->si_addr == page && context && latest_state(&fault) == FAULT_OPEN);
    CHECK(sigaltstack(NULL, &stack) == 0);
    ran_on_signal_stack = stack.ss_flags & SS_ONSTACK;
    /* It writes over whatever was left on the signal stack. */
    raise(SIGUSR1);
    seed = seed * 3 / 3;
    if (jumps) {
        siglongjmp(way_out, 1);
    }
    mprotect(page, 1, PROT_READ | PROT_WRITE);
}

static void start_with(int flags)
{
    CHECK(sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = mend, .sa_flags = SA_SIGINFO | flags}, NULL) ==
          0);
    CHECK(mprotect(page, 1, PROT_NONE) == 0);
    fault_start(c);
}

static void a_handler_that_returns_has_its_stack_and_leaves_the_registers_whole(void)
{
    for (int wants_signal_stack = 0; wants_signal_stack < 2; wants_signal_stack++) {
        start_with(wants_signal_stack ? SA_ONSTACK : 0);
        double in_a_register = seed * 7;
        *(volatile char *)page = 1;
        CHECK(in_a_register + seed == 12 && ran_on_signal_stack == wants_signal_stack);
        channel_fault fault;
        CHECK(latest_state(&fault) == FAULT_MENDED && fault.note.fault.address == (uintptr_t)page);
        CHECK(fault.note.fault.thread == os_pid() && fault.note.fault.registers.pc != 0);
        fault_stop(c);
    }
}

static void a_handler_that_jumps_out_is_seen_to_have_left(void)
{
    jumps = true;
    start_with(0);
    if (sigsetjmp(way_out, 1) == 0) {
        *(volatile char *)page = 1;
    }
    fault_stop(c);
    channel_fault fault;
    CHECK(latest_state(&fault) == FAULT_MENDED);
}

static void a_fault_with_no_handler_is_fatal_and_copied(void)
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        fault_start(c);
        *(volatile char *)page = 1;
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    channel_fault fault;
    CHECK(latest_state(&fault) == FAULT_FATAL && fault.note.process.pid == (uint32_t)child);
    fault_copy copy;
    uint32_t modules_size;
    channel_read_fault_copy(c, &fault, &copy, &modules_size);
    CHECK(modules_size > 0 && fault.note.fault.registers.sp - copy.stack_address < copy.stack_size);
}

int main(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    c = small_channel(false);
    channel_set_failed(c); /* so that nothing waits for a recorder */
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_other_signal, .sa_flags = SA_ONSTACK}, NULL) ==
          0);
    RUN(a_handler_that_returns_has_its_stack_and_leaves_the_registers_whole);
    RUN(a_handler_that_jumps_out_is_seen_to_have_left);
    RUN(a_fault_with_no_handler_is_fatal_and_copied);
    channel_close(c);
    return 0;
}
