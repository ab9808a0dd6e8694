/* The adapter of the Direct3D painters, with its name and its driver's version. */
#include "selftest/windows/adapter.h"

#include "os/windows/win32.h"

bool adapter_accepts(HRESULT result, const char *call, problem *why)
{
    return SUCCEEDED(result) || problem_set(why, "%s: HRESULT 0x%08lx", call, (unsigned long)result);
}

void (*adapter_function(const char *library, const char *name, problem *why))(void)
{
    void *module = os_library_open(library);
    void (*function)(void) = module ? os_library_function(module, name) : NULL;
    if (!function) {
        problem_set_os(why, "cannot load %s", library);
    }
    return function;
}

static void describe(IDXGIAdapter1 *adapter, painter_gpu *gpu)
{
    DXGI_ADAPTER_DESC1 facts;
    LARGE_INTEGER version;
    if (SUCCEEDED(IDXGIAdapter1_GetDesc1(adapter, &facts))) {
        win_narrow(facts.Description, gpu->name, sizeof gpu->name);
    }
    if (SUCCEEDED(IDXGIAdapter1_CheckInterfaceSupport(adapter, &IID_IDXGIDevice, &version))) {
        text_format(gpu->driver, sizeof gpu->driver, "%u.%u.%u.%u", HIWORD(version.HighPart),
                    LOWORD(version.HighPart), HIWORD(version.LowPart), LOWORD(version.LowPart));
    }
}

IDXGIAdapter1 *adapter_open(painter_gpu *gpu, problem *why)
{
    typedef HRESULT(WINAPI * factory_maker)(const IID *, void **);
    factory_maker make = (factory_maker)adapter_function("dxgi.dll", "CreateDXGIFactory1", why);
    IDXGIFactory1 *factory = NULL;
    IDXGIAdapter1 *adapter = NULL;
    if (!make || !adapter_accepts(make(&IID_IDXGIFactory1, (void **)&factory), "CreateDXGIFactory1", why) ||
        !adapter_accepts(IDXGIFactory1_EnumAdapters1(factory, 0, &adapter), "EnumAdapters1", why)) {
        return NULL;
    }
    describe(adapter, gpu);
    return adapter;
}
