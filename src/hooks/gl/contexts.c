/* Keeps a capture for each context that swaps, through the public API. */
#include "hooks/gl/contexts.h"

#include "hooks/join.h"
#include "sink/sink.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

/* When a table is full, the entry that was used longest ago gives way. */
enum { MAX_CONTEXTS = 16, MAX_NOTES = 64 };

typedef struct entry {
    uintptr_t handle;
    uint64_t used;
    uint64_t value;
    crashcam_gl *gl; /* null for a context that cannot be captured */
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    crashcam *cam;
    uint64_t uses;
    uintptr_t last_surface;
    entry contexts[MAX_CONTEXTS];
    entry notes[MAX_NOTES];
} known;

static _Thread_local unsigned swap_depth;
/* Of this thread's outermost swap. */
static _Thread_local struct {
    uintptr_t context; /* if it can be captured */
    crashcam *blind;   /* if it has been told of a blind swap */
} swapping;

/* ---- The lock ---- */

/* The child has neither the parent's contexts nor the thread that may hold the lock. It joins anew if it swaps. */
static void start_afresh(void)
{
    pthread_mutex_init(&lock, NULL);
    memset(&known, 0, sizeof known);
    hook_forget_recording();
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, start_afresh);
}

static bool enter(int (*acquire)(pthread_mutex_t *))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    return swap_depth == 0 && acquire(&lock) == 0;
}

static void leave(void)
{
    pthread_mutex_unlock(&lock);
}

/* ---- Tables ---- */

static entry *find(entry *table, size_t count, uintptr_t handle)
{
    for (entry *e = table; handle && e < table + count; e++) {
        if (e->handle == handle) {
            e->used = ++known.uses;
            return e;
        }
    }
    return NULL;
}

static void forget(entry *e)
{
    if (e) {
        crashcam_gl_abandon(e->gl);
        *e = (entry){0};
    }
}

static entry *add(entry *table, size_t count, uintptr_t handle)
{
    entry *oldest = table;
    for (entry *e = table; e < table + count; e++) {
        oldest = e->used < oldest->used ? e : oldest;
    }
    forget(oldest);
    *oldest = (entry){.handle = handle, .used = ++known.uses};
    return oldest;
}

void contexts_note(uintptr_t handle, uint64_t value)
{
    if (handle && enter(pthread_mutex_lock)) {
        forget(find(known.notes, MAX_NOTES, handle));
        add(known.notes, MAX_NOTES, handle)->value = value;
        leave();
    }
}

static uint64_t noted(uintptr_t handle)
{
    const entry *note = find(known.notes, MAX_NOTES, handle);
    return note ? note->value : 0;
}

uint64_t contexts_noted(uintptr_t handle)
{
    uint64_t value = 0;
    if (enter(pthread_mutex_lock)) {
        value = noted(handle);
        leave();
    }
    return value;
}

void *contexts_created(void *context)
{
    if (enter(pthread_mutex_lock)) {
        forget(find(known.contexts, MAX_CONTEXTS, (uintptr_t)context));
        leave();
    }
    return context;
}

void contexts_ending(const window_system *system, void *context)
{
    if (!enter(pthread_mutex_lock)) {
        return;
    }
    entry *e = find(known.contexts, MAX_CONTEXTS, (uintptr_t)context);
    if (e && system->loaded && system->current_context() == context) {
        crashcam_gl_destroy(e->gl);
        e->gl = NULL;
    }
    forget(e);
    leave();
}

/* ---- Capture ---- */

static crashcam_gl *capture_of(const window_system *system, uintptr_t context)
{
    entry *e = find(known.contexts, MAX_CONTEXTS, context);
    if (!e) {
        crashcam_gl_options options = {
            .struct_size = sizeof options,
            .convert =
                hook_wanted_conversion(CRASHCAM_GL_CONVERT_AUTO, CRASHCAM_GL_CONVERT_GPU, CRASHCAM_GL_CONVERT_CPU),
            .get_proc_address = system->get_proc_address};
        e = add(known.contexts, MAX_CONTEXTS, context);
        crashcam_gl_create(known.cam, &options, &e->gl);
    }
    return e->gl;
}

static void capture(window_system *system, function swap, void *display, uintptr_t surface)
{
    if (system->loaded_for != swap) {
        system->loaded_for = swap;
        system->loaded = system->load(swap);
    }
    swapping.context = system->loaded && system->is_current(surface) ? (uintptr_t)system->current_context() : 0;
    crashcam_gl *gl = swapping.context ? capture_of(system, swapping.context) : NULL;
    if (!gl) {
        crashcam_heartbeat(known.cam);
        return;
    }
    /* Asking for the size can be a round trip to the X server. With one window, only a due frame needs it. */
    bool same_window = surface == known.last_surface;
    known.last_surface = surface;
    if (same_window && !crashcam_wants_frame(known.cam)) {
        return;
    }
    crashcam_gl_picture picture = {.struct_size = sizeof picture, .window = noted(surface)};
    system->describe(display, surface, &picture);
    crashcam_gl_capture(gl, &picture);
}

void contexts_swap_begin(window_system *system, function swap, void *display, uintptr_t surface)
{
    /* Pictures have one caller at a time, and no swap waits for another thread's. */
    int error = errno;
    bool entered = enter(pthread_mutex_trylock);
    swap_depth++;
    if (entered) {
        known.cam = hook_join("the OpenGL hook");
        if (known.cam) {
            capture(system, swap, display, surface);
            bool is_blind =
                system->has_blind_swaps && !noted(surface) && sink_enter_blind_swap(known.cam, surface);
            swapping.blind = is_blind ? known.cam : NULL;
        }
        leave();
    }
    errno = error;
}

void contexts_swap_end(void)
{
    if (--swap_depth > 0) {
        return;
    }
    int error = errno;
    if (swapping.blind) {
        sink_leave_blind_swap(swapping.blind);
    }
    /* A swap that blocks often outlasts the capture, and this may be the last frame that the game shows. */
    if (swapping.context && enter(pthread_mutex_trylock)) {
        const entry *e = find(known.contexts, MAX_CONTEXTS, swapping.context);
        crashcam_gl_poll(e ? e->gl : NULL);
        leave();
    }
    swapping.context = 0;
    swapping.blind = NULL;
    errno = error;
}
