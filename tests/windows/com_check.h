/* Checks on COM calls, and a way to make one method misbehave as Wine never does. */
#ifndef CRASHCAM_TESTS_WINDOWS_COM_CHECK_H
#define CRASHCAM_TESTS_WINDOWS_COM_CHECK_H

#include "capture/d3d/com.h"
#include "crashcam.h"
#include "support/check.h"

#include <dxgi1_4.h>

static inline void check_com(HRESULT result, const char *call)
{
    CHECK_THAT(SUCCEEDED(result), "%s gave 0x%08lx", call, (unsigned long)result);
}

#define MUST(call) check_com(call, #call)

/* Microsoft's software renderer, in place of the first adapter. */
static inline bool wants_warp(void)
{
    return getenv("CRASHCAM_TEST_WARP") != NULL;
}

static inline ULONG references_to(void *object)
{
    IUnknown_AddRef((IUnknown *)object);
    return IUnknown_Release((IUnknown *)object);
}

typedef void (*any_method)(void);

/* For every object of the class. Returns the method that was there. */
static inline any_method swap_method(const void *slot, any_method replacement)
{
    DWORD before;
    CHECK(VirtualProtect((void *)slot, sizeof replacement, PAGE_READWRITE, &before));
    any_method original = *(const any_method *)slot;
    *(any_method *)slot = replacement;
    CHECK(VirtualProtect((void *)slot, sizeof replacement, before, &before));
    return original;
}

/* Those of crashcam.h's formats that DXGI has. */
#define DXGI_PIXEL_FORMATS                                                                       \
    (1u << CRASHCAM_FORMAT_BGRA8 | 1u << CRASHCAM_FORMAT_RGBA8 | 1u << CRASHCAM_FORMAT_RGB10A2 | \
     1u << CRASHCAM_FORMAT_RGBA16F)

static inline DXGI_FORMAT dxgi_format_of(uint32_t format, bool srgb)
{
    static const DXGI_FORMAT formats[][2] = {
        [CRASHCAM_FORMAT_BGRA8] = {DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_FORMAT_B8G8R8A8_UNORM_SRGB},
        [CRASHCAM_FORMAT_RGBA8] = {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB},
        [CRASHCAM_FORMAT_RGB10A2] = {DXGI_FORMAT_R10G10B10A2_UNORM},
        [CRASHCAM_FORMAT_RGBA16F] = {DXGI_FORMAT_R16G16B16A16_FLOAT}};
    return formats[format][srgb];
}

#endif
