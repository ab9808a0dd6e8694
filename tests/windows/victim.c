/* A game that installs the handlers, and comes to the end, that its arguments name. It does each word in turn.
 * It loads the library only for "start", so without that word it is an unchanged game. */
#include "crashcam.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define APART __attribute__((noinline))
#define FIND(module, type, name) ((type)(void (*)(void))GetProcAddress(LoadLibraryW(module), name))
#define LIBRARY(name) FIND(L"crashcam.dll", __typeof__(&(name)), #name)

void throw_uncaught(void);
void throw_and_catch(void);

static char **next_word;
static crashcam *cam;
static crashcam_options options = {.struct_size = sizeof options, .width = 128, .height = 128, .stacks = 1};
static volatile int sink;
static bool is_unprepared;
static bool is_ruined; /* the heap, which printf needs */

static void do_word(const char *word);

static void say(const char *name, long long value)
{
    if (!is_ruined) {
        printf("%s %lld\n", name, value);
        fflush(stdout);
    }
}

/* ---- Deaths ---- */

static inline __attribute__((always_inline)) void set_health(volatile int *entity)
{
    sink += 3;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
    entity[10] = sink; /* the bad write */
}

static APART void parse_entity(volatile int *entity)
{
    sink += 2;
    set_health(entity);
    sink++;
}

static APART void load_level(void)
{
    /* A frame whose size only its unwind table knows. */
    volatile char *room = __builtin_alloca(100 + sink % 2);
    room[0] = 0;
    parse_entity((int *)(uintptr_t)room[0]);
    sink++;
}

static APART void recurse(void)
{
    volatile char room[200];
    room[0] = (char)sink;
    if (sink != -1) {
        recurse();
    }
    sink += room[0];
}

static APART void call_null(void)
{
    void (*volatile nothing)(void) = NULL;
    nothing(); /* NOLINT(clang-analyzer-core.CallAndMessage) */
    sink++;
}

static APART void give_up(void)
{
    abort();
}

static APART void give_up_in_ucrt(void)
{
    FIND(L"ucrtbase.dll", void (*)(void), "abort")();
    sink++;
}

/* As Microsoft's runtime does. */
static APART void fail_fast(void)
{
    if (IsProcessorFeaturePresent(PF_FASTFAIL_AVAILABLE)) {
        __asm__ volatile("int $0x29" : : "c"(7));
    }
}

/* Every allocation after this would fault or wait. */
static APART void ruin_heap(void)
{
    char *block = HeapAlloc(GetProcessHeap(), 0, 64);
    HeapLock(GetProcessHeap());
    memset(block - 16, 0x41, 16 + 64);
    is_ruined = true;
    memset(GetProcessHeap(), 0x41, 1024);
    load_level();
}

/* Windows ends the process once the vectored handlers have seen this. Wine's heap never raises it. */
static APART void report_corruption(void)
{
    RaiseException(0xc0000374, EXCEPTION_NONCONTINUABLE, 0, NULL);
    sink++;
}

static APART void smash_stack(void)
{
    memset((char *)__builtin_frame_address(0) + sink % 2, 0x41, 400);
    parse_entity(NULL);
    sink++;
}

/* Until the test closes our input. */
static APART void wait_for_ever(void)
{
    DWORD got;
    ReadFile(GetStdHandle(STD_INPUT_HANDLE), &(char){0}, 1, &got, NULL);
    exit(0);
}

/* ---- Handlers. Each does the word after its own. ---- */

static const char *filters_word, *vectored_word, *signal_word, *abort_word;
static LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter;
static volatile int *page;
static jmp_buf way_out;

static LONG handle(const char *word, EXCEPTION_POINTERS *exception)
{
    if (strcmp(word, "mend") == 0) {
        DWORD before;
        return exception->ExceptionRecord->ExceptionInformation[1] == (uintptr_t)&page[10] &&
                       VirtualProtect((void *)page, 1, PAGE_READWRITE, &before)
                   ? EXCEPTION_CONTINUE_EXECUTION
                   : EXCEPTION_CONTINUE_SEARCH;
    }
    say("handled", exception->ExceptionRecord->ExceptionCode);
    if (strcmp(word, "chain") == 0) {
        return earlier_filter(exception);
    }
    do_word(word);
    return EXCEPTION_EXECUTE_HANDLER;
}

static LONG WINAPI on_unhandled(EXCEPTION_POINTERS *exception)
{
    return handle(filters_word, exception);
}

static LONG WINAPI on_first_chance(EXCEPTION_POINTERS *exception)
{
    return exception->ExceptionRecord->ExceptionCode >> 28 == 0xc ? handle(vectored_word, exception)
                                                                  : EXCEPTION_CONTINUE_SEARCH;
}

/* As unsafe as those of real games. */
static void on_signal(int number)
{
    say("handled", number);
    do_word(number == SIGABRT ? abort_word : signal_word);
}

static void (*volatile signal_handler)(int) = on_signal;

static void add_filter(void)
{
    filters_word = *next_word++;
    earlier_filter = SetUnhandledExceptionFilter(on_unhandled);
}

static void add_vectored(void)
{
    vectored_word = *next_word++;
    AddVectoredExceptionHandler(TRUE, on_first_chance);
}

/* It fits in what is left of a stack that nobody has prepared. */
static LONG WINAPI on_overflow(EXCEPTION_POINTERS *exception)
{
    if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW) {
        TerminateProcess(GetCurrentProcess(), 6);
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

static void add_overflow_handler(void)
{
    AddVectoredExceptionHandler(TRUE, on_overflow);
}

static void add_signal(void)
{
    signal_word = *next_word++;
    signal(SIGSEGV, signal_handler);
}

static void add_abort_handler(void)
{
    abort_word = *next_word++;
    say("was-default", signal(SIGABRT, signal_handler) == SIG_DFL);
}

/* ---- What a game survives ---- */

static void touch_page(void)
{
    DWORD before;
    page = page ? page : VirtualAlloc(NULL, 1, MEM_COMMIT | MEM_RESERVE, PAGE_NOACCESS);
    VirtualProtect((void *)page, 1, PAGE_NOACCESS, &before);
    parse_entity(page);
}

/* The system's function has an __except, which GCC cannot write. */
static void fault_in_except(void)
{
    sink += IsBadReadPtr((void *)16, 1);
}

static void fault_and_jump(void)
{
    if (!setjmp(way_out)) {
        load_level();
    }
}

static void jump(void)
{
    longjmp(way_out, 1);
}

static void raise_abort(void)
{
    raise(SIGABRT);
    say("raised", 1);
}

/* ---- The rest ---- */

static void start(void)
{
    options.directory = *next_word++;
    say("started", LIBRARY(crashcam_start)(&options, &cam));
}

static void present(void)
{
    static uint32_t picture[128 * 128];
    crashcam_pixels pixels = {sizeof pixels, .data = picture, .width = 128, .height = 128};
    for (crashcam_stats stats = {.struct_size = sizeof stats}; stats.frames_encoded < 2; Sleep(20)) {
        LIBRARY(crashcam_submit_pixels)(cam, &pixels);
        LIBRARY(crashcam_get_stats)(cam, &stats);
    }
}

static DWORD WINAPI run_thread(void *word)
{
    typedef HRESULT(WINAPI * namer)(HANDLE, const wchar_t *);
    FIND(L"kernelbase.dll", namer, "SetThreadDescription")(GetCurrentThread(), L"loader \u00e9");
    if (cam && !is_unprepared) {
        LIBRARY(crashcam_prepare_thread)(cam);
    }
    do_word(word);
    return 0;
}

static APART void on_thread(void)
{
    WaitForSingleObject(CreateThread(NULL, 0, run_thread, *next_word++, 0, NULL), INFINITE);
    sink++;
}

/* In nanoseconds each, at best. */
static void time_word(void)
{
    enum { ROUNDS = 1000, TIMES = 20 };
    const char *word = *next_word++;
    LARGE_INTEGER began, ended, rate;
    long long best = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        QueryPerformanceCounter(&began);
        for (int i = 0; i < TIMES; i++) {
            do_word(word);
        }
        QueryPerformanceCounter(&ended);
        best = ended.QuadPart - began.QuadPart < best ? ended.QuadPart - began.QuadPart : best;
    }
    QueryPerformanceFrequency(&rate);
    say(word, best * 1000000000 / rate.QuadPart / TIMES);
}

static bool do_plain_word(const char *word)
{
    if (strncmp(word, "exit:", 5) == 0) {
        exit(atoi(word + 5));
    } else if (strncmp(word, "terminate:", 10) == 0) {
        TerminateProcess(GetCurrentProcess(), (UINT)atoi(word + 10));
    } else if (strncmp(word, "hang:", 5) == 0) {
        options.hang_ms = (uint32_t)atoi(word + 5);
    } else if (strcmp(word, "unprepared") == 0) {
        is_unprepared = true;
    } else if (strcmp(word, "minidump") == 0) {
        options.minidump = 1;
    } else if (strcmp(word, "stop") == 0) {
        LIBRARY(crashcam_stop)(cam);
        cam = NULL;
    } else if (strcmp(word, "report") == 0) {
        say("reported", LIBRARY(crashcam_report_crash)(cam, 60000, NULL, 0));
    } else {
        return strcmp(word, "nothing") == 0;
    }
    return true;
}

static APART void do_word(const char *word)
{
    /* clang-format off */
    static const struct {
        const char *word;
        void (*run)(void);
    } words[] = {
        {"write", load_level}, {"overflow", recurse}, {"null", call_null}, {"abort", give_up},
        {"ucrt-abort", give_up_in_ucrt}, {"fail-fast", fail_fast}, {"throw", throw_uncaught}, {"heap", ruin_heap},
        {"corruption", report_corruption}, {"smash", smash_stack}, {"wait", wait_for_ever},
        {"filter", add_filter}, {"vectored", add_vectored}, {"signal", add_signal}, {"on-abort", add_abort_handler},
        {"touch", touch_page}, {"except", fault_in_except}, {"catch", throw_and_catch}, {"try", fault_and_jump},
        {"on-overflow", add_overflow_handler}, {"jump", jump}, {"raise", raise_abort},
        {"start", start}, {"present", present}, {"thread", on_thread}, {"time", time_word}};
    /* clang-format on */
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcmp(word, words[i].word) == 0) {
            words[i].run();
            sink++;
            return;
        }
    }
    if (!do_plain_word(word)) {
        fprintf(stderr, "victim: failed: '%s' is no word of mine\n", word);
        exit(99);
    }
}

int main(int count, char **arguments)
{
    for (next_word = arguments + 1; next_word < arguments + count;) {
        do_word(*next_word++);
    }
    return 0;
}
