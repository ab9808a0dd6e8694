/* Finds the functions that this library stands in for. */
#ifndef CRASHCAM_HOOKS_LINUX_INPUT_REAL_H
#define CRASHCAM_HOOKS_LINUX_INPUT_REAL_H

#define EXPORTED __attribute__((visibility("default")))

typedef void (*function)(void);

enum { REAL_CALLERS = 64 };

/* The answers so far for one function. It starts zeroed. */
typedef struct real_callers {
    _Atomic unsigned count;
    const void *_Atomic callers[REAL_CALLERS];
    _Atomic function reals[REAL_CALLERS];
} real_callers;

/* What the code at `caller` would have been bound to in place of `ours`, or null. */
function real_for(real_callers *known, const void *caller, const char *usual_library, const char *name,
                  function ours);
/* In the library that holds `address`, and those that it needs. It then stays loaded. */
function real_find_near(const void *address, const char *name);

#endif
