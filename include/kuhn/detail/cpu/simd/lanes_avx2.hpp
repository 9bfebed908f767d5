// AVX2's form of lanes_scalar.hpp.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/simd/isa.hpp>
#include <kuhn/detail/support/numbers.hpp>

#if defined(KUHN_X86)
#include <immintrin.h>

#define KUHN_LANES KUHN_TARGET_AVX2 KUHN_INLINE
namespace kuhn::detail::cpu::avx2 {

using floats = float __attribute__((vector_size(32)));
using doubles = double __attribute__((vector_size(32)));
using float_bits = std::uint32_t __attribute__((vector_size(32)));

KUHN_LANES floats splat(float value) { return _mm256_set1_ps(value); }
KUHN_LANES doubles splat(double value) { return _mm256_set1_pd(value); }

KUHN_LANES floats load_first(const float* from, std::int32_t count) {
  const __m256i wanted =
      _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  return _mm256_blendv_ps(splat(static_cast<float>(infinity)), _mm256_maskload_ps(from, wanted),
                          _mm256_castsi256_ps(wanted));
}
KUHN_LANES doubles load_first(const double* from, std::int32_t count) {
  const __m256i wanted =
      _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 3, 3));
  return _mm256_blendv_pd(splat(infinity), _mm256_maskload_pd(from, wanted),
                          _mm256_castsi256_pd(wanted));
}

KUHN_LANES doubles load_widened(const float* from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
KUHN_LANES doubles widen_lowest(floats values) {
  return _mm256_cvtps_pd(_mm256_castps256_ps128(values));
}

// Separate loads: the gather instruction is slower on AMD, and on Intel with current microcode.
KUHN_LANES doubles gather(const double* values, const std::int32_t* at) {
  return _mm256_setr_pd(values[at[0]], values[at[1]], values[at[2]], values[at[3]]);
}

KUHN_LANES floats min(floats a, floats b) { return _mm256_min_ps(a, b); }
KUHN_LANES doubles min(doubles a, doubles b) { return _mm256_min_pd(a, b); }
KUHN_LANES floats max(floats a, floats b) { return _mm256_max_ps(a, b); }
KUHN_LANES doubles max(doubles a, doubles b) { return _mm256_max_pd(a, b); }

KUHN_LANES float min_across(floats values) {
  __m128 rest = _mm_min_ps(_mm256_castps256_ps128(values), _mm256_extractf128_ps(values, 1));
  rest = _mm_min_ps(rest, _mm_movehl_ps(rest, rest));
  return _mm_cvtss_f32(_mm_min_ss(rest, _mm_movehdup_ps(rest)));
}
KUHN_LANES double min_across(doubles values) {
  const __m128d rest = _mm_min_pd(_mm256_castpd256_pd128(values), _mm256_extractf128_pd(values, 1));
  return _mm_cvtsd_f64(_mm_min_sd(rest, _mm_unpackhi_pd(rest, rest)));
}

KUHN_LANES std::uint32_t less_bits(floats a, floats b) {
  return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}
KUHN_LANES std::uint32_t less_bits(doubles a, doubles b) {
  return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}
KUHN_LANES std::uint32_t equal_bits(floats a, floats b) {
  return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_EQ_OQ));
}
KUHN_LANES std::uint32_t equal_bits(doubles a, doubles b) {
  return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_EQ_OQ));
}

KUHN_LANES floats square_root(floats values) { return _mm256_sqrt_ps(values); }
KUHN_LANES doubles square_root(doubles values) { return _mm256_sqrt_pd(values); }
KUHN_LANES floats multiply_add(floats a, floats b, floats c) { return _mm256_fmadd_ps(a, b, c); }
KUHN_LANES doubles multiply_add(doubles a, doubles b, doubles c) {
  return _mm256_fmadd_pd(a, b, c);
}

template <class T>
inline constexpr std::int32_t tile_lines = 16 / sizeof(T);
template <class T>
inline constexpr std::int32_t tile_length = 32 / sizeof(T);

// Loading into both halves leaves only shuffles within a half, which are the cheap ones.
KUHN_LANES floats load_halves(const float* low, const float* high) {
  return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
}
KUHN_LANES doubles load_halves(const double* low, const double* high) {
  return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(low)), _mm_loadu_pd(high), 1);
}

KUHN_LANES void transpose_tile(const float* from, std::int64_t from_stride, float* to,
                               std::int64_t to_stride) {
  const floats a = load_halves(from, from + 4 * from_stride);
  const floats b = load_halves(from + from_stride, from + 5 * from_stride);
  const floats c = load_halves(from + 2 * from_stride, from + 6 * from_stride);
  const floats d = load_halves(from + 3 * from_stride, from + 7 * from_stride);
  const floats ab_low = _mm256_unpacklo_ps(a, b);
  const floats ab_high = _mm256_unpackhi_ps(a, b);
  const floats cd_low = _mm256_unpacklo_ps(c, d);
  const floats cd_high = _mm256_unpackhi_ps(c, d);
  _mm256_storeu_ps(to, _mm256_shuffle_ps(ab_low, cd_low, 0x44));
  _mm256_storeu_ps(to + to_stride, _mm256_shuffle_ps(ab_low, cd_low, 0xee));
  _mm256_storeu_ps(to + 2 * to_stride, _mm256_shuffle_ps(ab_high, cd_high, 0x44));
  _mm256_storeu_ps(to + 3 * to_stride, _mm256_shuffle_ps(ab_high, cd_high, 0xee));
}
KUHN_LANES void transpose_tile(const double* from, std::int64_t from_stride, double* to,
                               std::int64_t to_stride) {
  const doubles a = load_halves(from, from + 2 * from_stride);
  const doubles b = load_halves(from + from_stride, from + 3 * from_stride);
  _mm256_storeu_pd(to, _mm256_unpacklo_pd(a, b));
  _mm256_storeu_pd(to + to_stride, _mm256_unpackhi_pd(a, b));
}

}  // namespace kuhn::detail::cpu::avx2
#undef KUHN_LANES
#endif
