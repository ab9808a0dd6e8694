/* Fault handlers as games have them. */
#ifndef CRASHCAM_TESTS_FAULT_HANDLERS_H
#define CRASHCAM_TESTS_FAULT_HANDLERS_H

#include "games/game.h"

#include <setjmp.h>

/* Installs the handler of this name, a row of the table in handlers.c, for SIGSEGV and SIGABRT. */
void handlers_install(const char *name);

/* For those that mend a fault or call the library. */
extern crashcam *handlers_cam;
extern _Thread_local sigjmp_buf handlers_way_out;
extern char *handlers_locked_page;

#endif
