/* What CRASHCAM_CAPTURE asks of a hook: to convert on the GPU, on the CPU, or wherever is best. */
#ifndef CRASHCAM_HOOKS_CONVERSION_H
#define CRASHCAM_HOOKS_CONVERSION_H

#include "os/os.h"

#include <stdio.h>
#include <string.h>

/* Gives one of the three values of the caller's API. */
static inline uint32_t hook_wanted_conversion(uint32_t automatic, uint32_t gpu, uint32_t cpu)
{
    char value[64];
    if (!os_get_environment("CRASHCAM_CAPTURE", value, sizeof value) || strcmp(value, "auto") == 0) {
        return automatic;
    }
    if (strcmp(value, "gpu") == 0 || strcmp(value, "cpu") == 0) {
        return value[0] == 'g' ? gpu : cpu;
    }
    fprintf(stderr, "crashcam: CRASHCAM_CAPTURE=%s is ignored: it must be gpu, cpu or auto\n", value);
    return automatic;
}

#endif
