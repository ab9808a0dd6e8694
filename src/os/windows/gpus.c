/* The machine's GPUs, as DXGI numbers them. It lists the primary display's first, and makes no device to do so. */
#define COBJMACROS
#include "os/gpus.h"

#include "os/windows/win32.h"

#include <dxgi.h>
#include <wchar.h>

/* IID_IDXGIFactory1, which would need a library of ids. */
static const IID factory_id = {0x770aae78, 0xf26f, 0x4dba, {0xa8, 0x29, 0x25, 0x3c, 0x83, 0xd1, 0xb3, 0x87}};

/* Wine says so when it has found no GPU. Its DXGI would then take a second to start, and make up an NVIDIA card.
 */
static bool display_has_no_vendor(void)
{
    DISPLAY_DEVICEW display = {.cb = sizeof display};
    return EnumDisplayDevicesW(NULL, 0, &display, 0) && wcsstr(display.DeviceID, L"VEN_0000");
}

void os_list_gpus(os_gpus *gpus)
{
    typedef HRESULT(WINAPI * factory_maker)(const IID *, void **);
    enum { NO_VENDOR = 0xffff };
    if (display_has_no_vendor()) {
        *gpus = (os_gpus){{{NO_VENDOR, OS_GPU_DXGI, "0"}}, 1};
        return;
    }
    gpus->count = 0;
    /* It stays loaded: FFmpeg is about to want it. */
    void *library = os_library_open("dxgi.dll");
    factory_maker make = library ? (factory_maker)os_library_function(library, "CreateDXGIFactory1") : NULL;
    IDXGIFactory1 *factory = NULL;
    if (!make || FAILED(make(&factory_id, (void **)&factory))) {
        return;
    }
    IDXGIAdapter1 *adapter = NULL;
    for (UINT i = 0; i < OS_MAX_GPUS && SUCCEEDED(IDXGIFactory1_EnumAdapters1(factory, i, &adapter)); i++) {
        DXGI_ADAPTER_DESC1 facts;
        if (SUCCEEDED(IDXGIAdapter1_GetDesc1(adapter, &facts)) && !(facts.Flags & DXGI_ADAPTER_FLAG_SOFTWARE)) {
            os_gpu *gpu = &gpus->items[gpus->count++];
            *gpu = (os_gpu){.vendor = facts.VendorId, .kind = OS_GPU_DXGI};
            text_format(gpu->device, sizeof gpu->device, "%u", i);
        }
        IDXGIAdapter1_Release(adapter);
    }
    IDXGIFactory1_Release(factory);
}
