/* The machine's GPUs, from files of sysfs that the kernel answers without asking the device. */
#include "os/gpus.h"

#include "os/linux/proc.h"
#include "os/text.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_RENDER_NODE = 128 };

/* 0 if there is no such file, as for a GPU that is not on PCI. */
static uint32_t read_number(const char *folder, int node, const char *name)
{
    char path[OS_PATH_SIZE];
    char text[16];
    return text_format(path, sizeof path, "%s/renderD%d/device/%s", folder, node, name) &&
                   proc_read(path, text, sizeof text) > 0
               ? (uint32_t)strtoul(text, NULL, 0)
               : 0;
}

void os_list_gpus_in(const char *folder, os_gpus *gpus)
{
    gpus->count = 0;
    for (int node = FIRST_RENDER_NODE; node < FIRST_RENDER_NODE + OS_MAX_GPUS; node++) {
        os_gpu gpu = {.vendor = read_number(folder, node, "vendor"), .kind = OS_GPU_DRM};
        if (gpu.vendor) {
            text_format(gpu.device, sizeof gpu.device, "/dev/dri/renderD%d", node);
            uint32_t place = read_number(folder, node, "boot_vga") ? 0 : gpus->count;
            memmove(&gpus->items[place + 1], &gpus->items[place], (gpus->count++ - place) * sizeof gpu);
            gpus->items[place] = gpu;
        }
    }
}

void os_list_gpus(os_gpus *gpus)
{
    os_list_gpus_in("/sys/class/drm", gpus);
}
