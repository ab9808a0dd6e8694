/* Runs a program as our child, and reads what it prints. For the recorder and the command. */
#ifndef CRASHCAM_OS_CHILD_H
#define CRASHCAM_OS_CHILD_H

#include "os/watch.h"

typedef struct os_child os_child;

/* Found on PATH if need be, with no shell. `arguments` ends with null. Unless `is_read`, it prints where we do. */
os_child *os_child_start(const char *const *arguments, bool is_read);
/* What it has written to either stream, up to `size` bytes; 0 if there is nothing yet. Never waits. */
size_t os_child_read(os_child *child, char *out, size_t size);
/* Never waits. */
bool os_child_ended(os_child *child, os_end *end);
/* Ends it at once, but not its children. Only before os_child_ended has said that it has ended. */
void os_child_kill(os_child *child);
/* Leaves it running if it still is. What it prints from now on is lost. */
void os_child_close(os_child *child);

/* Runs it to its end. False if it could not start. Past the timeout it is left running, and `end` is
 * OS_END_UNKNOWN. */
bool os_run(const char *const *arguments, uint32_t timeout_ms, os_end *end);

#endif
