/* Makes pixels_game into faulty_game: more actions, in the table at the end. The variable EARLY_HANDLER names a
 * handler to install before main. */
#include "fault/handlers.h"
#include "os/linux/proc.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The statement after a call keeps it from becoming a jump, which would leave no frame. */
#define FRAME __attribute__((noinline))
static volatile int sink;

static void act_handle(game *g, const char *name)
{
    (void)g;
    handlers_install(name);
}

/* ---- Deaths ---- */

FRAME static void parse_entity(game *g, const char *argument)
{
    (void)g, (void)argument;
    static volatile uintptr_t unmapped = 0x28;
    *(volatile int *)unmapped = 1;
    sink++;
}

FRAME static void walk_tree(game *g, const char *argument)
{
    volatile char room[200];
    room[0] = 0;
    if (sink >= 0) {
        walk_tree(g, argument);
    }
    sink += room[0];
}

FRAME static void divide(game *g, const char *argument)
{
    (void)g, (void)argument;
    raise(SIGFPE);
    sink++;
}

/* The allocator's lock is held when it aborts. */
FRAME static void corrupt_heap(game *g, const char *argument)
{
    (void)g, (void)argument;
    volatile char *volatile block = malloc(4000);
    CHECK(block);
    for (size_t i = 0; i < 4200; i++) {
        block[i] = 0x41;
    }
    free((void *)block);
    sink++;
}

/* ---- Faults that are mended ---- */

static void act_touch(game *g, const char *count)
{
    (void)g;
    for (volatile int i = 0; i < atoi(count); i++) {
        mprotect(handlers_locked_page, 1, PROT_NONE);
        errno = EDOM;
        if (sigsetjmp(handlers_way_out, 1) == 0) {
            *(volatile char *)handlers_locked_page = 1;
            CHECK(errno == EDOM);
        }
    }
}

/* ---- Threads ---- */

typedef struct errand {
    game *game;
    const char *action;
} errand;

static atomic_int latest_worker;

static void *run_errand(void *argument)
{
    errand e = *(errand *)argument;
    free(argument);
    pthread_setname_np(pthread_self(), "loader");
    latest_worker = gettid();
    crashcam_prepare_thread(e.game->cam);
    game_act(e.game, e.action);
    return NULL;
}

static pthread_t send_worker(game *g, const char *action)
{
    pthread_t thread;
    errand *e = malloc(sizeof *e);
    CHECK(e);
    *e = (errand){g, action};
    CHECK(pthread_create(&thread, NULL, run_errand, e) == 0);
    return thread;
}

static void act_on_worker(game *g, const char *action)
{
    pthread_join(send_worker(g, action), NULL);
}

static void act_meanwhile(game *g, const char *action)
{
    pthread_detach(send_worker(g, action));
}

static pthread_mutex_t world = PTHREAD_MUTEX_INITIALIZER, inventory = PTHREAD_MUTEX_INITIALIZER;

FRAME static void *lock_inventory_first(void *both_hold_one)
{
    pthread_setname_np(pthread_self(), "loader");
    pthread_mutex_lock(&inventory);
    pthread_barrier_wait(both_hold_one);
    pthread_mutex_lock(&world);
    sink++;
    return NULL;
}

FRAME static void lock_world_first(game *g, const char *argument)
{
    (void)g, (void)argument;
    pthread_t thread;
    pthread_barrier_t both_hold_one;
    pthread_barrier_init(&both_hold_one, NULL, 2);
    pthread_mutex_lock(&world);
    CHECK(pthread_create(&thread, NULL, lock_inventory_first, &both_hold_one) == 0);
    pthread_barrier_wait(&both_hold_one);
    pthread_mutex_lock(&inventory);
    sink++;
}

/* Exits well once a worker is in a fault handler with every signal blocked, as ours is while it waits. */
static void act_race_exit(game *g, const char *argument)
{
    (void)argument;
    char name[48];
    char status[4096] = "";
    send_worker(g, "parse");
    while (!latest_worker || !strstr(status, "SigBlk:\tfffffff")) {
        text_format(name, sizeof name, "task/%d/status", (int)latest_worker);
        proc_read_of(os_pid(), name, status, sizeof status);
    }
    exit(0);
}

/* ---- What the game can see of us ---- */

static void act_look(game *g, const char *argument)
{
    (void)g, (void)argument;
    struct sigaction action;
    stack_t stack;
    CHECK(sigaction(SIGSEGV, NULL, &action) == 0 && sigaltstack(NULL, &stack) == 0);
    printf("look default=%d flags=%x stack=%d\n", action.sa_handler == SIG_DFL, (unsigned)action.sa_flags,
           stack.ss_flags);
}

static void act_name_tracer(game *g, const char *pid)
{
    (void)g;
    prctl(PR_SET_PTRACER, (unsigned long)atoi(pid), 0, 0, 0);
}

static void act_say_pid(game *g, const char *argument)
{
    (void)g, (void)argument;
    printf("pid %" PRIu32 "\n", os_pid());
}

static void act_throw(game *g, const char *fatal)
{
    static const crashcam_frame frames[] = {{"Inventory.Take", "C:\\game\\Inventory.cs", 41, 0},
                                            {"Player.Update", NULL, 0, 0}};
    crashcam_exception exception = {.struct_size = sizeof exception,
                                    .fatal = (uint32_t)atoi(fatal),
                                    .type = "NullReferenceException",
                                    .message = "no item",
                                    .frames = frames,
                                    .frame_count = COUNT_OF(frames)};
    printf("throw %d\n", crashcam_report_exception(g->cam, &exception, 20000, NULL, 0));
}

static bool act(game *g, const char *action)
{
    static const struct {
        const char *name;
        void (*run)(game *g, const char *argument);
    } actions[] = {{"handle", act_handle},       {"parse", parse_entity},      {"overflow", walk_tree},
                   {"divide", divide},           {"corrupt", corrupt_heap},    {"touch", act_touch},
                   {"worker", act_on_worker},    {"meanwhile", act_meanwhile}, {"deadlock", lock_world_first},
                   {"race-exit", act_race_exit}, {"look", act_look},           {"tracer", act_name_tracer},
                   {"pid", act_say_pid},         {"throw", act_throw}};
    size_t length = strcspn(action, ":");
    handlers_cam = g->cam;
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (strlen(actions[i].name) == length && strncmp(actions[i].name, action, length) == 0) {
            actions[i].run(g, action + length + (action[length] == ':'));
            return true;
        }
    }
    return false;
}

__attribute__((constructor)) static void start(void)
{
    game_own_actions = act;
    handlers_locked_page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const char *early = getenv("EARLY_HANDLER");
    if (early && early[0]) {
        handlers_install(early);
    }
}
