/* Our places in the system's chains of handlers, and what the hook of `crashcam run` needs to keep them. */
#ifndef CRASHCAM_FAULT_WINDOWS_HANDLERS_H
#define CRASHCAM_FAULT_WINDOWS_HANDLERS_H

#include "channel/faults.h"
#include "os/windows/win32.h"

/* ---- fault.c ---- */

/* As fault_start. A library that the game links then leaves the faults to us. */
void fault_start_as_hook(channel *c);
/* As fault_prepare_thread, but takes so small a share of the stack that no game misses it. */
void fault_prepare_thread_unasked(void);

/* ---- exceptions.c ---- */

void exceptions_cover(void);
/* A filter that the game has chained its own to stays, and only passes faults on. */
void exceptions_uncover(void);
/* After the game has added a vectored handler. */
void exceptions_get_in_front(void);
/* What SetUnhandledExceptionFilter does, behind our filter. */
LPTOP_LEVEL_EXCEPTION_FILTER exceptions_set_games_filter(LPTOP_LEVEL_EXCEPTION_FILTER filter);
/* The caller of the function with this context may be about to fast-fail. */
void exceptions_suspect_fast_fail(CONTEXT *context);

/* ---- abort.c ---- */

/* Each C runtime has signal handlers of its own. */
typedef enum c_runtime { RUNTIME_UNIVERSAL, RUNTIME_MSVCRT, RUNTIME_OURS, RUNTIME_COUNT } c_runtime;
typedef void (*signal_handler)(int);
typedef signal_handler (*signal_setter)(int, signal_handler);

/* Those that are loaded. */
void abort_cover(void);
void abort_uncover(void);
/* What that runtime's `signal` does for SIGABRT, behind our handler. */
signal_handler abort_set_games_handler(c_runtime runtime, signal_setter set, signal_handler handler);

#endif
