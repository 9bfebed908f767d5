// AVX-512's form of lanes_scalar.hpp.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/simd/lanes_avx2.hpp>

#if defined(KUHN_X86)
#define KUHN_LANES KUHN_TARGET_AVX512 KUHN_INLINE
namespace kuhn::detail::cpu::avx512 {

using floats = float __attribute__((vector_size(64)));
using doubles = double __attribute__((vector_size(64)));
using float_bits = std::uint32_t __attribute__((vector_size(64)));

// g++ 12 warns of uninitialised values inside the unmasked intrinsics, so these name every lane.
inline constexpr __mmask16 all_floats = 0xffff;
inline constexpr __mmask8 all_doubles = 0xff;

KUHN_LANES floats splat(float value) { return _mm512_set1_ps(value); }
KUHN_LANES doubles splat(double value) { return _mm512_set1_pd(value); }

KUHN_LANES floats load_first(const float* from, std::int32_t count) {
  const auto wanted = static_cast<__mmask16>((1U << count) - 1);
  return _mm512_mask_loadu_ps(splat(static_cast<float>(infinity)), wanted, from);
}
KUHN_LANES doubles load_first(const double* from, std::int32_t count) {
  return _mm512_mask_loadu_pd(splat(infinity), static_cast<__mmask8>((1U << count) - 1), from);
}

template <int Which>
KUHN_LANES avx2::doubles half_of(doubles values) {
  return _mm512_maskz_extractf64x4_pd(all_doubles, values, Which);
}
template <int Which>
KUHN_LANES avx2::floats half_of(floats values) {
  return _mm256_castpd_ps(half_of<Which>(_mm512_castps_pd(values)));
}

KUHN_LANES doubles load_widened(const float* from) {
  return _mm512_maskz_cvtps_pd(all_doubles, _mm256_loadu_ps(from));
}
KUHN_LANES doubles widen_lowest(floats values) {
  return _mm512_maskz_cvtps_pd(all_doubles, half_of<0>(values));
}

KUHN_LANES doubles gather(const double* values, const std::int32_t* at) {
  return doubles{values[at[0]], values[at[1]], values[at[2]], values[at[3]],
                 values[at[4]], values[at[5]], values[at[6]], values[at[7]]};
}

KUHN_LANES floats min(floats a, floats b) { return _mm512_maskz_min_ps(all_floats, a, b); }
KUHN_LANES doubles min(doubles a, doubles b) { return _mm512_maskz_min_pd(all_doubles, a, b); }
KUHN_LANES floats max(floats a, floats b) { return _mm512_maskz_max_ps(all_floats, a, b); }
KUHN_LANES doubles max(doubles a, doubles b) { return _mm512_maskz_max_pd(all_doubles, a, b); }

KUHN_LANES float min_across(floats values) {
  return avx2::min_across(avx2::min(half_of<0>(values), half_of<1>(values)));
}
KUHN_LANES double min_across(doubles values) {
  return avx2::min_across(avx2::min(half_of<0>(values), half_of<1>(values)));
}

KUHN_LANES std::uint32_t less_bits(floats a, floats b) {
  return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
KUHN_LANES std::uint32_t less_bits(doubles a, doubles b) {
  return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}
KUHN_LANES std::uint32_t equal_bits(floats a, floats b) {
  return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}
KUHN_LANES std::uint32_t equal_bits(doubles a, doubles b) {
  return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
}

KUHN_LANES floats square_root(floats values) { return _mm512_maskz_sqrt_ps(all_floats, values); }
KUHN_LANES doubles square_root(doubles values) { return _mm512_maskz_sqrt_pd(all_doubles, values); }
KUHN_LANES floats multiply_add(floats a, floats b, floats c) { return _mm512_fmadd_ps(a, b, c); }
KUHN_LANES doubles multiply_add(doubles a, doubles b, doubles c) {
  return _mm512_fmadd_pd(a, b, c);
}

// Transposing is bound by memory, and narrow tiles suit the few targets that an image has.
using avx2::tile_length;
using avx2::tile_lines;
using avx2::transpose_tile;

}  // namespace kuhn::detail::cpu::avx512
#undef KUHN_LANES
#endif
