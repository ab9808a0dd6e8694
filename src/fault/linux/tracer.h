/* Lets the recorder read this process where Yama allows that only to one whom it names. Async-signal-safe. */
#ifndef CRASHCAM_FAULT_LINUX_TRACER_H
#define CRASHCAM_FAULT_LINUX_TRACER_H

#include "channel/channel.h"

/* These do nothing if the game is known to have named someone. The second names the recorder of the moment. */
void tracer_admit(os_process reader);
void tracer_admit_recorder(const channel *c);
/* The game has called PR_SET_PTRACER with this. */
void tracer_note_games_choice(unsigned long pid);

#endif
