/* Tells the game's processes from all others. */
#ifndef CRASHCAM_OUTSIDE_KIN_H
#define CRASHCAM_OUTSIDE_KIN_H

#include "channel/members.h"

/* Taken by `run` just before it starts the game. */
uint64_t kin_mark(void);

typedef struct kin {
    os_process run;
    uint64_t mark;
} kin;

/* Whether this is the game or a descendant of it, and under no second `crashcam run`, whose masks we lack. If so,
 * fills in the process and the program. */
bool kin_identify(const kin *k, uint32_t pid, member_identity *identity);

#endif
