/* A vkGetDeviceProcAddr whose functions fail on demand. */
#ifndef CRASHCAM_TESTS_VULKAN_FAILING_H
#define CRASHCAM_TESTS_VULKAN_FAILING_H

#include "vulkan/gpu.h"

typedef struct failing_plan {
    uint32_t calls;       /* so far, of those that can run out of memory */
    uint32_t failing;     /* the one that does, from 1 */
    uint32_t allocations; /* of device memory, so far */
    uintptr_t reader;     /* the thread that last read a buffer back */
    bool refuse_import;   /* as amdgpu does with a shared mapping */
    bool device_lost;
} failing_plan;

extern failing_plan failing;
extern _Atomic uint32_t failing_waits; /* for a fence, so far */

/* While a fence is held, it seems not to be signalled. */
void failing_hold(VkFence fence, bool hold);

PFN_vkVoidFunction VKAPI_CALL failing_lookup(VkDevice device, const char *name);

#endif
