#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifndef AWALE_MALLOC
#define AWALE_MALLOC(bytes) malloc(bytes)
#define AWALE_FREE(pointer) free(pointer)
#endif

// Inlining is forced because a pragma that asks for optimisation does not turn it on.
#ifdef __GNUC__
#define AWL_INLINE static inline __attribute__((always_inline))
#define AWL_ALIGNED __attribute__((aligned(64)))
#define AWL_UNROLL _Pragma("GCC unroll 8")
#else
#define AWL_INLINE static inline
#define AWL_ALIGNED
#define AWL_UNROLL
#endif

// At -O3, GCC would unroll a short loop whole, and then fail to turn it into vectors.
#if defined(__GNUC__) && !defined(__clang__)
#define AWL_KEEP_LOOP _Pragma("GCC unroll 2")
#else
#define AWL_KEEP_LOOP
#endif

// Small counts side by side, or one alone. AWL_IF turns a comparison into -1 or 0 in each lane.
#if defined(__GNUC__) && !defined(AWALE_NO_SIMD)
typedef int8_t awl_lane;
typedef awl_lane awl_lanes __attribute__((vector_size(16)));
#define AWL_IF(comparison) ((awl_lanes)(comparison))
#else
typedef int awl_lane, awl_lanes;
#define AWL_IF(comparison) (-(comparison))
#endif

// On Windows, GCC does not align the stack for AVX2, and Clang may lack the test for it.
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32) && !defined(__CYGWIN__) && \
    !defined(AWALE_NO_SIMD)
#include <immintrin.h>
#define AWL_AVX2 __attribute__((target("avx2")))
#define AWL_HAS_AVX2 __builtin_cpu_supports("avx2")
#endif
