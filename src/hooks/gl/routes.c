/* The entry points. Each hooked function has an exported one, which leads to the next definition, and a few that
 * dlsym and GetProcAddress hand out, each leading to the very function that the caller would have got. With only
 * one, an overlay that sits behind us and looks up the real function would be sent back to itself for ever. */
#include "hooks/gl/hooked.h"

#include <stdatomic.h>
#include <string.h>

enum { ROUTE_EXPORTED = 0, ROUTES = 4 };

#define AS_INDEX(result, name, parameters, arguments) INDEX_##name,
enum { HOOKED_FUNCTIONS(AS_INDEX) HOOKED_COUNT };

static _Atomic(function) destinations[HOOKED_COUNT][ROUTES];

static function next_definition(size_t index, const char *name)
{
    function next = atomic_load(&destinations[index][ROUTE_EXPORTED]);
    if (!next) {
        next = hook_find_next(name);
        atomic_store(&destinations[index][ROUTE_EXPORTED], next);
    }
    return next;
}

/* An export with nothing behind it can be reached only through a weak reference; it does nothing. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and argument lists */
#define DEFINE_ROUTE(route, result, name, parameters, arguments) \
    static result name##_##route parameters \
    { return on_##name((name##_type *)atomic_load(&destinations[INDEX_##name][route]), SPREAD arguments); }
#define DEFINE_ROUTES(result, name, parameters, arguments) \
    EXPORTED name##_type name; \
    result name parameters \
    { \
        name##_type *next = (name##_type *)next_definition(INDEX_##name, #name); \
        return next ? on_##name(next, SPREAD arguments) : (result)0; \
    } \
    DEFINE_ROUTE(1, result, name, parameters, arguments) \
    DEFINE_ROUTE(2, result, name, parameters, arguments) \
    DEFINE_ROUTE(3, result, name, parameters, arguments)
/* NOLINTEND(bugprone-macro-parentheses) */
HOOKED_FUNCTIONS(DEFINE_ROUTES)

#define AS_ROW(result, name, parameters, arguments) \
    {#name, {(function)(name), (function)name##_1, (function)name##_2, (function)name##_3}},
/* clang-format on */

static const struct {
    const char *name;
    function entries[ROUTES];
} hooked[HOOKED_COUNT] = {HOOKED_FUNCTIONS(AS_ROW)};

static size_t index_of(const char *name)
{
    size_t index = 0;
    while (index < HOOKED_COUNT && strcmp(hooked[index].name, name) != 0) {
        index++;
    }
    return index;
}

bool hook_is_hooked(const char *name)
{
    return index_of(name) < HOOKED_COUNT;
}

bool hook_is_our_export(const char *name, function address)
{
    size_t index = index_of(name);
    return index < HOOKED_COUNT && hooked[index].entries[ROUTE_EXPORTED] == address;
}

function hook_route_unpinned(const char *name, function real)
{
    size_t index = real ? index_of(name) : HOOKED_COUNT;
    if (index == HOOKED_COUNT) {
        return real;
    }
    for (size_t route = 0; route < ROUTES; route++) {
        if (hooked[index].entries[route] == real) {
            return real;
        }
    }
    for (size_t route = ROUTE_EXPORTED + 1; route < ROUTES; route++) {
        function taken = NULL;
        if (atomic_compare_exchange_strong(&destinations[index][route], &taken, real) || taken == real) {
            return hooked[index].entries[route];
        }
    }
    return real;
}

void hook_pin_routes(void)
{
    static atomic_bool pinned[HOOKED_COUNT][ROUTES];
    for (size_t index = 0; index < HOOKED_COUNT; index++) {
        for (size_t route = ROUTE_EXPORTED + 1; route < ROUTES; route++) {
            function destination = atomic_load(&destinations[index][route]);
            if (destination && !atomic_exchange(&pinned[index][route], true)) {
                hook_pin_library(destination);
            }
        }
    }
}

function hook_route(const char *name, function real)
{
    function routed = hook_route_unpinned(name, real);
    if (routed != real) {
        hook_pin_routes();
    }
    return routed;
}
