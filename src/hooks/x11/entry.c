/* Stands in for the three functions by which events leave libxcb. Xlib reads through them too, so this sees what a
 * game receives through Xlib, XCB or XInput2, however it loaded them, and nothing that it does not. */
#include "hooks/x11/events.h"
#include "hooks/x11/keyboard.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>

typedef void *event_reader(void *connection);

static event_reader *find_in_loaded(const char *library, const char *name)
{
    /* Never closed, since we remember an address in it. */
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    return handle ? (event_reader *)dlsym(handle, name) : NULL;
}

/* What the caller would have been bound to. RTLD_NEXT does not see what was opened with RTLD_LOCAL, and a plug-in
 * may bring a libxcb of its own. */
static event_reader *find_real(const void *caller, const char *name, event_reader *ours)
{
    Dl_info info;
    event_reader *real = (event_reader *)dlsym(RTLD_NEXT, name);
    if (!real && dladdr(caller, &info) && info.dli_fname && info.dli_fname[0]) {
        real = find_in_loaded(info.dli_fname, name);
    }
    real = real && real != ours ? real : find_in_loaded("libxcb.so.1", name);
    dlerror();
    return real;
}

enum { CALLERS = 16 };

typedef struct known_callers {
    atomic_uint count;
    const void *_Atomic callers[CALLERS];
    event_reader *_Atomic reals[CALLERS];
} known_callers;

static event_reader *real_for(known_callers *known, const void *caller, const char *name, event_reader *ours)
{
    for (size_t i = 0; i < CALLERS; i++) {
        if (known->callers[i] == caller) {
            return known->reals[i];
        }
    }
    event_reader *real = find_real(caller, name, ours);
    unsigned place = real && known->count < CALLERS ? known->count++ : CALLERS;
    if (place < CALLERS) {
        known->reals[place] = real;
        known->callers[place] = caller;
    }
    return real;
}

static void *read_event(event_reader *real, void *connection)
{
    static atomic_bool has_started;
    int error = errno;
    if (!has_started && !atomic_exchange(&has_started, true)) {
        hook_input_is_watched(hook_input_channel(false));
        keyboard_start();
    }
    errno = error;
    void *event = real ? real(connection) : NULL;
    if (event) {
        error = errno;
        x11_take_event(event);
        errno = error;
    }
    return event;
}

#define STAND_IN(name)                                                                             \
    __attribute__((visibility("default"))) event_reader name;                                      \
    void *name(void *connection)                                                                   \
    {                                                                                              \
        static known_callers known;                                                                \
        return read_event(real_for(&known, __builtin_return_address(0), #name, name), connection); \
    }

STAND_IN(xcb_poll_for_event)
STAND_IN(xcb_poll_for_queued_event)
STAND_IN(xcb_wait_for_event)
