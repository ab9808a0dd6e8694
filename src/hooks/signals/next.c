/* Finds the next definition of each function: the C library's, a sanitizer's or another preload's. */
#include "hooks/signals/next.h"

#include "hooks/gl/hooked.h"

#include <dlfcn.h>

#define AS_NAME(name) #name,
static const char *const names[NEXT_COUNT] = {NEXT_FUNCTIONS(AS_NAME)};
static any_function *_Atomic found[NEXT_COUNT];

any_function *next_function(next_index index)
{
    /* Other libraries' constructors run before ours. */
    if (!found[index]) {
        found[index] = (any_function *)hook_look_up(RTLD_NEXT, names[index]);
    }
    return found[index];
}

void next_find_all(void)
{
    for (int index = 0; index < NEXT_COUNT; index++) {
        if (!next_function((next_index)index)) {
            dlerror();
        }
    }
}
