/* What a handler copies by itself, for when the recorder comes too late or may not read the game. */
#ifndef CRASHCAM_FAULT_WINDOWS_COPY_H
#define CRASHCAM_FAULT_WINDOWS_COPY_H

#include "channel/faults.h"

/* Once. From then on a list of the modules is kept ready, since the loader's own needs its lock and the heap. */
void copy_prepare(void);
/* On the thread of the fault. Takes no lock. */
void copy_keep(channel *c, fault_ticket ticket, const fault_note *note);

#endif
