/* What stacks cost: a fault that the game mends, a frame, the stop of its threads, and the wait for the report. */
#include "rig.h"

#include "stacks/dump.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { FAULTS_IN_A_RUN = 2000, SAMPLES = 60, THREADS = 64, DEATHS = 5, WINDOW_SECONDS = 10 };

static volatile uintptr_t unmapped = 16;

/* ---- Mended faults, with handlers that do no more than they must ---- */

static sigjmp_buf way_out;
static volatile bool jumps;

static void mend(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    if (jumps) {
        siglongjmp(way_out, 1);
    }
#ifdef __x86_64__
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_RAX] = (greg_t)&way_out;
#endif
}

static void fault(void)
{
    uintptr_t address = unmapped;
    if (!jumps) {
#ifdef __x86_64__
        __asm__ volatile("mov (%0), %0" : "+a"(address) : : "memory");
#endif
    } else if (sigsetjmp(way_out, 1) == 0) {
        *(volatile int *)address = 1;
    }
}

int faults_serve_mending(bool linked)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = mend, .sa_flags = SA_SIGINFO}, NULL);
    crashcam *cam = linked ? rig_start((crashcam_options){.stacks = true}) : NULL;
    for (bool asked; read(STDIN_FILENO, &asked, sizeof asked) == sizeof asked;) {
        jumps = asked;
        int64_t start_ns = measure_thread_ns();
        for (int i = 0; i < FAULTS_IN_A_RUN; i++) {
            fault();
        }
        double each_us = (double)(measure_thread_ns() - start_ns) / 1000 / FAULTS_IN_A_RUN;
        rig_need(write(STDIN_FILENO, &each_us, sizeof each_us) == sizeof each_us, "answer");
    }
    crashcam_stop(cam);
    return 0;
}

typedef struct mender {
    pid_t pid;
    int socket;
} mender;

static mender start_mender(char *const *command)
{
    int ends[2];
    rig_need(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, "make a socket");
    pid_t pid = fork();
    if (pid == 0) {
        dup2(ends[1], STDIN_FILENO);
        execv(command[0], command);
        _exit(127);
    }
    close(ends[1]);
    return (mender){pid, ends[0]};
}

static void stop_mender(const mender *m)
{
    close(m->socket);
    waitpid(m->pid, NULL, 0);
}

static double time_mending(void *context)
{
    const mender *m = context;
    double each_us = 0;
    rig_need(write(m->socket, &(bool){jumps}, 1) == 1 &&
                 read(m->socket, &each_us, sizeof each_us) == sizeof each_us,
             "time faults");
    return each_us;
}

static void compare_mending(const char *way, char *const *command, mender *alone)
{
    mender ours = start_mender(command);
#ifdef __x86_64__
    const int first = 0;
#else
    const int first = 1;
#endif
    for (int kind = first; kind < 2; kind++) {
        char what[96];
        jumps = kind;
        text_format(what, sizeof what, "A fault whose handler %s, %s", jumps ? "jumps out" : "returns", way);
        measure_row row = {what, "without crashcam", "µs", measure_cpu_name(), .target = 1.5};
        measure_alternating(&row, (measure_work){time_mending, &ours}, (measure_work){time_mending, alone},
                            SAMPLES);
        measure_print(&row);
    }
    stop_mender(&ours);
}

static void bench_mending(void)
{
    char self[OS_PATH_SIZE];
    rig_need(os_program_path(self, sizeof self), "find itself");
    mender alone = start_mender((char *[]){self, "mend", NULL});
    compare_mending("under run",
                    (char *[]){CRASHCAM_COMMAND, "run", "--dir", RIG_DIRECTORY, "--", self, "mend", NULL}, &alone);
    compare_mending("with the library", (char *[]){self, "mend", "linked", NULL}, &alone);
    stop_mender(&alone);
}

/* ---- A frame ---- */

/* Few of them are due, so this is the part of a frame in which an addition would show. */
static double time_submits(void *cam)
{
    enum { SIDE = 16, SUBMITS = 1000 };
    static uint32_t pixels[SIDE * SIDE];
    crashcam_pixels picture = {.struct_size = sizeof picture, .data = pixels, .width = SIDE, .height = SIDE};
    int64_t start_ns = measure_thread_ns();
    for (int i = 0; i < SUBMITS; i++) {
        crashcam_submit_pixels(cam, &picture);
    }
    return (double)(measure_thread_ns() - start_ns) / SUBMITS;
}

static void bench_frame(void)
{
    crashcam *with = rig_start((crashcam_options){.stacks = true});
    crashcam *without = rig_start((crashcam_options){0});
    measure_row row = {"A frame that is not due, with stacks", "without stacks", "ns", measure_cpu_name(),
                       .target = 1.05};
    measure_alternating(&row, (measure_work){time_submits, with}, (measure_work){time_submits, without},
                        10 * SAMPLES);
    measure_print(&row);
    crashcam_stop(with);
    crashcam_stop(without);
}

/* ---- A game of many threads ---- */

static void *idle(void *barrier)
{
    pthread_barrier_wait(barrier);
    for (;;) {
        pause();
    }
    return NULL;
}

static void start_threads(void)
{
    static pthread_barrier_t all_run;
    pthread_barrier_init(&all_run, NULL, THREADS);
    for (int i = 1; i < THREADS; i++) {
        pthread_t thread;
        rig_need(pthread_create(&thread, NULL, idle, &all_run) == 0, "start a thread");
    }
    pthread_barrier_wait(&all_run);
}

/* Returns once the game has played for that long, and gives the time. One that has played then faults. */
static pid_t start_game(int seconds, int64_t *time_ns)
{
    int ends[2];
    rig_need(pipe(ends) == 0, "make a pipe");
    pid_t game = fork();
    if (game == 0) {
        crashcam *cam = seconds ? rig_start((crashcam_options){.stacks = true}) : NULL;
        start_threads();
        for (int second = 0; second < seconds; second++) {
            rig_play_a_second(cam, NULL);
        }
        int64_t now_ns = os_now_ns();
        rig_need(write(ends[1], &now_ns, sizeof now_ns) == sizeof now_ns, "write to a pipe");
        if (!seconds) {
            pause();
        }
        *(volatile int *)unmapped = 1;
    }
    close(ends[1]);
    rig_need(game > 0 && read(ends[0], time_ns, sizeof *time_ns) == sizeof *time_ns, "run the game");
    close(ends[0]);
    return game;
}

static void print_against_limit(const char *what, double *samples_ms, size_t count, double limit_ms)
{
    measure_print(&(measure_row){what,
                                 "the limit",
                                 "ms",
                                 measure_cpu_name(),
                                 1,
                                 measure_summarise(samples_ms, count),
                                 {limit_ms, limit_ms}});
}

/* The threads are stopped for only a part of this. */
static void bench_stop(void)
{
    double taken_ms[SAMPLES];
    int64_t start_ns;
    pid_t game = start_game(0, &start_ns);
    stack_target target = {.process = {.pid = (uint32_t)game}};
    for (int i = 0; i < SAMPLES; i++) {
        start_ns = os_now_ns();
        stack_dump *dump = stack_dump_take(&target, NULL);
        taken_ms[i] = (double)(os_now_ns() - start_ns) / 1e6;
        rig_need(dump != NULL, "read the game's threads");
        stack_dump_free(dump);
    }
    kill(game, SIGKILL);
    waitpid(game, NULL, 0);
    print_against_limit("Stopping, copying and releasing 64 threads", taken_ms, SAMPLES, 50);
}

static void bench_death(void)
{
    double delay_ms[DEATHS];
    for (int i = 0; i < DEATHS; i++) {
        int64_t fault_ns = 0;
        path_remove_tree(RIG_DIRECTORY);
        pid_t game = start_game(WINDOW_SECONDS, &fault_ns);
        rig_await(RIG_DIRECTORY "/reports/*/clip.mp4", true);
        delay_ms[i] = (double)(os_now_ns() - fault_ns) / 1e6;
        waitpid(game, NULL, 0);
        rig_await(RIG_DIRECTORY "/rings/*.ring", false);
    }
    print_against_limit("From a fault to the report's rename, with 64 threads named", delay_ms, DEATHS, 250);
}

void bench_faults(void)
{
    bench_mending();
    bench_frame();
    bench_stop();
    bench_death();
}
