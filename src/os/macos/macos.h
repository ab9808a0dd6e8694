/* What the files for macOS share with each other. */
#ifndef CRASHCAM_OS_MACOS_MACOS_H
#define CRASHCAM_OS_MACOS_MACOS_H

#include "os/os.h"

typedef struct macos_facts {
    uint64_t birth;
    bool ended;      /* and not yet reaped */
    int wait_status; /* once it has ended */
    bool held;       /* stopped, or under a debugger */
} macos_facts;

/* False if there is no such process, or the system will not say. */
bool macos_read_process(uint32_t pid, macos_facts *facts);
os_process macos_identify(uint32_t pid);

/* The name for a recorder: whoever opens the memory by it also removes the name when it closes. */
const char *macos_keepers_name(const os_shared *shared);

#endif
