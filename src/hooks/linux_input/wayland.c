/* Stands in for wl_proxy_add_listener. A keyboard or a pointer gets a dispatcher of ours, which calls the game's
 * listener. The listener and its data stay where libwayland keeps them, so nothing is remembered for a proxy. */
#include "hooks/linux_input/wayland.h"

#include "hooks/input.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

/* As struct wl_message. */
typedef struct wayland_message {
    const char *name, *signature;
} wayland_message;

typedef int add_listener(void *proxy, const function *listener, void *data);
typedef int dispatcher(const void *listener, void *proxy, uint32_t opcode, const wayland_message *message,
                       wayland_argument *arguments);

/* Of the first copy of the library that the game uses. */
static struct {
    add_listener *_Atomic add_listener;
    int (*add_dispatcher)(void *proxy, dispatcher *dispatch, const void *listener, void *data);
    const char *(*get_class)(void *proxy);
    void *(*get_user_data)(void *proxy);
    atomic_bool is_ready;
} wl;

/* Each argument of an event is an integer or a pointer, and so fills one word of a call. A function does not see
 * those that it does not declare. */
static int call_listener(const function *listener, void *proxy, uint32_t opcode, const wayland_message *message,
                         const wayland_argument *arguments)
{
    typedef void handler(void *, void *, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t,
                         intptr_t);
    intptr_t w[8] = {0};
    size_t count = 0;
    for (const char *type = message->signature; *type && count < COUNT_OF(w); type++) {
        if (*type >= 'a') {
            w[count] = strchr("ifhu", *type) ? arguments[count].i : (intptr_t)arguments[count].pointer;
            count++;
        }
    }
    if (listener[opcode]) {
        ((handler *)listener[opcode])(wl.get_user_data(proxy), proxy, w[0], w[1], w[2], w[3], w[4], w[5], w[6],
                                      w[7]);
    }
    return 0;
}

static int dispatch_keyboard(const void *listener, void *proxy, uint32_t opcode, const wayland_message *message,
                             wayland_argument *arguments)
{
    int error = errno;
    wayland_take_keyboard_event(opcode, arguments);
    errno = error;
    return call_listener(listener, proxy, opcode, message, arguments);
}

static int dispatch_pointer(const void *listener, void *proxy, uint32_t opcode, const wayland_message *message,
                            wayland_argument *arguments)
{
    int error = errno;
    wayland_take_pointer_event(proxy, opcode, arguments);
    errno = error;
    return call_listener(listener, proxy, opcode, message, arguments);
}

static int add_watched_listener(void *proxy, const function *listener, void *data)
{
    const char *class = wl.get_class(proxy);
    dispatcher *dispatch = strcmp(class, "wl_keyboard") == 0  ? dispatch_keyboard
                           : strcmp(class, "wl_pointer") == 0 ? dispatch_pointer
                                                              : NULL;
    if (!dispatch || !listener) {
        return wl.add_listener(proxy, listener, data);
    }
    hook_input_is_watched(hook_input_channel(false));
    return wl.add_dispatcher(proxy, dispatch, (const void *)listener, data);
}

EXPORTED add_listener wl_proxy_add_listener;

function wayland_route(function real)
{
    add_listener *none = NULL;
    if (real && real != (function)wl_proxy_add_listener &&
        atomic_compare_exchange_strong(&wl.add_listener, &none, (add_listener *)real)) {
#define LOAD(name) (wl.name = (__typeof__(wl.name))real_find_near((const void *)real, "wl_proxy_" #name))
        wl.is_ready = LOAD(add_dispatcher) && LOAD(get_class) && LOAD(get_user_data);
    }
    return wl.is_ready && real == (function)wl.add_listener ? (function)add_watched_listener : real;
}

int wl_proxy_add_listener(void *proxy, const function *listener, void *data)
{
    static real_callers known;
    function real = real_for(&known, __builtin_return_address(0), "libwayland-client.so.0", WAYLAND_ADD_LISTENER,
                             (function)wl_proxy_add_listener);
    return real ? ((add_listener *)wayland_route(real))(proxy, listener, data) : -1;
}
