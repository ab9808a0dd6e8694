/* The machine's GPUs, found without waking one that sleeps. For the recorder and the command. */
#ifndef CRASHCAM_OS_GPUS_H
#define CRASHCAM_OS_GPUS_H

#include <stdint.h>

#define OS_MAX_GPUS 8

typedef enum os_gpu_kind {
    OS_GPU_DRM, /* `device` is the path of its render node */
    OS_GPU_DXGI /* `device` is its adapter's number */
} os_gpu_kind;

typedef struct os_gpu {
    uint32_t vendor; /* a PCI id */
    os_gpu_kind kind;
    char device[32];
} os_gpu;

typedef struct os_gpus {
    os_gpu items[OS_MAX_GPUS]; /* the first drives the display, and so is awake */
    uint32_t count;            /* 0 where the system does not say */
} os_gpus;

void os_list_gpus(os_gpus *gpus);
/* Linux only: the same, from another folder than /sys/class/drm. */
void os_list_gpus_in(const char *folder, os_gpus *gpus);

#endif
