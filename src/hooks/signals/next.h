/* The functions of the C library that the hook stands in front of for faults, and how it reaches the real ones. */
#ifndef CRASHCAM_HOOKS_SIGNALS_NEXT_H
#define CRASHCAM_HOOKS_SIGNALS_NEXT_H

/* clang-format off */
#define NEXT_FUNCTIONS(X) \
    X(sigaction) X(signal) X(bsd_signal) X(ssignal) X(sysv_signal) X(__sysv_signal) X(sigset) X(sigaltstack) \
    X(pthread_create) X(thrd_create) X(prctl) \
    X(exit) X(quick_exit) X(_exit) X(_Exit) X(longjmp) X(_longjmp) X(siglongjmp) X(__longjmp_chk)
/* clang-format on */

#define AS_NEXT_INDEX(name) NEXT_OF_##name,
typedef enum next_index { NEXT_FUNCTIONS(AS_NEXT_INDEX) NEXT_COUNT } next_index;

typedef void any_function(void);

/* Async-signal-safe once next_find_all has run. */
any_function *next_function(next_index index);
void next_find_all(void);

/* Ours has another name in C, so that the system's headers cannot redirect it or mark it as never returning. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type and a list of parameters */
#define STAND_IN(result, name, parameters)                                               \
    __attribute__((visibility("default"))) result hook_##name parameters __asm__(#name); \
    result hook_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */
#define NEXT(name) ((__typeof__(&hook_##name))next_function(NEXT_OF_##name))

#endif
