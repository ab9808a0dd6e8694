/* Finds out whether another layer could draw over the game's picture before it reaches us. */
#include "hooks/vulkan/layer.h"

#include "os/os.h"

#ifdef _WIN32
#include <windows.h>

static const char loader_name[] = "vulkan-1.dll";

/* Here every implicit layer comes before ours, and drivers install harmless ones, so only Steam's counts. */
static bool may_be_an_overlay(void)
{
    return GetModuleHandleW(L"SteamOverlayVulkanLayer64.dll") != NULL;
}
#else
static const char loader_name[] = "libvulkan.so.1";

static bool may_be_an_overlay(void)
{
    return true;
}
#endif

bool layer_is_under_an_overlay(const layer_device *device)
{
    void *loader = may_be_an_overlay() ? os_library_open(loader_name) : NULL;
    if (!loader) {
        return false;
    }
    /* The loader answers with the top of the chain. */
    PFN_vkGetDeviceProcAddr lookup = (PFN_vkGetDeviceProcAddr)os_library_function(loader, "vkGetDeviceProcAddr");
    PFN_vkVoidFunction top = lookup ? lookup(device->handle, "vkQueuePresentKHR") : NULL;
    os_library_close(loader);
    return top && top != (PFN_vkVoidFunction)layer_present;
}
