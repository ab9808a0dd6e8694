/* Rewrites the start of a function to jump to ours, for the functions that overlays hook too. Every table of
 * pointers keeps the address that it had, so an overlay finds there what it would find without us. */
#ifndef CRASHCAM_HOOKS_WINDOWS_DETOUR_H
#define CRASHCAM_HOOKS_WINDOWS_DETOUR_H

#include "hooks/windows/patch.h"

/* A replacement takes this first, and then the function's own arguments: at most eight, and none a float. */
typedef struct detour_call {
    function original;
    uint64_t outer_layers; /* a bit for each that this thread is inside already */
} detour_call;

/* Puts `replacement` in front of `target` and of any other hook on it; it runs once for a call however often this
 * is repeated. False, with nothing changed, for a prologue that cannot be moved. `name` is for `why`. */
bool detour_function(function target, function replacement, const char *name, problem *why);

/* For every object that shares this one's method. A null `object` succeeds. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `table` is a type */
#define DETOUR_METHOD(object, table, method, replacement, why) \
    (!(object) || detour_function((function)(*(table **)(object))->method, (function)(replacement), #method, why))
/* NOLINTEND(bugprone-macro-parentheses) */

/* True if we are in front of `target` already, so that no other hook sees its calls first. Otherwise it tries to
 * get there for the next call, and sets `why` if it cannot. */
bool detour_take_lead(function target, function replacement, const char *name, problem *why);

/* Whether the call was made from inside this replacement, on the same thread. */
bool detour_is_within(const detour_call *call, function replacement);

#endif
