// Put before a source with -include, this runs the library's AVX-512 code on a processor that has
// only AVX2. SIMDe supplies the intrinsics.
#pragma once

#include <immintrin.h>

#include <cstring>

// A macro does not expand inside itself, so the builtin still answers for the other features.
#define __builtin_cpu_supports(feature) \
  (std::strcmp(feature, "avx512f") == 0 || __builtin_cpu_supports(feature))
#include <kuhn/detail/cpu/simd/isa.hpp>
#undef __builtin_cpu_supports

#undef KUHN_TARGET_AVX512
#define KUHN_TARGET_AVX512 KUHN_TARGET_AVX2

#define SIMDE_X86_AVX512F_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/cast.h>
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/extract.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mov.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/sqrt.h>

// What SIMDe 0.7 lacks.
namespace kuhn::test {

/// Like the instruction, this never touches the memory of a lane that is masked off.
template <class Vector, class Number>
Vector load_masked(Vector lanes, unsigned mask, const Number* from) {
  for (unsigned lane = 0; lane < sizeof lanes / sizeof(Number); ++lane) {
    if ((mask >> lane & 1) != 0) lanes[lane] = from[lane];
  }
  return lanes;
}

}  // namespace kuhn::test

#define _mm512_mask_loadu_ps kuhn::test::load_masked
#define _mm512_mask_loadu_pd kuhn::test::load_masked
#define _mm512_maskz_sqrt_ps(mask, values) _mm512_maskz_mov_ps(mask, _mm512_sqrt_ps(values))
#define _mm512_maskz_sqrt_pd(mask, values) _mm512_maskz_mov_pd(mask, _mm512_sqrt_pd(values))
#define _mm512_maskz_cvtps_pd(mask, values) \
  _mm512_maskz_mov_pd(mask, __builtin_convertvector(values, simde__m512d))
