/* A game may trap on NaN or round its own way. Neither may affect the kernels, and it must not see their flags. */
#ifndef CRASHCAM_CAPTURE_PIXELS_FLOAT_STATE_H
#define CRASHCAM_CAPTURE_PIXELS_FLOAT_STATE_H

#if defined(__SSE2_MATH__) || defined(_M_X64) || (defined(_MSC_VER) && defined(_M_IX86))

/* Not fenv.h: with mingw-w64 10, fesetenv does not bring the saved state back. */
#include <xmmintrin.h>

typedef unsigned float_state;

static inline void float_state_save_and_reset(float_state *saved)
{
    *saved = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_NEAREST);
}

static inline void float_state_restore(const float_state *saved)
{
    _mm_setcsr(*saved);
}

#else

#include <fenv.h>

typedef fenv_t float_state;

static inline void float_state_save_and_reset(float_state *saved)
{
    fegetenv(saved);
    fesetenv(FE_DFL_ENV);
}

static inline void float_state_restore(const float_state *saved)
{
    fesetenv(saved);
}

#endif
#endif
