// NEON's form of lanes_scalar.hpp.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/simd/isa.hpp>
#include <kuhn/detail/support/numbers.hpp>

#if defined(KUHN_NEON)
#include <arm_neon.h>

namespace kuhn::detail::cpu::neon {

using floats = float32x4_t;
using doubles = float64x2_t;
using float_bits = uint32x4_t;

KUHN_INLINE floats splat(float value) { return vdupq_n_f32(value); }
KUHN_INLINE doubles splat(double value) { return vdupq_n_f64(value); }

KUHN_INLINE floats load_first(const float* from, std::int32_t count) {
  floats values = splat(static_cast<float>(infinity));
  if (count > 0) values = vld1q_lane_f32(from, values, 0);
  if (count > 1) values = vld1q_lane_f32(from + 1, values, 1);
  if (count > 2) values = vld1q_lane_f32(from + 2, values, 2);
  return values;
}
KUHN_INLINE doubles load_first(const double* from, std::int32_t count) {
  return count > 0 ? vld1q_lane_f64(from, splat(infinity), 0) : splat(infinity);
}

KUHN_INLINE doubles load_widened(const float* from) { return vcvt_f64_f32(vld1_f32(from)); }
KUHN_INLINE doubles widen_lowest(floats values) { return vcvt_f64_f32(vget_low_f32(values)); }

KUHN_INLINE doubles gather(const double* values, const std::int32_t* at) {
  return doubles{values[at[0]], values[at[1]]};
}

// NEON's own minimum and maximum treat NaN otherwise.
KUHN_INLINE floats min(floats a, floats b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
KUHN_INLINE doubles min(doubles a, doubles b) { return vbslq_f64(vcltq_f64(a, b), a, b); }
KUHN_INLINE floats max(floats a, floats b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
KUHN_INLINE doubles max(doubles a, doubles b) { return vbslq_f64(vcgtq_f64(a, b), a, b); }

KUHN_INLINE float min_across(floats values) { return vminvq_f32(values); }
KUHN_INLINE double min_across(doubles values) { return vminvq_f64(values); }

KUHN_INLINE std::uint32_t bits_of(uint32x4_t mask) {
  return vaddvq_u32(vandq_u32(mask, uint32x4_t{1, 2, 4, 8}));
}
KUHN_INLINE std::uint32_t bits_of(uint64x2_t mask) {
  return static_cast<std::uint32_t>(vaddvq_u64(vandq_u64(mask, uint64x2_t{1, 2})));
}
KUHN_INLINE std::uint32_t less_bits(floats a, floats b) { return bits_of(vcltq_f32(a, b)); }
KUHN_INLINE std::uint32_t less_bits(doubles a, doubles b) { return bits_of(vcltq_f64(a, b)); }
KUHN_INLINE std::uint32_t equal_bits(floats a, floats b) { return bits_of(vceqq_f32(a, b)); }
KUHN_INLINE std::uint32_t equal_bits(doubles a, doubles b) { return bits_of(vceqq_f64(a, b)); }

KUHN_INLINE floats square_root(floats values) { return vsqrtq_f32(values); }
KUHN_INLINE doubles square_root(doubles values) { return vsqrtq_f64(values); }
KUHN_INLINE floats multiply_add(floats a, floats b, floats c) { return vfmaq_f32(c, a, b); }
KUHN_INLINE doubles multiply_add(doubles a, doubles b, doubles c) { return vfmaq_f64(c, a, b); }

template <class T>
inline constexpr std::int32_t tile_lines = 16 / sizeof(T);
template <class T>
inline constexpr std::int32_t tile_length = 16 / sizeof(T);

KUHN_INLINE void transpose_tile(const float* from, std::int64_t from_stride, float* to,
                                std::int64_t to_stride) {
  const float32x4x2_t ac = vzipq_f32(vld1q_f32(from), vld1q_f32(from + 2 * from_stride));
  const float32x4x2_t bd =
      vzipq_f32(vld1q_f32(from + from_stride), vld1q_f32(from + 3 * from_stride));
  vst1q_f32(to, vzip1q_f32(ac.val[0], bd.val[0]));
  vst1q_f32(to + to_stride, vzip2q_f32(ac.val[0], bd.val[0]));
  vst1q_f32(to + 2 * to_stride, vzip1q_f32(ac.val[1], bd.val[1]));
  vst1q_f32(to + 3 * to_stride, vzip2q_f32(ac.val[1], bd.val[1]));
}
KUHN_INLINE void transpose_tile(const double* from, std::int64_t from_stride, double* to,
                                std::int64_t to_stride) {
  const doubles a = vld1q_f64(from);
  const doubles b = vld1q_f64(from + from_stride);
  vst1q_f64(to, vzip1q_f64(a, b));
  vst1q_f64(to + to_stride, vzip2q_f64(a, b));
}

}  // namespace kuhn::detail::cpu::neon
#endif
