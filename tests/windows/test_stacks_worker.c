/* A live game of many threads, and what is left of its stacks when a debug file holds the worker up or kills it.
 * This program is the game and the worker too. Its name_module stands for DbgHelp on such a file. */
#include "stacks/dump.h"
#include "stacks/windows/job.h"
#include "stacks/worker.h"
#include "support/check.h"

#define TROUBLE_VARIABLE "CRASHCAM_TEST_TROUBLE"

static char program[OS_PATH_SIZE];

bool name_module(const dbghelp *d, job *j, job_module *module)
{
    (void)d;
    char trouble[16];
    if (module == j->modules && os_get_environment(TROUBLE_VARIABLE, trouble, sizeof trouble)) {
        if (strcmp(trouble, "slow") == 0) {
            Sleep(INFINITE);
        }
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    }
    return true;
}

/* ---- The game ---- */

typedef struct game_state {
    _Atomic uint32_t presenting_thread, threads_running, must_end;
} game_state;

static DWORD WINAPI idle(void *memory)
{
    game_state *state = memory;
    state->threads_running++;
    Sleep(INFINITE);
    return state->must_end;
}

static int be_game(const char *name)
{
    game_state *state = os_shared_memory(os_shared_open(name));
    for (int i = 0; i < STACKS_MAX_THREADS; i++) {
        CHECK(CreateThread(NULL, 0, idle, state, 0, NULL));
    }
    while (state->threads_running < STACKS_MAX_THREADS) {
        Sleep(10);
    }
    state->presenting_thread = GetCurrentThreadId();
    for (int64_t end_ns = os_now_ns() + 300 * NS_PER_SECOND; !state->must_end && os_now_ns() < end_ns;) {
        Sleep(10);
    }
    return 0;
}

/* ---- The tests ---- */

static stack_dump *dump;

static void game_goes_on_after_its_threads_are_read(void)
{
    os_shared *shared = os_shared_create(sizeof(game_state));
    game_state *state = os_shared_memory(shared);
    stack_target target = {0};
    CHECK(os_spawn_detached((const char *[]){program, "game", NULL}, shared, &target.process));
    while (!state->presenting_thread) {
        CHECK(os_process_alive(target.process));
        Sleep(10);
    }
    target.presenting_thread = state->presenting_thread;
    problem why;
    dump = stack_dump_take(&target, &why);
    state->must_end = true;
    CHECK_THAT(dump, "%s", why.text);
    while (os_process_alive(target.process)) {
        Sleep(10);
    }
    CHECK(!stack_dump_take(&target, &why) && strstr(why.text, "it had ended"));
    os_shared_close(shared);
}

static void check_resolving(const char *trouble, uint32_t limit_ms, const char *names_note)
{
    stacks s;
    SetEnvironmentVariableA(TROUBLE_VARIABLE, trouble);
    stack_dump_resolve(dump, limit_ms, &s);
    CHECK(s.thread_count == STACKS_MAX_THREADS && s.threads[0].presents);
    for (size_t i = 0; i < s.thread_count; i++) {
        CHECK(s.threads[i].frame_count >= 3);
    }
    CHECK(s.note_count >= 2 && strstr(s.notes[0], "only 256 of the game's threads"));
    bool is_noted = false;
    for (size_t i = 0; i < s.note_count; i++) {
        is_noted = is_noted || (strstr(s.notes[i], s.modules[0].name) && strstr(s.notes[i], names_note));
        CHECK_THAT(!strstr(s.notes[i], "other modules'"), "%s", s.notes[i]);
    }
    CHECK(is_noted);
    stacks_clear(&s);
}

static void slow_debug_file_leaves_the_addresses(void)
{
    check_resolving("slow", 4000, "too long");
}

static void file_that_kills_the_worker_costs_only_its_own_names(void)
{
    check_resolving("fatal", 120000, "damaged");
}

int main(int count, char **arguments)
{
    if (count == 3) {
        return strcmp(arguments[1], STACK_WORKER_COMMAND) == 0 ? stack_worker_main(1, arguments + 2)
                                                               : be_game(arguments[2]);
    }
    CHECK(os_program_path(program, sizeof program));
    RUN(game_goes_on_after_its_threads_are_read);
    RUN(slow_debug_file_leaves_the_addresses);
    RUN(file_that_kills_the_worker_costs_only_its_own_names);
    stack_dump_free(dump);
    return 0;
}
