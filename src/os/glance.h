/* A look at one thread of another process, which neither stops nor disturbs it. */
#ifndef CRASHCAM_OS_GLANCE_H
#define CRASHCAM_OS_GLANCE_H

#include "os/os.h"

/* Zero is "not known" or "no". */
typedef struct os_glance {
    bool is_gone;
    bool has_word;
    uint64_t word;      /* at the address that was asked for */
    uint64_t sp;        /* known only while the thread waits */
    uint64_t unblocked; /* bit n - 1 for signal n */
} os_glance;

os_glance os_glance_at(os_process process, uint64_t thread, uint64_t address);

#endif
