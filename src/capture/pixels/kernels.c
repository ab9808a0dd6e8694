/* Which kernels this CPU can run. */
#include "capture/pixels/kernels.h"

#ifdef PIXELS_AVX2

enum { EAX, EBX, ECX, EDX };

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

static uint32_t cpu_register(int leaf, int name)
{
    int registers[4];
    __cpuidex(registers, leaf, 0);
    return (uint32_t)registers[name];
}

static uint32_t saved_registers(void)
{
    return (uint32_t)_xgetbv(0);
}
#else
#include <cpuid.h>

static uint32_t cpu_register(int leaf, int name)
{
    uint32_t registers[4];
    __cpuid_count(leaf, 0, registers[EAX], registers[EBX], registers[ECX], registers[EDX]);
    return registers[name];
}

static uint32_t saved_registers(void)
{
    uint32_t low;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
}
#endif

static bool has_avx2(void)
{
    const uint32_t fma_osxsave_avx_f16c = 1u << 12 | 1u << 27 | 1u << 28 | 1u << 29;
    const uint32_t xmm_ymm = 1u << 1 | 1u << 2;
    const uint32_t avx2 = 1u << 5;
    return cpu_register(0, EAX) >= 7 && (cpu_register(1, ECX) & fma_osxsave_avx_f16c) == fma_osxsave_avx_f16c &&
           (saved_registers() & xmm_ymm) == xmm_ymm && (cpu_register(7, EBX) & avx2);
}

#endif

static const struct {
    const pixels_kernels *kernels;
    bool (*supported)(void); /* null: always */
} choices[] = {
#if defined(PIXELS_AVX2)
    {&pixels_avx2_kernels, has_avx2},
#elif defined(PIXELS_NEON)
    {&pixels_neon_kernels, NULL},
#endif
    {&pixels_portable_kernels, NULL},
};

const pixels_kernels *pixels_kernels_at(size_t rank)
{
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        if ((!choices[i].supported || choices[i].supported()) && rank-- == 0) {
            return choices[i].kernels;
        }
    }
    return NULL;
}
